//go:build unix

package bench

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"irisd/internal/index/search"
	"irisd/internal/record"
	"irisd/pipeline"
)

// BenchmarkIndex indexes Go's source tree in a database of its own, and then
// sixteen copies of it, and asks each for a rare word and a sentence.
func BenchmarkIndex(b *testing.B) {
	db, path := newDB(b)
	entries := withResults(scanWith(b, pipeline.Options{}, db, goSource(b)).Entries)
	analyses, err := db.Analyses(entries)
	check(b, err)
	texts := make([]string, len(analyses))
	for i := range analyses {
		texts[i] = string(analyses[i].Text)
		analyses[i].Text = nil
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
			cpu := cpuTime(b)
			before := sizeOf(b, path)
			u := search.NewUpdater(db, scan.Root)
			for n, e := range all {
				i := n % len(entries)
				u.Add(e, texts[i], analyses[i].Outline, analyses[i].Result)
			}
			check(b, u.Finish(b.Context(), scan, all))
			b.ReportMetric((cpuTime(b) - cpu).Seconds(), "cpu-s")
			b.ReportMetric((sizeOf(b, path)-before)/1e6, "MB")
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
		measure("sentence", func(x *search.Index) error {
			_, err := x.Search("where are idle connections closed after a timeout?", "", 10)
			return err
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var used syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
