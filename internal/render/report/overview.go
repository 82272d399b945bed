package report

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/query/overview"
	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/store"
)

// An Overview is all that the page needs before it can be used.
type Overview struct {
	// Name is the last part of the root. The full path would reveal the machine's folders.
	Name string `json:"name"`
	// Top is the folder that the report covers. All paths are relative to the root.
	Top      string `json:"top"`
	NoSource bool   `json:"no_source"`
	// Scans are in the order they were saved, and end with the one reported.
	Scans     []scan            `json:"scans"`
	Summaries map[string]string `json:"summaries"`
	// Guide says what the folder is and where to start. The report of one file has none.
	Guide *overview.Overview `json:"guide,omitempty"`
	// StaleFolders are those whose summary may be out of date.
	StaleFolders []string   `json:"stale_folders,omitempty"`
	Files        []listing  `json:"files"`
	Omissions    []omission `json:"omissions"`
	// Changes is nil after a first scan, and Since is when the earlier one ended.
	Since time.Time `json:"since,omitzero"`
	// SinceRevision describes the earlier scan, if it is of a revision.
	SinceRevision string `json:"since_revision,omitempty"`
	// SinceCommit describes the commit of the earlier scan, if it is of a work tree.
	SinceCommit string   `json:"since_commit,omitempty"`
	Changes     []change `json:"changes,omitzero"`
	Views       []string `json:"views,omitempty"`
}

type scan struct {
	ID string `json:"id"`
	query.Version
	Analyst  string            `json:"analyst"`
	Finished time.Time         `json:"finished"`
	Stopped  string            `json:"stopped,omitempty"`
	Files    record.FileCounts `json:"files"`
	Requests int               `json:"requests"`
	Tokens   record.Tokens     `json:"tokens"`
	Cost     *float64          `json:"cost_usd"`
}

// A listing is as much of a file's result as the tree and the search need.
type listing struct {
	Path     string  `json:"path"`
	Language string  `json:"language"`
	Role     string  `json:"role"`
	Code     bool    `json:"code,omitempty"`
	Intent   string  `json:"intent"`
	Lines    int     `json:"lines"`
	Blocks   []label `json:"blocks"`
	Stale    bool    `json:"stale,omitempty"`
}

type label struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Names are those that the block declares, one on a line.
	Names string `json:"names"`
}

// An omission is a file that the scan skipped, or failed on.
type omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Failed bool   `json:"failed,omitempty"`
}

// Overview reads every result and source of the place, so keep what it returns.
func (r *Report) Overview(ctx context.Context) (*Overview, error) {
	o := &Overview{
		Name: shown(strings.TrimSuffix(path.Base(r.place.Scan.Root), ".git")), Top: shown(r.place.Path),
		NoSource: r.options.NoSource, Summaries: map[string]string{}, Files: []listing{}, Omissions: []omission{},
	}
	if r.place.IsFile(r.entries) {
		o.Top = record.FolderOf(o.Top)
	}
	if err := r.addGuide(ctx, o); err != nil {
		return nil, err
	}
	for _, add := range []func(*Overview) error{r.addScans, r.addSummaries, r.addFiles, r.addChanges, r.addConcordances} {
		if err := add(o); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (r *Report) addGuide(ctx context.Context, o *Overview) error {
	guide, err := outbound.Overview(ctx, r.place, overview.Options{Top: r.place.Path, CacheDir: r.options.CacheDir})
	if errors.Is(err, overview.ErrFile) {
		return nil
	} else if err != nil {
		return err
	}
	guide.RespellPaths(shown)
	o.Guide = guide
	return nil
}

// history returns the root's scans up to the one reported. Another may have
// been saved since.
func (r *Report) history() ([]record.Scan, error) {
	scans, err := r.place.Scans()
	if at := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == r.place.Scan.ID }); at >= 0 {
		scans = scans[:at]
	}
	return append(scans, *r.place.Scan), err
}

func (r *Report) addScans(o *Overview) error {
	scans, err := r.history()
	for _, s := range scans {
		outbound.Scan(&s)
		o.Scans = append(o.Scans, scan{
			ID: s.ID, Version: query.VersionOf(&s), Analyst: s.Analyst, Finished: s.Finished, Stopped: s.Stopped,
			Files: s.Files, Requests: s.Requests, Tokens: s.Tokens, Cost: s.Cost,
		})
	}
	return err
}

func (r *Report) addSummaries(o *Overview) error {
	summaries, err := r.scope.Summaries()
	for _, summary := range summaries {
		o.Summaries[shown(summary.Path)] = summary.Text
		if summary.Stale {
			o.StaleFolders = append(o.StaleFolders, shown(summary.Path))
		}
	}
	return err
}

func (r *Report) addFiles(o *Overview) error {
	for f, err := range r.place.Files(r.entries) {
		if err != nil {
			return err
		}
		outbound.File(r.place, f)
		if reason := cmp.Or(f.Failed, f.StaleReason, f.Skipped); reason != "" {
			o.Omissions = append(o.Omissions, omission{Path: shown(f.Path), Reason: reason, Failed: f.Skipped == ""})
		}
		if f.Result == nil {
			continue
		}
		// A damaged source counts as having no lines.
		text, err := r.db.Source(f.Hash)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		o.Files = append(o.Files, listing{
			Path: shown(f.Path), Language: f.Language, Role: f.Role, Code: query.IsCode(f.Path, f.Language), Intent: f.Intent,
			Lines: lex.SplitLines(text).Count(), Blocks: labels(f), Stale: f.Stale,
		})
	}
	return nil
}

func labels(f *query.File) []label {
	all := make([]label, len(f.Blocks))
	for i, b := range f.Blocks {
		names := slices.Concat(b.Elements.Types, b.Elements.Functions, b.Elements.State, b.Elements.Constants)
		all[i] = label{ID: b.ID, Label: b.Label, Names: strings.Join(names, "\n")}
	}
	return all
}
