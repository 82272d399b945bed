package bench

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/query/prompts"
	"irisd/internal/record"
)

// BenchmarkProvenanceQueries runs the same queries alternately on a database with
// 100 prompts and on one with 10,000, and reports the ratios of the times.
func BenchmarkProvenanceQueries(b *testing.B) {
	small := newProvenanceFixture(b, 1)
	large := newProvenanceFixture(b, 1)
	files := libraries(b)
	for count, f := range map[int]*provenanceFixture{100: small, 10_000: large} {
		f.options.Strategy = "two-stage" // for two prompts a file
		f.fill(files, count)
	}
	var position, line [2]time.Duration
	for seed := uint64(0); b.Loop(); seed++ {
		for i, f := range []*provenanceFixture{small, large} {
			position[i] += f.timeQueries(small.asked, seed, f.atPosition)
			line[i] += f.timeQueries(small.asked, seed, f.atLine)
		}
	}
	each := float64(b.N * len(small.asked))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(small.server.Calls())), "few-prompts")
	b.ReportMetric(float64(len(large.server.Calls())), "many-prompts")
	b.ReportMetric(position[1].Seconds()*1e3/each, "position-ms")
	b.ReportMetric(float64(position[1])/float64(position[0]), "position-ratio")
	b.ReportMetric(line[1].Seconds()*1e3/each, "line-ms")
	b.ReportMetric(float64(line[1])/float64(line[0]), "line-ratio")
	large.reportSize()
}

// BenchmarkProvenanceSize compares the pages that hold provenance with the
// text of the prompts.
func BenchmarkProvenanceSize(b *testing.B) {
	for name, files := range map[string]int{"packed": 40, "one-file": 1} {
		b.Run(name, func(b *testing.B) {
			var f *provenanceFixture
			for b.Loop() {
				f = newProvenanceFixture(b, files)
				f.scan(goNet(b).write(b))
				f.scan(pythonPackages(b).write(b))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(f.server.Calls())), "prompts")
			f.reportSize()
		})
	}
}

// libraries returns the standard libraries of Go and Python. It leaves out their
// test data, much of which is deliberately broken.
func libraries(b *testing.B) corpus {
	files := readCorpus(b, goSource(b), ".go", ".")
	maps.Copy(files, readCorpus(b, pythonLibrary(b), ".py", "."))
	maps.DeleteFunc(files, func(path, _ string) bool {
		return strings.Contains(path, "testdata") || strings.HasPrefix(path, "test/") || strings.HasPrefix(path, "site-packages/")
	})
	return files
}

// A provenanceFixture fills a database with prompts, and queries them.
type provenanceFixture struct {
	*fixture
	root  string   // the first folder that was scanned
	asked []string // the files in root that were sent to the model
}

func newProvenanceFixture(b *testing.B, requestFiles int) *provenanceFixture {
	f := &provenanceFixture{fixture: newFixture(b, "adaptive")}
	f.options.RequestFiles = requestFiles
	return f
}

// fill scans a random sample of the files, a folder at a time, until enough
// prompts are stored. Every fixture begins with the same folder.
func (f *provenanceFixture) fill(files corpus, count int) {
	paths := slices.Sorted(maps.Keys(files))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	for size := 30; len(f.server.Calls()) < count; size = min(500, 1+(count-len(f.server.Calls()))/4) {
		if len(paths) == 0 {
			f.Skipf("the libraries make only %d prompts", len(f.server.Calls()))
		}
		folder := corpus{}
		n := min(size, len(paths))
		for _, path := range paths[:n] {
			folder[path] = files[path]
		}
		report := f.scan(folder.write(f.B))
		paths = paths[n:]
		if f.root == "" {
			f.root = report.Root
			for _, e := range report.Entries {
				if ids, _ := prompts.Behind(f.db, e); len(ids) > 0 {
					f.asked = append(f.asked, e.Path)
				}
			}
		}
	}
}

func (f *provenanceFixture) timeQueries(paths []string, seed uint64, query func(path string, random *rand.Rand)) time.Duration {
	random := rand.New(rand.NewPCG(seed, 2))
	start := time.Now()
	for _, path := range paths {
		query(filepath.Join(f.root, path), random)
	}
	return time.Since(start)
}

// atPosition goes from a path to its prompt, and then to one of its elements.
func (f *provenanceFixture) atPosition(path string, random *rand.Rand) {
	p, err := prompts.Find(f.db, path)
	check(f.B, err)
	if _, ok := p.IR.At(1, random.IntN(utf8.RuneCountInString(p.IR.Texts()[1]))); !ok {
		f.Fatalf("the prompt of %s has a gap", path)
	}
}

func (f *provenanceFixture) atLine(path string, random *rand.Rand) {
	text, err := os.ReadFile(path)
	check(f.B, err)
	line, err := prompts.FindLine(f.db, path, 1+random.IntN(strings.Count(string(text), "\n")))
	check(f.B, err)
	if line.Hash != record.HashOf(text) {
		f.Fatalf("the line of %s is of another version", path)
	}
}

// reportSize counts whole pages, including their unused space.
func (f *provenanceFixture) reportSize() {
	var text, size int
	for _, call := range f.server.Calls() {
		text += len(call.System) + len(call.User)
	}
	file, err := bolt.Open(f.dbPath, 0, &bolt.Options{ReadOnly: true})
	check(f.B, err)
	defer file.Close()
	check(f.B, file.View(func(tx *bolt.Tx) error {
		for _, name := range []string{"requests", "blobs", "subjects"} {
			stats := tx.Bucket([]byte(name)).Stats()
			size += stats.BranchAlloc + stats.LeafAlloc
			f.ReportMetric(percent(stats.BranchAlloc+stats.LeafAlloc, text), name+"-%")
		}
		return nil
	}))
	f.ReportMetric(float64(text)/1e6, "text-MB")
	f.ReportMetric(percent(size, text), "size-%")
}
