package concordance

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

func labellers() []algorithm {
	return []algorithm{
		{label: labelWithLetters, Description: describe("Sequential Letter Labels", labelling,
			"Names the groups A, B, C and so on.", optional("start_letter", aString, "A"))},
		{label: labelWithKeywords, Description: describe("LRC Keyword Labels", labelling,
			"Names each group by the words that set it apart from the others.",
			optional("max_keywords", anInteger, 5), optional("lrc_cutoff", aNumber, 0), flag("include_negative"),
			optional("whitelist", tokenFilter, nil), optional("blacklist", tokenFilter, nil),
			optional("window_start", anInteger, -5), optional("window_end", anInteger, 5), wordsArgument(), optional("alpha", aNumber, 0.05))},
	}
}

func labelWithLetters(r *run, grouping *Grouping) {
	start := []rune(r.text("start_letter"))
	if len(start) != 1 {
		r.failf(`start_letter is %q; give one letter, such as "A"`, string(start))
		return
	}
	for i, g := range grouping.All() {
		g.Label = string(unicode.ToUpper(start[0]) + rune(i))
	}
}

func labelWithKeywords(r *run, grouping *Grouping) {
	alpha := r.number("alpha")
	cutoff := r.number("lrc_cutoff")
	most := r.count("max_keywords")
	if alpha <= 0 || alpha > 1 {
		r.failf("alpha is %v; it must be above 0 and at most 1", alpha)
		return
	}
	count := keywordCounter(r)
	var grouped []int
	for _, g := range grouping.All() {
		grouped = append(grouped, g.LineIDs...)
	}
	all := count(grouped)
	commonest := byScore(all.counts)

	for _, g := range grouping.All() {
		own := count(g.Members())
		rest := all.total - own.total
		more := map[string]float64{}
		less := map[string]float64{}
		note := func(scores map[string]float64, word string, score float64) {
			if score > 0 && score >= cutoff {
				scores[word] = score
			}
		}
		for word, f := range own.counts {
			note(more, word, leastLogRatio(f, all.counts[word]-f, own.total, rest, alpha))
		}
		for _, word := range commonest {
			// From here on the words are so rare that a group could lack them by chance.
			absence := math.Pow(float64(rest)/float64(all.total), float64(all.counts[word]))
			if !r.flag("include_negative") || absence >= alpha/2 {
				break
			}
			f := own.counts[word]
			note(less, word, leastLogRatio(all.counts[word]-f, f, rest, own.total, alpha))
		}
		words := byScore(highest(more, most))
		if len(less) > 0 {
			words = append(words, "(not: "+strings.Join(byScore(highest(less, most)), " ")+")")
		}
		digits := g.Label[len(strings.TrimRight(g.Label, "0123456789")):]
		g.Label = fmt.Sprintf("%s (%s)", cmp.Or(digits, strconv.Itoa(g.ID)), cmp.Or(strings.Join(words, " "), "no keywords"))
	}
}

// keywordCounter returns a function that counts the candidate words of some lines.
func keywordCounter(r *run) func(lines []int) frequencyList {
	a := r.attribute("tokens_attribute")
	w := r.window(false)
	allowed := r.tests("whitelist", keepCase)
	barred := r.tests("blacklist", keepCase)
	isCandidate := func(line, i int) bool { return passesAll(allowed, line, i) && !passesAny(barred, line, i) }
	lowered := attribute{of: func(line, i int) string { return strings.ToLower(a.of(line, i)) }}
	return func(lines []int) frequencyList { return r.countWindow(lines, lowered, w, isCandidate) }
}
