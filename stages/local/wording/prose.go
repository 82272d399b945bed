package wording

// This file judges an author's sentence, and finds a second where the first says little.

import (
	"iter"
	"slices"
	"strings"

	"irisd/internal/text/words"
)

// emptyNouns are the words of a comment that would fit any code.
var emptyNouns = words.Set(`
	abstraction class code data define defines function functions generic helper helpers implement implementation implements module
	object operations perform performs provide provides represent represents routines simple some support thing type used utilities utility`)

// news counts the words of a sentence that tell something which what has been said does not.
func news(sentence, said string) int {
	stems := make([]string, 0, 32)
	for stem := range newStems(sentence, said) {
		if !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return len(stems)
}

// hasNews reports whether news would count any word.
func hasNews(sentence, said string) bool {
	for range newStems(sentence, said) {
		return true
	}
	return false
}

// newStems yields the stem of each telling word of a sentence that has not been said.
func newStems(sentence, said string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range words.All(strings.ToLower(sentence)) {
			if len(word) <= 2 || words.IsFiller(word) || emptyNouns[word] {
				continue
			}
			if stem := words.Stem(word); !hasStem(said, stem) && !yield(stem) {
				return
			}
		}
	}
}

// A sentence with less news than enoughNews only restates a name.
const enoughNews = 4

// sequel returns the sentence soon after the first of a comment that adds most to what has been said, or "".
func sequel(comment, said string) string {
	const maxSkipped = 2
	text := tidy(comment)
	for i := 0; i <= maxSkipped && text != ""; i++ {
		paragraph, _, _ := strings.Cut(text, "\n")
		sentence := firstSentence(paragraph)
		text = strings.TrimLeft(text[len(sentence):], " \n")
		if i == 0 || hasPrefix(strings.ToLower(sentence), asides...) || !startsUpper(sentence) || isCredit(sentence) {
			continue
		}
		sentence = asSentence(sentence, goodLength)
		added := news(sentence, said)
		goesOn := hasPrefix(sentence, "It ", "This ", "These ") || predicate(sentence, false) != "" || added < news(sentence, "")
		if goesOn && added >= enoughNews-1 {
			return sentence
		}
	}
	return ""
}

// asides open the sentences that are about something else than what their subject is for.
var asides = []string{
	"note", "see ", "todo", "example", "for ", "e.g", "usage", "warning", "deprecated", "if ", "when ", "by default", "default",
	"do not ", "don't ", "you ", "please ", "however", "but ", "args", "param", "returns", "since ", "version", "copyright", "otherwise", "in general", "its ", "it returns",
}
