package httpapi

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"irisd/internal/record"
	"irisd/pipeline"
)

// The text format is written here, since Prometheus's client library would
// register itself at the start of every command for the sake of this one route.

// A family is a metric, with the names of its labels.
type family struct {
	name, kind, help string
	labels           []string
}

var (
	buildInfo     = &family{"irisd_build_info", "gauge", "Always 1.", []string{"version"}}
	requestsTotal = &family{"irisd_http_requests_total", "counter", "Requests answered.", []string{"route", "status"}}
	requestTime   = &family{"irisd_http_request_duration_seconds", "histogram", "Time to answer a request.", []string{"route", "le"}}
	inFlight      = &family{"irisd_http_requests_in_flight", "gauge", "Requests under way.", nil}
	panicsTotal   = &family{"irisd_panics_total", "counter", "Requests that met a bug.", nil}
	analysesTotal = &family{"irisd_analyses_total", "counter", "Texts sent for analysis.", []string{"outcome"}}
	tokensTotal   = &family{"irisd_model_tokens_total", "counter", "Tokens that models counted.", []string{"use", "direction"}}
	costTotal     = &family{"irisd_model_cost_usd_total", "counter", "Cost of the models with a known price.", []string{"use"}}
	dailySpent    = &family{"irisd_daily_spent", "gauge", "Spent or reserved by callers in this UTC day.", []string{"unit"}}
	dailyLimit    = &family{"irisd_daily_limit", "gauge", "What callers may spend in a day.", []string{"unit"}}
	scansTotal    = &family{"irisd_scans_total", "counter", "Scans that the server ran.", []string{"repository", "outcome"}}
	scanFiles     = &family{"irisd_scan_files", "gauge", "Files of the last scan.", []string{"repository", "outcome"}}
	scanTime      = &family{"irisd_scan_duration_seconds", "gauge", "Length of the last scan.", []string{"repository"}}
	scanSuccess   = &family{"irisd_scan_last_success_timestamp_seconds", "gauge", "End of the last complete scan.", []string{"repository"}}
	heapBytes     = &family{"go_memstats_heap_alloc_bytes", "gauge", "Heap in use.", nil}
	goroutines    = &family{"go_goroutines", "gauge", "Goroutines that exist.", nil}
)

var (
	timeBuckets  = []float64{0.005, 0.025, 0.1, 0.5, 2.5, 15, 60, math.Inf(1)}
	labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

// A series is one line of the output: a family, and what follows its name.
type series struct {
	*family
	rest string
}

// with takes values for as many of the labels as the series has.
func (f *family) with(suffix string, values ...string) series {
	if len(values) == 0 {
		return series{f, suffix}
	}
	pairs := make([]string, len(values))
	for i, value := range values {
		pairs[i] = f.labels[i] + `="` + labelEscaper.Replace(strings.ToValidUTF8(value, "?")) + `"`
	}
	return series{f, suffix + "{" + strings.Join(pairs, ",") + "}"}
}

// metrics is safe for concurrent use. No label's value comes from a caller.
type metrics struct {
	mu     sync.Mutex
	values map[series]float64
	order  []series // as first seen, which keeps a histogram's buckets ascending
}

func newMetrics() *metrics {
	m := &metrics{values: map[series]float64{}}
	m.add(panicsTotal, 0)
	return m
}

// value must be called with the lock held.
func (m *metrics) value(s series) float64 {
	value, known := m.values[s]
	if !known {
		m.order = append(m.order, s)
	}
	return value
}

func (m *metrics) add(f *family, n float64, labels ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := f.with("", labels...)
	m.values[s] = m.value(s) + n
}

func (m *metrics) set(f *family, n float64, labels ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := f.with("", labels...)
	m.value(s)
	m.values[s] = n
}

func (m *metrics) observeRequest(route string, status int, took time.Duration) {
	m.add(requestsTotal, 1, route, strconv.Itoa(status))
	m.mu.Lock()
	defer m.mu.Unlock()
	add := func(s series, n float64) { m.values[s] = m.value(s) + n }
	for _, bound := range timeBuckets {
		within := 0.0
		if took.Seconds() <= bound {
			within = 1
		}
		add(requestTime.with("_bucket", route, formatNumber(bound)), within)
	}
	add(requestTime.with("_sum", route), took.Seconds())
	add(requestTime.with("_count", route), 1)
}

func (m *metrics) observeSpend(use string, tokens record.Tokens, cost *float64) {
	m.add(tokensTotal, float64(tokens.Input), use, "input")
	m.add(tokensTotal, float64(tokens.Output), use, "output")
	m.add(costTotal, *cmp.Or(cost, new(0.0)), use)
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (m *metrics) text() (text []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	slices.SortStableFunc(m.order, func(a, b series) int { return cmp.Compare(a.name, b.name) })
	for i, s := range m.order {
		if i == 0 || m.order[i-1].family != s.family {
			text = fmt.Appendf(text, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", s.name, s.help, s.kind)
		}
		text = fmt.Appendf(text, "%s%s %s\n", s.name, s.rest, formatNumber(m.values[s]))
	}
	return text
}

// ObserveScan counts a scan of a named repository, given what Scan returned.
func (s *Server) ObserveScan(name string, report *pipeline.Report, err error) {
	m := s.metrics
	if report == nil {
		m.add(scansTotal, 1, name, "failed")
		return
	}
	n := report.Files
	if err != nil || n.Failed > 0 {
		m.add(scansTotal, 1, name, "partial")
	} else {
		m.add(scansTotal, 1, name, "complete")
		m.set(scanSuccess, float64(report.Finished.Unix()), name)
	}
	for outcome, count := range map[string]int{"analysed": n.Analyzed, "reused": n.Reused, "cached": n.Cached, "skipped": n.Skipped, "failed": n.Failed} {
		m.set(scanFiles, float64(count), name, outcome)
	}
	m.set(scanTime, report.Finished.Sub(report.Started).Seconds(), name)
	m.observeSpend("scan", report.Tokens, report.Cost)
}

func (s *Server) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	m := s.metrics
	// The other figures matter most when the database is failing.
	if spent, err := s.db.Spent(s.now()); err == nil {
		m.set(dailySpent, float64(spent.Tokens), "tokens")
		m.set(dailySpent, spent.Dollars, "usd")
	}
	m.set(dailyLimit, float64(s.config.DailyTokens), "tokens")
	m.set(dailyLimit, s.config.DailyCost, "usd")
	m.set(buildInfo, 1, s.config.Version)
	m.set(inFlight, float64(len(s.requests)))
	m.set(goroutines, float64(runtime.NumGoroutine()))
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	m.set(heapBytes, float64(memory.HeapAlloc))
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(m.text())
}
