package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func capitalise(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	if !unicode.IsLower(r) {
		return text
	}
	return string(unicode.ToUpper(r)) + text[size:]
}

func startsUpper(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

// hasInnerCapital reports whether a word is spelt like an acronym or a name
// in camel case.
func hasInnerCapital(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word[size:], unicode.IsUpper)
}

// uncapitalise spells words as inside a sentence: acronyms and proper nouns
// keep their capitals.
func uncapitalise(text string) string {
	parts := strings.Split(text, " ")
	for i, part := range parts {
		if lower := strings.ToLower(part); !hasInnerCapital(part) && dictionary()[lower].spelling != part {
			parts[i] = lower
		}
	}
	return strings.Join(parts, " ")
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

func countWords(text string) int { return strings.Count(text, " ") + 1 }

// hasSuffix and hasPrefix take affixes that are not empty. One byte rules out most of them, and spares a call.
func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if text != "" && text[len(text)-1] == suffix[len(suffix)-1] && strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// withS adds the ending of a plural, or of a verb's third person.
func withS(word string) string {
	switch {
	case hasSuffix(word, "s", "x", "z", "ch", "sh") || word == "do":
		return word + "es"
	case strings.HasSuffix(word, "y") && !hasSuffix(word, "ay", "ey", "oy", "uy"):
		return word[:len(word)-1] + "ies"
	default:
		return word + "s"
	}
}

func isPlural(text string) bool {
	return strings.HasSuffix(text, "s") && !hasSuffix(text, "ss", "us", "is", "as", "os", "ics", "Series", "Windows")
}

// plural puts a phrase in the plural, if its last word surely has one.
func plural(phrase string) string {
	last := lastWord(phrase)
	switch {
	case last == "child":
		return phrase + "ren"
	case last == "vertex":
		return strings.TrimSuffix(phrase, "ex") + "ices"
	case isCountable(last):
		return withS(phrase)
	}
	return phrase
}

func isCountable(word string) bool {
	known := dictionary()[word]
	if known.isCountable || countableAcronyms[word] {
		return true
	}
	hasEnding := len(word) > 5 && hasSuffix(word, "tion", "sion", "ment", "er", "or")
	return hasEnding && known.role == noun && !uncountable[word]
}

// isKnownNoun reports whether a word is surely a noun, or an acronym.
func isKnownNoun(word string) bool {
	return isCountable(singular(word)) || hasInnerCapital(word) || massNouns[word] || uncountable[word]
}

// singular undoes a regular plural, so that "Headers" can become "Header Parsing".
func singular(phrase string) string {
	switch last := lastWord(phrase); {
	case len(last) <= 3 && !hasInnerCapital(last): // an abbreviation, as "Res"
		return phrase
	case !isPlural(phrase) || hasSuffix(phrase, "Stats", "Bounds", "Settings", "Props", "Details", "Canvas"):
		return phrase
	case strings.HasSuffix(phrase, "ies") && !hasSuffix(phrase, "ookies", "ovies", "Ties"):
		return phrase[:len(phrase)-3] + "y"
	case hasSuffix(phrase, "sses", "xes", "shes", "tches", "nches", "rches", "iases", "tuses"):
		return phrase[:len(phrase)-2]
	case hasSuffix(phrase, "ndices", "rtices"):
		return phrase[:len(phrase)-4] + "ex"
	default:
		return phrase[:len(phrase)-1]
	}
}

// thirdPerson turns "look up" into "looks up".
func thirdPerson(base string) string {
	verb := firstWord(base)
	return withS(verb) + base[len(verb):]
}

// baseForm turns "looks up" into "look up".
func baseForm(verb string) string {
	first := firstWord(verb)
	if v := verbOfThirdPerson(first); v != nil {
		return firstWord(v.base) + verb[len(first):]
	}
	return strings.TrimSuffix(first, "s") + verb[len(first):]
}

// gerund turns "look up" into "looking up".
func gerund(base string) string {
	verb := firstWord(base)
	stem := verb
	switch {
	case doublingVerbs[verb]:
		stem += verb[len(verb)-1:]
	case strings.HasSuffix(verb, "e") && !strings.HasSuffix(verb, "ee"):
		stem = verb[:len(verb)-1]
	}
	return stem + "ing" + base[len(verb):]
}

func gerunds(bases []string) (forms []string) {
	for _, base := range bases {
		forms = append(forms, gerund(base))
	}
	return forms
}

// verbOfThirdPerson returns the verb of which a lower-case word is the third
// person, or nil.
func verbOfThirdPerson(word string) *verb {
	if !strings.HasSuffix(word, "s") || len(word) < 4 {
		return nil
	}
	for _, base := range [...]string{word[:len(word)-1], word[:len(word)-2], word[:len(word)-3] + "y"} {
		if v := anyVerb(base); v != nil && withS(base) == word {
			return v
		}
	}
	return nil
}

// series joins items as in "a, b and c".
func series(items []string) string {
	if n := len(items); n > 1 {
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
	return strings.Join(items, "")
}

// seriesOfClauses is series for items that may have commas or an "and" of their own.
func seriesOfClauses(items []string) string {
	n := len(items)
	if n > 1 && slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, " and ") }) {
		return strings.Join(items[:n-1], ", ") + ", and " + items[n-1]
	}
	return series(items)
}

// examples lists up to limit items. More are introduced by their noun, as in "fields such as a, b and c".
func examples(items []string, limit int, noun string) string {
	if len(items) <= limit {
		return series(items)
	}
	return noun + " such as " + series(items[:limit])
}

// distinct drops repeated items in place.
func distinct(items []string) []string {
	seen := make(map[string]bool, min(len(items), 8))
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// inSentence lowers the first letter of a text, unless its first word is a name.
func inSentence(text string) string {
	first := firstWord(text)
	if strings.ContainsAny(strings.TrimRight(first, ".,"), "._") {
		return text
	}
	return uncapitalise(first) + text[len(first):]
}

// lastWords returns the last n words, which hold the head of a noun phrase.
func lastWords(text string, n int) string {
	parts := strings.Fields(text)
	return strings.Join(parts[max(0, len(parts)-n):], " ")
}

// take returns the first n items, or all of them if there are fewer.
func take[S ~[]E, E any](items S, n int) S { return items[:min(len(items), n)] }

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
