package wording

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// A subject is a phrase that members' names have in common.
type subject struct {
	phrase  phrase
	holders []*member
	weight  float64
	// heads says that the phrase ends most of the names that have it, as
	// "Error" does in ParseError and ReadError.
	heads bool
}

type phraseKey [maxPhrase]int32

func keyOf(p phrase) (key phraseKey) {
	for i, w := range p {
		key[i] = w.stem
	}
	return key
}

// subject returns the phrase that best covers the members and tells them from
// the rest of the file. It is empty if their names have none to give.
func (s *source) subject(members []*member) subject {
	type tally struct {
		key          phraseKey
		phrase       phrase
		weight, head float64
		last         *member
	}
	var room [64]tally
	tallies := room[:0] // Groups and names are short, so this seldom allocates.
	for _, m := range members {
		for end := len(m.object); end > 0; end-- {
			if m.object[end-1].role == modifier {
				continue
			}
			for start := end - 1; start >= max(0, end-maxPhrase); start-- {
				p := m.object[start:end]
				key := keyOf(p)
				i := 0
				for i < len(tallies) && tallies[i].key != key {
					i++
				}
				if i == len(tallies) {
					tallies = append(tallies, tally{key: key, phrase: p})
				}
				if t := &tallies[i]; t.last != m {
					t.weight += m.weight
					t.last = m
					if end == len(m.object) {
						t.head += m.weight
					}
				}
			}
		}
	}
	var best tally
	var highest float64
	for _, t := range tallies {
		var own float64 // the share of its rarest word's uses that is in this group
		for _, w := range t.phrase {
			own = max(own, t.weight/max(t.weight, s.stemWeights[w.stem]))
		}
		score := (0.8*t.weight + 0.2*t.head) * (0.4 + 0.6*own) * [...]float64{1, 1.35, 1.5}[len(t.phrase)-1]
		if len(t.phrase) == 1 && t.phrase[0].role == vague {
			score *= 0.5
		}
		if first := t.phrase[0]; len(t.phrase) > 1 && first.verb != nil && t.last.verb == nil && t.last.Kind == record.Function {
			score *= 0.6 // likely a verb and its object
		}
		if score > highest {
			best = t
			highest = score
		}
	}
	if best.phrase == nil {
		return subject{}
	}
	holders := filter(members, func(m *member) bool { return m.object.holds(best.phrase) })
	return subject{phrase: best.phrase, holders: holders, weight: best.weight, heads: best.head > 0.7*best.weight}
}

// isMeaningful reports whether the subject is surely a noun phrase that says something.
func (sub subject) isMeaningful() bool {
	return len(sub.phrase) > 1 || len(sub.phrase) == 1 && sub.phrase[0].role != vague && (sub.phrase[0].verb == nil || sub.heads)
}

// An activity is the noun of a verb, with its share of some members' weight.
type activity struct {
	noun  string
	weak  bool
	share float64
}

// activities returns what the members do, commonest first. Two empty ones follow.
func activities(members []*member) []activity {
	found := make([]activity, 0, 4)
	var total float64
	for _, m := range members {
		// Types and values serve the functions beside them, and so say less.
		if m.verb == nil {
			total += m.weight * 0.7
			continue
		}
		total += m.weight
		i := slices.IndexFunc(found, func(a activity) bool { return a.noun == m.verb.noun })
		if i < 0 {
			i = len(found)
			found = append(found, activity{noun: m.verb.noun, weak: m.verb.weak})
		}
		found[i].share += m.weight
	}
	for i := range found {
		found[i].share /= total
	}
	slices.SortStableFunc(found, func(a, b activity) int { return cmp.Compare(b.share, a.share) })
	return append(found, activity{}, activity{})
}

// mainActivity returns the one or two activities that make up most of what the
// members do, as in "Reading and Writing", or "".
func mainActivity(members []*member, pair bool) string {
	switch a := activities(members); {
	case pair && !a[0].weak && !a[1].weak && a[1].share >= 0.27 && a[0].share+a[1].share >= 0.65:
		return a[0].noun + " and " + a[1].noun
	case a[0].share >= 0.55:
		return a[0].noun
	default:
		return ""
	}
}

// owner returns the name of the type or container that most members are part of.
func (s *source) owner(members []*member) phrase {
	for _, lead := range take(members, 3) {
		name := lead.Owner
		if name == "" && len(lead.parts) > 0 {
			name = lead.Name
		}
		if name != "" && mostly(members, func(m *member) bool { return m.Owner == name || m.Name == name }) {
			return s.nounName(name[strings.LastIndexByte(name, '.')+1:]).object
		}
	}
	return nil
}
