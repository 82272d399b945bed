package httpapi

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"irisd/internal/record"
	"irisd/pipeline"
)

// metrics are what /metrics shows. No label's value comes from a caller.
type metrics struct {
	handler http.Handler

	requests, analyses, tokens, cost, scans                *prometheus.CounterVec
	inFlight, dailySpent, scanFiles, scanTime, scanSuccess *prometheus.GaugeVec
	requestTime                                            *prometheus.HistogramVec
	panics                                                 prometheus.Counter
}

func newMetrics(config Config) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	gauge("irisd_build_info", "Always 1.", "version").WithLabelValues(config.Version).Set(1)
	dailyLimit := gauge("irisd_daily_limit", "What callers may spend in a day.", "unit")
	dailyLimit.WithLabelValues("tokens").Set(float64(config.DailyTokens))
	dailyLimit.WithLabelValues("usd").Set(config.DailyCost)
	return &metrics{
		handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests:    counter("irisd_http_requests_total", "Requests answered.", "route", "status"),
		inFlight:    gauge("irisd_http_requests_in_flight", "Requests under way."),
		panics:      counter("irisd_panics_total", "Requests that met a bug.").WithLabelValues(),
		analyses:    counter("irisd_analyses_total", "Texts sent for analysis.", "outcome"),
		tokens:      counter("irisd_model_tokens_total", "Tokens that models counted.", "use", "direction"),
		cost:        counter("irisd_model_cost_usd_total", "Cost of the models with a known price.", "use"),
		dailySpent:  gauge("irisd_daily_spent", "Spent or reserved by callers in this UTC day.", "unit"),
		scans:       counter("irisd_scans_total", "Scans that the server ran.", "repository", "outcome"),
		scanFiles:   gauge("irisd_scan_files", "Files of the last scan.", "repository", "outcome"),
		scanTime:    gauge("irisd_scan_duration_seconds", "Length of the last scan.", "repository"),
		scanSuccess: gauge("irisd_scan_last_success_timestamp_seconds", "End of the last complete scan.", "repository"),
		requestTime: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "irisd_http_request_duration_seconds",
			Help:    "Time to answer a request.",
			Buckets: []float64{0.005, 0.025, 0.1, 0.5, 2.5, 15, 60},
		}, []string{"route"}),
	}
}

func (m *metrics) observeRequest(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(route).Observe(took.Seconds())
}

// observeSpend ignores a negative count from a model's server, at which a counter would panic.
func (m *metrics) observeSpend(use string, tokens record.Tokens, cost *float64) {
	m.tokens.WithLabelValues(use, "input").Add(float64(max(0, tokens.Input)))
	m.tokens.WithLabelValues(use, "output").Add(float64(max(0, tokens.Output)))
	m.cost.WithLabelValues(use).Add(max(0, *cmp.Or(cost, new(0.0))))
}

// ObserveScan counts a scan of a named repository, given what Scan returned.
func (s *Server) ObserveScan(name string, report *pipeline.Report, err error) {
	m := s.metrics
	name = strings.ToValidUTF8(name, "?")
	if report == nil {
		m.scans.WithLabelValues(name, "failed").Inc()
		return
	}
	files := report.Files
	counts := map[string]int{"analysed": files.Analyzed, "reused": files.Reused, "cached": files.Cached, "skipped": files.Skipped, "failed": files.Failed}
	for outcome, count := range counts {
		m.scanFiles.WithLabelValues(name, outcome).Set(float64(count))
	}
	m.scanTime.WithLabelValues(name).Set(report.Finished.Sub(report.Started).Seconds())
	m.observeSpend("scan", report.Tokens, report.Cost)
	if err != nil || files.Failed > 0 {
		m.scans.WithLabelValues(name, "partial").Inc()
		return
	}
	m.scanSuccess.WithLabelValues(name).Set(float64(report.Finished.Unix()))
	m.scans.WithLabelValues(name, "complete").Inc()
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	m := s.metrics
	// A failing database must not hide the other figures, which then matter most.
	if spent, err := s.db.Spent(s.now()); err == nil {
		m.dailySpent.WithLabelValues("tokens").Set(float64(spent.Tokens))
		m.dailySpent.WithLabelValues("usd").Set(spent.Dollars)
	}
	m.inFlight.WithLabelValues().Set(float64(len(s.requests)))
	m.handler.ServeHTTP(w, r)
}
