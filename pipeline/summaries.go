package pipeline

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages"
)

// A folder is one that holds a result, at any depth.
type folder struct {
	record.Summary
	files      []*file
	subfolders []*folder
	height     int // 0 for one without subfolders
	size       int // the files below it
}

// summarize gives each folder its summary, from the leaves up. It returns why
// a model could not be asked about them all, if it could not.
func (r *run) summarize(ctx context.Context, mayAsk bool) (summaries []record.Summary, stopped, err error) {
	mayAsk = mayAsk && !r.onlyMoved()
	for _, level := range r.foldersByHeight() {
		var todo []*folder
		for _, f := range level {
			f.Inputs = r.summaryInputs(f)
			if old, ok := r.oldSummaries[f.Path]; ok && old.Inputs == f.Inputs && (r.model == nil || old.Analyst == r.model.Name && !old.Stale) {
				f.Summary = old
			} else {
				todo = append(todo, f)
			}
		}
		errs := make([]error, len(todo))
		d := newDispatcher(r)
		d.offline = d.offline || !mayAsk || stopped != nil
		// A scan that was interrupted still words its folders, which is quick.
		levelCtx := ctx
		if d.offline {
			levelCtx = context.WithoutCancel(ctx)
		}
		if cause := d.run(levelCtx, len(todo), func(ctx context.Context, i int, t *task) { errs[i] = r.summarizeFolder(ctx, todo[i], t) }); cause != nil {
			stopped = cause
		}
		if err := errors.Join(errs...); err != nil {
			return nil, nil, err
		}
		for _, f := range level {
			if f.Text == "" { // the scan stopped before it got here
				children, err := r.children(f)
				if err != nil {
					return nil, nil, err
				}
				r.makeDo(f, children)
			}
			summaries = append(summaries, f.Summary)
		}
	}
	return summaries, stopped, nil
}

func (r *run) summarizeFolder(ctx context.Context, f *folder, t *task) error {
	children, err := r.children(f)
	if err != nil {
		return err
	}
	model := r.model
	if old := r.oldSummaries[f.Path]; model == nil && len(r.former) > 0 && old.Analyst != localAnalyst {
		model = r.former[0]
	}
	if model != nil {
		text, err := model.Summarize(ctx, f.Path+"/", children, t.ask)
		if err == nil && (r.model != nil || t.asked || allPaid(f)) {
			f.Text, f.Analyst = text, model.Name
			return nil
		}
		if f.Failed = err != nil && !errors.Is(err, errStopped); f.Failed {
			r.warn("the summary of ./" + f.Path + " could not be renewed: " + err.Error())
		}
	}
	r.makeDo(f, children)
	return nil
}

func allPaid(f *folder) bool {
	return !slices.ContainsFunc(f.files, func(f *file) bool { return !f.Paid }) &&
		!slices.ContainsFunc(f.subfolders, func(sub *folder) bool { return sub.Analyst == localAnalyst })
}

// makeDo settles a folder that no model has summarised as it is now: with a
// model's earlier summary if there is one, and else with the local analyst's.
func (r *run) makeDo(f *folder, children []record.Child) {
	if old, ok := r.oldSummaries[f.Path]; ok && old.Analyst != localAnalyst {
		f.Text, f.Analyst, f.Stale = old.Text, old.Analyst, true
		return
	}
	f.Text, f.Analyst = stages.LocalSummary(r.folderName(f), children), localAnalyst
}

func (r *run) folderName(f *folder) string {
	return strings.TrimSuffix(path.Base(path.Join(r.tree.Root, f.Path)), ".git")
}

// onlyMoved reports whether the last scan finished with the very same results,
// at most under other paths. Moving files is not worth a request.
func (r *run) onlyMoved() bool {
	if r.last == nil || r.last.Stopped != "" || r.last.Analyst != r.report.Analyst ||
		slices.ContainsFunc(slices.Collect(maps.Values(r.oldSummaries)), func(s record.Summary) bool { return s.Failed }) {
		return false
	}
	balance := map[record.FileKey]int{}
	for _, old := range r.previous {
		balance[old.ResultKey()]++
	}
	for _, f := range r.files {
		balance[f.ResultKey()]--
	}
	delete(balance, record.FileKey{})
	return !slices.ContainsFunc(slices.Collect(maps.Values(balance)), func(n int) bool { return n != 0 })
}

// summaryInputs digests what a folder's summary is made from, without loading
// any result.
func (r *run) summaryInputs(f *folder) record.Key {
	parts := []string{stages.SummaryKey().String(), r.folderName(f)}
	for _, child := range f.files {
		parts = append(parts, path.Base(child.Path), string(child.Hash[:]), string(child.Result[:]))
	}
	for _, sub := range f.subfolders {
		parts = append(parts, path.Base(sub.Path), sub.Text, string(sub.Inputs[:]))
	}
	return record.KeyOf(parts...)
}

func (r *run) children(f *folder) ([]record.Child, error) {
	var unknown []record.FileKey
	for _, child := range f.files {
		if child.intent == "" {
			unknown = append(unknown, child.ResultKey())
		}
	}
	results, err := r.db.Results(unknown)
	if err != nil {
		return nil, err
	}
	var children []record.Child
	for _, child := range f.files {
		intent := child.intent
		if intent == "" {
			if results[0] != nil {
				intent = results[0].Intent
			}
			results = results[1:]
		}
		children = append(children, record.Child{Name: path.Base(child.Path), Intent: intent, Files: 1})
	}
	for _, sub := range f.subfolders {
		children = append(children, record.Child{Name: path.Base(sub.Path) + "/", Intent: sub.Text, Files: sub.size})
	}
	return children, nil
}

// foldersByHeight returns the folders in levels, each after its subfolders.
func (r *run) foldersByHeight() [][]*folder {
	byPath := map[string]*folder{}
	var all []*folder
	var get func(dir string) *folder
	get = func(dir string) *folder {
		if byPath[dir] == nil {
			f := &folder{Summary: record.Summary{Path: dir}}
			if dir != "" {
				parent := get(record.FolderOf(dir))
				parent.subfolders = append(parent.subfolders, f)
			}
			byPath[dir], all = f, append(all, f)
		}
		return byPath[dir]
	}
	for _, f := range r.files {
		if f.HasResult() && !r.tree.SingleFile {
			parent := get(record.FolderOf(f.Path))
			parent.files = append(parent.files, f)
		}
	}
	var levels [][]*folder
	for _, f := range slices.Backward(all) { // which lists parents first
		f.size = len(f.files)
		for _, sub := range f.subfolders {
			f.height, f.size = max(f.height, sub.height+1), f.size+sub.size
		}
		if f.height == len(levels) {
			levels = append(levels, nil)
		}
		levels[f.height] = append(levels[f.height], f)
	}
	return levels
}
