package search

// This file ranks files for a report, by its words and by the other clues that it holds.

import (
	"iter"
	"math"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/store"
)

// What each clue adds at most, where the words of the product's best file give 1.
const (
	pathClue        = 0.4
	declarationClue = 0.3
	namesakeClue    = 0.25
	sizeClue        = 0.15 // A larger file has more that can go wrong.

	// These need a file's text or links, so only the best files get them.
	titleClue = 0.2
	quoteClue = 0.15
	linkClue  = 0.15
)

// asideShare is what a file that is not the product's code keeps, on top of the share
// for its role. Tests and documents have a report's words, but are seldom what is wrong.
const asideShare = 0.5

func (f fileStats) isProduct() bool { return f.role == role.Source && f.genre <= plainCodeGenre }

// clues is what a report says of the files of an index, besides its words.
type clues struct {
	corpus *corpusStats
	// best is the best score for the words.
	best                            float64
	pointedAt, declarers, namesakes map[fileID]float64
}

func (r *reader) findClues(q *query, scored *wordScores) (_ *clues, err error) {
	c := &clues{corpus: scored.corpus, best: scored.best()}
	if q.pool != nil {
		c.best = q.pool.best
	}
	c.pointedAt, err = r.pointedAt(q, c.corpus)
	if err != nil {
		return nil, err
	}
	c.declarers, err = r.shareOut(q.report.declarationWorths(), c.corpus, q.pool)
	if err != nil {
		return nil, err
	}
	c.namesakes, err = r.shareOut(q.report.moduleWorths(), c.corpus, q.pool)
	return c, err
}

// addTo turns the score of a report's words into that of the whole report.
func (c *clues) addTo(m *match) {
	file := c.corpus.byFile[m.id]
	all := &c.corpus.totals[m.population]
	size := float64(file.text) / (float64(file.text) + all.text/all.files)
	m.pointedAt = c.pointedAt[m.id]
	m.score = m.score/c.best + pathClue*m.pointedAt +
		m.prior*(declarationClue*c.declarers[m.id]+namesakeClue*c.namesakes[m.id]+sizeClue*size)
}

// rereadForReport adds to the best files what only their text and their links can show.
func rereadForReport(db *store.DB, q *query, best []candidate) error {
	sources := make([]string, len(best))
	for i := range best {
		source, _, err := best[i].stored(db)
		if err != nil {
			return err
		}
		sources[i] = source
	}
	titled := titleCloseness(q, sources)
	quoted := q.report.quoted(sources)
	for i := range best {
		best[i].score += best[i].prior * (titleClue*titled[i] + quoteClue*quoted[i])
	}
	led := make([]float64, len(best))
	followed := map[*record.Scan]bool{}
	for _, c := range best {
		if followed[c.scan] {
			continue
		}
		followed[c.scan] = true
		graph, err := links.Open(db, c.scan)
		if err != nil {
			return &scanError{c.scan, err}
		}
		addLeads(led, graph, c.scan, best)
		if err := graph.Err(); err != nil {
			return &scanError{c.scan, err}
		}
	}
	for i := range best {
		best[i].score += best[i].prior * linkClue * math.Sqrt(led[i])
	}
	return nil
}

// titleCloseness says, from 0 to 1, how much of the title meets within two lines of each text.
func titleCloseness(q *query, sources []string) []float64 {
	title := &query{}
	for _, c := range q.concepts {
		if c.mentions[titleZone] > 0 {
			title.concepts = append(title.concepts, c)
		}
	}
	m := newMatcher(title, codeFiles)
	closeness := make([]float64, len(sources))
	best := math.SmallestNonzeroFloat64
	for i, source := range sources {
		lines := m.lines(source)
		closeness[i], _ = m.closeness(lines, record.Range{1, len(lines)})
		best = max(best, closeness[i])
	}
	for i := range closeness {
		closeness[i] /= best
	}
	return closeness
}

// A phrase is the terms of some runs of word bytes that follow one another, as they are written.
type phrase [4]term

func phrasesOf(text string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		var p phrase
		for run := range runs(text) {
			p = phrase{p[1], p[2], p[3], hashStem(run)}
			if p[0] != 0 && !yield(p) {
				return
			}
		}
	}
}

// quoted says, from 0 to 1, how much of each text the report quotes, as it does an error
// message or a frame's line. A phrase is divided among the texts that have it.
func (rep *report) quoted(sources []string) []float64 {
	found := make([][]phrase, len(sources))
	holders := map[phrase]float64{}
	for i, source := range sources {
		seen := map[phrase]bool{}
		for p := range phrasesOf(source) {
			if rep.phrases[p] && !seen[p] {
				seen[p] = true
				found[i] = append(found[i], p)
				holders[p]++
			}
		}
	}
	const saturation = 2
	quoted := make([]float64, len(sources))
	for i, phrases := range found {
		count := 0.0
		for _, p := range phrases {
			count += 1 / holders[p]
		}
		quoted[i] = count / (count + saturation)
	}
	return quoted
}

// addLeads adds to led how strongly the best files of a scan lead to each other. A report speaks
// of the entry that was called or the test that failed, and the fault lies in what that uses.
func addLeads(led []float64, graph *links.Graph, scan *record.Scan, best []candidate) {
	// A file leads about half as strongly for each seventh of a point that it lacks.
	const steepness = 5
	top := 0.0
	position := map[string]int{}
	for i, c := range best {
		top = max(top, c.score)
		if c.scan == scan {
			position[c.entry.Path] = i
		}
	}
	for _, c := range best {
		if c.scan != scan {
			continue
		}
		lead := math.Exp(steepness * (c.score - top))
		if role.Of(c.entry.Path) == role.Test {
			lead = max(lead, c.pointedAt)
		}
		uses := graph.From(c.entry.Path)
		for _, link := range uses {
			if to, isCandidate := position[link.To]; isCandidate {
				// A link says little if its one end uses much else, or much else uses its other.
				led[to] += lead * link.Strength() / math.Sqrt(strengthOf(uses)*strengthOf(graph.To(link.To)))
			}
		}
	}
}

// strengthOf adds up some links, and a few more, so that a lone link is not taken for a strong one.
func strengthOf(all []links.Link) float64 {
	sum := 5.0
	for _, link := range all {
		sum += link.Strength()
	}
	return sum
}
