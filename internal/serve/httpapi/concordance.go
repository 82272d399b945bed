package httpapi

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/report"
)

// A use is a line of a concordance, with its id and its group in the view.
type use struct {
	ID        int    `json:"id"`
	Group     string `json:"group,omitempty"`
	GroupSize int    `json:"group_size,omitempty"`
	*concordance.Line
}

// A concordancePage holds uses in reading order, and a View of those alone.
type concordancePage struct {
	page[use]
	View    *concordance.View  `json:"view"`
	Node    int                `json:"node"`
	Nodes   []record.SavedNode `json:"nodes"`
	Changes *kwic.Changes      `json:"changes,omitempty"`
}

// concordance applies the body's steps and then the query string's to a query's
// lines or a saved view, and saves the outcome if the route has a name.
func (s *Server) concordance(c *call) (any, error) {
	steps, shortcuts, err := readSteps(c)
	if err != nil {
		return nil, err
	}
	tree, changes, err := s.openTree(c)
	if err != nil {
		return nil, err
	}
	last := len(tree.Nodes) - 1
	node := c.number("node", last, 0, last)
	if c.invalid != nil {
		return nil, c.invalid
	}
	if node, err = tree.Apply(node, steps...); err == nil {
		node, err = shortcuts.Apply(tree, node)
	}
	if err != nil {
		return nil, blame(http.StatusBadRequest, err)
	}
	if name := c.PathValue("name"); name != "" {
		if err := tree.Save(s.db, name); err != nil {
			return nil, blame(http.StatusConflict, err)
		}
	}
	p := &concordancePage{Node: node, Nodes: slices.Clone(tree.Nodes), Changes: changes}
	if err := p.fill(c, tree); err != nil {
		return nil, err
	}
	p.origin, err = s.originOfTree(tree)
	return p, err
}

// originOfTree gives only the id of a scan that is no longer stored.
func (s *Server) originOfTree(tree *kwic.Tree) (origin, error) {
	scans, err := s.db.Scans(tree.Root)
	if at := slices.IndexFunc(scans, func(scan record.Scan) bool { return scan.ID == tree.Scan }); at >= 0 {
		return originOf(&scans[at]), nil
	}
	return origin{Scan: tree.Scan}, err
}

func readSteps(c *call) (steps []concordance.Step, _ *kwic.Shortcuts, err error) {
	shortcuts := &kwic.Shortcuts{
		Filters: c.Values["filter"], Ranks: c.Values["rank"], Sorts: c.Values["sort"], Group: c.Get("group"), Cluster: c.Get("cluster"),
		Sample: c.number("sample", 0, 0, kwic.MaxLines), Seed: c.number("seed", 42, 0, math.MaxInt32), IgnoreCase: c.flag("ignore_case"),
	}
	if len(c.body) > 0 {
		steps, err = concordance.ReadSteps(c.body)
	}
	return steps, shortcuts, blame(http.StatusBadRequest, cmp.Or(c.invalid, err, shortcuts.Check()))
}

func (s *Server) openTree(c *call) (*kwic.Tree, *kwic.Changes, error) {
	rerun := c.flag("rerun")
	switch {
	case c.Has("q") == c.Has("view"):
		return nil, nil, refuse(http.StatusBadRequest, "give either q, to find uses, or view, to open saved ones")
	case c.Has("q") && c.Has("rerun"), c.Has("view") && slices.ContainsFunc([]string{"repo", "path", "regex", "kind", "context"}, c.Has):
		return nil, nil, refuse(http.StatusBadRequest, "rerun goes only with view; repo, path, regex, kind and context go only with q")
	case c.Has("q"):
		tree, err := s.findUses(c)
		return tree, nil, err
	}
	saved, err := s.savedView(c.Get("view"))
	if err != nil {
		return nil, nil, err
	}
	var scan *record.Scan // nil for lines that came from a file
	if saved.Root != "" {
		if scan, err = s.pickScan(saved.Root, "", c.Get("rev")); err != nil {
			return nil, nil, err
		}
	}
	tree, err := kwic.Load(c.Context(), s.db, saved.Name)
	if err != nil {
		return nil, nil, blame(http.StatusNotFound, err)
	}
	shown, err := tree.Outbound(c.Context(), s.db, scan)
	if err != nil || !rerun {
		return shown, nil, blame(http.StatusBadRequest, err)
	}
	hidden := max(0, len(tree.Lines)-len(shown.Lines))
	tree, changes, err := shown.RerunOutbound(c.Context(), s.db, scan)
	changes.Gone += hidden
	return tree, &changes, blame(http.StatusBadRequest, err)
}

