package wording

import (
	"slices"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/internal/words"
)

// A sentence longer than goodLength bytes is ended early where its grammar
// allows, though not before minLength. One longer than maxLength is not used.
const (
	minLength  = 30
	goodLength = 90
	maxLength  = 170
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

// whole returns a sentence, shortened if it is long and can be, with a full
// stop. It returns "" for one that is cut off or is no prose.
func whole(text string) string {
	text = withoutRunOn(text)
	cut := strings.HasSuffix(text, "…")
	if cut || len(text) > goodLength {
		if end := clauseEnd(text); end > 0 {
			text, cut = text[:end], false
		}
	}
	text = strings.TrimRight(text, " .,;")
	last := text[strings.LastIndexByte(text, ' ')+1:]
	if cut || len(text) > maxLength || !isProse(text) || hasSuffix(text, ":", "?") || listed(danglingWords, last) {
		return ""
	}
	return text + either(hasSuffix(text, "!", "。"), "", ".")
}

// withoutRunOn ends a sentence where the next begins without a full stop.
func withoutRunOn(text string) string {
	for i := 20; i+1 < len(text); i++ {
		if text[i] == ' ' && text[i+1] >= 'A' && text[i+1] <= 'Z' && text[i-1] != ':' {
			if word, _, _ := strings.Cut(text[i+1:], " "); listed(sentenceOpeners, strings.TrimSuffix(word, ":")) {
				return text[:i]
			}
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
		if !inList && hasPrefix(rest, clauseOpeners...) && !listed(danglingWords, text[strings.LastIndexByte(text[:i], ' ')+1:i]) {
			return i
		}
		if next, _, _ := strings.Cut(strings.TrimPrefix(rest, ", "), " "); rest[0] == ',' && len(next) > 4 && strings.HasSuffix(next, "ing") && !strings.Contains(text[:i], ",") && !strings.HasSuffix(text[:i], "ing") {
			return i
		}
	}
	return 0
}

// isProse tells words from code, markup and addresses.
func isProse(text string) bool {
	letters, others := 0, 0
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

// tidy removes the markup of documentation tools from a sentence.
func tidy(text string) string {
	if !strings.ContainsAny(text, "`[*") {
		return text
	}
	for _, role := range [...]string{":class:", ":func:", ":meth:", ":mod:", ":attr:", ":data:", ":exc:", ":ref:", "`~", "`"} {
		text = strings.ReplaceAll(text, role, "")
	}
	parts := strings.Split(text, " ")
	for i, part := range parts {
		word := strings.TrimRight(part, ".,;:")
		if n := len(word); n > 2 && (word[0] == '[' && word[n-1] == ']' && !strings.ContainsAny(word, "0123456789") || word[0] == '*' && word[n-1] == '*') {
			parts[i] = strings.Trim(word, "[]*") + part[n:]
		}
	}
	return strings.Join(parts, " ")
}

// predicate returns a sentence that begins with a verb, in the third person
// and in lower case: "Return the sum" gives "returns the sum". It returns ""
// for any other. Where a command is expected, "Search files" counts as one.
func predicate(text string, expected bool) string {
	first, rest, _ := strings.Cut(text, " ")
	next, after, _ := strings.Cut(rest, " ")
	lower := strings.ToLower(first)
	v := dictionary()[lower].verb
	switch {
	case rest == "" || hasInnerCapital(first) || listed("of is are", next):
		return ""
	case v == nil && verbOfThirdPerson(lower) != nil && next != "for":
		return lower + " " + rest
	case expected && (v == nil || v.base != lower) && looksImperative(lower, next, after):
	case v == nil || v.base != lower || next == "for" && !listed("check search look", lower):
		return ""
	case !expected && listed(nounVerbs, lower) && !listed(determiners, next):
		return "" // as in "Process pools" or "Support code"
	}
	// A second verb must follow suit, as in "Create and return".
	for _, and := range [...]string{" and ", " or ", ", then ", ", "} {
		for tail := " " + rest; ; {
			var found bool
			if _, tail, found = strings.Cut(tail, and); !found {
				break
			}
			word, following, _ := strings.Cut(tail, " ")
			following, _, _ = strings.Cut(following, " ")
			if w := dictionary()[word].verb; w != nil && w.base == word && !strings.Contains(rest[:len(rest)-len(tail)], "to ") &&
				(tail == after || word == "return" || word == "run" || listed(determiners, following)) {
				rest = rest[:len(rest)-len(tail)] + withS(word) + tail[len(word):]
			}
		}
	}
	return withS(lower) + " " + rest
}

// looksImperative reports whether a word that the tables lack is used as a
// verb, by the word after it.
func looksImperative(word, next, after string) bool {
	if hasSuffix(word, "s", "ed", "ing", "ly") || words.IsFiller(word) || dictionary()[word].role != noun || listed("like given", word) ||
		strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return false
	}
	second, _, _ := strings.Cut(after, " ")
	return listed("a an the all", next) || next == "and" && dictionary()[second].verb != nil
}

// A gloss is a declaration's comment, taken apart.
type gloss struct {
	// text is what the declaration does, as in "creates a pipe.", or else what
	// it is, as in "A pipe.", or else a sentence that names it.
	text       string
	does, full bool
}

// gloss reads a member's comment. The text is empty if the comment does not
// describe the member, but remarks on it or heads a section.
func (s *source) gloss(m *member) gloss {
	text := tidy(m.Summary)
	if m.Name == "" || text == "" || m.Docstring == "" && hasPrefix(strings.ToLower(text), remarks...) {
		return gloss{}
	}
	for _, separator := range [...]string{" - ", ": ", " -- "} {
		text = strings.TrimPrefix(text, m.Name+separator)
	}
	if text = whole(text); countWords(text) < 3 {
		return gloss{}
	}
	for _, this := range [...]string{"This function ", "This method ", "This class ", "This component ", "This hook "} {
		if rest, ok := strings.CutPrefix(text, this); ok {
			text = m.Name + " " + rest
		}
	}
	if first, rest, _ := strings.Cut(text, " "); strings.EqualFold(first, m.Name) && m.Kind == record.Function {
		if adverb, after, _ := strings.Cut(rest, " "); strings.HasSuffix(adverb, "ly") && predicate(after, false) == after {
			return gloss{text: rest, does: true}
		}
	}
	if rest, ok := strings.CutPrefix(text, m.Name+" "); ok && (s.Language == "go" || predicate(text, true) == "" || predicate(rest, false) != "") {
		verb, _, _ := strings.Cut(rest, " ")
		if m.Kind == record.Function && isPlural(verb) && verb != "does" {
			return gloss{text: rest, does: true}
		}
		if isPlural(verb) || listed("is has can will", verb) {
			return gloss{text: text, full: true}
		}
	}
	if opening := strings.SplitN(text, " ", 3); listed("A An The", opening[0]) && opening[1] == m.Name {
		return gloss{text: text, full: true}
	}
	if m.Kind != record.Function && m.Kind != record.Type {
		return gloss{}
	}
	if does := predicate(text, m.Kind == record.Function); does != "" {
		return gloss{text: does, does: true}
	}
	if m.Docstring != "" && m.Kind == record.Type && hasPrefix(text, "The ", "A ", "An ") && hasVerb(text) {
		return gloss{text: text, full: true}
	}
	if (m.Docstring != "" || strings.HasPrefix(m.Leading, "/**")) && startsUpper(text) && !isClause(text) {
		return gloss{text: text}
	}
	return gloss{}
}

// isClause reports whether text is likely a statement, and not a noun phrase.
func isClause(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	if listed("This These It If When Given For In We You Used Called Like Same", opening[0]) {
		return true
	}
	end := slices.IndexFunc(opening, func(word string) bool { return listed("that which when where", word) })
	if end >= 0 {
		opening = opening[:end]
	}
	return slices.ContainsFunc(opening, func(word string) bool { return listed("is are was should must will can has have", word) })
}

// hasVerb reports whether one of the first words is plainly a sentence's verb.
func hasVerb(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	for i := 2; i+1 < len(opening) && !listed("that which", opening[i-1]); i++ {
		if opening[i] == "is" || verbOfThirdPerson(opening[i]) != nil && listed(determiners, opening[i+1]) && opening[i+1] != "that" {
			return true
		}
	}
	return false
}

// about returns a sentence that names the member.
func (g gloss) about(m *member) string {
	name := either(isConstructor(m), "The constructor", m.Name)
	switch {
	case g.full || g.text == "":
		return g.text
	case g.does:
		return name + " " + g.text
	case hasPrefix(g.text, "A ", "An ", "The ") && m.Kind == record.Type:
		return name + " is " + strings.ToLower(g.text[:1]) + g.text[1:]
	default:
		first, rest, _ := strings.Cut(g.text, " ")
		if m.Kind == record.Type && listed("Class Object Base Abstract Helper Wrapper", first) {
			return name + " is " + either(listed("Object Abstract", first), "an ", "a ") + uncapitalise(first) + " " + rest
		}
		return name + ": " + uncapitalise(first) + " " + rest
	}
}
