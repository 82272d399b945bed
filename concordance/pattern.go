package concordance

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// matchTimeout bounds one match by the backtracking engine.
const matchTimeout = 2 * time.Second

// pattern compiles a regular expression in Python's dialect, to match a whole
// value or to search in it.
//
// Go's engine takes linear time, so it is used wherever it agrees with Python's,
// which is on a single line of ASCII. On other text \w, \b and $ differ, so a
// backtracking engine is used there, and for look-around and back-references.
func (r *run) pattern(source string, whole, ignoreCase bool) func(string) bool {
	expr := fromPython(source)
	if _, err := regexp.Compile(expr); err != nil {
		if _, err2 := regexp2.Compile(expr); err2 != nil {
			r.failf("bad pattern %q (%w); write a regular expression, with a backslash before any literal ( ) [ ] { } * + ? . | ^ $", source, err)
			return func(string) bool { return false }
		}
	}
	if whole {
		expr = `\A(?:` + expr + `)\z`
	}
	if ignoreCase {
		expr = "(?i)" + expr
	}
	linear, linearErr := regexp.Compile(expr)
	backtracking, err := regexp2.Compile(expr)
	if err == nil {
		backtracking.MatchTimeout = matchTimeout
	} else if linearErr != nil {
		r.failf("bad pattern %q (%w); close every group, quotation and comment in it", source, err)
	}
	known := map[string]bool{}
	return func(s string) bool {
		matched, ok := known[s]
		switch {
		case ok || r.err != nil:
			return matched
		case linearErr == nil && (err != nil || isPlain(s)):
			matched = linear.MatchString(s)
		default:
			var timeout error
			matched, timeout = backtracking.MatchString(s)
			if timeout != nil {
				r.failf("the pattern %q takes too long on %.40q; avoid repetition inside repetition", source, s)
			}
		}
		known[s] = matched
		return matched
	}
}

func isPlain(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c >= utf8.RuneSelf || c == '\n' })
}

// fromPython respells the constructs that only Python writes its way.
func fromPython(source string) string {
	special := regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\{,\d*\}`)
	return special.ReplaceAllStringFunc(source, func(s string) string {
		switch {
		case s == `\Z`:
			return `\z`
		case s == "(?P<":
			return "(?<"
		case s[0] == '(':
			return `\k<` + s[len("(?P="):len(s)-1] + ">"
		case s[0] == '{':
			return "{0" + s[1:]
		}
		return s // an escape or a class, matched so that its inside is left alone
	})
}
