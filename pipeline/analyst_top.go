package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"irisd/internal/record"
)

// A topAnalyst spends a model on the most central files and the folders above them. It leaves
// the rest to an analyst that makes no request, so what was paid for before stays in view.
type topAnalyst struct {
	Analyst // the model's
	rest    Analyst
	top     int
	// above holds the paths of the folders that have a central file below them.
	above map[string]bool
}

func newTopAnalyst(model Analyst, top int) Analyst {
	return &topAnalyst{Analyst: model, rest: model.Offline(), top: top, above: map[string]bool{"": true}}
}

// isCentral also holds for a file that the user asked to have refreshed.
func (a *topAnalyst) isCentral(f *File) bool { return f.place > 0 && (f.place <= a.top || f.refresh) }

func (a *topAnalyst) LookUp(files []*File) error {
	central, others := partition(files, a.isCentral)
	for _, f := range central {
		for dir := record.FolderOf(f.Path); !a.above[dir]; dir = record.FolderOf(dir) {
			a.above[dir] = true
		}
	}
	return errors.Join(a.Analyst.LookUp(central), a.rest.LookUp(others))
}

func (a *topAnalyst) Analyze(ctx context.Context, jobs []Job) error {
	central, others := partition(jobs, func(j Job) bool { return slices.ContainsFunc(j, a.isCentral) })
	if stopped := a.rest.Analyze(ctx, others); stopped != nil {
		return stopped
	}
	return a.Analyst.Analyze(ctx, central)
}

func (a *topAnalyst) Accepts(summary record.Summary) bool {
	return !a.above[summary.Path] || a.Analyst.Accepts(summary)
}

func (a *topAnalyst) Summarize(ctx context.Context, folders []*Folder) error {
	above, others := partition(folders, func(f *Folder) bool { return a.above[f.Path] })
	stopped := a.Analyst.Summarize(ctx, above)
	// The others cost nothing, so they are summarised even if the model has stopped.
	return cmp.Or(stopped, a.rest.Summarize(ctx, others))
}
