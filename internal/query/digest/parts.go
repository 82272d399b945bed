package digest

// This file groups the changed files by part, and ranks them by reach.

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/overview"
	"irisd/internal/record"
	"irisd/internal/source/git"
)

// A Part holds the changes in one of the overview's parts.
type Part struct {
	// Path is a kind of file, such as "tests", if the part is SetApart from the product's code.
	Path     string `json:"path"`
	SetApart bool   `json:"set_apart,omitempty"`
	// Reach counts the product's files that use a declaration which changed in another file of the part.
	Reach int `json:"reach"`
	// Files have the widest reach first.
	Files []File `json:"files"`
	// Commits has the ids of those whose weightiest change is here, the weightiest first.
	Commits []string `json:"commits"`

	score float64
}

// A File is one that changed.
type File struct {
	Path    string      `json:"path"`
	OldPath string      `json:"old_path,omitempty"`
	Change  diff.Change `json:"change"`
	// Intent is given for a file of the product that was added.
	Intent string `json:"file_intent,omitempty"`
	// Reach counts the product's other files that use one of Declarations.
	Reach int `json:"reach"`
	// Declarations have the widest reach first. Those with no name, or only new comments, are left out.
	Declarations []Declaration `json:"declarations"`

	score float64
}

// A Declaration is one that was added, removed, renamed, moved here or changed.
type Declaration struct {
	Name   string      `json:"name"`
	Change diff.Change `json:"change"`
	Reach  int         `json:"reach"`
}

// scoreOf ranks a change. Reach leads. The amount of work counts a little, so that
// a new command which nothing uses still outranks a small edit, and centrality
// counts for what reaches others through a file's unchanged declarations.
func scoreOf(reach, declarations int, centrality float64) float64 {
	return (float64(reach) + math.Sqrt(float64(declarations)) + 0.1) * (1 + centrality)
}

// A set holds paths.
type set map[string]bool

// A ranker places the changed files of one repository.
type ranker struct {
	// division is nil if the root is a single file.
	division   *overview.Division
	graph      *links.Graph
	centrality map[string]float64
	languages  map[string]string
	references map[string][]links.Reference
	// ruledOut holds the files that the user has excluded. A digest does not name them.
	ruledOut set
}

func (h *history) newRanker(ctx context.Context, baseline *record.Scan) (*ranker, error) {
	r := &ranker{languages: map[string]string{}, references: map[string][]links.Reference{}, ruledOut: set{}}
	earlier, err := h.db.Entries(baseline.Snapshot, "")
	if err != nil {
		return nil, err
	}
	for _, e := range slices.Concat(earlier, h.entries) {
		r.languages[e.Path] = e.Language
		r.ruledOut[e.Path] = e.IsRuledOut()
	}
	r.graph, err = links.Open(h.db, h.newest())
	if err != nil {
		return nil, err
	}
	r.centrality = r.graph.Centrality()
	hasResult := func(e record.Entry) bool { return e.HasResult() }
	if !h.newest().SingleFile && slices.ContainsFunc(h.entries, hasResult) {
		r.division, err = overview.Divide(ctx, query.Whole(h.db, h.newest()))
	}
	return r, err
}

func (r *ranker) partOf(file string) (part string, isApart bool) {
	if r.division == nil {
		return ".", false
	}
	return r.division.PartOf(file, r.languages[file])
}

