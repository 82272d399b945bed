package server

import (
	"cmp"
	"net/http"
	"slices"

	"irisd/internal/diff"
	"irisd/internal/query"
	"irisd/internal/record"
)

// A repository has been scanned, or is in the schedule, or both.
type repository struct {
	Root   string            `json:"root"`
	Latest *record.Scan      `json:"latest_scan"`
	Status *RepositoryStatus `json:"status,omitempty"`
}

func (s *Server) repositories(c *call) (any, error) {
	roots, err := s.db.Roots()
	if err != nil {
		return nil, err
	}
	var all []repository
	for _, status := range s.config.Status() {
		all = append(all, repository{Root: status.Root, Status: &status})
	}
	for _, root := range roots {
		if !slices.ContainsFunc(all, func(r repository) bool { return r.Root == root }) {
			all = append(all, repository{Root: root})
		}
	}
	slices.SortStableFunc(all, func(a, b repository) int { return cmp.Compare(a.Root, b.Root) })
	p := pageOf(c, all)
	for i, r := range p.Items {
		if slices.Contains(roots, r.Root) {
			if p.Items[i].Latest, err = s.db.LatestScan(r.Root); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// root returns the recorded root that a call names, by itself or by its name in
// the schedule. The only one needs no naming.
func (s *Server) root(c *call) (string, error) {
	roots, err := s.db.Roots()
	if err != nil {
		return "", err
	}
	name := c.Get("repo")
	switch {
	case slices.Contains(roots, name):
		return name, nil
	case name == "" && len(roots) == 1:
		return roots[0], nil
	case name == "" && len(roots) > 1:
		return "", refuse(http.StatusBadRequest, "repo is missing; choose one from /api/v1/repositories")
	case name == "":
		return "", refuse(http.StatusNotFound, "nothing has been scanned yet; run irisd scan")
	}
	for _, status := range s.config.Status() {
		if status.Name == name && slices.Contains(roots, status.Root) {
			return status.Root, nil
		}
	}
	return "", refuse(http.StatusNotFound, "there is no scan of %q; choose a root or a name from /api/v1/repositories", name)
}

// place returns the call's path in the scan that it names, or else the latest.
func (s *Server) place(c *call) (*query.Place, error) {
	root, err := s.root(c)
	if err != nil {
		return nil, err
	}
	scan, err := s.pickScan(root, c.Get("scan"))
	return query.InScan(s.db, scan, c.path()), err
}

func (s *Server) pickScan(root, spec string) (*record.Scan, error) {
	if spec == "" {
		return s.db.LatestScan(root)
	}
	scans, err := s.db.Scans(root)
	if err != nil {
		return nil, err
	}
	scan, err := diff.Pick(scans, spec, s.now())
	return scan, blame(http.StatusNotFound, err)
}

func (s *Server) scans(c *call) (any, error) {
	root, err := s.root(c)
	if err != nil {
		return nil, err
	}
	scans, err := s.db.Scans(root)
	slices.Reverse(scans)
	return pageOf(c, scans), err
}

// diff pages the changed files and then the others, as one list.
func (s *Server) diff(c *call) (any, error) {
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	d, err := diff.At(s.db, place, c.Get("from"), c.Get("to"), s.now())
	if err != nil {
		return nil, blame(http.StatusNotFound, err)
	}
	p := pageOf(c, slices.Concat(d.Files, d.Others))
	split := max(0, min(len(d.Files)-c.offset, len(p.Items)))
	d.Files, d.Others = p.Items[:split], p.Items[split:]
	return struct {
		*diff.Diff
		paging
	}{d, p.paging}, nil
}

func (s *Server) stats(c *call) (any, error) {
	stats, err := s.loadStats(c)
	if err != nil {
		return nil, err
	}
	p := pageOf(c, stats.Scans)
	stats.Scans = p.Items
	return struct {
		*query.Stats
		paging
	}{stats, p.paging}, nil
}

func (s *Server) loadStats(c *call) (*query.Stats, error) {
	if c.Get("repo") == "" && c.path() == "" {
		return query.AllStats(s.db)
	}
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	stats, err := place.Stats()
	return stats, blame(http.StatusNotFound, err)
}
