package wording

// This file reads a name as what is done, and to what.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// A name is an identifier in its parts. In "write_input_to_child" they are
// "write", "input" and "to child". Any of them may be missing.
type name struct {
	verb         *verb
	object, rest []string
}

// nameOf reads a member's name.
func (s *source) nameOf(m *member) name {
	read := &s.readings[m.index]
	if read.name == nil {
		read.name = new(s.readName(m))
	}
	return *read.name
}

func (s *source) readName(m *member) name {
	switch {
	case isCase(m):
		return s.testName(m)
	case isRoute(m):
		return s.routeName(m)
	case isConstructor(m), m.test == testHook, m.runsItself(), m.isRoutine(), isAnonymous(m):
		return name{}
	case m.Kind == record.Function && !s.isComponent(m) && !s.isProperty(m) && !s.namesItsResult(m):
		return verbName(s.wordsOf(m), s.mayBeGetter(m))
	}
	return nounName(s.wordsOf(m))
}

// wordsOf spells a member's name. The caller must not change the words.
func (s *source) wordsOf(m *member) []string {
	read := &s.readings[m.index]
	if read.words == nil {
		read.words = s.spell(m.Name)
	}
	return read.words
}

// mayBeGetter tells a method such as displayWidth, which gives a width and displays nothing.
func (s *source) mayBeGetter(m *member) bool {
	if m.Owner == "" || !takesNothing(m.Signature) || m.lines > 15 {
		return false
	}
	return m.lines <= 4 || s.returnsValue(m) && !strings.HasSuffix(m.Signature, "error")
}

// namesItsResult reports whether a function only gives a value, though its name may open with a verb.
// That is a flag such as EnableMetrics, or one of a family such as show_help, update_help and doc_help.
func (s *source) namesItsResult(m *member) bool {
	const minFamily = 3
	if !takesNothing(m.Signature) || hasPrefix(strings.ToLower(m.Name), "get", "is", "has") {
		return false
	}
	if m.lines <= 4 && (hasSuffix(m.Signature, " bool", " boolean") || strings.Contains(m.Signature, "boolean "+m.Name)) {
		return true
	}
	at := strings.LastIndexByte(m.Name, '_')
	if at <= 0 || !s.returnsValue(m) {
		return false
	}
	nouns := 0
	for _, other := range take(s.Decls, 10*maxMembers) {
		first, _, _ := strings.Cut(other.Name, "_")
		if other.Kind == record.Function && strings.HasSuffix(other.Name, m.Name[at:]) && verbOf(first) == nil {
			nouns++
		}
	}
	return nouns >= minFamily
}

// nounName reads the words of a name that has no verb.
func nounName(parts []string) name {
	end := slices.IndexFunc(parts, isJoint)
	if end < 0 {
		end = len(parts)
	}
	n := name{object: parts[:end], rest: parts[end:]}
	if slices.ContainsFunc(n.object, isNoise) {
		n.object = slices.DeleteFunc(slices.Clone(n.object), isNoise)
	}
	return n
}

// verbName reads the words of a function's name. The verb comes first, after
// a prefix as in "dnsReadConfig", or last as in "headerParse".
func verbName(parts []string, mayBeGetter bool) name {
	// In "tryParse" and "runInstall" the second verb says more.
	for len(parts) > 1 && (listed("do must try maybe safe internal", parts[0]) || listed("run perform handle", parts[0]) && isPlainVerb(parts[1])) {
		parts = parts[1:]
	}
	if len(parts) > 1 && (parts[0] == "with" || questionWords[parts[0]]) {
		n := nounName(parts[1:])
		n.verb = &verb{base: either(parts[0] == "with", "set", "check"), isWeak: true}
		return n
	}
	for i, word := range parts {
		if isJoint(word) {
			break
		}
		v := verbOf(word)
		if v == nil {
			continue
		}
		// In "stashEntryFromLine" and "viewIndexToModelIndex" the first words name a thing.
		namesThing := i == 0 && len(parts) > 3 && nounVerbs[word] && listed("to from", parts[2]) && !intransitives[word]
		namesResult := mayBeGetter && len(parts) > 1 && nounVerbs[word]
		followsPrefix := i == 1 && len(parts) > 2 && isPlainVerb(word)
		isInPlace := i == 0 || v.isClear || followsPrefix
		if namesThing || namesResult || !isInPlace {
			continue
		}
		after := parts[i+1:]
		if len(after) > 0 && listed("up out in down back", after[0]) && listed("back check clean look log roll set shut sign tear wake", word) {
			v = &verb{base: word + " " + after[0]}
			after = after[1:]
		}
		if len(after) > 1 && listed("and or", after[0]) && verbOf(after[1]) != nil {
			after = after[2:]
		}
		n := nounName(after)
		if len(after) == 0 && i > 0 && isKnownNoun(parts[i-1]) {
			n = nounName(parts[:i])
		}
		n.verb = v
		return n
	}
	return nounName(parts)
}