func (s *Server) findUses(c *call) (*kwic.Tree, error) {
	q, err := kwic.Compile(record.ConcordanceQuery{
		Text: c.Get("q"), Regex: c.flag("regex"), IgnoreCase: c.flag("ignore_case"),
		Kinds: c.Values["kind"], Context: c.number("context", 0, 0, kwic.MaxContext),
	})
	if err = cmp.Or(c.invalid, err); err != nil {
		return nil, blame(http.StatusBadRequest, err)
	}
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	if place.Path != "" {
		if _, err := place.Entries(); err != nil {
			return nil, blame(http.StatusNotFound, err)
		}
	}
	q.Outbound = true
	// Large concordances together hold no more lines than one may.
	q.Reserve = func(lines int) error {
		err := s.lines.Acquire(c.Context(), int64(lines))
		if err == nil {
			c.lines += int64(lines)
		}
		return err
	}
	tree, err := kwic.Search(c.Context(), s.db, place, q)
	return tree, blame(http.StatusBadRequest, err)
}

func (p *concordancePage) fill(c *call, tree *kwic.Tree) (err error) {
	if p.View, err = tree.View(p.Node); err != nil {
		return err
	}
	var uses []use
	for _, section := range kwic.Sections(p.View, 0, 0) {
		for _, id := range section.Lines {
			u := use{ID: id, Line: &tree.Lines[id]}
			if section.Label != "" {
				u.Group, u.GroupSize = section.Label, section.Size
			}
			uses = append(uses, u)
		}
	}
	p.page = pageOf(c, uses)
	if len(p.Items) == len(uses) {
		return nil
	}
	var ids []int
	for _, u := range p.Items {
		ids = append(ids, u.ID)
	}
	node, err := tree.Apply(p.Node, kwic.Pick(ids))
	if err == nil {
		p.View, err = tree.View(node)
	}
	return err
}

func (s *Server) algorithms(c *call) (any, error) { return pageOf(c, concordance.Algorithms()), nil }

// savedViews returns those of the roots that are served.
func (s *Server) savedViews() ([]record.SavedConcordance, error) {
	trees, err := s.db.Concordances()
	served := s.served()
	return slices.DeleteFunc(trees, func(tree record.SavedConcordance) bool { return !served.has(tree.Root) }), err
}

func (s *Server) savedView(name string) (*record.SavedConcordance, error) {
	trees, err := s.savedViews()
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(trees, func(tree record.SavedConcordance) bool { return tree.Name == name }); at >= 0 {
		return &trees[at], nil
	}
	return nil, refuse(http.StatusNotFound, "no view is saved as %q; choose one from /api/v1/views", name)
}

func (s *Server) listSaved(c *call) (any, error) {
	trees, err := s.savedViews()
	return pageOf(c, trees), err
}

func (s *Server) deleteSaved(c *call) (any, error) {
	saved, err := s.savedView(c.PathValue("name"))
	if err != nil {
		return nil, err
	}
	return map[string]string{"deleted": saved.Name}, blame(http.StatusNotFound, kwic.Delete(s.db, saved.Name))
}

// layOutUses returns a concordance in the form that the page draws.
func (s *Server) layOutUses(c *call) (any, error) {
	_, shortcuts, err := readSteps(c)
	if err != nil {
		return nil, err
	}
	tree, err := s.findUses(c)
	if err != nil {
		return nil, err
	}
	node, err := shortcuts.Apply(tree, len(tree.Nodes)-1)
	if err != nil {
		return nil, blame(http.StatusBadRequest, err)
	}
	return report.NewConcordance(tree, node)
}
