package httpapi

import (
	"net/http"
	"strings"

	"irisd/internal/index/search"
	"irisd/internal/query"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/internal/source/secret"
)

// maxHits is how far down a ranking the pages of a search go.
const maxHits = 1000

// entries returns the call's place, and the files at or below it.
func (s *Server) entries(c *call) (*query.Place, []record.Entry, error) {
	place, err := s.place(c)
	if err != nil {
		return nil, nil, err
	}
	entries, err := place.Entries()
	return place, entries, blame(http.StatusNotFound, err)
}

// entry returns the one file that a call names.
func (s *Server) entry(c *call) (*query.Place, []record.Entry, error) {
	if c.path() == "" {
		return nil, nil, refuse(http.StatusBadRequest, "path is missing; choose one from /api/v1/files")
	}
	place, entries, err := s.entries(c)
	if err == nil && !place.IsFile(entries) {
		err = refuse(http.StatusNotFound, "%s is a folder; /api/v1/files lists what is in it", place.Path)
	}
	return place, entries, err
}

func (s *Server) folders(c *call) (any, error) {
	place, entries, err := s.entries(c)
	if err != nil {
		return nil, err
	}
	if place.IsFile(entries) {
		return nil, refuse(http.StatusNotFound, "%s is a file; /api/v1/file describes it", place.Path)
	}
	scope, err := prompts.ScopeOf(place)
	if err != nil {
		return nil, err
	}
	summaries, err := scope.Summaries()
	p := pageOf(c, summaries)
	p.origin = originOf(place.Scan)
	return p, err
}

func (s *Server) files(c *call) (any, error) {
	place, entries, err := s.entries(c)
	if err != nil {
		return nil, err
	}
	p := pageOf(c, entries)
	folder, err := place.Folder(p.Items)
	if err != nil {
		return nil, err
	}
	for i := range folder.Files {
		f := &folder.Files[i]
		f.Intent = secret.MaskText(f.Intent)
		f.Skipped = prompts.Reason(f.Skipped, place.Scan.Root)
		f.Failed = prompts.Reason(f.Failed, place.Scan.Root)
	}
	return page[query.Listing]{originOf(place.Scan), folder.Files, p.paging}, nil
}

func (s *Server) file(c *call) (any, error) {
	place, entries, err := s.entry(c)
	if err != nil {
		return nil, err
	}
	f, err := place.File(&entries[0])
	if err != nil {
		return nil, err
	}
	prompts.MaskFile(f, place.Scan.Root)
	return struct {
		origin
		*query.File
	}{originOf(place.Scan), f}, nil
}

type sourceReply struct {
	origin
	Path     string      `json:"path"`
	Language string      `json:"language"`
	Hash     record.Hash `json:"hash"`
	Text     string      `json:"text"`
	Stale    bool        `json:"stale,omitempty"`
}

// source gives a file's text as it was scanned, with its secrets masked.
func (s *Server) source(c *call) (any, error) {
	place, entries, err := s.entry(c)
	if err != nil {
		return nil, err
	}
	e := entries[0]
	if !e.HasResult() {
		return nil, refuse(http.StatusNotFound, "%s was not analysed, so its source was not kept; /api/v1/file says why", e.Path)
	}
	text, err := s.db.Source(e.Hash)
	return sourceReply{originOf(place.Scan), e.Path, e.Language, e.Hash, secret.MaskSource(e.Path, text), e.Failed != ""}, err
}

func (s *Server) search(c *call) (any, error) {
	if strings.TrimSpace(c.Get("q")) == "" {
		return nil, refuse(http.StatusBadRequest, "q is missing; give some words or a question")
	}
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	x, err := search.Open(s.db, place.Scan)
	if err != nil {
		return nil, err
	}
	// One hit beyond the page shows that there is another. Counting all would
	// mean ranking their blocks, so a search has no total.
	hits, err := x.Search(c.Get("q"), place.Path, min(c.offset+c.limit+1, maxHits))
	if err == nil && len(hits) == 0 && place.Path != "" {
		_, err = place.Entries()
		err = blame(http.StatusNotFound, err)
	}
	p := pageOf(c, hits)
	for i := range p.Items {
		hit := &p.Items[i]
		hit.Intent = secret.MaskText(hit.Intent)
		hit.StaleReason = prompts.Reason(hit.StaleReason, place.Scan.Root)
		for j := range hit.Blocks {
			prompts.MaskLabel(&hit.Blocks[j].ID, &hit.Blocks[j].Label)
		}
	}
	return struct {
		origin
		Items      []search.Hit `json:"items"`
		NextOffset *int         `json:"next_offset"`
	}{originOf(place.Scan), p.Items, p.NextOffset}, err
}
