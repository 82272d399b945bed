package concordance

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

func rankers() []algorithm {
	from := optional("window_start", anInteger, nil)
	to := optional("window_end", anInteger, nil)
	return []algorithm{
		{key: rankByTerms, Description: describe("KWIC Grouper Ranker", ranking,
			"Puts first the lines with the most search terms in a window.",
			required("search_terms", stringList), wordsArgument(), choice("mode", "literal", "regex", "cqp"),
			flag("case_sensitive"), flag("include_node"), from, to, optional("count_types", aBoolean, true))},
		{key: rankByRareWords, Description: describe("Rank by Number of Rare Words", ranking,
			"Puts first the lines with the fewest rare words or, if positive, the most.",
			optional("freq_list", aResource, corpusList), optional("p_attr", tokenName, "word"), choice("frequency_type", "pmw", "f", "rel_f"),
			optional("threshold", aNumber, nil), optional("rank_threshold", anInteger, nil), from, to,
			flag("case_sensitive"), flag("positive"), optional("ignore_attrs", tokenFilter, nil))},
		{key: rankByCollocates, Description: describe("Collocation Ranker", ranking,
			"Puts first the lines with the words most typical of the match's surroundings.",
			optional("scores_list", aResource, nil), optional("token_attribute", tokenName, "word"), choice("score_column", associationMeasures()...),
			optional("top_n", anInteger, nil), choice("method", "sum", "count"), from, to,
			optional("positive_filter", tokenFilter, nil), optional("negative_filter", tokenFilter, nil), flag("include_node"))},
	}
}

func rankByTerms(r *run) []float64 {
	a := r.attribute("tokens_attribute")
	w := r.checkedWindow()
	fold := r.fold()
	var tests []tokenTest
	if mode := r.text("mode"); mode == "cqp" {
		for _, term := range r.texts("search_terms") {
			tests = append(tests, r.cqp(term))
		}
	} else {
		matches := r.matcher(r.texts("search_terms"), mode == "regex", true)
		tests = append(tests, func(line, i int) bool { return matches(a.of(line, i)) })
	}
	if r.err != nil {
		return nil
	}
	countTypes := r.flag("count_types")
	var hits []string
	return r.keys(func(line int) float64 {
		hits = hits[:0]
		for i := range w.tokens(&r.lines[line]) {
			if passesAny(tests, line, i) {
				r.mark(a, line, i, i+1)
				hits = append(hits, fold(a.of(line, i)))
			}
		}
		if countTypes {
			slices.Sort(hits)
			hits = slices.Compact(hits)
		}
		return float64(len(hits))
	})
}

func rankByRareWords(r *run) []float64 {
	a := r.attribute("p_attr")
	w := r.window(true)
	fold := r.fold()
	common := commonWords(r, r.frequencies("freq_list", a).folded(fold))
	ignored := r.tests("ignore_attrs", keepCase)
	point := -1.0
	if r.flag("positive") {
		point = 1
	}
	return r.keys(func(line int) (score float64) {
		for i := range w.tokens(&r.lines[line]) {
			word := a.of(line, i)
			if common[fold(word)] == 0 && strings.TrimSpace(word) != "" && !passesAny(ignored, line, i) {
				r.mark(a, line, i, i+1)
				score += point
			}
		}
		return score
	})
}

// A word that occurs fewer than rareBelow times is rare, unless the call gives a
// list or a threshold. Without this, no word of the corpus would be rare.
const rareBelow = 5

// commonWords returns the counts of the words that are not rare.
func commonWords(r *run, list frequencyList) map[string]int {
	common := list.counts
	if r.has("rank_threshold") {
		common = highest(common, r.integer("rank_threshold"))
	}
	threshold := r.number("threshold")
	unit := r.text("frequency_type")
	if !r.has("freq_list") && !r.has("threshold") && !r.has("rank_threshold") {
		threshold = rareBelow
		unit = "f"
	}
	maps.DeleteFunc(common, func(_ string, count int) bool {
		switch f := float64(count); unit {
		case "pmw":
			return f*1e6/float64(list.total) < threshold
		case "rel_f":
			return f/float64(list.total) < threshold
		default:
			return f < threshold
		}
	})
	return common
}

// byScore lists the words from the highest score down, ties by code point.
func byScore[S cmp.Ordered](scores map[string]S) []string {
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b))
	})
}

// highest cuts scores down to the best n.
func highest[S cmp.Ordered](scores map[string]S, n int) map[string]S {
	for _, word := range byScore(scores)[min(max(n, 0), len(scores)):] {
		delete(scores, word)
	}
	return scores
}

func rankByCollocates(r *run) []float64 {
	a := r.attribute("token_attribute")
	w := r.checkedWindow()
	scores, fold := collocates(r, a, w)
	if r.has("top_n") {
		scores = highest(scores, r.count("top_n"))
	}
	if len(scores) == 0 && len(r.node.selected) > 0 && !r.lenient {
		r.failf("no word near the match is commoner there than in the corpus; try another window or score_column")
	}
	wanted := r.tests("positive_filter", fold)
	unwanted := r.tests("negative_filter", fold)
	sum := r.text("method") == "sum"
	return r.keys(func(line int) (total float64) {
		for i := range w.tokens(&r.lines[line]) {
			score := scores[fold(a.of(line, i))]
			if score == 0 || len(wanted) > 0 && !passesAny(wanted, line, i) || passesAny(unwanted, line, i) {
				continue
			}
			r.marks.spans = append(r.marks.spans, span{line: line, lo: i, hi: i + 1, weight: score})
			if !sum {
				score = 1
			}
			total = finite(total + score)
		}
		return total
	})
}

// collocates returns the words that score above 0, and how they were folded.
func collocates(r *run, a attribute, w window) (map[string]float64, func(string) string) {
	var near, corpus frequencyList
	fold := strings.ToLower
	if r.has("scores_list") {
		r.annotate("scores_list", scoreAssociations, nil, func(r *run) {
			if scored := r.text("token_attribute"); scored != a.name {
				r.failf("it scores %q but is used for %q; set token_attribute to that", scored, a.name)
			}
			fold = caseFolder(r.flag("ignore_case"))
			near = r.frequencies("concordance_frequency_list", a)
			corpus = r.frequencies("corpus_frequency_list", a)
		})
	} else {
		near = r.countWindow(r.node.selected, a, w)
		corpus = r.corpusFrequencies(a)
	}
	near = near.folded(fold)
	corpus = corpus.folded(fold)
	scores := map[string]float64{}
	measure := r.text("score_column")
	for word, observed := range near.counts {
		expected := float64(corpus.counts[word]) / float64(corpus.total) * float64(near.total)
		// Rounding must not make a collocate of a word that is exactly as common as expected.
		if score := association(measure, float64(observed), expected); score > 1e-12 {
			scores[word] = finite(score)
		}
	}
	return scores, fold
}

// finite keeps an infinite score within what JSON can hold.
func finite(score float64) float64 { return min(score, math.MaxFloat64) }
