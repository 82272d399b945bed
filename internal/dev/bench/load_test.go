package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"irisd/internal/serve/httpapi"
	"irisd/pipeline"
	"irisd/store"
)

const loadClients = 64

// BenchmarkLoad has clients query a server without pause, while its process
// edits and rescans the repository, and other processes show and scan. It runs
// for a minute, or for IRISD_LOAD_TIME.
func BenchmarkLoad(b *testing.B) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("IRISD_LOAD_TIME"), "1m"))
	check(b, err)
	l := newLoadFixture(b)
	ctx, cancel := context.WithTimeout(b.Context(), length)
	defer cancel()
	started := time.Now()
	var workers sync.WaitGroup
	for client := range uint64(loadClients) {
		random := rand.New(rand.NewPCG(1, client))
		workers.Go(func() { l.repeat(ctx, "query", 0, func() error { return l.query(random) }) })
	}
	other := corpus{"other.go": "package other\n"}.write(b)
	workers.Go(func() { l.repeat(ctx, "scan", 0, l.rescan) })
	workers.Go(func() {
		l.repeat(ctx, "irisd show", time.Second, func() error { return l.run("show", filepath.Join(l.dir, l.paths[0])) })
	})
	workers.Go(func() { l.repeat(ctx, "irisd scan", time.Second, func() error { return l.run("scan", other) }) })
	heap := sampleHeap(ctx, length/120)
	workers.Wait()

	queries := l.times["query"]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(queries))/time.Since(started).Seconds(), "requests/s")
	b.ReportMetric(1000*quantile(queries, 0.5), "p50-ms")
	b.ReportMetric(1000*quantile(queries, 0.99), "p99-ms")
	b.ReportMetric(float64(len(l.times["scan"])), "scans")
	b.ReportMetric(quantile(l.times["irisd show"], 1), "slowest-show-s")
	b.ReportMetric(quantile(l.times["irisd scan"], 1), "slowest-scan-s")
	// The first quarter is left out, since buffers and pools are still filling.
	n := len(heap)
	early := quantile(heap[n/4:n/2], 0.5)
	late := quantile(heap[3*n/4:], 0.5)
	b.ReportMetric(early, "early-heap-MB")
	b.ReportMetric(late, "late-heap-MB")
	if late > 1.5*early {
		b.Errorf("the live heap grew from %.0f MB to %.0f MB", early, late)
	}
}

// A loadFixture is a server with a scanned repository.
type loadFixture struct {
	*testing.B
	db                              *store.DB
	files                           corpus
	paths                           []string
	dir, dbPath, binary, home, base string
	client                          *http.Client
	edits                           int

	mu    sync.Mutex
	times map[string][]float64 // in seconds
}

func newLoadFixture(b *testing.B) *loadFixture {
	l := &loadFixture{
		B:      b,
		files:  goNet(b),
		binary: buildIrisd(b),
		home:   b.TempDir(),
		times:  map[string][]float64{},
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: loadClients}},
	}
	l.dir = l.files.write(b)
	l.paths = slices.Sorted(maps.Keys(l.files))
	l.db, l.dbPath = newDB(b)
	check(b, l.rescan())
	check(b, l.rescan()) // a diff needs two scans

	s, err := httpapi.New(httpapi.Config{DB: l.db})
	check(b, err)
	listener, err := httpapi.Listen("127.0.0.1:0", "")
	check(b, err)
	l.base = "http://" + listener.Addr().String()
	served := make(chan error)
	go func() { served <- s.Serve(b.Context(), listener) }()
	b.Cleanup(func() { check(b, <-served) })
	return l
}

// repeat times some work again and again until ctx ends, or the work fails.
func (l *loadFixture) repeat(ctx context.Context, name string, pause time.Duration, work func() error) {
	for ; ctx.Err() == nil; time.Sleep(pause) {
		started := time.Now()
		if err := work(); err != nil {
			l.Errorf("%s: %v", name, err)
			return
		}
		l.mu.Lock()
		l.times[name] = append(l.times[name], time.Since(started).Seconds())
		l.mu.Unlock()
	}
}

// rescan edits the next twenty files, and scans.
func (l *loadFixture) rescan() error {
	for range 20 {
		l.edits++
		path := l.paths[l.edits%len(l.paths)]
		text := fmt.Sprintf("%s\nfunc edit%d() {}\n", l.files[path], l.edits)
		if err := os.WriteFile(filepath.Join(l.dir, path), []byte(text), 0o644); err != nil {
			return err
		}
	}
	scanner, err := pipeline.New(pipeline.Options{})
	if err == nil {
		_, err = scanner.Scan(l.Context(), l.db, l.dir)
	}
	return err
}

func (l *loadFixture) run(command, path string) error {
	process := exec.Command(l.binary, command, path, "--db", l.dbPath)
	process.Env = []string{"HOME=" + l.home} // none of the user's settings
	if out, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// query makes one of eight kinds of request, each as likely as the others.
func (l *loadFixture) query(random *rand.Rand) error {
	path := l.paths[random.IntN(len(l.paths))]
	word := []string{"cookie", "redirect", "ParseIP", "keepAlive", "boundary", "SplitHostPort"}[random.IntN(6)]
	root, _ := filepath.EvalSymlinks(l.dir) // an error shows as a refused query
	api := l.base + "/api/v1/"
	repo := "?repo=" + url.QueryEscape(root)
	targets := []string{
		"repositories", "scans" + repo, "files" + repo + "&offset=" + fmt.Sprint(random.IntN(len(l.paths))), "file" + repo + "&path=" + path,
		"search" + repo + "&limit=10&q=" + word, "concordance" + repo + "&sort=right&q=" + word, "diff" + repo,
	}
	var response *http.Response
	var err error
	if kind := random.IntN(len(targets) + 1); kind < len(targets) {
		response, err = l.client.Get(api + targets[kind])
	} else {
		body, _ := json.Marshal(map[string]string{"filename": path, "source_code": l.files[path]})
		response, err = l.client.Post(l.base+"/api/iris/analyze", "application/json", strings.NewReader(string(body)))
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %s %s", response.Request.URL, response.Status, body)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// sampleHeap returns the megabytes that were live at intervals, until ctx ends.
func sampleHeap(ctx context.Context, interval time.Duration) (megabytes []float64) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for ; ctx.Err() == nil || len(megabytes) < 4; time.Sleep(interval) {
		metrics.Read(sample)
		megabytes = append(megabytes, float64(sample[0].Value.Uint64())/1e6)
	}
	return megabytes
}

func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}
