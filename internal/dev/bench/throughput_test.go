//go:build linux

package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/llm"
)

// BenchmarkThroughput measures how busy a scan keeps a model that takes a second to
// answer. It reports the requests made as a share of those that the number of jobs
// would allow during the whole scan. The head is the time before the first request,
// and the tail is the time after all jobs were last busy at once.
func BenchmarkThroughput(b *testing.B) {
	const latency = time.Second
	generated := func(files int) func(*testing.B) string {
		return func(b *testing.B) string { return synthetic(files).write(b) }
	}
	for _, c := range []struct {
		name                  string
		root                  func(*testing.B) string
		jobs, filesPerRequest int
	}{
		{"go", goSource, 8, 40},
		{"5000", generated(5000), 8, 40},
		{"20000", generated(20_000), 32, 40},
		{"250", generated(250), 8, 1},
		{"1000", generated(1000), 32, 1},
	} {
		b.Run(fmt.Sprintf("%s/jobs=%d/request-files=%d", c.name, c.jobs, c.filesPerRequest), func(b *testing.B) {
			var mu sync.Mutex
			var arrivals []time.Time
			server := fakellm.New(b, func(call fakellm.Call) fakellm.Response {
				arrived := time.Now()
				mu.Lock()
				arrivals = append(arrivals, arrived)
				mu.Unlock()
				response := fakellm.Analyst(call)
				time.Sleep(latency - time.Since(arrived))
				return response
			})
			r := newFixture(b, "adaptive")
			root := c.root(b)
			r.options.Model = llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key}
			r.options.Jobs = c.jobs
			r.options.RequestFiles = c.filesPerRequest

			start := time.Now()
			cpu := cpuTime(b)
			requests := r.scan(root).Requests
			end := time.Now()
			slices.SortFunc(arrivals, time.Time.Compare)
			lastFull := start
			for i := c.jobs - 1; i < len(arrivals); i++ {
				if ends := arrivals[i+1-c.jobs].Add(latency); arrivals[i].Before(ends) {
					lastFull = ends
				}
			}
			var busy time.Duration
			for _, arrived := range arrivals {
				busy += max(0, min(latency, lastFull.Sub(arrived)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*busy.Seconds()/float64(c.jobs)/lastFull.Sub(start).Seconds(), "before-tail-%")
			b.ReportMetric(float64(requests), "requests")
			b.ReportMetric(end.Sub(start).Seconds(), "wall-s")
			b.ReportMetric((cpuTime(b) - cpu).Seconds(), "cpu-s")
			b.ReportMetric(arrivals[0].Sub(start).Seconds(), "head-s")
			b.ReportMetric(end.Sub(lastFull).Seconds(), "tail-s")
			b.ReportMetric(100*float64(requests)*latency.Seconds()/float64(c.jobs)/end.Sub(start).Seconds(), "of-limit-%")
		})
	}
}
