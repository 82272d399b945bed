package search

import (
	"slices"
	"strings"

	"irisd/internal/source/role"
	"irisd/internal/text/words"
)

// A concept is one thing that a query asks for: a word in any of its forms, or
// an identifier.
type concept struct {
	// weight is what the query makes of it, and once it has been looked up,
	// that times its rarity.
	weight float64
	// forms has the term as it was asked for, and then its relatives.
	forms []term
}

// A question is a query, understood.
type question struct {
	concepts []concept
	// roles holds those that the query names.
	roles []role.Role
}

// The weights of concepts other than plain words.
const (
	vagueWeight      = 0.3 // a word that frames a question
	pairWeight       = 0.3 // two neighbouring words as one identifier
	identifierWeight = 1.0 // a whole identifier, besides its words
)

// maxConcepts lets a set of concepts fit in a machine word.
const maxConcepts = 64

// vague has the stems of the words with which people ask about any code at all.
var vague = stemSet(`code codebase file function method class logic implement implementation define definition handle
	happen live locate find responsible place part work use used get make take done way thing something look show tell
	decide determine actually fix add support`)

func stemSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[stemOf(word)] = true
	}
	return set
}

func parseQuestion(query string) *question {
	q := &question{}
	var said []string
	for run := range runs(query) {
		parts := words.Split(run)
		if len(parts) > 1 {
			q.add(identifierWeight, termOf(strings.Join(parts, "")))
		}
		for _, word := range parts {
			said = append(said, strings.ToLower(word))
		}
	}
	isNoise := func(word string) bool { return words.IsFiller(word) || len(word) == 1 }
	onlyNoise := !slices.ContainsFunc(said, func(word string) bool { return !isNoise(word) })
	for _, word := range said {
		switch {
		case isNoise(word) && !onlyNoise:
		case vague[stemOf(word)]:
			q.add(vagueWeight, formsOf(word)...)
		default:
			q.add(1, formsOf(word)...)
			q.roles = append(q.roles, role.OfWord(word))
		}
	}
	for i := 1; i < len(said); i++ {
		if first, second := said[i-1], said[i]; !isNoise(first) && !isNoise(second) {
			q.add(pairWeight, termOf(first+second), termOf(second+first))
		}
	}
	return q
}

// add adds a concept, unless the question has it already or is full.
func (q *question) add(weight float64, forms ...term) {
	if len(q.concepts) < maxConcepts && !slices.ContainsFunc(q.concepts, func(c concept) bool { return c.forms[0] == forms[0] }) {
		q.concepts = append(q.concepts, concept{weight, forms})
	}
}
