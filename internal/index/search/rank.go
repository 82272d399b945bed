package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
)

// The parameters of the first ranking, a BM25 in which each field saturates by
// itself, so that no amount of text makes up for a file's name.
const (
	textSaturation, textNorm = 3.0, 0.5
	gistSaturation, gistNorm = 4.0, 0.5

	gistShare   = 0.5
	nameShare   = 0.6
	folderShare = 0.5

	// variantShare is what another form of a word counts for.
	variantShare = 0.5
	// testShare is what is left of the score of a test, an example or a
	// benchmark, unless the query asks for one.
	testShare = 0.65
)

// A match is a file that has some of a query's concepts.
type match struct {
	id    fileID
	score float64
	// prior is the share of any score that the file keeps, given its role.
	prior float64
}

// A candidate is one of the best matches, with its entry.
type candidate struct {
	match
	entry record.Entry
}

// evidence is how much of one concept each field of a file has.
type evidence struct{ text, gist, name, folder float64 }

func (e *evidence) add(c counts, share float64) {
	e.text += share * float64(c.text())
	e.gist += share * float64(c.gist())
	if c&inName != 0 {
		e.name = max(e.name, share)
	}
	if c&inFolder != 0 {
		e.folder = max(e.folder, share)
	}
}

// saturate is BM25's term frequency, which rises from 0 towards 1 with the count.
// Saturation is k1, norm is b, and ratio is the field's length over the mean.
func saturate(count, saturation, norm, ratio float64) float64 {
	return count / (count + saturation*(1-norm+norm*ratio))
}

// corpusStats describes the live files of an index.
type corpusStats struct {
	byFile             []fileStats
	files              int
	meanText, meanGist float64
}

func (r *reader) corpusStats() (*corpusStats, error) {
	ids := make([]partID, len(r.Segments))
	for i := range ids {
		ids[i] = partID{i, statsPart}
	}
	c := &corpusStats{byFile: make([]fileStats, idOf(len(ids), 0))}
	err := r.read(ids, func(i int, content []byte) bool {
		d := decoder{Rest: content}
		for _, id := range r.filesOf(i) {
			c.byFile[id] = readStats(&d)
		}
		return !d.Broken
	})
	sum := fileStats{text: 1, gist: 1} // No mean may be zero.
	for _, id := range r.liveFiles() {
		c.files++
		sum.text += c.byFile[id].text
		sum.gist += c.byFile[id].gist
	}
	c.meanText = float64(sum.text) / float64(c.files)
	c.meanGist = float64(sum.gist) / float64(c.files)
	return c, err
}

// idf is the inverse document frequency of a concept that this many files have.
func (c *corpusStats) idf(files float64) float64 {
	return math.Log(1 + (float64(c.files)-files+0.5)/(files+0.5))
}

func (c *corpusStats) score(id fileID, e evidence) float64 {
	m := c.byFile[id]
	return saturate(e.text, textSaturation, textNorm, float64(m.text)/c.meanText) +
		gistShare*saturate(e.gist, gistSaturation, gistNorm, float64(m.gist)/c.meanGist) +
		nameShare*e.name + folderShare*e.folder
}

// rank scores every file that has a concept, best first, and multiplies each
// concept's weight by its idf.
func (r *reader) rank(q *query) ([]match, error) {
	corpus, err := r.corpusStats()
	if err != nil {
		return nil, err
	}
	scores := make([]float64, idOf(len(r.Segments), 0))
	found := make([]evidence, len(scores))
	for i := range q.concepts {
		concept := &q.concepts[i]
		lists, err := r.occurrences(concept.forms)
		if err != nil {
			return nil, err
		}
		var files []fileID
		frequency := 0.0 // A file that has only a variant counts for less than one.
		share := 1.0
		for _, list := range lists {
			for _, o := range list {
				if found[o.file] == (evidence{}) {
					files = append(files, o.file)
					frequency += share
				}
				found[o.file].add(o.counts, share)
			}
			share = variantShare // Every form but the first is a variant.
		}
		concept.weight *= corpus.idf(frequency)
		for _, id := range files {
			scores[id] += concept.weight * corpus.score(id, found[id])
			found[id] = evidence{}
		}
	}
	var matches []match
	for i, score := range scores {
		if score > 0 {
			prior := q.priorOf(corpus.byFile[i].role)
			matches = append(matches, match{id: fileID(i), score: score * prior, prior: prior})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches, nil
}

func (q *query) priorOf(r role.Role) float64 {
	if r != role.Test && r != role.Example || slices.Contains(q.roles, r) {
		return 1
	}
	return testShare
}

// shortlist returns the n best matches that are at or below a path. It reads
// entries in growing batches until it has enough. Ties are broken by path, since
// the order of files in the index depends on earlier scans.
func (r *reader) shortlist(matches []match, below string, n int) ([]candidate, error) {
	var best []candidate
	for step := n; len(matches) > 0 && len(best) < n; step *= 4 {
		end := min(step, len(matches))
		for end < len(matches) && matches[end].score == matches[end-1].score {
			end++
		}
		batch := matches[:end]
		matches = matches[end:]
		slices.SortFunc(batch, func(a, b match) int { return cmp.Compare(a.id, b.id) })
		var ids []fileID
		for _, m := range batch {
			ids = append(ids, m.id)
		}
		entries, err := r.entries(ids)
		if err != nil {
			return nil, err
		}
		for i, e := range entries {
			if record.Within(e.Path, below) {
				best = append(best, candidate{batch[i], e})
			}
		}
	}
	slices.SortFunc(best, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.entry.Path, b.entry.Path))
	})
	return best[:min(n, len(best))], nil
}
