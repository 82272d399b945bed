package search

// This file searches several scans as if one index held all their files. A score
// depends on how rare each word is and how long files usually are, so a first pass pools
// those figures, and a later one scores with them. One index is open at a time, and only
// the best candidates so far are kept.

import (
	"cmp"
	"errors"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// A Scope is the files of one scan that take part in a search across several.
type Scope struct {
	Scan *record.Scan
	// Has tells which files those are. Nil means all.
	Has func(path string) bool
	// Err is set by the search if it could not read the scan, and so left it out.
	Err error
}

// A pool adds up, over all scopes, the figures that a score depends on.
type pool struct {
	totals [populations]totals
	// frequency is that of each concept of the query.
	frequency []frequency

	// The rest is for a report. rivals counts the product's files that have each of its
	// names, fits has the best fit of each of its paths, and best is the best score for its words.
	rivals map[term]float64
	fits   []pooledFit
	best   float64
}

// A pooledFit is the best fit of a path, with the number of files that it fits so well.
type pooledFit struct {
	fit
	files int
}

// Across returns up to limit files of some scopes, best first, each with its root. It
// notes a failure in the scope that caused it. The list is never nil.
func Across(db *store.DB, scopes []*Scope, text string, limit int) ([]Hit, error) {
	for {
		q := parseQuery(text)
		q.pool = poolOf(db, scopes, q)
		hits, err := hitsOf(db, q, bestOf(db, scopes, q, max(limit, rerankDepth)), limit)
		unreadable, ok := errors.AsType[*scanError](err)
		if !ok {
			return hits, err
		}
		// Its candidates have displaced others, so the search starts again without it.
		for _, scope := range scopes {
			if scope.Scan == unreadable.scan {
				scope.Err = unreadable.cause
			}
		}
	}
}

// A scanError is a failure to read the files or the links of one scan.
type scanError struct {
	scan  *record.Scan
	cause error
}

func (e *scanError) Error() string { return e.cause.Error() }

func (e *scanError) Unwrap() error { return e.cause }

// eachScope calls read with the index of each scope in turn, and hands on what it returns.
func eachScope[T any](db *store.DB, scopes []*Scope, read func(*reader) (T, error), use func(*Scope, T)) {
	for _, scope := range scopes {
		if scope.Err != nil {
			continue
		}
		var found T
		x, err := Open(db, scope.Scan)
		if err == nil {
			found, err = withReader(x, func(r *reader) (none T, _ error) {
				if err := r.hideAllBut(scope.Has); err != nil {
					return none, err
				}
				return read(r)
			})
		}
		scope.Err = err
		if err == nil {
			use(scope, found)
		}
	}
}

// hideAllBut makes the reader take other files for dead. It must not be published afterwards.
func (r *reader) hideAllBut(has func(path string) bool) error {
	if has == nil {
		return nil
	}
	dead := make([][]int, len(r.Segments))
	err := r.eachPath(r.inEverySegment(pathsPart), func(id fileID, path string) {
		if r.Segments[id.segment()].isDead(id.file()) || !has(path) {
			dead[id.segment()] = append(dead[id.segment()], id.file())
		}
	})
	if err != nil {
		return err
	}
	for i, s := range r.Segments {
		s.Dead = dead[i]
	}
	return nil
}

func newPool(q *query) *pool {
	p := &pool{totals: noTotals(), frequency: make([]frequency, len(q.concepts)), rivals: map[term]float64{}}
	if q.report != nil {
		p.fits = make([]pooledFit, len(q.report.paths))
	}
	return p
}

func poolOf(db *store.DB, scopes []*Scope, q *query) *pool {
	all := newPool(q)
	eachScope(db, scopes, func(r *reader) (*pool, error) { return r.measure(q) }, func(_ *Scope, own *pool) { all.add(own) })
	return all
}

// measure returns the pool of one index.
func (r *reader) measure(q *query) (*pool, error) {
	corpus, err := r.corpusStats()
	if err != nil {
		return nil, err
	}
	p := newPool(q)
	p.totals = corpus.totals
	err = r.eachConcept(q, corpus, func(i int, f frequency, _ []fileID, _ []evidence) { p.frequency[i] = f })
	if err != nil || q.report == nil {
		return p, err
	}
	for _, worth := range []map[term]float64{q.report.declarationWorths(), q.report.moduleWorths()} {
		terms, lists, err := r.holders(worth)
		if err != nil {
			return nil, err
		}
		for i, list := range lists {
			p.rivals[terms[i]] = corpus.countProduct(list)
		}
	}
	files, err := r.filesNamed(q.report.paths)
	for i, name := range q.report.paths {
		best, fitting := name.bestFits(files)
		p.fits[i] = pooledFit{best, len(fitting)}
	}
	return p, err
}

func (p *pool) add(other *pool) {
	for among, t := range other.totals {
		empty := noTotals()[among]
		p.totals[among].files += t.files
		p.totals[among].text += t.text - empty.text
		p.totals[among].gist += t.gist - empty.gist
		for i, f := range other.frequency {
			p.frequency[i][among] += f[among]
		}
	}
	for t, files := range other.rivals {
		p.rivals[t] += files
	}
	for i, f := range other.fits {
		if order := f.compare(p.fits[i].fit); order > 0 {
			p.fits[i] = f
		} else if order == 0 {
			p.fits[i].files += f.files
		}
	}
}

// bestOf returns the n best candidates of all scopes, for a query that has its pool.
// Ties go to the earlier scope.
func bestOf(db *store.DB, scopes []*Scope, q *query, n int) (best []candidate) {
	if q.report != nil {
		// A report's clues are weighed against the words of the best file anywhere.
		eachScope(db, scopes, func(r *reader) (float64, error) {
			scored, err := r.scoreWords(q)
			if err != nil {
				return 0, err
			}
			return scored.best(), nil
		}, func(_ *Scope, score float64) { q.pool.best = max(q.pool.best, score) })
	}
	eachScope(db, scopes, func(r *reader) ([]candidate, error) { return r.candidates(q, "", n) }, func(scope *Scope, found []candidate) {
		for _, c := range found {
			c.scan = scope.Scan
			best = append(best, c)
		}
		slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		best = best[:min(n, len(best))]
	})
	return best
}
