package wording

// This file puts what several functions do into sentences.

import (
	"slices"
	"strings"
)

// A clause says that each of its verbs is done to each of its objects.
type clause struct {
	verbs, objects []string
	// isAlone marks a clause whose object is no short noun phrase, and so shares no verb with others.
	isAlone bool
}

func (c clause) String() string {
	if c.objects[0] != "" {
		return series(c.verbs) + " " + seriesOfThings(c.objects)
	}
	var bases []string
	for _, verb := range c.verbs {
		bases = append(bases, baseForm(verb))
	}
	return "can " + series(bases)
}

// hasVerbsOf reports whether two clauses have the same verbs, in any order.
func (c clause) hasVerbsOf(other clause) bool {
	isMissing := func(verb string) bool { return !slices.Contains(c.verbs, verb) }
	return len(c.verbs) == len(other.verbs) && !slices.ContainsFunc(other.verbs, isMissing)
}

// clausesOf merges deeds. Those with one object share it, as in "reads and writes
// headers", and then those with the same verbs share these.
func clausesOf(deeds []deed) []string {
	var byObject, merged []clause
	for _, d := range deeds {
		i := slices.IndexFunc(byObject, func(c clause) bool { return sameThing(c.objects[0], d.object) })
		if i < 0 {
			isAlone := d.object == "" || countWords(d.object) > 7 || isJoint(firstWord(d.object)) || firstWord(d.object) == "whether"
			byObject = append(byObject, clause{verbs: []string{d.verb}, objects: []string{d.object}, isAlone: isAlone})
		} else if !slices.Contains(byObject[i].verbs, d.verb) {
			byObject[i].verbs = append(byObject[i].verbs, d.verb)
		}
	}
	for _, c := range byObject {
		i := slices.IndexFunc(merged, func(other clause) bool {
			return !c.isAlone && !other.isAlone && c.hasVerbsOf(other)
		})
		if i < 0 {
			merged = append(merged, c)
		} else {
			merged[i].objects = append(merged[i].objects, c.objects...)
		}
	}
	// Bare names say least, so they come last.
	if i := slices.IndexFunc(merged, func(c clause) bool { return c.verbs[0] == offers }); i >= 0 {
		merged = slices.Concat(merged[:i], merged[i+1:], merged[i:i+1])
	}
	texts := make([]string, len(merged))
	for i, c := range merged {
		texts[i] = c.String()
	}
	return texts
}

// sentencesOf says deeds in sentences that can each be read at once. If there is a subject, the first has it.
func sentencesOf(subject string, deeds []deed) string {
	const maxClauses, maxWords = 3, 20
	var sentences []string
	clauses := clausesOf(deeds)
	for len(clauses) > 0 {
		n := 1
		for ; n < min(len(clauses), maxClauses); n++ {
			isLong := countWords(strings.Join(clauses[:n+1], " ")) > maxWords
			isConfusing := strings.Contains(clauses[n-1], ",") || firstWord(clauses[n-1]) == firstWord(clauses[n])
			if isLong || isConfusing {
				break
			}
		}
		text := seriesOfClauses(clauses[:n])
		if subject == "" {
			text = capitalise(text)
		} else {
			text = subject + " " + text
			subject = either(subject == "It", "", "It")
		}
		sentences = append(sentences, text+".")
		clauses = clauses[n:]
	}
	return strings.Join(sentences, " ")
}

// seriesOfThings joins noun phrases, and says once what they all begin or end
// with, as in "icons for tags and commits" or "file and byte readers".
func seriesOfThings(things []string) string {
	if len(things) < 2 {
		return series(things)
	}
	things = slices.Clone(things)
	first := strings.Fields(things[0])
	if at := slices.IndexFunc(first, isJoint); at >= 0 {
		opening := strings.Join(first[:at+1], " ") + " "
		for i := 1; i < len(things) && strings.HasPrefix(things[i], opening); i++ {
			things[i] = things[i][len(opening):]
		}
		return seriesOfClauses(things)
	}
	head := singular(lastWord(things[0]))
	needsOwnHead := func(t string) bool {
		return singular(lastWord(t)) != head || countWords(bare(t)) < 2 || hasPrefix(t, "a ", "an ")
	}
	if !slices.ContainsFunc(things, needsOwnHead) {
		for i, t := range things {
			things[i] = bare(t[:strings.LastIndexByte(t, ' ')])
		}
		return series(things) + " " + plural(head)
	}
	if !slices.ContainsFunc(things, func(t string) bool { return bare(t) == t }) {
		for i := 1; i < len(things); i++ {
			things[i] = bare(things[i])
		}
	}
	return seriesOfClauses(things)
}

// bare drops a phrase's "the".
func bare(phrase string) string { return strings.TrimPrefix(phrase, "the ") }

// sameThing reports whether two phrases differ at most by an article and a plural.
func sameThing(a, b string) bool {
	return singular(strings.TrimPrefix(bare(a), "a ")) == singular(strings.TrimPrefix(bare(b), "a "))
}

// withArticle puts "the" before a phrase that has no article.
func withArticle(phrase string) string {
	if determiners[firstWord(phrase)] {
		return phrase
	}
	return "the " + phrase
}
