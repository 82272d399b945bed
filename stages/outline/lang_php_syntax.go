package outline

import (
	"regexp"
	"strings"

	"irisd/internal/text/lex"
)

var phpSyntax = lex.Syntax{
	Keywords: `abstract and array as break case catch class clone const continue declare default do echo else elseif
		endforeach endif endwhile enum extends false final finally fn for foreach function global if implements include
		include_once instanceof interface match namespace new null or private protected public readonly require
		require_once return static switch throw trait true try use var while yield`,
	WordBytes: "$",
	Comments:  []lex.Delimiters{{Open: "/*", Close: "*/"}},
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Multiline: true, Hole: "{$"}, {Open: "`", Close: "`", Multiline: true, Hole: "{$"},
		{Open: "'", Close: "'", Multiline: true},
	},
	Special:      phpToken,
	SpecialBytes: everyByte(), // a file may open with any HTML
}

func everyByte() string {
	all := make([]byte, 256)
	for c := range all {
		all[c] = byte(c)
	}
	return string(all)
}

var (
	phpTag     = regexp.MustCompile(`<\?(?i:php\b|=|\s)`)
	phpHeredoc = regexp.MustCompile(`^<<<[ \t]*["']?([\pL_][\pL\d_]*)["']?\n`)
)

// phpToken matches the HTML around the code, which counts as a string, and
// heredocs, line comments, and members that are named like keywords.
func phpToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	switch rest := src[at:]; {
	case len(before) == 0 || strings.HasPrefix(rest, "?>"):
		if tag := phpTag.FindStringIndex(rest); tag != nil {
			return at + len(strings.TrimSpace(rest[:tag[1]])), lex.String
		}
		return at + len(strings.TrimRight(rest, " \t\n")), lex.String
	case strings.HasPrefix(rest, "//") || rest[0] == '#' && !strings.HasPrefix(rest, "#["):
		for at < len(src) && src[at] != '\n' && !strings.HasPrefix(src[at:], "?>") {
			at++
		}
		return at, lex.Comment
	case strings.HasPrefix(rest, "<<<"):
		return phpHeredocEnd(src, at), lex.String
	case lex.IsWordByte(rest[0]):
		if last := before[len(before)-1].Text(src); last == "->" || last == "::" || last == "function" {
			return endOfWord(src, at), lex.Identifier
		}
	}
	return 0, 0
}

func phpHeredocEnd(src string, at int) int {
	opener := phpHeredoc.FindStringSubmatch(src[at:])
	if opener == nil {
		return 0
	}
	at += len(opener[0])
	for line := range strings.Lines(src[at:]) {
		start := at + len(line) - len(strings.TrimLeft(line, " \t"))
		if end := endOfWord(src, start); src[start:end] == opener[1] {
			return end
		}
		at += len(line)
	}
	return at
}
