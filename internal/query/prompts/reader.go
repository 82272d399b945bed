package prompts

// This file lists and shows stored requests for a server, whose callers may know
// only of the roots that it serves.

import (
	"encoding/json"
	"errors"
	"slices"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm/trace"
	"irisd/store"
)

// The errors of [Reader.Show].
var (
	ErrUnknownID   = errors.New("no prompt has that id")
	ErrAmbiguousID = errors.New("the ids of several prompts begin so")
)

// A Reader gives excerpts of requests, as the scopes of some roots see them. It
// serves one caller, and is not safe for concurrent use.
type Reader struct {
	DB *store.DB
	// Roots have scans. Each sees the questions about its own files, even in a
	// request that another root made.
	Roots []string
	// ScanOf chooses the scan of one of Roots, which may be nil.
	ScanOf func(root string) (*record.Scan, error)
	// Path narrows the scope of each root.
	Path string
	// Lists reports whether a root's requests are listed.
	Lists func(root string) bool
	// TextRoots hold text that callers sent, and no files. Anyone may see it.
	TextRoots []string

	scopes map[string]*Scope
}

// List returns the requests that pass a filter. It keeps one whose questions are all
// withheld, since it still cost money, unless the reader is narrowed to a path.
func (r *Reader) List(filter Filter) ([]record.Request, error) {
	filter.Path = r.Path
	requests, err := List(r.DB, filter)
	requests = slices.DeleteFunc(requests, func(request record.Request) bool { return !r.Lists(request.Root) })
	if err != nil || r.Path == "" {
		return requests, err
	}
	excerpts, err := r.Excerpts(requests)
	var visible []record.Request
	for i, e := range excerpts {
		if len(e.Files) > 0 {
			visible = append(visible, requests[i])
		}
	}
	return visible, err
}

// Excerpts returns listed requests as their own roots see them.
func (r *Reader) Excerpts(requests []record.Request) ([]*Excerpt, error) {
	excerpts := []*Excerpt{}
	for _, request := range requests {
		e, err := r.excerpt(&request, request.Root)
		if err != nil {
			return nil, err
		}
		excerpts = append(excerpts, e)
	}
	return excerpts, nil
}

// A Shown is an excerpt with its prompt.
type Shown struct {
	*Excerpt
	IR     *irindex.IR        `json:"ir"`
	Schema json.RawMessage    `json:"schema"`
	Prompt *requestlog.Prompt `json:"-"`
}

// Show returns the only request that the reader may know of among those whose ids
// begin with a prefix.
func (r *Reader) Show(prefix string) (*Shown, error) {
	requests, err := r.DB.Requests(prefix)
	if err != nil {
		return nil, err
	}
	var found *Excerpt
	for _, request := range requests {
		e, err := r.firstExcerpt(&request, func(*Excerpt) bool { return true })
		if err == nil && e == nil && r.owns(&request) {
			e, err = r.excerpt(&request, request.Root)
		}
		switch {
		case err != nil:
			return nil, err
		case e != nil && found != nil:
			return nil, ErrAmbiguousID
		case e != nil:
			found = e
		}
	}
	if found == nil {
		return nil, ErrUnknownID
	}
	p, err := found.scope.Open(found)
	if err != nil {
		return nil, err
	}
	return &Shown{Excerpt: found, IR: p.IR, Schema: p.Schema, Prompt: p}, nil
}

// OfCall returns the stored prompt that a call was made from. It returns nil if the
// reader may know of none, or if the call's message has been edited.
func (r *Reader) OfCall(call trace.Call) (*requestlog.Prompt, error) {
	request, err := requestlog.OfSpan(r.DB, call.SpanID)
	if request == nil {
		return nil, err
	}
	// The call has its own text, so a damaged prompt is only one that does not match.
	var p *requestlog.Prompt
	e, err := r.firstExcerpt(request, func(e *Excerpt) bool {
		p, _ = e.scope.Open(e)
		return p != nil && p.Matches(call)
	})
	if err != nil || e != nil {
		return p, err
	}
	if !r.owns(request) {
		return nil, nil
	}
	// A scan's own trace has the whole request, with any files that are withheld by now.
	p, _ = requestlog.OfCall(r.DB, call)
	return p, nil
}

func (r *Reader) owns(request *record.Request) bool {
	return r.Lists(request.Root) || slices.Contains(r.TextRoots, request.Root)
}

// firstExcerpt returns the first excerpt of a request that shows a question and is
// accepted, or nil. The request's own root is tried before the others.
func (r *Reader) firstExcerpt(request *record.Request, accept func(*Excerpt) bool) (*Excerpt, error) {
	roots := slices.DeleteFunc(slices.Clone(r.Roots), func(root string) bool { return root == request.Root })
	if r.owns(request) {
		roots = slices.Insert(roots, 0, request.Root)
	}
	for _, root := range roots {
		e, err := r.excerpt(request, root)
		if err != nil || len(e.Files) > 0 && accept(e) {
			return e, err
		}
	}
	return nil, nil
}

func (r *Reader) excerpt(request *record.Request, root string) (*Excerpt, error) {
	isText := slices.Contains(r.TextRoots, root) || requestlog.IsTrace(request)
	if isText && root == request.Root {
		scope := emptyScope(r.DB, root)
		scope.seesAll = true
		return scope.Excerpt(request)
	}
	if r.scopes == nil {
		r.scopes = map[string]*Scope{}
	}
	if r.scopes[root] == nil {
		scope, err := r.scopeOf(root)
		if err != nil {
			return nil, err
		}
		r.scopes[root] = scope
	}
	return r.scopes[root].Excerpt(request)
}

func (r *Reader) scopeOf(root string) (*Scope, error) {
	if !slices.Contains(r.Roots, root) {
		return emptyScope(r.DB, root), nil
	}
	scan, err := r.ScanOf(root)
	if err != nil || scan == nil {
		return emptyScope(r.DB, root), err
	}
	return ScopeOf(query.InScan(r.DB, scan, r.Path))
}
