package pipeline

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages"
)

// A scan with the local analyst shows a model's result wherever one that was
// paid for still applies. Any model's result for the same content does. Trying
// the second cache takes longer, so only the models that are known to have
// seen some of this code are tried there.

// loadFormerModels finds the models that the database has results from: first
// those that scanned this root, or one above or below it, and the most recent
// first.
func (r *run) loadFormerModels() error {
	roots, err := r.db.Roots()
	if err != nil {
		return err
	}
	var near, far []record.Scan
	for _, root := range roots {
		scans, err := r.db.Scans(root)
		if err != nil {
			return err
		}
		if strings.HasPrefix(root+"/", r.tree.Root+"/") || strings.HasPrefix(r.tree.Root+"/", root+"/") {
			near = append(near, scans...)
		} else {
			far = append(far, scans...)
		}
	}
	r.addFormerModels(near)
	r.models = slices.Clone(r.former)
	r.addFormerModels(far)
	return nil
}

func (r *run) addFormerModels(scans []record.Scan) {
	slices.SortStableFunc(scans, func(a, b record.Scan) int { return b.Finished.Compare(a.Finished) })
	for _, s := range scans {
		known := slices.ContainsFunc(r.former, func(m *stages.Model) bool { return m.Name == s.Analyst && m.Strategy == s.Strategy })
		if n := s.Files; !known && s.Analyst != record.LocalAnalyst && n.Analyzed+n.Reused+n.Cached > 0 {
			r.former = append(r.former, r.options.stagesModel(s.Analyst, s.Strategy))
		}
	}
}

// settlePaid settles the files that have a model's result, and returns the
// others.
func (r *run) settlePaid(files []*file) (missing []*file, err error) {
	for _, model := range r.former {
		before := len(files)
		if files, err = r.settleCached(files, model); err != nil {
			return nil, err
		}
		if len(files) < before && !slices.Contains(r.models, model) {
			r.models = append(r.models, model)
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
			return f.Outline, old.Result, true
		}
		return record.Key{}, record.Key{}, false
	})
}

// wasPaid reports whether the last scan showed a model's result for the file.
func (r *run) wasPaid(f *file) bool {
	old := r.previous[f.Path]
	return old != nil && old.Paid
}
