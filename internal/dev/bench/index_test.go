//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"irisd/internal/index/search"
	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

// BenchmarkIndex indexes Go's source tree in a database of its own, and then
// sixteen copies of it, and asks each for a rare word and a question.
func BenchmarkIndex(b *testing.B) {
	path := filepath.Join(b.TempDir(), "irisd.db")
	db, err := store.Open(path)
	check(b, err)
	scanner, err := pipeline.New(pipeline.Options{})
	check(b, err)
	report, err := scanner.Scan(b.Context(), db, goSource(b))
	check(b, err)
	entries := slices.DeleteFunc(report.Entries, func(e record.Entry) bool { return !e.HasResult() })
	analyses, err := db.Analyses(entries)
	check(b, err)
	texts := make([]string, len(analyses))
	for i := range analyses {
		texts[i], analyses[i].Text = string(analyses[i].Text), nil
	}
	size := func() float64 {
		info, err := os.Stat(path)
		check(b, err)
		return float64(info.Size()) / 1e6
	}
	for _, copies := range []int{1, 16} {
		scan := &record.Scan{Root: fmt.Sprint("/copies/", copies)}
		var all []record.Entry
		for n := range copies * len(entries) {
			all = append(all, entries[n%len(entries)])
			all[n].Path = fmt.Sprint(n/len(entries), "/", all[n].Path)
		}
		check(b, db.SaveScan(scan, all))
		b.Run(fmt.Sprint(len(all), "/build"), func(b *testing.B) {
			cpu, before, u := cpuTime(b), size(), search.NewUpdater(db, scan.Root)
			for n, e := range all {
				i := n % len(entries)
				u.Add(e, texts[i], analyses[i].Outline, analyses[i].Result)
			}
			check(b, u.Finish(b.Context(), scan, all))
			b.ReportMetric((cpuTime(b) - cpu).Seconds(), "cpu-s")
			b.ReportMetric(size()-before, "MB")
		})
		measure := func(name string, use func(*search.Index) error) {
			b.Run(fmt.Sprint(len(all), "/", name), func(b *testing.B) {
				for b.Loop() {
					x, err := search.Open(db, scan)
					check(b, err)
					check(b, use(x))
				}
			})
		}
		measure("word", func(x *search.Index) error {
			_, err := x.Containing("ErrBodyNotAllowed")
			return err
		})
		measure("question", func(x *search.Index) error {
			_, err := x.Search("where are idle connections closed after a timeout?", "", 10)
			return err
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
