package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/source/secret"
)

// The limits of a view: its lines, and the characters of one.
const (
	viewLines = 5000
	viewWidth = 400
)

// A View is a concordance, laid out for the page.
type Concordance struct {
	Query string    `json:"query"`
	Saved time.Time `json:"saved,omitzero"`
	// Steps describe how the lines were chosen and arranged.
	Steps []string `json:"steps"`
	// Total counts the lines, of which the groups may hold only the first.
	Total  int         `json:"total"`
	Groups []viewGroup `json:"groups"`
}

type viewGroup struct {
	Label string     `json:"label"`
	Depth int        `json:"depth"`
	Size  int        `json:"size"`
	Lines []viewLine `json:"lines"`
}

type viewLine struct {
	Path  string `json:"path"`
	Line  any    `json:"line"`
	Left  string `json:"left"`
	Match string `json:"match"`
	Right string `json:"right"`
	Stale bool   `json:"stale,omitempty"`
}

// ConcordanceNames lists the saved trees whose lines all lie within the place.
func (r *Report) ConcordanceNames() ([]string, error) {
	if r.options.NoSource {
		return nil, nil
	}
	trees, err := r.db.Concordances()
	var names []string
	for _, tree := range trees {
		if tree.Root == r.place.Scan.Root && r.scope.Covers(tree.Path) {
			names = append(names, tree.Name)
		}
	}
	return names, err
}

func (r *Report) addConcordances(o *Overview) (err error) {
	o.Views, err = r.ConcordanceNames()
	return err
}

// view returns the last node of a saved tree.
func (r *Report) concordance(ctx context.Context, name string) (*Concordance, error) {
	names, err := r.ConcordanceNames()
	if err != nil {
		return nil, err
	} else if !slices.Contains(names, name) {
		return nil, notFound(ConcordanceKind, name)
	}
	tree, err := kwic.Load(ctx, r.db, name)
	if err != nil {
		return nil, err
	}
	if tree, err = tree.Outbound(ctx, r.db, r.place.Scan); err != nil {
		return nil, err
	}
	return NewConcordance(tree, len(tree.Nodes)-1)
}

// NewConcordance lays out one node of a tree.
func NewConcordance(tree *kwic.Tree, node int) (*Concordance, error) {
	arranged, err := tree.View(node)
	if err != nil {
		return nil, fmt.Errorf("the view of the tree %q: %w", tree.Name, err)
	}
	view := &Concordance{Query: secret.MaskText(tree.Query.Text), Saved: tree.Saved, Steps: []string{}, Total: len(arranged.SelectedLines), Groups: []viewGroup{}}
	for at := node; at > 0; at = tree.Nodes[at].Parent {
		view.Steps = slices.Insert(view.Steps, 0, secret.MaskText(kwic.Describe(tree.Nodes[at])))
	}
	sections := kwic.Sections(arranged, 0, viewLines)
	rows := kwic.Layout(tree.Lines, arranged, sections, viewWidth, false)
	for _, section := range sections {
		group := viewGroup{secret.MaskText(section.Label), section.Depth, section.Size, []viewLine{}}
		for _, id := range section.Lines {
			group.Lines = append(group.Lines, newViewLine(&tree.Lines[id], rows[id]))
		}
		view.Groups = append(view.Groups, group)
	}
	return view, nil
}

func newViewLine(line *concordance.Line, row *kwic.Row) viewLine {
	path, _ := line.Meta["path"].(string)
	return viewLine{shown(path), line.Meta["line"], kwic.Plain(row.Left), kwic.Plain(row.Keyword), kwic.Plain(row.Right), kwic.IsStale(line)}
}
