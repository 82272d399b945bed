//go:build linux

package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// synthetic returns n distinct small Go files that have no links.
func synthetic(n int) corpus {
	random := rand.New(rand.NewPCG(1, 2))
	files := corpus{}
	for i := range n {
		files[syntheticPath(i)] = "package shop\n\nimport \"errors\"\n" + syntheticType(random, i)
	}
	return files
}

// syntheticType returns a type and its methods. One in three has a meaningless name,
// so that its file needs Stage 1.
func syntheticType(random *rand.Rand, i int) string {
	verbs := strings.Fields("load save parse render check merge split send count price")
	nouns := strings.Fields("Order Parcel Invoice Basket Coupon Address Ledger Refund Carrier Stock Review Account")
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	var text strings.Builder
	owner := fmt.Sprint(pick(nouns), pick(nouns), i)
	fmt.Fprintf(&text, "\n// %s is kept for each %s.\ntype %[1]s struct{ items []int }\n", owner, pick(nouns))
	for f := range 3 + random.IntN(4) {
		name := fmt.Sprint(pick(verbs), pick(nouns), f)
		if random.IntN(3) == 0 {
			name = fmt.Sprint("do", f)
		}
		fmt.Fprintf(&text, `
func (x *%s) %s(limit int) (int, error) {
	total := %d
	for _, item := range x.items {
		if total += item; total > limit {
			return 0, errors.New("cannot %s the %s")
		}
	}
	return total, nil
}
`, owner, name, random.IntN(1000), pick(verbs), pick(nouns))
	}
	return text.String()
}

// writeLinked writes a module of n synthetic files, one at a time. Each uses an earlier
// file of its package and one of an earlier package, and the first files are used most.
func writeLinked(b *testing.B, n int) string {
	root, err := os.MkdirTemp(os.Getenv("IRISD_BENCH_TREES"), "irisd-") //nolint:usetesting // the trees may be on another file system than the databases
	check(b, err)
	b.Cleanup(func() { check(b, os.RemoveAll(root)) })
	check(b, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module example.com/shop\n"), 0o644))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		imports, sum := `"errors"`, fmt.Sprint(i)
		firstHere := i - i%filesPerFolder
		if firstHere > 0 {
			used := int(float64(firstHere) * math.Pow(random.Float64(), 3))
			imports += fmt.Sprintf("\n\tother %q", "example.com/shop/"+path.Dir(syntheticPath(used)))
			sum += fmt.Sprintf(" + other.Limit%d()", used)
		}
		if i > firstHere {
			sum += fmt.Sprintf(" + Limit%d()", firstHere+random.IntN(i-firstHere))
		}
		text := fmt.Sprintf("package shop\n\nimport (\n\t%s\n)\n\nfunc Limit%d() int { return %s }\n", imports, i, sum)
		file := filepath.Join(root, syntheticPath(i))
		check(b, os.MkdirAll(filepath.Dir(file), 0o755))
		check(b, os.WriteFile(file, []byte(text+syntheticType(random, i)), 0o644))
	}
	return root
}

const filesPerFolder = 25

// longQuestion is read as a bug report. Most of its words are in a large share of the files.
const longQuestion = "When a basket has a coupon and the order is split between two parcels, the invoice shows the wrong price: " +
	"the refund is counted twice in the ledger, and saving the account then fails with an error about the limit."

// syntheticPath has at most 20 folders to a parent.
func syntheticPath(i int) string {
	folder := i / filesPerFolder
	return fmt.Sprintf("service%d/module%d/file%d.go", folder/20, folder%20, i)
}

// BenchmarkScale scans 100,000 and then a million distinct files with the real
// command, and queries and maintains each database.
func BenchmarkScale(b *testing.B) {
	irisd := buildIrisd(b)
	var smallest usage
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			root := writeLinked(b, n)
			db := filepath.Join(b.TempDir(), "irisd.db")
			time.Sleep(statTrustDelay)
			b.Run("scan", func(b *testing.B) { measureScans(b, irisd, db, root, n, &smallest) })
			b.Run("db", func(b *testing.B) { measureUpkeep(b, irisd, db, root) })
		})
	}
}

// measureScans makes the database, and queries it. The first cold scan becomes the smallest.
func measureScans(b *testing.B, irisd, db, root string, n int, smallest *usage) {
	run := func(args ...string) usage { return measure(b, append([]string{irisd, "--db", db}, args...)...) }
	cold := run("scan", root, "--json")
	if got := scanOf(b, cold).Files.Analyzed; got < n {
		b.Fatalf("the scan analysed %d files, want %d", got, n)
	}
	if smallest.cpu == 0 {
		*smallest = cold
	}
	b.ReportMetric(0, "ns/op")
	reportJob(b, "cold", cold)
	b.ReportMetric(cold.cpu.Seconds()/smallest.cpu.Seconds(), "times-cpu")
	b.ReportMetric(cold.wall.Seconds()/smallest.wall.Seconds(), "times-wall")
	b.ReportMetric(sizeOf(b, db)/1e6, "db-MB")
	reportJob(b, "unchanged", run("scan", root))

	file := filepath.Join(root, syntheticPath(n/2))
	check(b, os.WriteFile(file, fmt.Appendf(nil, "package shop\n\nfunc Limit%d() int { return 0 }\n", n/2), 0o644))
	reportJob(b, "edited", run("scan", root))
	milliseconds := func(args ...string) float64 {
		return median(3, func(int) usage { return run(args...) }).wall.Seconds() * 1000
	}
	for name, args := range map[string][]string{
		"show-file":   {"show", file},
		"show-root":   {"show", root},
		"search":      {"search", "where is a parcel refund priced?", "--repo", root},
		"search-long": {"search", longQuestion, "--repo", root},
		"impact-most": {"impact", filepath.Join(root, syntheticPath(0))},
	} {
		b.ReportMetric(milliseconds(args...), name+"-wall-ms")
	}
	// The work depends on a file's users, and on how many methods it has.
	const samples = 20
	var slowest float64
	for i := range samples {
		slowest = max(slowest, milliseconds("impact", filepath.Join(root, syntheticPath(1+i*n/samples))))
	}
	b.ReportMetric(slowest, "impact-slowest-wall-ms")
}

func reportJob(b *testing.B, name string, used usage) {
	b.ReportMetric(used.cpu.Seconds(), name+"-cpu-s")
	b.ReportMetric(used.wall.Seconds(), name+"-wall-s")
	b.ReportMetric(float64(used.resident)/1e6, name+"-resident-MB")
}

// measureUpkeep runs each db command, and leaves the database empty.
func measureUpkeep(b *testing.B, irisd, db, root string) {
	b.ReportMetric(0, "ns/op")
	report := func(name, db string, args ...string) {
		reportJob(b, name, measure(b, append([]string{irisd, "--db", db, "db"}, args...)...))
	}
	backup, merged := db+".backup", db+".merged"
	report("check", db, "check")
	report("gc", db, "gc", "--keep", "1")
	report("backup", db, "backup", backup)
	report("compact", db, "compact")
	report("merge", merged, "merge", db)
	report("merge-again", merged, "merge", db)
	report("purge", db, "gc", "--purge", root)

	// Without its meta pages, every record of the file must be searched for.
	file, err := os.OpenFile(backup, os.O_WRONLY, 0)
	check(b, err)
	_, err = file.Write(make([]byte, 2048))
	check(b, errors.Join(err, file.Close()))
	report("repair", backup, "repair")
}
