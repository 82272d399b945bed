package stages

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/tokens"
	"irisd/internal/text/words"
)

const (
	// helpfulWords is the length from which a comment explains anything.
	helpfulWords = 3
	// From longBody lines, one word no longer says what a function does.
	longBody = 40
	// minCandidates leaves Stage 1 a choice, however small the budget.
	minCandidates = 5
)

// candidates returns the units whose purpose the outline may not tell. It
// costs nothing, and Stage 1 sees only what it finds.
func (a *analysis) candidates() []int {
	unclear := slices.DeleteFunc(a.all(), func(unit int) bool { return !a.isUnclear(unit) })
	// To offer more than the budget can read is a waste, so the longest go first.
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
	d, body := a.lead(unit), a.body(unit)
	if d.Start == d.End || body[1] <= d.Head[1] && !strings.HasSuffix(d.Signature, "…") {
		return false // the outline shows all there is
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
		// One with a title, such as a test, has been named after all.
		return !strings.ContainsAny(d.Signature, "\"'`") || strings.HasSuffix(d.Signature, "…")
	case a.IsConventional(d.Name):
		return false
	}
	needed := 1
	if body[1]-body[0] >= longBody && d.Kind == record.Function {
		needed = 2
	}
	telling := tellingWords(d.Name)
	if telling > 0 {
		telling += tellingWords(d.Owner)
	}
	return telling < needed
}

func matchesAny(patterns []string, d *record.Decl) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		short, _ := path.Match(pattern, d.Name)
		qualified, _ := path.Match(pattern, d.FullName())
		return short || qualified
	})
}

// tellingWords counts the words of a name that say something. A name that is
// mostly noise has none, whatever its letters happen to spell.
func tellingWords(name string) int {
	telling, inWords, inNoise := 0, 0, 0
	for _, word := range words.Split(name) {
		lower := strings.ToLower(word)
		switch {
		case isGeneric(lower):
		case isWord(lower) || word == strings.ToUpper(word) && isWord(word):
			telling, inWords = telling+1, inWords+len(word)
		default:
			inNoise += len(word)
		}
	}
	if inNoise > inWords {
		return 0
	}
	return telling
}

// isWord asks the tokeniser, which has a token for nearly every word and
// abbreviation in use, and must spell out anything else.
func isWord(word string) bool {
	return len(word) >= 3 && word[0] > '9' && tokens.Count(" "+word) <= 1+(len(word)-2)/5
}

func isGeneric(word string) bool {
	if !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	switch word {
	case "process", "handle", "handler", "data", "temp", "tmp", "do", "run", "exec", "execute", "apply", "call",
		"helper", "util", "misc", "stuff", "thing", "foo", "bar", "baz", "func", "function", "method", "var", "val", "value",
		"obj", "object", "item", "info", "result", "impl", "internal", "inner", "work", "manager", "main", "config", "default",
		"class", "type", "name", "const":
		return true
	}
	return false
}
