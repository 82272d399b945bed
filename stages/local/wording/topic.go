package wording

// This file finds what some members are about, from the words that their names share.

import (
	"hash/maphash"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// maxPhrase is the most words in a topic.
const maxPhrase = 3

// A nounPhrase is a run of words in the object of a name.
type nounPhrase struct {
	words  []string
	key    uint64 // the hash of their stems
	isHead bool   // they end the object
}

var phraseSeed = maphash.MakeSeed()

// phrasesOf returns the noun phrases in the object of a member's name, the last first.
func (s *source) phrasesOf(m *member) []nounPhrase {
	read := &s.readings[m.index]
	if read.phrases != nil {
		return read.phrases
	}
	object := s.nameOf(m).object
	stems := make([]uint64, 0, maxNameWords)
	for _, word := range object {
		stems = append(stems, maphash.String(phraseSeed, words.Stem(word)))
	}
	phrases := make([]nounPhrase, 0, maxPhrase*maxNameWords)
	for end := len(object); end > 0; end-- {
		if !endsPhrase(object[end-1]) {
			continue
		}
		var key uint64
		for start := end - 1; start >= max(0, end-maxPhrase) && opensPhrase(object[start]); start-- {
			key = 31*key + stems[start]
			phrases = append(phrases, nounPhrase{words: object[start:end], key: key, isHead: end == len(object)})
		}
	}
	read.phrases = append([]nounPhrase{}, phrases...)
	return read.phrases
}

// A topic is a noun phrase, with the members whose names have it.
type topic struct {
	*nounPhrase
	count int // of the holders
	// weight is that of the holders, and asHead that of those whose objects end in the phrase.
	weight, asHead float64
	// holders are listed only once the topic is chosen.
	holders []*member
}

func (t topic) String() string { return strings.Join(t.words, " ") }

// topicsOf covers members with topics, the best first, each for members that the others left.
func (s *source) topicsOf(members []*member, limit int) (topics []topic) {
	left := slices.Clone(members)
	for len(topics) < limit {
		best, ok := s.bestTopic(left)
		if !ok {
			break
		}
		for _, m := range left {
			for _, p := range s.phrasesOf(m) {
				if p.key == best.key {
					best.holders = append(best.holders, m)
				}
			}
		}
		topics = append(topics, best)
		left = slices.DeleteFunc(left, func(m *member) bool { return slices.Contains(best.holders, m) })
	}
	return topics
}

// bestTopic chooses among the noun phrases in some members' names. The best covers much,
// is the whole of a noun phrase, and is not vague.
func (s *source) bestTopic(members []*member) (best topic, ok bool) {
	const usual = 3 * maxMembers
	topics := make([]topic, 0, usual)
	keys := make([]uint64, 0, usual)
	for _, m := range members {
		phrases := s.phrasesOf(m)
		for i, p := range phrases {
			at := slices.Index(keys, p.key)
			if at < 0 {
				at = len(topics)
				topics = append(topics, topic{nounPhrase: &phrases[i]})
				keys = append(keys, p.key)
			}
			t := &topics[at]
			t.count++
			t.weight += m.weight
			if p.isHead {
				t.asHead += m.weight
			}
		}
	}
	var highest float64
	for _, t := range topics {
		score := (0.6*t.weight + 0.4*t.asHead) * [...]float64{1, 1.25, 1.3}[len(t.words)-1]
		if score <= highest || t.count == 1 && t.asHead == 0 {
			continue
		}
		if len(t.words) == 1 && vagueWords[t.words[0]] {
			score *= 0.4
		}
		if score > highest {
			best, highest = t, score
		}
	}
	return best, highest > 0
}

// ownerOf returns, in words, the type that most of the members belong to, or "".
func (s *source) ownerOf(members []*member) string {
	for _, lead := range take(members, 3) {
		name := lead.Owner
		if lead.Kind == record.Type {
			name = lead.Name
		}
		if name != "" && mostly(members, func(m *member) bool { return m.Owner == name || m.Name == name }) {
			return s.inWords(name[strings.LastIndexAny(name, ".:")+1:])
		}
	}
	return ""
}
