package prompts

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/stages/question"
	"irisd/store"
)

// DiffScans says why a file was analysed again. It compares the file's own part of
// the Stage 2 requests of the last two scans that got an answer about it.
func DiffScans(db *store.DB, path string) (*Diff, error) {
	place, err := query.Locate(db, path)
	if err != nil {
		return nil, err
	}
	entry, err := fileAt(place, path)
	if err != nil {
		return nil, err
	}
	scans, err := analysesOf(db, place.Scan, entry)
	if err != nil {
		return nil, err
	}
	d := newDiff()
	if len(scans) == 0 {
		d.note("No model has analysed this file, so there is no prompt to compare.")
		return d, nil
	}
	d.After = scans[0].requests
	if len(scans) == 1 {
		d.note("Only one scan has had a model analyse this file, so there is nothing to compare.")
		return d, nil
	}
	d.Before = scans[1].requests
	before, oldPrompt, err := scans[1].load(db)
	if err != nil {
		return nil, err
	}
	after, newPrompt, err := scans[0].load(db)
	if err != nil {
		return nil, err
	}
	d.compare(before, after)
	d.noteSettings(oldPrompt, newPrompt)
	if len(d.Changes)+len(d.Notes)+d.Renumbered == 0 {
		d.note("It was shown the same both times: the first answer was unusable, or no longer stored.")
	}
	return d, nil
}

// An analysis is the answered Stage 2 requests of one scan about one file.
type analysis struct {
	requests  []record.Request // newest first
	questions [][]int          // for each request, the numbers of those about the file
}

// analysesOf returns a file's analyses, newest first. A question is about the file
// if it has the file's path. Failing that, it may have any content or path that the
// file is known to have had, which follows the file back through renames.
func analysesOf(db *store.DB, scan *record.Scan, entry record.Entry) ([]*analysis, error) {
	l, err := lineageOf(db, scan.Root, entry)
	if err != nil {
		return nil, err
	}
	var requests []record.Request
	for _, q := range l.questions {
		requests = append(requests, *q.request)
	}
	slices.SortFunc(requests, newestFirst)
	requests = slices.CompactFunc(requests, func(a, b record.Request) bool { return a.ID == b.ID })

	hashes := l.contents
	paths := map[string]bool{}
	var analyses []*analysis
	byScan := map[string]*analysis{}
	for _, r := range requests {
		if r.Stage != question.Analysis.Name() || r.Answer == "" || r.Error != "" {
			continue
		}
		var own, former []int
		for i, f := range r.Files {
			if r.FullPath(&f) == l.path {
				own = append(own, i+1)
			} else if hashes[f.Hash] || paths[r.FullPath(&f)] {
				former = append(former, i+1)
			}
		}
		if own == nil {
			own = former
		}
		if own == nil {
			continue
		}
		f := &r.Files[own[0]-1]
		hashes[f.Hash] = true
		paths[r.FullPath(f)] = true
		if byScan[r.Scan] == nil {
			byScan[r.Scan] = &analysis{}
			analyses = append(analyses, byScan[r.Scan])
		}
		a := byScan[r.Scan]
		a.requests = append(a.requests, r)
		a.questions = append(a.questions, own)
	}
	return analyses, nil
}

// load returns what the model was shown of the file, and the last prompt. A long
// file is asked about in parts. If a part was asked about twice, the later counts.
func (a *analysis) load(db *store.DB) (shown []piece, last *requestlog.Prompt, err error) {
	parts := map[int][]piece{}
	for i, r := range slices.Backward(a.requests) {
		last, err = requestlog.Load(db, r.ID)
		if err != nil {
			return nil, nil, err
		}
		all := piecesOf(last.IR)
		for _, number := range a.questions[i] {
			part, first := questionIn(all, number)
			parts[first] = part
		}
	}
	for _, first := range slices.Sorted(maps.Keys(parts)) {
		shown = append(shown, parts[first]...)
	}
	return shown, last, nil
}

// questionIn returns one question's pieces, and the number of its first declaration.
// It leaves out the heading's path and number, since the cache key does too.
func questionIn(all []piece, number int) (part []piece, first int) {
	for _, p := range all {
		if p.question != number || p.name == "heading.path" || p.name == "heading.number" {
			continue
		}
		if first == 0 && p.Key == "id" {
			first, _ = strconv.Atoi(p.Text)
		}
		p.question = 1 // the parts of a file share one numbering
		part = append(part, p)
	}
	return part, first
}

func (d *Diff) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func (d *Diff) noteSettings(before, after *requestlog.Prompt) {
	const own = "the provider's own"
	if before.Model != after.Model {
		d.note("The model changed from %s to %s.", before.Model, after.Model)
	}
	if before.Server != after.Server {
		d.note("The server changed from %s to %s.", cmp.Or(before.Server, own), cmp.Or(after.Server, own))
	}
	// A schema may depend on its question, so it is news only if nothing else changed.
	if before.IR.Texts()[0] != after.IR.Texts()[0] {
		d.note("The instructions changed.")
	} else if len(d.Changes) == 0 && !bytes.Equal(before.Schema, after.Schema) {
		d.note("The schema changed.")
	}
}
