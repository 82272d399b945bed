package httpapi

// This file decides which root a call is about, and which of its scans.

import (
	"errors"
	"net/http"
	"slices"

	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/outbound"
	"irisd/internal/record"
)

// served returns the roots that the server answers about. A server that was
// given no repositories answers about the whole database.
func (s *Server) served() outbound.Served {
	var roots []string
	for _, r := range s.config.Status() {
		roots = append(roots, r.Root)
	}
	return outbound.Served{Paths: roots, All: s.config.AllRoots || len(roots) == 0}
}

// roots returns those that are served and have a scan, sorted.
func (s *Server) roots() ([]string, error) { return s.served().Roots(s.db) }

// servedRev returns the revision that a root is served at, or "".
func (s *Server) servedRev(root string) string {
	for _, r := range s.config.Status() {
		if r.Root == root {
			return r.Rev
		}
	}
	return ""
}

// root returns the root that a call names, by itself or by its name in the
// schedule. If only one root is served, the call need not name it.
func (s *Server) root(c *call) (string, error) {
	roots, err := s.roots()
	if err != nil {
		return "", err
	}
	name := c.Get("repo")
	at := slices.IndexFunc(roots, func(root string) bool { return root == name || outbound.Path(root) == name })
	switch {
	case at >= 0:
		return roots[at], nil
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

// place returns the call's path in the scan that it names, or else the current one.
func (s *Server) place(c *call) (*query.Place, error) {
	root, err := s.root(c)
	if err != nil {
		return nil, err
	}
	scan, err := s.pickScan(root, c.Get("scan"), c.Get("rev"))
	if err != nil {
		return nil, err
	}
	path, err := outbound.StoredPath(s.db, scan, c.path())
	return query.InScan(s.db, scan, path), err
}

// set returns everything that is served, if the call asks for all, and otherwise nil.
func (s *Server) set(c *call) (*query.Set, error) {
	if !c.flag("all") {
		return nil, c.invalid
	}
	if slices.ContainsFunc([]string{"repo", "rev", "path", "view"}, c.Has) {
		return nil, refuse(http.StatusBadRequest, "all covers every repository; leave out repo, rev, path and view, or else all")
	}
	roots, err := s.roots()
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, refuse(http.StatusNotFound, "nothing has been scanned yet; run irisd scan")
	}
	return query.SetOf(roots, func(root string) (*query.Place, error) {
		scan, err := s.pickScan(root, "", "")
		if err != nil {
			return nil, err
		}
		return query.Whole(s.db, scan), nil
	}), nil
}

// pickScan takes a spec as diff.Pick does, or a revision, or neither.
func (s *Server) pickScan(root, spec, rev string) (*record.Scan, error) {
	switch {
	case spec != "" && rev != "":
		return nil, refuse(http.StatusBadRequest, "scan and rev each choose a scan; give one of them")
	case rev != "":
		scan, err := query.ScanOfRev(s.db, root, rev)
		if _, missing := errors.AsType[*query.RevNotScanned](err); missing {
			return nil, refuse(http.StatusNotFound, "%v; run irisd scan on that revision first", err)
		}
		return scan, blame(http.StatusNotFound, err)
	case spec != "":
		scans, err := s.db.Scans(root)
		if err != nil {
			return nil, err
		}
		scan, err := diff.Pick(s.db, scans, spec, s.now())
		return scan, blame(http.StatusNotFound, err)
	}
	scan, err := s.currentScan(root)
	if err == nil && scan == nil {
		return nil, refuse(http.StatusNotFound, "%s is served at revision %s, which has no scan yet; wait for its run, or scan that revision",
			root, s.servedRev(root))
	}
	return scan, err
}

// currentScan returns the latest scan of what a root is served as: a revision,
// or else the work tree. It returns nil if that revision has none.
func (s *Server) currentScan(root string) (*record.Scan, error) {
	rev := s.servedRev(root)
	if rev == "" {
		return s.db.CurrentScan(root)
	}
	// It goes by the name, since a branch may have moved on since its last run.
	scans, err := s.db.Scans(root)
	for i := range slices.Backward(scans) {
		if scans[i].Rev == rev {
			return &scans[i], nil
		}
	}
	return nil, err
}
