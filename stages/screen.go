package stages

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/glob"
	"irisd/internal/text/tokens"
	"irisd/internal/text/words"
)

const (
	// A comment needs helpfulWords words to explain anything.
	helpfulWords = 3
	// From longBody lines, one word no longer says what a function does.
	longBody = 40
	// minCandidates leaves Stage 1 a choice, however small the budget.
	minCandidates = 5
)

// screen returns the units whose purpose the outline may not tell. It
// costs nothing, and Stage 1 sees only what it finds.
func (a *analysis) screen() []int {
	unclear := slices.DeleteFunc(a.all(), func(unit int) bool { return !a.isUnclear(unit) })
	// If the budget cannot read them all, only the longest are offered.
	if most := max(minCandidates, a.budget()/minRead); len(unclear) > most {
		sizes := map[int]int{}
		for _, unit := range unclear {
			sizes[unit] = a.size(a.body(unit))
		}
		slices.SortStableFunc(unclear, func(x, y int) int { return sizes[y] - sizes[x] })
		unclear = unclear[:most]
		slices.Sort(unclear)
	}
	return unclear
}

func (a *analysis) isUnclear(unit int) bool {
	d := a.lead(unit)
	body := a.body(unit)
	if d.Start == d.End || body[1] <= d.Head[1] && !strings.HasSuffix(d.Signature, "…") {
		return false // The outline shows all there is.
	}
	switch {
	case matchesAny(a.model.Unclear, d):
		return true
	case matchesAny(a.model.Clear, d):
		return false
	case matchesAny(a.model.RepositoryUnclear, d):
		return true
	case matchesAny(a.model.RepositoryClear, d), len(strings.Fields(d.Summary)) >= helpfulWords:
		return false
	case d.Kind == record.Statement:
		// A statement with a string in it, such as a test's title, is explained by that.
		return !strings.ContainsAny(d.Signature, "\"'`") || strings.HasSuffix(d.Signature, "…")
	case a.IsConventional(d.Name):
		return false
	}
	count := meaningfulWords(d.Name)
	if count == 0 {
		return true
	}
	isLong := d.Kind == record.Function && body[1]-body[0] >= longBody
	return isLong && count+meaningfulWords(d.Owner) < 2
}

func matchesAny(patterns []string, d *record.Decl) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return glob.MatchName(pattern, d.Name) || glob.MatchName(pattern, d.FullName())
	})
}

// meaningfulWords counts the words of a name that say something. A name that is
// mostly noise has none, whatever its letters happen to spell.
func meaningfulWords(name string) int {
	var count, wordBytes, noiseBytes int
	for _, word := range words.Split(name) {
		lower := strings.ToLower(word)
		switch {
		case isGeneric(lower):
		case isWord(lower) || word == strings.ToUpper(word) && isWord(word):
			count++
			wordBytes += len(word)
		default:
			noiseBytes += len(word)
		}
	}
	if noiseBytes > wordBytes {
		return 0
	}
	return count
}

// isWord uses the tokeniser as a dictionary: a real word or a common abbreviation
// takes one token or very few, and anything else takes more.
func isWord(word string) bool {
	return len(word) >= 3 && word[0] > '9' && tokens.Count(" "+word) <= 1+(len(word)-2)/5
}

var genericWords = strings.Fields(`process handle handler data temp tmp do run exec execute apply call helper util misc stuff
	thing foo bar baz func function method var val value obj object item info result impl internal inner work manager main
	config default class type name const`)

func isGeneric(word string) bool {
	if !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	return slices.Contains(genericWords, word)
}
