package cluster

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/internal/text/words"
)

const (
	// Siblings stay together if there are leastSiblings in a row, of at most siblingLines in all.
	leastSiblings = 3
	siblingLines  = 150
	// A word that more than siblingShare of the functions have is only a convention.
	siblingShare = 0.6
)

// joinSiblings gives one leader to each run of a container's members that are of one kind.
func (l *layout) joinSiblings(container int) {
	t := l.tree
	members := slices.DeleteFunc(slices.Clone(t[container].members), func(m int) bool { return t[m].leader != m || t[m].split })
	if len(members) < leastSiblings {
		return
	}
	kinds := make([][2]kind, len(members))
	for i, member := range members {
		kinds[i] = l.kinds(t[member].Decl)
	}
	for side := range 2 {
		for start, end := 0, 0; start < len(members); start = end {
			first := members[start]
			lines := 0
			for ; end < len(members) && kinds[end][side].is(kinds[start][side]) && l.section[members[end]] == l.section[first]; end++ {
				lines += t[members[end]].size
			}
			isConvention := t[first].Kind == record.Function && float64(end-start) > siblingShare*float64(len(members))
			if kinds[start][side].word != "" && end-start >= leastSiblings && lines <= siblingLines && !isConvention {
				for _, member := range members[start:end] {
					t[member].leader = t[first].leader
				}
			}
		}
	}
}

// A kind is what siblings share: they are all functions or all classes, and have one word in their names.
type kind struct {
	isClass bool
	word    string
}

func (k kind) is(other kind) bool {
	return k.isClass == other.isClass && strings.EqualFold(k.word, other.word)
}

// kinds returns a function's or a class's kind by the first word of its name, and by the
// last. For a class that has a base, the last word is the base's.
func (l *layout) kinds(d *record.Decl) [2]kind {
	first, last := words.Outer(d.Name)
	isClass := d.Kind == record.Type && !strings.Contains(d.Signature, "=")
	switch {
	case first == "" || d.Kind != record.Function && !isClass:
		return [2]kind{}
	case isClass:
		last = cmp.Or(l.lastWordOn(d.Line), last)
	}
	return [2]kind{{isClass, first}, {isClass, last}}
}

// lastWordOn returns the last word in the identifiers of a line, or "".
func (l *layout) lastWordOn(line int) (word string) {
	for _, token := range l.TokensFrom(l.Index.Start(line)) {
		if int(token.Start) >= l.Index.Start(line+1) {
			break
		}
		if token.Kind == lex.Identifier {
			_, last := words.Outer(token.Text(l.Text))
			word = cmp.Or(last, word)
		}
	}
	return word
}
