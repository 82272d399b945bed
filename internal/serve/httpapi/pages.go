package httpapi

import (
	"embed"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"

	"irisd/internal/query"
	"irisd/internal/render/report"
	"irisd/store"
)

//go:embed web/*.css web/*.js
var web embed.FS

// livePage is the report's page, with scripts that fetch its data and add to it.
var livePage = sync.OnceValue(func() report.Page {
	return report.NewPage(report.Host{
		Title: "irisd", Live: true, Style: report.Join(web, "live.css"),
		Script: report.Join(web, "client.js", "controls.js", "uses.js", "templates.js", "schema.js", "answers.js", "opener.js", "playground.js", "live.js"),
	})
})

// pageRoutes serve the page and its scripts. They change together with those,
// so they are no part of the API that openapi.json promises.
func (s *Server) pageRoutes(secrets []string) []route {
	reports, playground := &reports{server: s}, newPlayground(s, secrets)
	return []route{
		{pattern: "GET /{$}", handler: servePage},
		s.query("GET /pages/overview", "repo scan rev", reports.overview),
		s.query("GET /pages/detail", "repo scan rev kind id", reports.detail),
		s.query("GET /pages/concordance", "repo scan rev path q regex ignore_case kind context filter rank sort group cluster", s.layOutUses),
		s.query("GET /pages/playground/models", "", playground.listModels),
		s.query("GET /pages/playground/prompt", "repo scan rev id", playground.openPrompt),
		s.query("POST /pages/playground/trace", "", playground.openTrace),
		s.query("POST /pages/playground/translation", "model dialect", playground.translate),
		// A run waits for a model, which must not keep queries waiting.
		{pattern: "POST /pages/playground/run", handler: s.answer(playground.run)},
	}
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	page := livePage()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", page.Policy+"; frame-ancestors 'none'")
	_, _ = io.WriteString(w, page.HTML) // the caller may have left
}

// keptReports is how many scans' reports stay in memory.
const keptReports = 8

// reports keeps those that were last used, since an overview reads every source.
type reports struct {
	server *Server

	mu     sync.Mutex
	recent []*keptReport // the latest first
}

// A keptReport is built once, however many callers want it meanwhile.
type keptReport struct {
	scan     string
	report   func() (*report.Report, error)
	overview func() (*report.Overview, error)
}

func (r *reports) of(place *query.Place) *keptReport {
	r.mu.Lock()
	defer r.mu.Unlock()
	k := &keptReport{scan: place.Scan.ID}
	if at := slices.IndexFunc(r.recent, func(old *keptReport) bool { return old.scan == k.scan }); at >= 0 {
		k = r.recent[at]
		r.recent = slices.Delete(r.recent, at, at+1)
	} else {
		k.report = sync.OnceValues(func() (*report.Report, error) { return report.Open(r.server.db, place, report.Options{}) })
		k.overview = sync.OnceValues(func() (*report.Overview, error) {
			opened, err := k.report()
			if err != nil {
				return nil, err
			}
			return opened.Overview()
		})
	}
	r.recent = slices.Insert(r.recent[:min(len(r.recent), keptReports-1)], 0, k)
	return k
}

// forget lets the next caller try again after a failure.
func (r *reports) forget(k *keptReport) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recent = slices.DeleteFunc(r.recent, func(other *keptReport) bool { return other == k })
}

func (r *reports) overview(c *call) (any, error) {
	place, err := r.server.place(c)
	if err != nil {
		return nil, err
	}
	k := r.of(place)
	kept, err := k.overview()
	if err != nil {
		r.forget(k)
		return nil, err
	}
	// Concordances are saved and deleted between scans.
	opened, _ := k.report() // the overview was made from it
	overview := *kept
	overview.Views, err = opened.ConcordanceNames()
	return overview, err
}

func (r *reports) detail(c *call) (any, error) {
	place, err := r.server.place(c)
	if err != nil {
		return nil, err
	}
	kind, id := report.Kind(c.Get("kind")), c.Get("id")
	k := r.of(place)
	opened, err := k.report()
	if err != nil {
		r.forget(k)
		return nil, err
	}
	detail, err := opened.Detail(c.Context(), kind, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, refuse(http.StatusNotFound, "%v", err)
	}
	return detail, err
}