func (h *history) parts(ctx context.Context, baseline *record.Scan, changes *diff.Diff, commits []git.AuthoredCommit) ([]Part, error) {
	parts := []Part{}
	r, err := h.newRanker(ctx, baseline)
	if err != nil {
		return parts, err
	}
	type key struct {
		path    string
		isApart bool
	}
	groups := map[key][]diff.File{}
	others := slices.DeleteFunc(slices.Clone(changes.Others), func(f diff.File) bool { return f.IsUpgrade() || r.ruledOut[f.Path] })
	touched := set{}
	for _, c := range commits {
		for _, path := range c.Paths {
			touched[path] = true
		}
	}
	for _, f := range slices.Concat(changes.Files, others) {
		// Only git can tell that a file which failed has changed.
		if f.Change == diff.Failed && touched[f.Path] {
			f.Change = diff.Changed
		}
		if f.IsWork() {
			path, isApart := r.partOf(f.Path)
			groups[key{path, isApart}] = append(groups[key{path, isApart}], f)
		}
	}
	for k, files := range groups {
		part := Part{Path: k.path, SetApart: k.isApart, Commits: []string{}}
		if err := r.fill(&part, files); err != nil {
			return parts, err
		}
		parts = append(parts, part)
	}
	if err := r.graph.Err(); err != nil {
		return []Part{}, err
	}
	slices.SortFunc(parts, func(a, b Part) int {
		switch {
		case a.SetApart && !b.SetApart:
			return 1
		case b.SetApart && !a.SetApart:
			return -1
		}
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Path, b.Path))
	})
	return parts, nil
}

func (r *ranker) fill(part *Part, files []diff.File) error {
	reached := set{}
	declarations := 0
	centrality := 0.0
	for _, changed := range files {
		f := File{Path: changed.Path, OldPath: changed.OldPath, Change: changed.Change, Declarations: declarationsOf(&changed)}
		if !part.SetApart {
			users, err := r.measure(&f)
			if err != nil {
				return err
			}
			maps.Copy(reached, users)
			if f.Change == diff.Added {
				f.Intent = changed.Intent
			}
		}
		f.score = scoreOf(f.Reach, len(f.Declarations), r.centrality[f.Path])
		declarations += len(f.Declarations)
		centrality = max(centrality, r.centrality[f.Path])
		part.Files = append(part.Files, f)
	}
	slices.SortStableFunc(part.Files, func(a, b File) int { return cmp.Compare(b.score, a.score) })
	part.Reach = len(reached)
	part.score = scoreOf(part.Reach, declarations, centrality)
	return nil
}

// declarationsOf lists each name once. It leaves out statements, whose names are
// pieces of their code.
func declarationsOf(f *diff.File) []Declaration {
	declarations := []Declaration{}
	listed := set{}
	for _, block := range f.Blocks {
		for _, d := range block.Declarations {
			isNamed := d.Kind != record.Statement && !strings.ContainsAny(d.Name, " (\"'`")
			if isNamed && d.Change != diff.Commented && d.To == "" && !listed[d.Name] {
				listed[d.Name] = true
				declarations = append(declarations, Declaration{Name: d.Name, Change: d.Change})
			}
		}
	}
	return declarations
}

// measure sets the reach of a file and of its declarations, and returns the files that are reached.
func (r *ranker) measure(f *File) (set, error) {
	usersByName := map[string]set{}
	for _, d := range f.Declarations {
		usersByName[d.Name] = set{}
	}
	reached := set{}
	for _, link := range r.graph.To(f.Path) {
		if _, isApart := r.partOf(link.From); isApart || link.Kinds == links.Guess {
			continue
		}
		references, err := r.referencesOf(link.From)
		if err != nil {
			return nil, err
		}
		for _, reference := range references {
			if users := usersByName[reference.Name]; users != nil && reference.File == f.Path && !reference.Guess {
				users[link.From] = true
				reached[link.From] = true
			}
		}
	}
	for i, d := range f.Declarations {
		f.Declarations[i].Reach = len(usersByName[d.Name])
	}
	slices.SortStableFunc(f.Declarations, func(a, b Declaration) int { return b.Reach - a.Reach })
	f.Reach = len(reached)
	return reached, nil
}

func (r *ranker) referencesOf(file string) (references []links.Reference, err error) {
	references, isKnown := r.references[file]
	if !isKnown {
		references, err = r.graph.References(file)
		r.references[file] = references
	}
	return references, err
}
