package httpapi

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm/trace"
)

// textRoot is the root that requests for /api/iris/analyze are recorded under.
const textRoot = "text://analyze"

// A promptReader shows stored requests to one call, as the scopes of the served
// roots see them.
type promptReader struct {
	server *Server
	served outbound.Served
	// scanned lists the served roots that have a scan. It holds only the call's
	// own root if that is named.
	scanned []string
	named   bool
	// scan, rev and path narrow each root's scope.
	scan, rev, path string
	scopes          map[string]*prompts.Scope
}

func (s *Server) newPromptReader(c *call) (*promptReader, error) {
	r := &promptReader{
		server: s, served: s.served(), named: c.Get("repo") != "",
		scan: c.Get("scan"), rev: c.Get("rev"), path: c.path(), scopes: map[string]*prompts.Scope{},
	}
	if r.named || r.rev != "" {
		root, err := s.root(c)
		r.scanned, r.named = []string{root}, true
		return r, err
	}
	var err error
	r.scanned, err = s.roots()
	return r, err
}

// isText reports whether a request holds text that a caller gave, and no file.
func isText(request *record.Request) bool {
	return request.Root == textRoot || requestlog.IsTrace(request)
}

// isCallers reports whether a server made a request for one of its callers.
func isCallers(request *record.Request) bool {
	return request.Root == textRoot || request.Root == playgroundRoot
}

// owns reports whether a request is one to list: of the root that the call
// names, or else of any that is served, or of a caller.
func (r *promptReader) owns(request *record.Request) bool {
	if r.named {
		return request.Root == r.scanned[0]
	}
	return r.served.Has(request.Root) || isCallers(request)
}

func (r *promptReader) ownScope(request *record.Request) (*prompts.Scope, error) {
	if isText(request) {
		return prompts.TextScope(r.server.db, request.Root), nil
	}
	return r.scopeOf(request.Root)
}

func (r *promptReader) scopeOf(root string) (*prompts.Scope, error) {
	if scope := r.scopes[root]; scope != nil {
		return scope, nil
	}
	scan, err := r.scanOf(root)
	if err != nil {
		return nil, err
	}
	scope := prompts.EmptyScope(r.server.db, root)
	if scan != nil {
		if scope, err = prompts.ScopeOf(query.InScan(r.server.db, scan, r.path)); err != nil {
			return nil, err
		}
	}
	r.scopes[root] = scope
	return scope, nil
}

// scanOf returns nil if a root has no scan. The requests of a scan that was
// killed or dropped are seen from the current one.
func (r *promptReader) scanOf(root string) (*record.Scan, error) {
	switch {
	case !slices.Contains(r.scanned, root):
		return nil, nil
	case r.rev != "":
		return r.server.pickScan(root, r.scan, r.rev)
	case r.scan != "":
		scans, err := r.server.db.Scans(root)
		if err != nil {
			return nil, err
		}
		for i := range slices.Backward(scans) {
			if strings.HasPrefix(scans[i].ID, r.scan) {
				return &scans[i], nil
			}
		}
	}
	return r.server.currentScan(root)
}

// excerpts visits a request as each scope that may know of it sees it, with its
// own root's first, until visit returns false.
func (r *promptReader) excerpts(request *record.Request, visit func(*prompts.Excerpt, *prompts.Scope) bool) error {
	if r.owns(request) || isCallers(request) {
		scope, err := r.ownScope(request)
		if err != nil {
			return err
		}
		excerpt, err := scope.Excerpt(request)
		if err != nil || !visit(excerpt, scope) {
			return err
		}
	}
	for _, root := range r.scanned {
		if root == request.Root {
			continue
		}
		scope, err := r.scopeOf(root)
		if err != nil {
			return err
		}
		excerpt, err := scope.Excerpt(request)
		if err != nil || len(excerpt.Files) > 0 && !visit(excerpt, scope) {
			return err
		}
	}
	return nil
}

