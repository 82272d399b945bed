package wording

// This file cuts whole sentences from comments, and removes their markup.

import (
	"strings"
	"unicode"

	"irisd/internal/text/lazy"
)

// A sentence longer than goodLength bytes is ended early where its grammar
// allows, though not before minLength. One longer than maxLength is not used.
const (
	minLength  = 30
	goodLength = 150
	maxLength  = 240
)

// firstSentence returns a paragraph up to its first full stop.
func firstSentence(text string) string {
	for i := 1; i+1 < len(text); i++ {
		if text[i] != '.' || text[i+1] != ' ' {
			continue
		}
		if word := text[strings.LastIndexAny(text[:i], " (")+1 : i]; len(word) > 1 && !listed("e.g i.e vs cf etc ..", word) {
			return text[:i+1]
		}
	}
	return text
}

// asSentence returns text as a sentence with a full stop. If it is longer than length bytes,
// it is ended early where it can be. It returns "" if the text is cut off or is no prose.
func asSentence(text string, length int) string {
	text, _, _ = strings.Cut(withoutRunOn(text), " <pre>")
	if !strings.Contains(text, " following") && countWords(text) > 6 {
		text = strings.TrimSuffix(text, ":") // An example follows.
	}
	cut := strings.HasSuffix(text, "…")
	if cut || len(text) > length {
		if end := clauseEnd(text); end > 0 {
			text = text[:end]
			cut = false
		}
	}
	ended := hasSuffix(text, " from.", " for.", " in.", " on.", " to.", " with.", " of.", " by.", " is.", " are.", " used.")
	text = strings.TrimRight(text, " .,;")
	isUnfinished := cut || hasSuffix(text, ":", "?") || !ended && danglingWords[lastWord(text)]
	if isUnfinished || len(text) > maxLength || !isProse(text) {
		return ""
	}
	return text + either(hasSuffix(text, "!", "。"), "", ".")
}

// withoutRunOn ends a sentence where the next begins without a full stop.
func withoutRunOn(text string) string {
	for i := 20; i+1 < len(text); i++ {
		opensCapital := text[i] == ' ' && text[i+1] >= 'A' && text[i+1] <= 'Z'
		if opensCapital && text[i-1] != ':' && sentenceOpeners[strings.TrimSuffix(firstWord(text[i+1:]), ":")] {
			return text[:i]
		}
	}
	return text
}

// clauseEnd returns the first place, some way in, where a sentence could have
// ended, or 0.
func clauseEnd(text string) int {
	depth := 0
	for i := range min(len(text), maxLength) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth != 0 || i < minLength || strings.IndexByte(" ,;:", text[i]) < 0 {
			continue
		}
		rest := text[i:]
		if strings.HasPrefix(rest, " (") {
			_, after, _ := strings.Cut(rest, ")")
			if len(after) <= 1 {
				return i
			}
		}
		inList := strings.HasPrefix(rest, ", or ") && strings.Contains(text[:i], ",")
		if !inList && hasPrefix(rest, clauseOpeners...) && !danglingWords[lastWord(text[:i])] {
			return i
		}
		next := firstWord(strings.TrimPrefix(rest, ", "))
		opensParticiple := rest[0] == ',' && len(next) > 4 && strings.HasSuffix(next, "ing")
		if opensParticiple && !strings.Contains(text[:i], ",") && !strings.HasSuffix(text[:i], "ing") {
			return i
		}
	}
	return 0
}

// isProse tells words from code, markup and addresses.
func isProse(text string) bool {
	var letters, others int
	for _, r := range text {
		if unicode.IsLetter(r) || r == ' ' {
			letters++
		} else {
			others++
		}
	}
	for _, sign := range [...]string{"://", " = ", ":=", "->", "=>", "{", ".h>", ">>>", " | ", "\t"} {
		if strings.Contains(text, sign) {
			return false
		}
	}
	return letters > 4*others && strings.Count(text, "(") == strings.Count(text, ")")
}

var (
	// docRole matches a reference of Sphinx, with or without a title of its own.
	docRole = lazy.Regexp("(?::\\w+)+:`[~.!]*([^`<]*?)(?: ?<[^`>]*>)?`")
	// docLink matches "[io.Reader]" and "*emphasis*", but not "a[i]" or "[0, 1]".
	docLink = lazy.Regexp(`(^|[ (])(?:\[(\*?[A-Za-z_][\w./:]*|[A-Z][\w ()-]+)\](?:\([^) ]*\))?|\*+([A-Za-z_]\w*)\*+|\{@link ([^} ]+)\})`)
	// markdownLink matches "[any text](address)".
	markdownLink = lazy.Regexp(`\[([^\[\]]+)\]\([^() ]+\)`)
	// inBrackets matches brackets in a sentence, which may hold those of a call.
	inBrackets = lazy.Regexp(` \((?:[^()]|\([^()]*\))*\)`)
	// address matches one in brackets.
	address = lazy.Regexp(` \(https?://[^() ]+\)`)
	// namedLink matches "[text][Target]".
	namedLink = lazy.Regexp(`(^| )\[([\w ]+)\]\[[\w.:]+\]`)
)

// tidy removes the markup of documentation tools from a sentence.
func tidy(text string) string {
	if strings.Contains(text, ":`") {
		text = docRole().ReplaceAllString(text, "$1")
	}
	text = strings.ReplaceAll(text, "`", "")
	if strings.Contains(text, "](") {
		text = markdownLink().ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "(http") {
		text = address().ReplaceAllString(text, "")
	}
	if strings.Contains(text, "][") {
		text = namedLink().ReplaceAllString(text, "$1$2")
	}
	if strings.Contains(text, "]") || strings.Contains(text, "{@link") || strings.Count(text, "*") > 1 {
		text = docLink().ReplaceAllString(text, "$1$2$3$4")
	}
	return text
}
