package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"irisd/internal/dev/fakellm"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

const (
	testKey = "a-key-for-these-tests"
	cart    = "import math\n\n\ndef total(items):\n    return math.fsum(items)\n\n\ndef discount(items, rate):\n    return total(items) * rate\n"
)

// A fixture is a server on a database of its own. Every reply that it hands to
// a test has been checked against openapi.json.
type fixture struct {
	*testing.T
	*Server
	logs    lockedBuffer
	model   *fakellm.Server
	dbPath  string
	reached sync.Map // the routes that have answered 200
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// newFixture serves with a fake model, or for nil with the local analyst.
func newFixture(t *testing.T, answer func(fakellm.Call) fakellm.Response, adjust ...func(*Config, *limits)) *fixture {
	f := &fixture{T: t, dbPath: filepath.Join(t.TempDir(), "irisd.db")}
	db, err := store.Open(f.dbPath)
	f.must(err)
	config := Config{DB: db, DailyCost: 5, DailyTokens: 1e6, Log: slog.New(slog.NewJSONHandler(&f.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	if answer != nil {
		f.model = fakellm.New(t, answer)
		config.Options = pipeline.Options{Model: llm.Config{Model: "openai:fake", BaseURL: f.model.URL, APIKey: fakellm.Key}, Prices: []string{"1/2"}}
	}
	limits := defaultLimits
	for _, change := range adjust {
		change(&config, &limits)
	}
	f.start(config, limits)
	return f
}

func (f *fixture) start(config Config, limits limits) {
	s, err := newServer(config, limits)
	f.must(err)
	s.now = func() time.Time { return today }
	f.Server = s
	f.Cleanup(func() { s.analyst.drain(f.Context()) })
}

// today is late enough for every scan to lie before it.
var today = time.Date(2100, 1, 1, 23, 0, 0, 0, time.UTC)

func withKey(c *Config, _ *limits) { c.Key = testKey }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// scan writes files into a folder and scans it. It returns the report.
func (f *fixture) scan(dir string, files map[string]string) *pipeline.Report {
	f.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		f.must(os.MkdirAll(filepath.Dir(path), 0o755))
		f.must(os.WriteFile(path, []byte(text), 0o644))
	}
	scanner, err := pipeline.New(f.config.Options)
	f.must(err)
	report, err := scanner.Scan(f.Context(), f.db, dir)
	f.must(err)
	return report
}

type reply struct {
	*httptest.ResponseRecorder
	t    *testing.T
	what string
}

// do makes a request such as "GET /health". Headers alternate with their values.
func (f *fixture) do(request, body string, headers ...string) reply {
	f.Helper()
	return f.doWith(f.Context(), request, strings.NewReader(body), headers...)
}

func (f *fixture) doWith(ctx context.Context, request string, body io.Reader, headers ...string) reply {
	f.Helper()
	method, target, _ := strings.Cut(request, " ")
	r := httptest.NewRequestWithContext(ctx, method, "http://localhost:7777"+target, body)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	_, route := f.mux.Handler(r)
	if w.Code == http.StatusOK {
		f.reached.Store(route, true)
	}
	if err := conforms(route, w); err != nil {
		f.Errorf("%s breaks openapi.json: %v", request, err)
	}
	return reply{w, f.T, request}
}

func (f *fixture) get(target string) reply { f.Helper(); return f.do("GET /api/v1/"+target, "") }

const analyzeRoute = "POST /api/iris/analyze"

func analyzeBody(filename, language, source string) string {
	body, _ := json.Marshal(map[string]string{"filename": filename, "language": language, "source_code": source})
	return string(body)
}

func (f *fixture) post(filename, source string) reply {
	f.Helper()
	return f.do(analyzeRoute, analyzeBody(filename, "javascript", source))
}

func (r reply) at(path string) gjson.Result { return gjson.Get(r.Body.String(), path) }

// want checks the status, and the JSON at each path, which alternate.
func (r reply) want(status int, fields ...string) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Errorf("%s: status %d, want %d: %.300s", r.what, r.Code, status, r.Body)
		return r
	}
	for i := 0; i < len(fields); i += 2 {
		if got := r.at(fields[i]).Raw; got != fields[i+1] {
			r.t.Errorf("%s: %s is %s, want %s", r.what, fields[i], got, fields[i+1])
		}
	}
	return r
}

func (r reply) wantHeader(name, value string) reply {
	r.t.Helper()
	if got := r.Header().Get(name); got != value {
		r.t.Errorf("%s: %s is %q, want %q", r.what, name, got, value)
	}
	return r
}

// metricsText reads the metrics without using one of the server's places for requests.
func (f *fixture) metricsText() string {
	w := httptest.NewRecorder()
	f.serveMetrics(w, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return w.Body.String()
}

// await waits until the metrics hold a line.
func (f *fixture) await(line string) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(f.metricsText(), line+"\n"); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("the metrics never showed %s", line)
		}
	}
}

// A gate is a model that says when it is asked, and answers once it is opened.
type gate struct{ asked, opened chan struct{} }

func newGate() gate { return gate{make(chan struct{}, 100), make(chan struct{})} }

func (g gate) answer(c fakellm.Call) fakellm.Response {
	g.asked <- struct{}{}
	<-g.opened
	return fakellm.Analyst(c)
}

func failing(fault fakellm.Fault) func(fakellm.Call) fakellm.Response {
	return func(fakellm.Call) fakellm.Response { return fakellm.Response{Fault: fault} }
}
