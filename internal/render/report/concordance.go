package report

import (
	"context"
	"slices"
	"time"

	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/kwictext"
	"irisd/internal/source/secret"
)

const (
	// ConcordanceLines is how many lines of a concordance a page shows.
	ConcordanceLines = 5000
	concordanceWidth = 400 // in characters
)

// A Concordance is one node of a concordance, laid out for the page.
type Concordance struct {
	Query string    `json:"query"`
	Saved time.Time `json:"saved,omitzero"`
	// Steps describe how the lines were chosen and arranged.
	Steps []string `json:"steps"`
	// Total counts the lines, of which the groups may hold only the first.
	Total  int                `json:"total"`
	Groups []concordanceGroup `json:"groups"`
}

type concordanceGroup struct {
	Label string            `json:"label"`
	Depth int               `json:"depth"`
	Size  int               `json:"size"`
	Lines []concordanceLine `json:"lines"`
}

type concordanceLine struct {
	Path  string `json:"path"`
	Line  any    `json:"line"`
	Left  string `json:"left"`
	Match string `json:"match"`
	Right string `json:"right"`
	Stale bool   `json:"stale,omitempty"`
}

// ConcordanceNames lists the saved concordances whose lines all lie within the place.
func (r *Report) ConcordanceNames() ([]string, error) {
	if r.options.NoSource {
		return nil, nil
	}
	within, err := kwic.List(r.db, func(saved record.SavedConcordance) bool {
		return saved.Root == r.place.Scan.Root && r.scope.Covers(saved.Path)
	})
	var names []string
	for _, saved := range within {
		names = append(names, saved.Name)
	}
	return names, err
}

func (r *Report) addConcordances(o *Overview) (err error) {
	o.Views, err = r.ConcordanceNames()
	return err
}

// concordance returns the last node of a saved concordance.
func (r *Report) concordance(ctx context.Context, name string) (*Concordance, error) {
	names, err := r.ConcordanceNames()
	if err != nil {
		return nil, err
	} else if !slices.Contains(names, name) {
		return nil, notFound(ConcordanceKind, name)
	}
	result, err := kwic.Run(ctx, r.db, kwic.Request{Saved: name, Outbound: true, Place: r.place})
	if err != nil {
		return nil, err
	}
	return NewConcordance(result), nil
}

// NewConcordance lays out the result of an outbound request.
func NewConcordance(result *kwic.Result) *Concordance {
	c := &Concordance{
		Query:  secret.MaskText(result.Query.Text),
		Saved:  result.Saved,
		Steps:  []string{},
		Total:  result.Selected(),
		Groups: []concordanceGroup{},
	}
	for node := result.Node; node > 0; node = result.Nodes[node].Parent {
		c.Steps = slices.Insert(c.Steps, 0, secret.MaskText(kwictext.Step(result.Nodes[node])))
	}
	sections := result.Sections(0, ConcordanceLines)
	rows := kwictext.Layout(result, sections, concordanceWidth, false)
	for _, section := range sections {
		group := concordanceGroup{Label: secret.MaskText(section.Label), Depth: section.Depth, Size: section.Size, Lines: []concordanceLine{}}
		for _, id := range section.Lines {
			line := &result.Lines[id]
			group.Lines = append(group.Lines, concordanceLine{
				Path:  shown(line.Attribute("path")),
				Line:  line.Meta["line"],
				Left:  kwictext.Plain(rows[id].Left),
				Match: kwictext.Plain(rows[id].Keyword),
				Right: kwictext.Plain(rows[id].Right),
				Stale: kwic.IsStale(line),
			})
		}
		c.Groups = append(c.Groups, group)
	}
	return c
}
