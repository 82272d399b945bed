// Package httpapi answers over HTTP: the IRIS analysis API, a JSON API for stored
// scans, the report's pages with a playground, and metrics.
//
// It answers only about the roots that served.go allows, and asks only the models
// that it was configured with. Every request must pass the checks in guard.go and
// the limits below. Logs hold no source, query or key. It does not speak TLS.
package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"irisd/internal/query/kwic"
	"irisd/internal/serve/nightly"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// limits are what the server will hold, and how long it will wait.
type limits struct {
	body int64
	// These limit how many run at once. A further request or analysis is refused,
	// and a further query waits.
	requests, analyses, queries int
	// These limit the wait for a reply, an analysis (which may outlast its
	// callers), and the work under way when the server stops.
	reply, analysis, drain time.Duration
}

var defaultLimits = limits{
	body:     4 << 20,
	requests: 256, analyses: 32, queries: 8,
	reply: 2 * time.Minute, analysis: 15 * time.Minute, drain: 10 * time.Second,
}

// A Model is one that callers may choose by name.
type Model struct {
	Config llm.Config
	Prices []string
}

// Config configures a server. Only DB is required.
type Config struct {
	// AllRoots offers every root in the database, and not only those in Status.
	// So does a Status that lists none.
	AllRoots bool
	DB       *store.DB
	// Options serve /api/iris/analyze. If they name a model that cannot be used,
	// that route says so and the others still work.
	Options pipeline.Options
	Models  []Model
	// Key, if set, is needed for every route but health.
	Key string
	// AllowOrigins are like "chrome-extension://ID", and AllowHosts have no port.
	AllowOrigins, AllowHosts []string
	// DailyCost and DailyTokens cap what callers spend in a UTC day. Zero allows
	// nothing. A model without a price is held by DailyTokens alone.
	DailyCost   float64
	DailyTokens int
	Version     string
	Log         *slog.Logger
	// Status, if set, is called for each request that needs it, concurrently.
	Status func() []nightly.Status
	// Explain, if set, words the error of a failed analysis, and may add advice.
	Explain func(error) string
}

// A Server is an http.Handler.
type Server struct {
	config  Config
	db      *store.DB
	log     *slog.Logger
	limits  limits
	now     func() time.Time
	guard   *guard
	mux     *http.ServeMux
	metrics *metrics
	analyst *analyst
	// These are semaphores for the requests and the queries under way.
	requests, queries chan struct{}
	// lines limits the lines that large concordances hold in memory together.
	lines *semaphore.Weighted
}

// New checks the configuration and returns a server. It calls no model.
func New(config Config) (*Server, error) { return newServer(config, defaultLimits) }

func newServer(config Config, limits limits) (*Server, error) {
	if config.DailyTokens < 0 || config.DailyCost < 0 || math.IsNaN(config.DailyCost) {
		return nil, errors.New("a daily limit on tokens or cost cannot be negative; give 0 or more")
	}
	guard, err := newGuard(config.Key, config.AllowHosts, config.AllowOrigins)
	if err != nil {
		return nil, err
	}
	if config.Status == nil {
		config.Status = func() []nightly.Status { return nil }
	}
	if config.Explain == nil {
		config.Explain = error.Error
	}
	s := &Server{
		config:   config,
		db:       config.DB,
		log:      cmp.Or(config.Log, slog.New(slog.DiscardHandler)),
		limits:   limits,
		now:      time.Now,
		guard:    guard,
		mux:      http.NewServeMux(),
		metrics:  newMetrics(config),
		requests: make(chan struct{}, limits.requests),
		queries:  make(chan struct{}, limits.queries),
		lines:    semaphore.NewWeighted(kwic.MaxLines),
	}
	options := config.Options
	options.Secrets = append(slices.Clip(options.Secrets), config.Key)
	for _, m := range config.Models {
		options.Secrets = append(options.Secrets, m.Config.APIKey)
	}
	s.analyst = newAnalyst(s, options)
	for _, route := range slices.Concat(s.routes(), s.pageRoutes(options.Secrets)) {
		s.mux.Handle(route.pattern, route.handler)
	}
	return s, nil
}

// Listen listens on HOST:PORT. Without a key it refuses any host but loopback.
func Listen(address, key string) (net.Listener, error) {
	address, err := checkAddress(address, key)
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", address)
}

// checkAddress returns the address to bind. Only "localhost" and a literal address
// count as loopback, since any other name might resolve to a public address.
func checkAddress(address, key string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("cannot listen on %q; write the address as HOST:PORT, such as 127.0.0.1:8080", address)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, _ := netip.ParseAddr(host); key == "" && !ip.IsLoopback() {
		return "", fmt.Errorf("%s may be reached from other machines, and the server holds private code; set IRIS_API_KEY, or listen on 127.0.0.1", address)
	}
	return net.JoinHostPort(host, port), nil
}

// Serve answers requests until ctx ends. It then gives those under way, and
// their analyses, a few seconds to finish. A server serves only once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if _, err := checkAddress(listener.Addr().String(), s.config.Key); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      s.limits.reply + time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.limits.drain)
	defer cancel()
	_ = server.Shutdown(grace) // Close, below, ends the requests that are left.
	s.analyst.drain(grace)
	return errors.Join(err, server.Close())
}
