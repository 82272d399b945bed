package kwic

// This file recognises the lines of one search among those of another.

import (
	"strconv"
	"strings"

	"irisd/concordance"
	"irisd/internal/record"
)

// An idMap gives the new id of each old line that is still there.
type idMap map[int]int

// A lineKey returns the same text for two lines that may be paired.
type lineKey func(lines []concordance.Line, id int) string

// pair matches old lines with new ones, in order. Each key pairs what it can of
// the lines that the keys before it have left.
func pair(before, after []concordance.Line, keys ...lineKey) idMap {
	newIDs := idMap{}
	taken := make([]bool, len(after))
	for _, keyOf := range keys {
		waiting := map[string][]int{}
		for id := range before {
			if _, paired := newIDs[id]; !paired {
				key := keyOf(before, id)
				waiting[key] = append(waiting[key], id)
			}
		}
		for id := range after {
			if taken[id] {
				continue
			}
			if key := keyOf(after, id); len(waiting[key]) > 0 {
				newIDs[waiting[key][0]] = id
				taken[id] = true
				waiting[key] = waiting[key][1:]
			}
		}
	}
	return newIDs
}

// pairByPosition is for two searches of the same text.
func pairByPosition(before, after []concordance.Line) idMap {
	return pair(before, after, func(lines []concordance.Line, id int) string {
		return pathOf(&lines[id]) + ":" + lines[id].Attribute("line")
	})
}

// pairByContent is for two versions of the code. The lines that are most alike
// are paired first, so a use that moved is not new, even in another file, and a
// copy of one is.
func pairByContent(before, after []concordance.Line) idMap {
	inFile := contentKey("path")
	inDeclaration := contentKey("declaration")
	inBoth := contentKey("path", "declaration")
	return pair(before, after,
		withPrevious(inBoth), inBoth, withPrevious(inDeclaration), withPrevious(inFile), inDeclaration, inFile, contentKey())
}

// withPrevious makes a key also compare the use that comes before.
func withPrevious(key lineKey) lineKey {
	return func(lines []concordance.Line, id int) string {
		if id == 0 {
			return key(lines, id)
		}
		return key(lines, id) + contentKey()(lines, id-1)
	}
}

// contentKey compares some attributes, the tokens of a use's own source line,
// and the position of the match among them.
func contentKey(attributes ...string) lineKey {
	return func(lines []concordance.Line, id int) string {
		line := &lines[id]
		from, to := line.MatchStart, line.MatchEnd+1
		for from > 0 && GapBefore(line, from) != LineEnd {
			from--
		}
		for to < len(line.Tokens) && GapBefore(line, to) != LineEnd {
			to++
		}
		parts := []string{strconv.Itoa(line.MatchStart - from)}
		for _, name := range attributes {
			parts = append(parts, asSaved(line.Attribute(name)))
		}
		for _, token := range line.Tokens[from:to] {
			parts = append(parts, token.Word)
		}
		return record.KeyOf(parts...).String()
	}
}

func pathOf(line *concordance.Line) string { return asSaved(line.Attribute("path")) }

// asSaved replaces each byte that is not valid UTF-8, as saving text in JSON does.
func asSaved(text string) string { return strings.Map(func(r rune) rune { return r }, text) }
