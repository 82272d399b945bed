package httpapi

// This file answers the routes about the folders and files of one scan.

import (
	"net/http"

	"errors"

	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/query/search"
	"irisd/internal/query/show"
	"irisd/internal/record"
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

// namedFile returns the one file that a call names, ready to leave.
func (s *Server) namedFile(c *call) (*query.Place, *query.File, error) {
	if c.path() == "" {
		return nil, nil, refuse(http.StatusBadRequest, "path is missing; choose one from /api/v1/files")
	}
	place, err := s.place(c)
	if err != nil {
		return nil, nil, err
	}
	f, err := show.File(place)
	if errors.Is(err, show.ErrFolder) {
		return nil, nil, refuse(http.StatusNotFound, "%s is a folder; /api/v1/files lists what is in it", place.Path)
	} else if err != nil {
		return nil, nil, blame(http.StatusNotFound, err)
	}
	outbound.File(place, f)
	return place, f, nil
}

func (s *Server) folders(c *call) (any, error) {
	place, entries, err := s.entries(c)
	if err != nil {
		return nil, err
	}
	if place.IsFile(entries) {
		return nil, refuse(http.StatusNotFound, "%s is a file; /api/v1/file describes it", place.Path)
	}
	summaries, err := outbound.Summaries(place)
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
	listings, err := show.List(place, p.Items)
	outbound.Listings(listings, place.Scan.Root)
	return page[show.Listing]{origin: originOf(place.Scan), Items: listings, paging: p.paging}, err
}

func (s *Server) file(c *call) (any, error) {
	place, f, err := s.namedFile(c)
	if err != nil {
		return nil, err
	}
	linked, err := show.WithLinks(place, f, "")
	if err != nil {
		return nil, err
	}
	outbound.Reliances(linked)
	return struct {
		origin
		*show.LinkedFile
	}{originOf(place.Scan), linked}, nil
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
	place, f, err := s.namedFile(c)
	if err != nil {
		return nil, err
	}
	if f.Result == nil {
		return nil, refuse(http.StatusNotFound, "%s was not analysed, so its source was not kept; /api/v1/file says why", f.Path)
	}
	text, err := outbound.Source(place, f)
	return sourceReply{origin: originOf(place.Scan), Path: f.Path, Language: f.Language, Hash: f.Hash, Text: text, Stale: f.Stale}, err
}

// search takes its query from q, or from the body of a POST, since a bug report may not fit in a URL.
func (s *Server) search(c *call) (any, error) {
	words := c.Get("q")
	source := "q"
	if c.Method == http.MethodPost {
		words = string(c.body)
		source = "the body"
	}
	if err := search.Check(words); err != nil {
		return nil, refuse(http.StatusBadRequest, "%s: %v", source, err)
	}
	set, err := s.set(c)
	if err != nil {
		return nil, err
	}
	// One hit beyond the page shows that there is another. Counting all would
	// mean ranking their blocks, so a search has no total.
	limit := min(c.offset+c.limit+1, maxHits)
	if set != nil {
		hits, err := search.Across(s.db, set, words, limit)
		p := hitPageOf(c, hits, "")
		p.Warnings = outbound.Warnings(set)
		return p, err
	}
	place, err := s.place(c)
	if err != nil {
		return nil, err
	}
	hits, err := search.At(place, words, limit)
	if _, missing := errors.AsType[*query.NotInScan](err); missing {
		return nil, blame(http.StatusNotFound, err)
	}
	p := hitPageOf(c, hits, place.Scan.Root)
	p.origin = originOf(place.Scan)
	return p, err
}

// A hitPage has an origin if one scan was searched, and may have warnings if all were.
type hitPage struct {
	origin
	Items      []search.Hit `json:"items"`
	NextOffset *int         `json:"next_offset"`
	Warnings   []string     `json:"warnings,omitempty"`
}

func hitPageOf(c *call, hits []search.Hit, root string) hitPage {
	p := pageOf(c, hits)
	outbound.Hits(p.Items, root)
	return hitPage{Items: p.Items, NextOffset: p.NextOffset}
}
