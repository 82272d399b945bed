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
	"irisd/store"
)

// BenchmarkProvenanceQueries asks the same questions of a database with 100
// prompts and of one with 10,000, in turns, and reports the ratios of the times.
func BenchmarkProvenanceQueries(b *testing.B) {
	small, large := newLedger(b, 1), newLedger(b, 1)
	files := libraries(b)
	for count, l := range map[int]*ledger{100: small, 10_000: large} {
		l.options.Strategy = "two-stage" // for two prompts a file
		l.fill(files, count)
	}
	var position, line [2]time.Duration
	for seed := uint64(0); b.Loop(); seed++ {
		for i, l := range []*ledger{small, large} {
			position[i] += l.timeQueries(small.asked, seed, l.atPosition)
			line[i] += l.timeQueries(small.asked, seed, l.atLine)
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
	large.reportRoom()
}

// BenchmarkProvenanceRoom compares the pages that hold provenance with the
// text of the prompts.
func BenchmarkProvenanceRoom(b *testing.B) {
	for name, files := range map[string]int{"packed": 40, "one-file": 1} {
		b.Run(name, func(b *testing.B) {
			var l *ledger
			for b.Loop() {
				l = newLedger(b, files)
				l.scan(goNet(b).write(b))
				l.scan(pythonPackages(b).write(b))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(l.server.Calls())), "prompts")
			l.reportRoom()
		})
	}
}

// libraries are Go's and Python's own, without test data: much of it is broken.
func libraries(b *testing.B) corpus {
	files := load(b, goSource(b), ".go", ".")
	maps.Copy(files, load(b, pythonLibrary(b), ".py", "."))
	maps.DeleteFunc(files, func(path, _ string) bool {
		return strings.Contains(path, "testdata") || strings.HasPrefix(path, "test/") || strings.HasPrefix(path, "site-packages/")
	})
	return files
}

// A ledger is a rig whose database can be measured.
type ledger struct {
	*rig
	path string
	// root is the first that was scanned, and asked its files that were sent.
	root  string
	asked []string
}

func newLedger(b *testing.B, requestFiles int) *ledger {
	l := &ledger{rig: newRig(b, "adaptive"), path: filepath.Join(b.TempDir(), "irisd.db")}
	var err error
	l.db, err = store.Open(l.path)
	l.check(err)
	l.options.RequestFiles = requestFiles
	return l
}

func (l *ledger) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

// fill scans a random sample of the files, a folder at a time, until enough
// prompts are stored. Every ledger begins with the same folder.
func (l *ledger) fill(files corpus, count int) {
	paths := slices.Sorted(maps.Keys(files))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	for size := 30; len(l.server.Calls()) < count; size = min(500, 1+(count-len(l.server.Calls()))/4) {
		if len(paths) == 0 {
			l.Skipf("the libraries make only %d prompts", len(l.server.Calls()))
		}
		folder, n := corpus{}, min(size, len(paths))
		for _, path := range paths[:n] {
			folder[path] = files[path]
		}
		report := l.scan(folder.write(l.B))
		if paths = paths[n:]; l.root == "" {
			l.root = report.Root
			for _, e := range report.Entries {
				if ids, _ := prompts.Behind(l.db, e); len(ids) > 0 {
					l.asked = append(l.asked, e.Path)
				}
			}
		}
	}
}

func (l *ledger) timeQueries(paths []string, seed uint64, query func(path string, random *rand.Rand)) time.Duration {
	random, start := rand.New(rand.NewPCG(seed, 2)), time.Now()
	for _, path := range paths {
		query(filepath.Join(l.root, path), random)
	}
	return time.Since(start)
}

// atPosition goes from a path to its prompt, and then to one of its elements.
func (l *ledger) atPosition(path string, random *rand.Rand) {
	p, err := prompts.Find(l.db, path)
	l.check(err)
	if _, ok := p.IR.At(1, random.IntN(utf8.RuneCountInString(p.IR.Texts()[1]))); !ok {
		l.Fatalf("the prompt of %s has a gap", path)
	}
}

func (l *ledger) atLine(path string, random *rand.Rand) {
	text, err := os.ReadFile(path)
	l.check(err)
	line, err := prompts.FindLine(l.db, path, 1+random.IntN(strings.Count(string(text), "\n")))
	if l.check(err); line.Hash != record.HashOf(text) {
		l.Fatalf("the line of %s is of another version", path)
	}
}

// reportRoom counts whole pages, with the room that is unused in them.
func (l *ledger) reportRoom() {
	text, room := 0, 0
	for _, call := range l.server.Calls() {
		text += len(call.System) + len(call.User)
	}
	file, err := bolt.Open(l.path, 0, &bolt.Options{ReadOnly: true})
	l.check(err)
	defer file.Close()
	l.check(file.View(func(tx *bolt.Tx) error {
		for _, name := range []string{"requests", "blobs", "subjects"} {
			stats := tx.Bucket([]byte(name)).Stats()
			room += stats.BranchAlloc + stats.LeafAlloc
			l.ReportMetric(percent(stats.BranchAlloc+stats.LeafAlloc, text), name+"-%")
		}
		return nil
	}))
	l.ReportMetric(float64(text)/1e6, "text-MB")
	l.ReportMetric(percent(room, text), "room-%")
}
