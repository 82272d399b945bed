package pipeline

import (
	"context"
	"slices"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/store"
)

// A cacheOnlyAnalyst shows what a model said wherever an answer that was paid for
// still applies. It makes no request, and leaves the rest to the local analyst.
type cacheOnlyAnalyst struct {
	localAnalyst
	// models lists those whose results and answers are looked for, best first.
	models []stages.Model
	// distant lists the models of unrelated roots. Trying the answer cache is
	// slow, so one joins the others only if the result cache shows that it has
	// seen some of this code.
	distant []stages.Model
}

// newFreeAnalyst returns the analyst of a scan that names no model.
func (sc *scan) newFreeAnalyst() (Analyst, error) {
	related, unrelated, err := modelScans(sc.db, sc.record.Root)
	if err != nil {
		return nil, err
	}
	models := sc.appendModels(nil, related)
	all := sc.appendModels(slices.Clone(models), unrelated)
	if len(all) == 0 {
		return localAnalyst{sc}, nil
	}
	return &cacheOnlyAnalyst{localAnalyst: localAnalyst{sc}, models: models, distant: all[len(models):]}, nil
}

// modelScans returns the scans in which a model gave results: those of root, or
// of a root above or below it, and all others.
func modelScans(db *store.DB, root string) (related, unrelated []record.Scan, err error) {
	roots, err := db.Roots()
	if err != nil {
		return nil, nil, err
	}
	compared, err := db.ComparedRoots()
	if err != nil {
		return nil, nil, err
	}
	allSeries := roots
	for _, other := range compared {
		allSeries = append(allSeries, record.ComparisonSeries(other)...)
	}
	for _, series := range allSeries {
		scans, err := db.Scans(series)
		if err != nil {
			return nil, nil, err
		}
		for _, s := range scans {
			switch {
			case s.Analyst == record.LocalAnalyst || s.Files.Analyzed+s.Files.Reused+s.Files.Cached == 0:
			case record.Within(root, s.Root) || record.Within(s.Root, root):
				related = append(related, s)
			default:
				unrelated = append(unrelated, s)
			}
		}
	}
	return related, unrelated, nil
}

// appendModels adds the models of some scans, each once and the most recent first.
func (sc *scan) appendModels(models []stages.Model, scans []record.Scan) []stages.Model {
	slices.SortStableFunc(scans, func(a, b record.Scan) int { return b.Finished.Compare(a.Finished) })
	for _, s := range scans {
		isSame := func(m stages.Model) bool { return m.Name == s.Analyst && m.Strategy == s.Strategy }
		if !slices.ContainsFunc(models, isSame) {
			models = append(models, sc.options.modelSettings(s.Analyst, s.Strategy))
		}
	}
	return models
}

func (a *cacheOnlyAnalyst) LookUp(files []*File) (err error) {
	related := len(a.models)
	for i, model := range slices.Concat(a.models, a.distant) {
		before := len(files)
		files, err = settleCached(a.db, files, modelRecipes(model), true)
		if err != nil {
			return err
		}
		if i >= related && len(files) < before {
			a.models = append(a.models, model)
		}
	}

	// The last scan may hold results that today's recipes do not reach, as after an upgrade.
	lastByHash := map[record.Hash]*record.Entry{}
	for _, f := range files {
		lastByHash[f.Hash] = noEntry
	}
	for old := range a.previous.entries {
		if old.FromModel && lastByHash[old.Hash] != nil {
			lastByHash[old.Hash] = old
		}
	}
	files, err = settleCached(a.db, files, func(f *File) record.Key {
		if old := lastByHash[f.Hash]; old.Language == f.Language {
			return old.Result
		}
		return record.Key{}
	}, true)
	if err != nil {
		return err
	}

	// For a file that showed a model's result, the answer cache comes before a local result.
	files = slices.DeleteFunc(files, func(f *File) bool { return f.last.FromModel })
	return a.localAnalyst.LookUp(files)
}

func (a *cacheOnlyAnalyst) Analyze(ctx context.Context, jobs []Job) error {
	ask := dispatch.FromCache(a.db)
	return a.doAll(ctx, jobs, func(f *File, parsed *outline.File) (Analysis, error) {
		if !a.options.isForModel(f) && !f.last.FromModel {
			return analyzeLocally(f, parsed)
		}
		for _, model := range a.models {
			analysis, err := analyzeWithModel(ctx, model, f, parsed, ask)
			if err == nil && analysis.isByModel() {
				analysis.Reused = true
				return analysis, nil
			}
		}
		return analyzeLocally(f, parsed)
	})
}

// Summarize does not heed ctx, since the cache is quick enough for an interrupted scan.
func (a *cacheOnlyAnalyst) Summarize(ctx context.Context, folders []*Folder) error {
	ask := dispatch.FromCache(a.db)
	for _, f := range folders {
		for i := 0; i < len(a.models) && f.Analyst == ""; i++ {
			_ = summarizeWithModel(ctx, a.models[i], f, ask) // a miss leaves it to the next
		}
		if f.Analyst == "" {
			summarizeLocally(f)
		}
	}
	return nil
}

func (a *cacheOnlyAnalyst) Offline() Analyst { return a }