func isJoint(word string) bool { return dictionary()[word].role == joint }

func isNoise(word string) bool { return dictionary()[word].role == noise }

// isPlainVerb reports whether a word is a verb that says something, and seldom a noun.
func isPlainVerb(word string) bool {
	v := verbOf(word)
	return v != nil && !v.isWeak && !nounVerbs[word]
}

// isNounPhrase reports whether some words can name a thing.
func isNounPhrase(parts []string) bool {
	if len(parts) == 0 || !opensPhrase(parts[0]) || slices.ContainsFunc(parts[1:], isClipped) {
		return false
	}
	return endsPhrase(parts[len(parts)-1]) && (len(parts) == 1 || !isJoint(parts[0]))
}

// opensPhrase reports whether a word that is no joint can be the first of a noun phrase.
func opensPhrase(word string) bool { return word[0] > '9' && !isClipped(word) }

// endsPhrase reports whether a word can be the last of a noun phrase.
func endsPhrase(word string) bool {
	known := dictionary()[word]
	if known.role == joint || known.role == modifier {
		return false
	}
	v := known.verb
	if v == nil {
		v = derivedVerb(word)
	}
	if v != nil && v.isClear {
		return false
	}
	switch word {
	case "all", "once", "again", "it", "now", "later", "early", "what", "not", "across", "exists", "contains":
		return false
	}
	isAdjective := len(word) > 5 && hasSuffix(word, "ed", "ly", "able", "ible") && !oddNouns[word]
	return !isAdjective
}

// isClipped reports whether a word is a programmer's abbreviation that the tables cannot spell out.
func isClipped(word string) bool {
	return len(word) <= 2 && !startsUpper(word) && !words.IsFiller(word) && !listed("go up no", word)
}

// thing returns a noun phrase as the object of a verb: in the plural if the code
// deals with any one of them, and otherwise with "the".
func thing(parts []string, isAny bool) string {
	text := strings.Join(parts, " ")
	head := parts[len(parts)-1]
	switch {
	case isPlural(head), determiners[parts[0]], parts[0] == "no", startsUpper(head) && !countableAcronyms[head]:
		return text
	case isAny && !listed("current default first last latest main next previous root selected", parts[0]) && plural(text) != text:
		return plural(text)
	}
	return "the " + text
}

// phrase returns what follows a name's verb as English, or "" if it makes none.
func (n name) phrase(isAny bool) string {
	var parts []string
	if isNounPhrase(n.object) {
		parts = append(parts, thing(n.object, isAny))
	} else if len(n.object) > 0 {
		return ""
	}
	if len(n.rest) > 1 && isNounPhrase(n.rest[1:]) && !slices.ContainsFunc(n.rest[1:], isJoint) && !listed("if when unless while", n.rest[0]) {
		tail := thing(n.rest[1:], isAny)
		if listed("by as per", n.rest[0]) {
			tail = strings.Join(n.rest[1:], " ")
		}
		parts = append(parts, n.rest[0], tail)
	}
	return strings.Join(parts, " ")
}

// takesNothing reports whether a function has no parameter but its receiver.
func takesNothing(signature string) bool {
	return !strings.Contains(signature, "(") || strings.Contains(signature, "()") || strings.Contains(signature, "self)")
}
