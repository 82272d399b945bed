package search

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/store"
)

// A Hit is a file that a search found. Scores compare only within one search.
type Hit struct {
	// Path is relative to the scan's root.
	Path   string  `json:"path"`
	Score  float64 `json:"score"`
	Intent string  `json:"file_intent"`
	// Stale marks a hit in what an earlier scan left, and StaleReason says why
	// that was not replaced.
	Stale       bool   `json:"stale,omitempty"`
	StaleReason string `json:"stale_reason,omitempty"`
	// Blocks are those that match best, best first. A file that matched only by
	// its path or its intent has none.
	Blocks []BlockHit `json:"blocks"`
}

// A BlockHit is a block of a file that a search found.
type BlockHit struct {
	ID     string         `json:"id"`
	Label  string         `json:"label"`
	Ranges []record.Range `json:"ranges"`
	Score  float64        `json:"score"`
	// Line is where most of the query comes together. It is 0 in a block that
	// matched only by what is said about it.
	Line int `json:"line,omitempty"`
}

const (
	// reread is how many of the best files are ranked again from their text. It
	// does not follow the limit, so a longer list begins with the shorter one.
	reread = 30

	// What that adds to a file's score, or to a block's.
	closenessShare = 0.25
	passageShare   = 0.2
	intentShare    = 0.2
	labelShare     = 0.3
	elementShare   = 0.3

	// A hit lists up to maxBlocks, of those with this share of the best score.
	maxBlocks       = 3
	worthwhileShare = 0.6
)

// Search returns up to limit files for some words or a question, best first. It
// looks at or below a path, which is "" for the root. The list is never nil.
func (x *Index) Search(query, below string, limit int) ([]Hit, error) {
	var q *question
	candidates, err := ask(x, func(v *view) ([]candidate, error) {
		q = parseQuestion(query)
		matches, err := v.rank(q)
		if err != nil {
			return nil, err
		}
		return v.shortlist(matches, below, max(limit, reread))
	})
	if err != nil {
		return nil, err
	}
	r, hits := newReader(q), make([]Hit, len(candidates))
	for i, c := range candidates {
		text, result, err := x.stored(&c.entry)
		if err != nil {
			return nil, err
		}
		lines := r.lines(text)
		if i < reread {
			c.score += c.prior * r.secondLook(lines, result)
		}
		hits[i] = Hit{
			Path: c.entry.Path, Score: rounded(c.score), Intent: result.Intent, Blocks: r.bestBlocks(lines, result.Blocks),
			Stale: c.entry.Failed != "", StaleReason: c.entry.Failed,
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:max(0, min(limit, len(hits)))], nil
}

// stored returns a file's text and result. If either is damaged, the intent says
// so, since the file is worth naming all the same.
func (x *Index) stored(e *record.Entry) (string, *record.Result, error) {
	text, err := x.db.Source(e.Hash)
	lost := errors.Is(err, store.ErrNotFound)
	if err != nil && !lost {
		return "", nil, err
	}
	results, err := x.db.Results([]record.FileKey{e.ResultKey()})
	if err != nil {
		return "", nil, err
	}
	if lost || results[0] == nil {
		return text, &record.Result{Intent: "Its stored analysis is damaged; run irisd db repair and scan again"}, nil
	}
	return text, results[0], nil
}

// secondLook scores what the index cannot see: whether the concepts come
// together, or are only strewn about a large file.
func (r *reader) secondLook(lines []mention, result *record.Result) float64 {
	passage := 0.0
	for i := range result.Blocks {
		passage = max(passage, r.passage(lines, result.Blocks[i].Ranges))
	}
	closeness, _ := r.closeness(lines, record.Range{1, len(lines)})
	return closenessShare*closeness + passageShare*passage + intentShare*r.weigh(r.mentionIn(result.Intent))
}

func (r *reader) bestBlocks(lines []mention, blocks []record.Block) []BlockHit {
	hits, best := []BlockHit{}, 0.0
	for i := range blocks {
		b := &blocks[i]
		declared := slices.Concat(b.Elements.Functions, b.Elements.Types, b.Elements.State, b.Elements.Constants)
		closeness, line := r.closeness(lines, b.Ranges...)
		score := r.passage(lines, b.Ranges) + closenessShare*closeness +
			labelShare*r.weigh(r.mentionIn(b.Label+" "+b.Description)) + elementShare*r.weigh(r.mentionIn(strings.Join(declared, " ")))
		if score > 0 {
			hits, best = append(hits, BlockHit{b.ID, b.Label, b.Ranges, rounded(score), line}), max(best, rounded(score))
		}
	}
	hits = slices.DeleteFunc(hits, func(h BlockHit) bool { return h.Score < worthwhileShare*best })
	slices.SortStableFunc(hits, func(a, b BlockHit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(len(hits), maxBlocks)]
}

// rounded keeps five significant digits of a positive score.
func rounded(score float64) float64 {
	scale := math.Pow10(4 - int(math.Floor(math.Log10(score))))
	return math.Round(score*scale) / scale
}
