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

	// relativeShare is what another form of a word counts for.
	relativeShare = 0.5
	// asideShare is what is left of the score of a test, an example or a
	// benchmark, unless the query asks for one.
	asideShare = 0.65
)

// A match is a file that has some of a question's concepts.
type match struct {
	id    fileID
	score float64
	// prior is the share of any score that the file keeps, given its role.
	prior float64
}

// A candidate is a match that is worth a closer look.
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

// shareOf returns what a concept's form counts for, given its place.
func shareOf(form int) float64 {
	if form == 0 {
		return 1
	}
	return relativeShare
}

// saturate takes a count towards 1. A field that is longer than usual, by
// ratio, needs a higher count, the more so as norm nears 1.
func saturate(count, saturation, norm, ratio float64) float64 {
	return count / (count + saturation*(1-norm+norm*ratio))
}

// A census describes the live files of a view.
type census struct {
	measures           [][]measures
	files              int
	meanText, meanGist float64
}

func (v *view) census() (*census, error) {
	all, err := v.measures()
	if err != nil {
		return nil, err
	}
	c := &census{measures: all}
	text, gist := 1, 1
	for _, id := range v.liveFiles() {
		c.files, text, gist = c.files+1, text+c.of(id).text, gist+c.of(id).gist
	}
	c.meanText, c.meanGist = float64(text)/float64(c.files), float64(gist)/float64(c.files)
	return c, nil
}

func (c *census) of(id fileID) measures { return c.measures[id.segment()][id.file()] }

// rarity is the inverse document frequency of what some files have.
func (c *census) rarity(files float64) float64 {
	return math.Log(1 + (float64(c.files)-files+0.5)/(files+0.5))
}

func (c *census) score(id fileID, e evidence) float64 {
	m := c.of(id)
	return saturate(e.text, textSaturation, textNorm, float64(m.text)/c.meanText) +
		gistShare*saturate(e.gist, gistSaturation, gistNorm, float64(m.gist)/c.meanGist) +
		nameShare*e.name + folderShare*e.folder
}

// rank scores every file that has a concept, best first, and multiplies each
// concept's weight by its rarity.
func (v *view) rank(q *question) ([]match, error) {
	census, err := v.census()
	if err != nil {
		return nil, err
	}
	scores := make([]float64, idOf(len(v.Segments), 0))
	found := make([]evidence, len(scores))
	for i := range q.concepts {
		concept := &q.concepts[i]
		lists, err := v.occurrences(concept.forms)
		if err != nil {
			return nil, err
		}
		var files []fileID
		spread := 0.0
		for form, list := range lists {
			for _, o := range list {
				if found[o.file] == (evidence{}) {
					files, spread = append(files, o.file), spread+shareOf(form)
				}
				found[o.file].add(o.counts, shareOf(form))
			}
		}
		concept.weight *= census.rarity(spread)
		for _, id := range files {
			scores[id] += concept.weight * census.score(id, found[id])
			found[id] = evidence{}
		}
	}
	var matches []match
	for i, score := range scores {
		if score > 0 {
			prior := q.priorOf(census.of(fileID(i)).role)
			matches = append(matches, match{fileID(i), score * prior, prior})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches, nil
}

func (q *question) priorOf(r role.Role) float64 {
	if r != role.Test && r != role.Example || slices.Contains(q.roles, r) {
		return 1
	}
	return asideShare
}

// shortlist returns the n best matches that are at or below a path. Those with
// equal scores go by path, since their order in the index is an accident.
func (v *view) shortlist(matches []match, below string, n int) ([]candidate, error) {
	var best []candidate
	for step := n; len(matches) > 0 && len(best) < n; step *= 4 {
		end := min(step, len(matches))
		for end < len(matches) && matches[end].score == matches[end-1].score {
			end++
		}
		batch := matches[:end]
		matches = matches[end:]
		slices.SortFunc(batch, func(a, b match) int { return cmp.Compare(a.id, b.id) })
		ids := make([]fileID, len(batch))
		for i := range batch {
			ids[i] = batch[i].id
		}
		entries, err := v.entries(ids)
		if err != nil {
			return nil, err
		}
		for i, e := range entries {
			if below == "" || e.Path == below || strings.HasPrefix(e.Path, below+"/") {
				best = append(best, candidate{batch[i], e})
			}
		}
	}
	slices.SortFunc(best, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.entry.Path, b.entry.Path))
	})
	return best[:min(n, len(best))], nil
}
