package httpapi

import (
	"cmp"
	"net/http"
	"slices"

	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/internal/serve/nightly"
	"irisd/internal/source/secret"
)

// A repository has been scanned, or is in the schedule, or both.
type repository struct {
	Root   string          `json:"root"`
	Latest *record.Scan    `json:"latest_scan"`
	Status *nightly.Status `json:"status,omitempty"`
}

func (s *Server) repositories(c *call) (any, error) {
	roots, err := s.roots()
	if err != nil {
		return nil, err
	}
	var all []repository
	for _, status := range s.config.Status() {
		status.LastError = prompts.Reason(status.LastError, status.Root)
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
		if !slices.Contains(roots, r.Root) {
			continue
		}
		if p.Items[i].Latest, err = s.currentScan(r.Root); err != nil {
			return nil, err
		}
		if latest := p.Items[i].Latest; latest != nil {
			maskScan(latest)
		}
	}
	return p, nil
}

func maskScan(scan *record.Scan) { scan.Stopped = prompts.Reason(scan.Stopped, scan.Root) }

// scans lists those of one revision, if the call or the schedule names one.
func (s *Server) scans(c *call) (any, error) {
	root, err := s.root(c)
	if err != nil {
		return nil, err
	}
	scans, err := s.db.Scans(root)
	if rev := cmp.Or(c.Get("rev"), s.served().revOf(root)); rev != "" {
		scans = slices.DeleteFunc(scans, func(scan record.Scan) bool { return scan.Rev != rev })
	}
	slices.Reverse(scans)
	p := pageOf(c, scans)
	for i := range p.Items {
		maskScan(&p.Items[i])
	}
	return p, err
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
	if err := s.maskDiff(d, p.Items); err != nil {
		return nil, err
	}
	split := max(0, min(len(d.Files)-c.offset, len(p.Items)))
	d.Files, d.Others = p.Items[:split], p.Items[split:]
	return struct {
		*diff.Diff
		paging
	}{d, p.paging}, nil
}

// maskDiff masks a diff's sides, and the files of one page of it.
func (s *Server) maskDiff(d *diff.Diff, files []diff.File) error {
	d.From.Stopped = prompts.Reason(d.From.Stopped, d.Root)
	d.To.Stopped = prompts.Reason(d.To.Stopped, d.Root)
	from, err := s.pickScan(d.Root, d.From.Scan, "")
	if err != nil {
		return err
	}
	to, err := s.pickScan(d.Root, d.To.Scan, "")
	if err != nil {
		return err
	}
	for i := range files {
		if err := prompts.MaskChange(s.db, &files[i], from, to); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) stats(c *call) (any, error) {
	stats, err := s.loadStats(c)
	if err != nil {
		return nil, err
	}
	p := pageOf(c, stats.Scans)
	stats.Scans = p.Items
	for _, names := range [][]query.NameCount{stats.Reads.Always, stats.Reads.Never, stats.Reads.Missed} {
		for i := range names {
			names[i].Name = secret.MaskName(names[i].Name)
		}
	}
	for i := range stats.Scans {
		maskScan(&stats.Scans[i].Scan)
	}
	return struct {
		*query.Stats
		paging
	}{stats, p.paging}, nil
}

func (s *Server) loadStats(c *call) (*query.Stats, error) {
	if c.Get("repo") == "" && c.path() == "" {
		return s.servedStats()
	}
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	stats, err := place.Stats()
	return stats, blame(http.StatusNotFound, err)
}

func (s *Server) servedStats() (*query.Stats, error) {
	roots, err := s.roots()
	if err != nil {
		return nil, err
	}
	var places []*query.Place
	for _, root := range roots {
		scan, err := s.currentScan(root)
		if err != nil {
			return nil, err
		}
		if scan != nil {
			places = append(places, query.InScan(s.db, scan, ""))
		}
	}
	return query.StatsOf(places)
}
