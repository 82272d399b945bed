package server

import (
	"net/http"

	"irisd/internal/provenance"
)

func (s *Server) prompts(c *call) (_ any, err error) {
	filter := provenance.Filter{Path: c.path(), Scan: c.Get("scan"), Model: c.Get("model")}
	if c.Get("repo") != "" {
		if filter.Root, err = s.root(c); err != nil {
			return nil, err
		}
	}
	requests, err := provenance.List(s.db, filter)
	return pageOf(c, requests), err
}

func (s *Server) prompt(c *call) (any, error) {
	prompt, err := provenance.Load(s.db, c.PathValue("id"))
	return prompt, blame(http.StatusNotFound, err)
}
