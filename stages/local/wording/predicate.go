package wording

import (
	"slices"
	"strings"

	"irisd/internal/text/words"
)

// This file finds the verb that opens an author's sentence, and shortens its clause.

// predicate returns a sentence that begins with a verb, in the third person
// and in lower case: "Return the sum" gives "returns the sum". It returns ""
// for any other. Where a command is expected, "Search files" counts as one.
func predicate(text string, expected bool) string {
	first, rest, _ := strings.Cut(text, " ")
	next, after, _ := strings.Cut(rest, " ")
	lower := strings.ToLower(first)
	v := anyVerb(lower)
	if v == nil && strings.HasSuffix(lower, "ly") {
		if does := predicate(rest, false); does != "" {
			return does
		}
	}
	isBase := v != nil && v.base == lower
	isPhrasal := v != nil && strings.Contains(v.base, " ") && strings.ReplaceAll(v.base, " ", "") == lower // as "Lookup"
	isCommand := isPhrasal || v != nil && firstWord(v.base) == lower
	isThirdPerson := !isBase && verbOfThirdPerson(lower) != nil
	looksThirdPerson := v == nil && isPlural(lower) && len(lower) > 4 && listed("a an the all", next)
	switch {
	case rest == "" || hasInnerCapital(first) || listed("of is are", next):
		return ""
	case nounVerbs[lower] && listed("that which", firstWord(after)) && !determiners[next]:
		return "" // as in "View decorator that redirects"
	case isThirdPerson && (next != "for" || listed("checks looks scans searches waits", lower)), looksThirdPerson:
		return lower + " " + rest
	case expected && !isBase && looksImperative(lower, next, after):
	case !isCommand, next == "for" && !listed("check search look", lower):
		return ""
	case !expected && nounVerbs[lower] && !determiners[next]:
		return "" // as in "Process pools" or "Support code"
	}
	if isPhrasal {
		lower = v.base
	}
	return thirdPerson(lower) + " " + laterVerbsInThirdPerson(rest)
}

// laterVerbsInThirdPerson mends what follows the first verb of a command, as in "Create and return".
func laterVerbsInThirdPerson(rest string) string {
	_, afterFirst, _ := strings.Cut(rest, " ")
	for _, and := range [...]string{" and ", " or ", ", then ", ", "} {
		for tail := " " + rest; strings.Contains(tail, and); {
			_, tail, _ = strings.Cut(tail, and)
			word, following, _ := strings.Cut(tail, " ")
			if v := anyVerb(word); v == nil || v.base != word {
				continue
			}
			before := rest[:len(rest)-len(tail)]
			isSurelyVerb := tail == afterFirst || listed("return run", word) || determiners[firstWord(following)]
			if isSurelyVerb && !strings.Contains(before, "to ") {
				rest = before + withS(word) + tail[len(word):]
			}
		}
	}
	return rest
}

// looksImperative reports whether a word that the tables lack is used as a
// verb, by the word after it.
func looksImperative(word, next, after string) bool {
	if hasSuffix(word, "s", "ed", "ing", "ly") || words.IsFiller(word) || dictionary()[word].role != noun || listed("like given", word) ||
		strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return false
	}
	return listed("a an the all", next) || next == "and" && anyVerb(firstWord(after)) != nil
}

// clauseJoints are the words before which a long clause can be ended and stay whole.
var clauseJoints = words.Set(`if when unless while by through using with without for from as based via before after until so because and but that which`)

// shortClause returns a predicate in at most limit words and without its full stop, or "".
// It leaves out the function's parameters, which mean nothing away from its signature.
func shortClause(text, signature string, limit int) string {
	text = strings.TrimSuffix(text, ".")
	for _, opening := range [...]string{"returns true if and only if ", "returns true iff ", "returns true if ", "returns True if ", "returns whether ", "reports whether ", "checks if "} {
		if rest, ok := strings.CutPrefix(text, opening); ok {
			text = "checks whether " + rest
		}
	}
	if strings.Contains(text, " (") {
		text = inBrackets().ReplaceAllString(text, "")
	}
	parts := strings.Fields(text)
	if at := slices.IndexFunc(parts, func(word string) bool { return isParameterName(word, signature) }); at >= 0 {
		limit = min(limit, at-1)
	}
	if len(parts) <= limit && !strings.ContainsAny(text, ",;:") && !strings.HasSuffix(text, " like") {
		return text
	}
	if strings.HasPrefix(text, "checks whether ") {
		return ""
	}
	end := 0
	for i := 2; i <= limit && i < len(parts); i++ {
		last := strings.TrimRight(parts[i-1], ",;:")
		hasPause := last != parts[i-1]
		isWhole := !danglingWords[last] && !hasSuffix(last, "ed", "ing", "able") && dictionary()[last].role != modifier &&
			!listed("given sure up out it them not only even so like nil null None error", last)
		isLongEnough := i > 2 || !hasPause && !listed("and that which", parts[i])
		if isWhole && isLongEnough && (hasPause || clauseJoints[parts[i]]) {
			end = i
		}
		// A clause within the clause is needed whole or not at all.
		if hasPause || listed("whether where how what if when that which except enough", parts[i]) {
			break
		}
	}
	return strings.TrimRight(strings.Join(parts[:end], " "), ",;:")
}

// isParameterName reports whether a word is a parameter of the signature that is no English word.
func isParameterName(word, signature string) bool {
	word = strings.TrimRight(word, ",;:")
	if !strings.Contains(signature, word) {
		return false
	}
	isAbbreviation := len(word) < 4 && !words.IsFiller(word) && !listed("key map new set tag url id row job app", word)
	isIdentifier := strings.Contains(word, "_") || !startsUpper(word) && hasInnerCapital(word)
	if !isAbbreviation && !isIdentifier {
		return false
	}
	for _, form := range [...]string{"(" + word + " ", " " + word + " ", "(" + word + ":", " " + word + ":", " " + word + ",", "(" + word + ",", " " + word + ")"} {
		if strings.Contains(signature, form) {
			return true
		}
	}
	return false
}
