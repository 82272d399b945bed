package wording

// This file says what a long function does by its steps, for when its name and comment do not.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

const maxSteps = 4

// steps returns what a body does, in its order: by the comments in it, by the failures
// that it reports, and then by the names of what it calls.
func (s *source) steps(m *member) []deed {
	const minLines = 10
	if m.Kind == record.Function && m.End-m.Start < minLines && !m.runsItself() {
		return nil
	}
	read := &s.readings[m.index]
	if read.steps == nil {
		steps := s.statedSteps(m)
		// Most calls are incidental, so they speak only for code whose name says nothing.
		if n := s.nameOf(m); len(steps) < 2 && s.commentOf(m).text == "" && len(n.object) == 0 {
			steps = s.addCalls(steps, m)
		}
		// The shortest go, so that those which stay come from the whole length of the body.
		for len(steps) > maxSteps {
			shortest := slices.MinFunc(steps, func(a, b deed) int { return len(a.object) - len(b.object) })
			steps = slices.DeleteFunc(steps, func(d deed) bool { return d == shortest })
		}
		read.steps = &steps
	}
	return *read.steps
}

// statedSteps returns the steps that the author put in words.
func (s *source) statedSteps(m *member) (steps []deed) {
	for _, text := range s.innerTexts(m) {
		does := predicate(withoutOpener(tidy(firstSentence(text))), false)
		if does == "" {
			continue
		}
		d := quotedDeed(m, asSentence(does, goodLength), briefly.clause)
		isRemark := listed("allows avoids does keeps lets makes needs returns tries uses works", d.verb) || pointsAround(d.object)
		isPhrase := countWords(d.object) > 1 && !strings.ContainsAny(d.object, "\"'")
		if isPhrase && !isRemark && hasNews(d.object, m.Name) && costOf(d, steps) > 0 {
			steps = append(steps, d)
		}
	}
	return steps
}

// pointsAround reports whether a text points at the code around it, and so means nothing elsewhere.
func pointsAround(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return listed("it this these that them here above below we our us", word)
	})
}

// innerTexts returns the comments that have a line to themselves in a body, and what its messages say has failed.
func (s *source) innerTexts(m *member) (texts []string) {
	tokens := s.tokens(m, 5*maxBodyTokens)
	continues := false
	for i := 1; i < len(tokens); i++ {
		text := tokens[i].Text(s.Text)
		isComment := tokens[i].Kind == lex.Comment && strings.Contains(s.Text[tokens[i-1].End:tokens[i].Start], "\n")
		switch {
		case isComment && continues:
			texts[len(texts)-1] += " " + commentWords(text)
		case isComment:
			texts = append(texts, commentWords(text))
		case tokens[i].Kind == lex.String:
			if attempt := failedAttempt(unquote(text)); attempt != "" {
				texts = append(texts, attempt)
			}
		}
		continues = isComment
	}
	return texts
}

func commentWords(comment string) string {
	return strings.Join(strings.Fields(strings.Trim(comment, "/*#- \n")), " ")
}

// failedAttempt returns "read the index" for a message such as "failed to read the index %s: %w", or "".
func failedAttempt(message string) string {
	for _, opening := range [...]string{"failed to ", "unable to ", "could not "} {
		if len(message) > len(opening) && strings.EqualFold(message[:len(opening)], opening) {
			attempt := message[len(opening):]
			attempt = strings.TrimSpace(attempt[:strings.IndexAny(attempt+":", ":%{$#'\"`(,.")])
			for countWords(attempt) > 1 && (danglingWords[lastWord(attempt)] || hasSuffix(attempt, " at", " into")) {
				attempt = attempt[:strings.LastIndexByte(attempt, ' ')]
			}
			return attempt
		}
	}
	return ""
}

// addCalls adds a step for each function that a body calls, if its name is a telling verb and its object.
func (s *source) addCalls(steps []deed, m *member) []deed {
	for _, callee := range s.calls(m) {
		if startsUpper(callee) && !s.Traits().PublicByCapital && s.Language != "csharp" {
			continue // This makes an instance.
		}
		n := verbName(s.spell(callee[strings.IndexByte(callee, '.')+1:]), false)
		verbTells := n.verb != nil && !n.verb.isWeak && !plumbingVerbs[n.verb.base]
		if !verbTells || !isNounPhrase(n.object) || !isTelling(n.object[len(n.object)-1]) {
			continue
		}
		d := deed{verb: thirdPerson(n.verb.base), object: n.phrase(false), by: m}
		if hasNews(d.String(), m.Name) && costOf(d, steps) > 0 {
			steps = append(steps, d)
		}
	}
	return steps
}

func isTelling(noun string) bool { return isKnownNoun(noun) && !plumbingNouns[singular(noun)] }

// withoutOpener drops the word from "First, open the file" and the number from "2. Open the file".
func withoutOpener(text string) string {
	first, rest, _ := strings.Cut(text, " ")
	if listed("first next then now finally also and step", strings.ToLower(strings.TrimRight(first, ",:"))) || strings.Trim(first, "0123456789.):") == "" {
		return rest
	}
	return text
}
