package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"irisd/internal/text/glob"
	"irisd/internal/text/lazy"
)

// Every pattern is tried on every file, so a scanned repository must not be
// able to bring any number of them.
const (
	maxPatternLength = 1024
	maxPatterns      = 2000            // in one list, with braces expanded
	maxInForce       = 4 * maxPatterns // in one folder, from all the rule files above it
)

// A pattern is one alternative of a pattern of paths.
type pattern struct {
	text string // as it was written
	glob glob.Glob
	// A negated pattern takes back what an earlier one matched.
	negated     bool
	foldersOnly bool
	// An anchored pattern is a path from some folder. Any other is a name, at any depth.
	anchored bool
	// A plain path has several names, with no wildcard in the first or the last,
	// so it seldom fits by chance.
	plainPath bool
}

// Patterns are parsed patterns of paths. The last that matches a file decides.
type Patterns []pattern

// ParsePatterns parses a list of patterns of paths.
func ParsePatterns(texts []string) (Patterns, error) {
	var patterns Patterns
	for _, text := range texts {
		alternatives, err := parsePattern(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("the pattern %.60q %w", text, err)
		}
		patterns = append(patterns, alternatives...)
		if len(patterns) > maxPatterns {
			return nil, errTooMany
		}
	}
	return patterns, nil
}

var (
	errTooMany   = fmt.Errorf("there are more than %d patterns in one list; name folders, or use *", maxPatterns)
	errTooLong   = fmt.Errorf("is longer than %d bytes; shorten it", maxPatternLength)
	errMalformed = errors.New("is malformed; close its brackets, or escape them with a backslash")

	// A Windows path would be read as escapes, and would silently match nothing.
	windowsSeparator = lazy.Regexp(`\\[\pL\pN_]`)
)

func parsePattern(text string) (Patterns, error) {
	if len(text) > maxPatternLength {
		return nil, errTooLong
	}
	if windowsSeparator().MatchString(text) {
		return nil, errors.New("has a backslash between its folders; write / instead")
	}
	body, negated := strings.CutPrefix(norm.NFC.String(text), "!")
	alternatives, err := glob.Expand(body)
	if err != nil {
		return nil, err
	}
	var patterns Patterns
	for _, path := range alternatives {
		p := pattern{text: text, negated: negated}
		path, p.foldersOnly = strings.CutSuffix(path, "/")
		p.anchored = strings.Contains(path, "/")
		path = strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/")
		names := strings.Split(path, "/")
		p.plainPath = len(names) > 1 && !strings.ContainsAny(names[0]+names[len(names)-1], "*?[")
		var ok bool
		p.glob, ok = glob.Parse(path, false)
		if !ok {
			return nil, errMalformed
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

// matches reports whether the pattern names a file, or a folder on the way to it.
func (p *pattern) matches(names []string) bool {
	if p.foldersOnly {
		names = names[:len(names)-1]
	}
	for last := range names {
		first := last
		if p.anchored {
			first = 0
		}
		if p.glob.Matches(names[first : last+1]) {
			return true
		}
	}
	return false
}

// An anchoring says from which folders of a file's path a list's patterns start.
// Each is given by the number of names that lead to it.
type anchoring struct {
	depths []int
	// plainUpTo lets plain paths start from every folder above this depth too.
	plainUpTo int
}

func at(depth int) anchoring { return anchoring{depths: []int{depth}} }

// lastMatch returns the pattern that decides about a file, or nil.
func (ps Patterns) lastMatch(names []string, from anchoring) *pattern {
	for i := range slices.Backward(ps) {
		p := &ps[i]
		for _, depth := range from.depths {
			if p.matches(names[depth:]) {
				return p
			}
		}
		for depth := 0; p.plainPath && depth < from.plainUpTo; depth++ {
			if p.matches(names[depth:]) {
				return p
			}
		}
	}
	return nil
}

// admits reports whether a list of patterns to include lets a file in.
func (ps Patterns) admits(names []string, from anchoring) bool {
	if len(ps) == 0 {
		return true
	}
	p := ps.lastMatch(names, from)
	return p != nil && !p.negated
}
