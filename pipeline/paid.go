package pipeline

import (
	"cmp"
	"slices"

	"irisd/internal/record"
	"irisd/stages"
)

// A scan with the local analyst shows a model's result wherever one that was
// paid for still applies.

// loadFormerModels finds the models that the database has been scanned with,
// the most recent first.
func (r *run) loadFormerModels() error {
	roots, err := r.db.Roots()
	if err != nil {
		return err
	}
	var paid []record.Scan
	for _, root := range roots {
		scans, err := r.db.Scans(root)
		if err != nil {
			return err
		}
		paid = append(paid, slices.DeleteFunc(scans, func(s record.Scan) bool { return s.Analyst == localAnalyst })...)
	}
	elsewhere := func(s record.Scan) int {
		if s.Root == r.tree.Root {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(paid, func(a, b record.Scan) int {
		return cmp.Or(elsewhere(a)-elsewhere(b), b.Finished.Compare(a.Finished))
	})
	for _, s := range paid {
		if !slices.ContainsFunc(r.former, func(m *stages.Model) bool { return m.Name == s.Analyst && m.Strategy == s.Strategy }) {
			r.former = append(r.former, r.options.stagesModel(s.Analyst, s.Strategy))
		}
	}
	return nil
}

// settlePaid settles the files that have a model's result, and returns the
// others.
func (r *run) settlePaid(files []*file) (missing []*file, err error) {
	for _, model := range r.former {
		if files, err = r.settleCached(files, model); err != nil {
			return nil, err
		}
	}
	// The last scan may hold results that today's keys no longer reach, as
	// after an upgrade.
	kept := map[record.Hash]*record.Entry{}
	for _, old := range r.previous {
		if old.Paid {
			kept[old.Hash] = old
		}
	}
	return r.settle(files, func(f *file) (outline, result record.Key, paid bool) {
		if old := kept[f.Hash]; old != nil && old.Language == f.Language {
			return old.Outline, old.Result, true
		}
		return record.Key{}, record.Key{}, false
	})
}

// modelFor returns the model whose answers a file may use, or nil.
func (r *run) modelFor(f *file) *stages.Model {
	if old := r.previous[f.Path]; r.model == nil && old != nil && old.Paid && len(r.former) > 0 {
		return r.former[0]
	}
	return r.model
}
