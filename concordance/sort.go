package concordance

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

func sorters() []algorithm {
	return []algorithm{
		{key: sortByPosition, Description: describe("Sort by Corpus Position", sorting,
			"Sorts by line id.")},
		{key: sortRandomly, Description: describe("Random Sort", sorting,
			"Shuffles the lines; a seed gives the same order in every subset.", seedArgument())},
		{key: sortByTokens, Description: describe("Sort by Token-Level Attribute", sorting,
			"Sorts by the token at an offset, or by the left or right context.",
			wordsArgument(), choice("sorting_scope", "token", "left", "right"), optional("offset", anInteger, 0),
			flag("case_sensitive"), flag("reverse"), flag("backwards"), optional("locale_str", aString, "en"))},
	}
}

// keys gives every selected line a key or a score.
func (r *run) keys(of func(line int) float64) []float64 {
	keys := make([]float64, len(r.lines))
	for _, line := range r.node.selected {
		keys[line] = of(line)
	}
	return keys
}

func sortByPosition(r *run) []float64 {
	return r.keys(func(line int) float64 { return float64(line) })
}

func sortRandomly(r *run) []float64 {
	seed := r.integer("seed")
	hashes := r.keys(func(line int) float64 {
		sum := md5.Sum(fmt.Appendf(nil, "%d_%d", seed, line))
		return float64(binary.BigEndian.Uint32(sum[:]))
	})
	// Lines are keyed by their place, not their hash. Otherwise the next ordering
	// algorithm would decide between lines whose hashes are equal.
	order := slices.SortedStableFunc(slices.Values(r.node.selected), func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
	for place, line := range order {
		hashes[line] = float64(place)
	}
	return hashes
}

func sortByTokens(r *run) []float64 {
	locale, err := language.Parse(r.text("locale_str"))
	if err != nil {
		r.failf(`locale_str %q is not a language tag; give one such as "en" or "sv"`, r.text("locale_str"))
		return nil
	}
	a := r.attribute("tokens_attribute")
	fold := r.fold()
	backwards := r.flag("backwards")
	scope := r.text("sorting_scope")
	first := r.offset("offset")
	last := first
	switch scope {
	case "left":
		first, last = -far, -1
	case "right":
		first, last = 1, far
	}

	// Collating is slow, so lines with the same text share an index into distinct.
	var distinct, values []string
	index := map[string]int{}
	keys := r.keys(func(line int) float64 {
		lo, hi := r.lines[line].between(first, last)
		r.mark(a, line, lo, hi)
		for values = values[:0]; lo < hi; lo++ {
			values = append(values, a.of(line, lo))
		}
		if scope == "left" {
			slices.Reverse(values)
		}
		key := fold(strings.Join(values, " "))
		if backwards {
			runes := []rune(key)
			slices.Reverse(runes)
			key = string(runes)
		}
		i, seen := index[key]
		if !seen {
			i = len(distinct)
			index[key] = i
			distinct = append(distinct, key)
		}
		return float64(i)
	})

	places := collated(distinct, locale)
	direction := 1
	if r.flag("reverse") {
		direction = -1
	}
	return r.keys(func(line int) float64 { return float64(direction * places[int(keys[line])]) })
}

// collated returns each string's place in the locale's order. Strings that
// collate alike go by code point, so only identical ones could tie.
func collated(distinct []string, locale language.Tag) []int {
	collator := collate.New(locale)
	var buffer collate.Buffer
	keys := make([][]byte, len(distinct))
	for i, s := range distinct {
		keys[i] = bytes.Clone(collator.KeyFromString(&buffer, s))
		buffer.Reset()
	}
	order := sequence(len(distinct))
	slices.SortFunc(order, func(a, b int) int {
		if c := bytes.Compare(keys[a], keys[b]); c != 0 {
			return c
		}
		return strings.Compare(distinct[a], distinct[b])
	})
	places := make([]int, len(order))
	for place, i := range order {
		places[i] = place
	}
	return places
}
