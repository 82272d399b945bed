package pipeline

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"irisd/internal/record"
)

// summarize gives each folder its summary, from the leaves up. It returns why
// the model could not be asked about them all, if it could not. After a phase
// that stopped, the model is not asked at all.
func (sc *scan) summarize(ctx context.Context, p *plan, s *snapshot, stoppedBefore error) (summaries []record.Summary, stopped, err error) {
	analyst := sc.analyst
	// A comparison is of files, so it pays for no folder's summary.
	if stoppedBefore != nil || sc.record.Comparison || len(p.refresh) == 0 && sc.onlyMoved() {
		analyst = analyst.Offline()
	}
	previous := sc.previous.usableSummaries()
	shrunk := sc.previous.shrunkFolders()
	for _, level := range s.levels {
		var todo []*Folder
		for _, f := range level {
			f.previous = previous[f.Path]
			f.refresh = p.refresh.cover(f.Path)
			f.childInputs = f.digestChildren()
			// A result that was refreshed keeps its key, so the inputs do not show it.
			basis, hasSameInputs := f.matchPrevious()
			isUnchanged := hasSameInputs && !p.refresh.touch(f.Path)
			if isUnchanged && (!f.hasCode || sc.analyst.Accepts(f.previous)) {
				f.Summary = f.previous
				f.basis = basis
				continue
			}
			if !shrunk[f.Path] && !p.refresh.touch(f.Path) {
				f.changed = f.changedChildren()
			}
			todo = append(todo, f)
		}
		if err := errors.Join(sc.loadIntents(todo), sc.loadEvidence(todo)); err != nil {
			return nil, nil, err
		}
		withCode, others := partition(todo, func(f *Folder) bool { return f.hasCode })
		for _, f := range others {
			f.previous = record.Summary{} // what a model said was about code that is gone
			summarizeLocally(f)
		}
		stopped = cmp.Or(stopped, analyst.Summarize(ctx, withCode))
		if stopped != nil {
			analyst = analyst.Offline()
		}
		for _, f := range level {
			summaries = append(summaries, f.Summary)
		}
	}
	return summaries, stopped, nil
}

// usableSummaries returns the last scan's summaries, without those above a file
// that is now skipped. They may tell of that file, so they must not even stay as stale.
func (p *previousScan) usableSummaries() map[string]record.Summary {
	usable := maps.Clone(p.summaries)
	for _, f := range p.files {
		if f.Skipped == "" || !wasChild(f.last) {
			continue
		}
		for dir := range record.Upward(record.FolderOf(f.Path)) {
			delete(usable, dir)
		}
	}
	return usable
}

// onlyMoved reports whether the last scan finished with the very same results of the model's,
// at most under other paths. Moving files is not worth a request.
func (sc *scan) onlyMoved() bool {
	if sc.previous.Stopped != "" || sc.previous.Analyst != sc.record.Analyst {
		return false
	}
	for _, old := range sc.previous.summaries {
		if old.Failed {
			return false
		}
	}
	balance := map[record.FileKey]int{}
	count := func(e *record.Entry, n int) {
		if e.FromModel {
			balance[e.ResultKey()] += n
		}
	}
	for _, f := range sc.previous.files {
		if *f.last != *f.Entry {
			count(f.last, 1)
			count(f.Entry, -1)
		}
	}
	for i := range sc.previous.gone {
		count(&sc.previous.gone[i], 1)
	}
	maps.DeleteFunc(balance, func(_ record.FileKey, n int) bool { return n == 0 })
	return len(balance) == 0
}
