package httpapi

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/pipeline"
)

// promptReader returns a reader for the root that a call names, or else for all that are served.
func (s *Server) promptReader(c *call) (*prompts.Reader, error) {
	reader := &prompts.Reader{
		DB: s.db, Path: c.path(), TextRoots: []string{pipeline.TextRoot, playgroundRoot},
		ScanOf: func(root string) (*record.Scan, error) { return s.scanForPrompts(root, c) },
	}
	if c.Get("repo") != "" || c.Get("rev") != "" {
		named, err := s.root(c)
		reader.Roots = []string{named}
		reader.Lists = func(root string) bool { return root == named }
		return reader, err
	}
	served := s.served()
	reader.Lists = func(root string) bool { return served.Has(root) || slices.Contains(reader.TextRoots, root) }
	roots, err := s.roots()
	reader.Roots = roots
	return reader, err
}

// scanForPrompts returns the scan that a call names. A scan that was killed or
// dropped has requests but no record, so the current one stands in for it.
func (s *Server) scanForPrompts(root string, c *call) (*record.Scan, error) {
	if c.Get("rev") != "" {
		return s.pickScan(root, c.Get("scan"), c.Get("rev"))
	}
	if prefix := c.Get("scan"); prefix != "" {
		scans, err := s.db.Scans(root)
		if err != nil {
			return nil, err
		}
		for _, scan := range slices.Backward(scans) {
			if strings.HasPrefix(scan.ID, prefix) {
				return &scan, nil
			}
		}
	}
	return s.currentScan(root)
}

func (s *Server) prompts(c *call) (any, error) {
	reader, err := s.promptReader(c)
	if err != nil {
		return nil, err
	}
	requests, err := reader.List(prompts.Filter{Scan: c.Get("scan"), Model: c.Get("model")})
	if err != nil {
		return nil, err
	}
	p := pageOf(c, requests)
	excerpts, err := reader.Excerpts(p.Items)
	return page[*prompts.Excerpt]{Items: excerpts, paging: p.paging}, err
}

func (s *Server) prompt(c *call) (any, error) { return s.showPrompt(c, c.PathValue("id")) }

func (s *Server) showPrompt(c *call, id string) (*prompts.Shown, error) {
	reader, err := s.promptReader(c)
	if err != nil {
		return nil, err
	}
	shown, err := reader.Show(id)
	switch {
	case errors.Is(err, prompts.ErrUnknownID):
		return nil, refuse(http.StatusNotFound, "there is no prompt %q; choose one from /api/v1/prompts", id)
	case errors.Is(err, prompts.ErrAmbiguousID):
		return nil, refuse(http.StatusNotFound, "the ids of several prompts begin with %s; give more of the id", id)
	}
	return shown, err
}
