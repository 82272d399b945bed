package search

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/source/role"
	"irisd/internal/text/words"
)

// A concept is one thing that a query asks for: a word in any of its forms, or
// an identifier.
type concept struct {
	// weight is its importance in the query.
	weight float64
	// idf is its rarity in each population. Ranking sets it.
	idf [populations]float64
	// isRequired says that it is about the subject, and not about the kind of file.
	isRequired bool
	// forms has the term as it was asked for, and then its variants.
	forms []term
}

// A query is the parsed form of what a user searches for.
type query struct {
	concepts []concept
	// roles has the roles of files that it names, as "tests" does.
	roles []role.Role
	// namesChangelog says that it asks for a list of changes.
	namesChangelog bool
}

// The weights of concepts other than plain words.
const (
	genericWeight    = 0.3 // a word in genericWords
	pairWeight       = 0.3 // two neighbouring words as one identifier
	identifierWeight = 1.0 // a whole identifier, besides its words
)

// maxConcepts lets a set of concepts fit in a machine word.
const maxConcepts = 64

// genericWords are those with which people ask about any code at all.
var genericWords = strings.Fields(`code codebase file function method class logic implement implementation define
	definition handle happen live locate find responsible place part work use used get make take done way thing
	something look show tell decide determine actually fix add support`)

// roleByWord has the words with which people ask for a file that is not code.
var roleByWord = map[string]role.Role{
	"readme": role.Document, "guide": role.Document, "documentation": role.Document, "documented": role.Document,
	"tutorial": role.Document, "manual": role.Document, "license": role.Document, "licence": role.Document,
	"setting": role.Settings, "settings": role.Settings, "config": role.Settings, "configuration": role.Settings,
	"configured": role.Settings, "yaml": role.Settings, "yml": role.Settings, "toml": role.Settings,
	"build": role.Build, "dependency": role.Build, "dependencies": role.Build, "workflow": role.Build,
	"makefile": role.Build, "dockerfile": role.Build, "translation": role.Data,
}

var roleTerms = func() (terms []term) {
	for word := range roleByWord {
		terms = append(terms, termOf(word))
	}
	return terms
}()

func parseQuery(text string) *query {
	q := &query{}
	var typed []string
	for run := range runs(text) {
		parts := words.Split(run)
		if len(parts) > 1 {
			q.add(identifierWeight, termOf(strings.Join(parts, "")))
		}
		for _, word := range parts {
			typed = append(typed, strings.ToLower(word))
		}
	}
	isNoise := func(word string) bool { return words.IsFiller(word) || len(word) == 1 }
	onlyNoise := !slices.ContainsFunc(typed, func(word string) bool { return !isNoise(word) })
	for _, word := range typed {
		stem := stemOf(word)
		switch {
		case isNoise(word) && !onlyNoise:
		case slices.ContainsFunc(genericWords, func(generic string) bool { return stemOf(generic) == stem }):
			q.add(genericWeight, formsOf(word)...)
		default:
			q.add(1, formsOf(word)...)
			q.roles = append(q.roles, cmp.Or(role.OfWord(word), roleByWord[word]))
			q.namesChangelog = q.namesChangelog || word == "changelog"
		}
	}
	for i := 1; i < len(typed); i++ {
		first, second := typed[i-1], typed[i]
		if !isNoise(first) && !isNoise(second) {
			q.add(pairWeight, termOf(first+second), termOf(second+first))
		}
	}
	return q
}

// add adds a concept, unless the query has it already or is full.
func (q *query) add(weight float64, forms ...term) {
	isRepeat := slices.ContainsFunc(q.concepts, func(c concept) bool { return c.forms[0] == forms[0] })
	if !isRepeat && len(q.concepts) < maxConcepts {
		q.concepts = append(q.concepts, concept{weight: weight, isRequired: weight == 1 && !slices.Contains(roleTerms, forms[0]), forms: forms})
	}
}