// prompts lists a request even if all its questions are withheld, since it was
// paid for, unless the call asks about one path.
func (s *Server) prompts(c *call) (any, error) {
	reader, err := s.newPromptReader(c)
	if err != nil {
		return nil, err
	}
	requests, err := prompts.List(s.db, prompts.Filter{Path: c.path(), Scan: c.Get("scan"), Model: c.Get("model")})
	if err != nil {
		return nil, err
	}
	requests = slices.DeleteFunc(requests, func(request record.Request) bool { return !reader.owns(&request) })
	if c.path() != "" {
		excerpts, err := reader.ownExcerpts(requests)
		return pageOf(c, slices.DeleteFunc(excerpts, func(e *prompts.Excerpt) bool { return len(e.Files) == 0 })), err
	}
	p := pageOf(c, requests)
	excerpts, err := reader.ownExcerpts(p.Items)
	return page[*prompts.Excerpt]{Items: excerpts, paging: p.paging}, err
}

func (r *promptReader) ownExcerpts(requests []record.Request) ([]*prompts.Excerpt, error) {
	excerpts := make([]*prompts.Excerpt, len(requests))
	for i := range requests {
		scope, err := r.ownScope(&requests[i])
		if err != nil {
			return nil, err
		}
		if excerpts[i], err = scope.Excerpt(&requests[i]); err != nil {
			return nil, err
		}
	}
	return excerpts, nil
}

// findPrompt returns the only request that the call may know of, among those
// whose ids begin so, and the scope that sees it.
func (s *Server) findPrompt(c *call, id string) (*prompts.Excerpt, *prompts.Scope, error) {
	reader, err := s.newPromptReader(c)
	if err != nil {
		return nil, nil, err
	}
	requests, err := s.db.Requests(id)
	if err != nil {
		return nil, nil, err
	}
	var found *prompts.Excerpt
	var seenBy *prompts.Scope
	ambiguous := false
	for i := 0; i < len(requests) && !ambiguous; i++ {
		err := reader.excerpts(&requests[i], func(excerpt *prompts.Excerpt, scope *prompts.Scope) bool {
			ambiguous = found != nil && found.ID != excerpt.ID
			found, seenBy = excerpt, scope
			return !ambiguous && len(excerpt.Files) == 0
		})
		if err != nil {
			return nil, nil, err
		}
	}
	switch {
	case found == nil:
		return nil, nil, refuse(http.StatusNotFound, "there is no prompt %q; choose one from /api/v1/prompts", id)
	case ambiguous:
		return nil, nil, refuse(http.StatusNotFound, "the ids of several prompts begin with %s; give more of the id", id)
	}
	return found, seenBy, nil
}

func (s *Server) prompt(c *call) (any, error) {
	excerpt, scope, err := s.findPrompt(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	prompt, err := scope.Open(excerpt)
	if err != nil {
		return nil, err
	}
	return struct {
		*prompts.Excerpt
		IR     *irindex.IR     `json:"ir"`
		Schema json.RawMessage `json:"schema"`
	}{excerpt, prompt.IR, prompt.Schema}, nil
}

// tracedPrompt returns the stored prompt that a call was opened from, as a served
// root sees it, or nil if there is none with the same message.
func (s *Server) tracedPrompt(traced trace.Call) (*requestlog.Prompt, error) {
	id := requestlog.IDOfSpan(traced.SpanID)
	if id == "" {
		return nil, nil
	}
	requests, err := s.db.Requests(id)
	if err != nil || len(requests) != 1 {
		return nil, err
	}
	reader, err := s.newPromptReader(&call{})
	if err != nil {
		return nil, err
	}
	var found *requestlog.Prompt
	err = reader.excerpts(&requests[0], func(excerpt *prompts.Excerpt, scope *prompts.Scope) bool {
		// The call's text is at hand, so a damaged prompt need not keep it from being sent.
		if prompt, err := scope.Open(excerpt); err == nil && slices.Equal(prompt.Call().Messages, traced.Messages) {
			found = prompt
		}
		return found == nil
	})
	return found, err
}
