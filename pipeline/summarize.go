package pipeline

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/stages"
	"irisd/stages/outline"
)

// summarize gives each folder its summary, from the leaves up. It returns why
// the model could not be asked about them all, if it could not. After a phase
// that stopped, the model is not asked at all.
func (sc *scan) summarize(ctx context.Context, p *plan, s *snapshot, stoppedBefore error) (summaries []record.Summary, stopped, err error) {
	analyst := sc.analyst
	if stoppedBefore != nil || len(p.refresh) == 0 && sc.onlyMoved(s) {
		analyst = analyst.Offline()
	}
	previous := sc.usableSummaries(s)
	for _, level := range s.levels {
		var todo []*Folder
		for _, f := range level {
			f.previous = previous[f.Path]
			f.refresh = p.refresh.cover(f.Path)
			f.Inputs = f.digestInputs()
			// A result that was refreshed keeps its key, so the inputs do not show it.
			isUnchanged := f.Inputs == f.previous.Inputs && !p.refresh.touch(f.Path)
			if isUnchanged && (!f.hasCode || sc.analyst.Accepts(f.previous)) {
				f.Summary = f.previous
			} else {
				todo = append(todo, f)
			}
		}
		if err := sc.loadIntents(todo); err != nil {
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
func (sc *scan) usableSummaries(s *snapshot) map[string]record.Summary {
	usable := maps.Clone(sc.previous.summaries)
	for _, e := range s.entries {
		old := sc.previous.entries[e.Path]
		if e.Skipped == "" || !old.HasResult() || !old.FromModel && classOf(&old) != outline.Code {
			continue
		}
		for dir := e.Path; dir != ""; {
			dir = record.FolderOf(dir)
			delete(usable, dir)
		}
	}
	return usable
}

// onlyMoved reports whether the last scan finished with the very same results of the model's,
// at most under other paths. Moving files is not worth a request.
func (sc *scan) onlyMoved(s *snapshot) bool {
	if sc.previous.Stopped != "" || sc.previous.Analyst != sc.record.Analyst {
		return false
	}
	for _, old := range sc.previous.summaries {
		if old.Failed {
			return false
		}
	}
	balance := map[record.FileKey]int{}
	for _, old := range sc.previous.entries {
		if old.FromModel {
			balance[old.ResultKey()]++
		}
	}
	for _, e := range s.entries {
		if e.FromModel {
			balance[e.ResultKey()]--
		}
	}
	maps.DeleteFunc(balance, func(_ record.FileKey, n int) bool { return n == 0 })
	return len(balance) == 0
}

// loadIntents reads the intents of those of the folders' files that were cached.
func (sc *scan) loadIntents(folders []*Folder) error {
	const atOnce = 1024 // bounds the results in memory
	var unknown []*File
	for _, f := range folders {
		unknown = append(unknown, f.files...)
	}
	unknown = slices.DeleteFunc(unknown, func(f *File) bool { return f.intent != "" })
	for files := range slices.Chunk(unknown, atOnce) {
		keys := make([]record.FileKey, len(files))
		for i, f := range files {
			keys[i] = f.ResultKey()
		}
		results, err := sc.db.Results(keys)
		if err != nil {
			return err
		}
		for i, result := range results {
			if result != nil {
				files[i].intent = result.Intent
			}
		}
	}
	return nil
}

// digestInputs digests all that the folder's summary depends on, without loading a result.
func (f *Folder) digestInputs() record.Key {
	inputs := []string{stages.SummaryKey().String(), f.name}
	for _, child := range f.files {
		inputs = append(inputs, path.Base(child.Path), string(child.Hash[:]), string(child.Result[:]))
	}
	for _, sub := range f.subfolders {
		inputs = append(inputs, path.Base(sub.Path), sub.Text, string(sub.Inputs[:]))
	}
	return record.KeyOf(inputs...)
}

// children returns what the folder's summary is made from.
func (f *Folder) children() []record.Child {
	var children []record.Child
	for _, child := range f.files {
		children = append(children, record.Child{Name: secret.Mask(path.Base(child.Path)), Intent: child.intent, Files: 1})
	}
	for _, sub := range f.subfolders {
		children = append(children, record.Child{Name: secret.Mask(path.Base(sub.Path)) + "/", Intent: sub.Text, Files: sub.size})
	}
	return children
}
