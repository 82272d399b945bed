package search

import "math"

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
)

// A match is a file that has some of a query's concepts.
type match struct {
	id    fileID
	score float64
	// prior is the share of any score that the file keeps, given its role.
	prior      float64
	population population
	// pointedAt is how plainly a report's paths point at it.
	pointedAt float64
}

// evidence is how much of one concept each field of a file has. These are all
// multiples of a half, which a float32 holds exactly.
type evidence struct{ text, gist, name, folder float32 }

func (e *evidence) add(c counts, share float32) {
	e.text += share * float32(c.text())
	e.gist += share * float32(c.gist())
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
	byFile []fileStats
	totals [populations]totals
}

// totals adds up the files of a population, and the sizes of their fields.
type totals struct{ files, text, gist float64 }

// noTotals returns those of no file. They start from 1, since no mean may be zero.
func noTotals() (all [populations]totals) {
	for p := range all {
		all[p] = totals{text: 1, gist: 1}
	}
	return all
}

func (t *totals) add(file fileStats) {
	t.files++
	t.text += float64(file.text)
	t.gist += float64(file.gist)
}

func (r *reader) corpusStats() (*corpusStats, error) {
	c := &corpusStats{byFile: make([]fileStats, idOf(len(r.Segments), 0)), totals: noTotals()}
	return c, r.read(r.inEverySegment(statsPart), func(i int, content []byte) bool {
		d := decoder{Rest: content}
		for file := range r.Segments[i].Files {
			stats := readStats(&d)
			if r.Segments[i].isDead(file) {
				continue
			}
			c.byFile[idOf(i, file)] = stats
			c.totals[allFiles].add(stats)
			if stats.genre == codeGenre {
				c.totals[codeFiles].add(stats)
			}
		}
		return !d.Broken
	})
}

// idf is the inverse document frequency of a concept that this many files have.
func (t *totals) idf(files float64) float64 {
	return math.Log(1 + (t.files-files+0.5)/(files+0.5))
}

func (c *corpusStats) score(id fileID, e evidence) float64 {
	m := c.byFile[id]
	t := &c.totals[m.genre.population()]
	return saturate(float64(e.text), textSaturation, textNorm, float64(m.text)/(t.text/t.files)) +
		gistShare*saturate(float64(e.gist), gistSaturation, gistNorm, float64(m.gist)/(t.gist/t.files)) +
		nameShare*float64(e.name) + folderShare*float64(e.folder)
}

// A frequency is how many files of each population have a concept. A file that has
// only a variant counts for less than one.
type frequency [populations]float64

// eachConcept calls visit with the number of each concept, its frequency, the files
// that have it, and their evidence by file.
func (r *reader) eachConcept(q *query, corpus *corpusStats, visit func(i int, f frequency, files []fileID, found []evidence)) (err error) {
	found := make([]evidence, len(corpus.byFile))
	files := make([]fileID, 0, len(found))
	var ahead [][]occurrence // of the forms of this concept and the next ones
	for i, concept := range q.concepts {
		if len(ahead) == 0 {
			ahead, err = r.occurrences(formsOfFirst(q.concepts[i:], len(found)))
			if err != nil {
				return err
			}
		}
		lists := ahead[:len(concept.forms)]
		ahead = ahead[len(lists):]
		files = files[:0]
		var f frequency
		share := 1.0
		for _, list := range lists {
			for _, o := range list {
				if found[o.file] == (evidence{}) {
					files = append(files, o.file)
					f[allFiles] += share
					if corpus.byFile[o.file].genre == codeGenre {
						f[codeFiles] += share
					}
				}
				found[o.file].add(o.counts, float32(share))
			}
			share = variantShare // Every form but the first is a variant.
		}
		visit(i, f, files, found)
		for _, id := range files {
			found[id] = evidence{}
		}
	}
	return nil
}

// wordScores is what a query's words give each file of an index.
type wordScores struct {
	query  *query
	corpus *corpusStats
	scores []float64
	// Of coverable, the weight of the words that any file has, covered holds each file's part.
	covered   []float64
	coverable float64
}

// match returns the match of a file that has a score.
func (w *wordScores) match(id fileID) match {
	file := w.corpus.byFile[id]
	prior := w.query.priorOf(file, w.covered[id] >= w.coverable)
	return match{id: id, score: w.scores[id] * prior, prior: prior, population: file.genre.population()}
}

func (w *wordScores) best() (best float64) {
	for id, score := range w.scores {
		if score > 0 {
			best = max(best, w.match(fileID(id)).score)
		}
	}
	return best
}

// scoreWords scores every file that has a concept, and sets each concept's idf.
func (r *reader) scoreWords(q *query) (*wordScores, error) {
	corpus, err := r.corpusStats()
	if err != nil {
		return nil, err
	}
	if q.pool != nil {
		corpus.totals = q.pool.totals
	}
	w := &wordScores{query: q, corpus: corpus, scores: make([]float64, len(corpus.byFile)), covered: make([]float64, len(corpus.byFile))}
	return w, r.eachConcept(q, corpus, func(i int, f frequency, files []fileID, found []evidence) {
		if q.pool != nil {
			f = q.pool.frequency[i]
		}
		concept := &q.concepts[i]
		for p := range populations {
			concept.idf[p] = corpus.totals[p].idf(f[p])
			if q.report != nil {
				// A report's rarest words are mostly the reporter's own, and match by chance.
				concept.idf[p] = math.Sqrt(concept.idf[p])
			}
		}
		concept.isFound = f[allFiles] > 0
		cover := 0.0
		if concept.isRequired && concept.isFound {
			cover = concept.idf[allFiles]
		}
		w.coverable += cover
		for _, id := range files {
			w.covered[id] += cover
			idf := concept.idf[corpus.byFile[id].genre.population()]
			w.scores[id] += concept.weight * idf * corpus.score(id, found[id])
		}
	})
}

// formsOfFirst returns the forms of as many concepts as are read at once from an index of some size.
func formsOfFirst(concepts []concept, files int) (forms []term) {
	// Every file may have every concept, so a larger index is read for fewer at a time.
	const mostConcepts, mostOccurrences = 256, 1 << 21
	batch := min(len(concepts), mostConcepts, mostOccurrences/(files+1)+1)
	for _, c := range concepts[:batch] {
		forms = append(forms, c.forms...)
	}
	return forms
}
