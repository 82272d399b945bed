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
		switch before[len(before)-1].Text(src) {
		case "->", "::", "function":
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

// preparePHP hides what PHP has gained since 8.2.
func preparePHP(e *editor) {
	pairs := e.closingBrackets()
	for i := range e.tokens {
		switch word := e.word(i); {
		case word == "const" && e.word(i-1) != "use": // "const int A = 1"
			name := i + 1
			for name < i+16 && e.word(name+1) != "=" && e.word(name+1) != ";" {
				name++
			}
			if e.word(name+1) == "=" {
				e.hide(i+1, name-1)
			}
		case word == "set" && e.word(i-1) == "(" && e.word(i+1) == ")" && phpIsVisibility(e.word(i-2)):
			if e.hide(i-1, i+1); phpIsVisibility(e.word(i - 3)) {
				e.hide(i-2, i-2)
			}
		case word == "{" && pairs[i] > 0 && phpOpensHooks(e, i):
			e.hide(i, pairs[i])
			if after := e.word(pairs[i] + 1); after != "," && after != ")" {
				e.put(int(e.tokens[pairs[i]].Start), ";")
			}
		case word == "new": // "new Cart()->total()"
			open := i + 1
			for open < len(e.tokens) && (e.tokens[open].Kind == lex.Identifier || e.word(open) == `\` || e.word(open) == "static") {
				open++
			}
			if e.word(open) == "(" && pairs[open] > 0 && (e.word(pairs[open]+1) == "->" || e.word(pairs[open]+1) == "::") {
				e.hide(i, i)
			}
		case word == "|" && e.word(i+1) == ">":
			e.hide(i+1, i+1)
		case word == "::" && e.word(i+1) == "{" && pairs[i+1] > 0: // "Cart::{$name}"
			e.hide(i+1, pairs[i+1])
			e.put(int(e.tokens[i+1].Start), "A")
		}
	}
}

func phpIsVisibility(word string) bool {
	return word == "public" || word == "protected" || word == "private"
}

// phpOpensHooks reports whether a brace opens a property's accessors.
func phpOpensHooks(e *editor, brace int) bool {
	i := e.nextCode(brace)
	for e.word(i) == "final" || e.word(i) == "&" {
		i++
	}
	switch e.word(i) + " " + e.word(i+1) {
	case "get ;", "get {", "get =>", "set ;", "set {", "set =>":
		return true
	case "set (": // or a call, at the start of a block
		return strings.HasPrefix(e.word(brace-1), "$") || e.word(brace-2) == "="
	}
	return false
}
