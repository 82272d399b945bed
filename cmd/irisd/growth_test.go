//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"irisd/stages/outline/isolate"
)

// BenchmarkGrowth scans a file of 1,000 parts and one of 10,000, and reports
// the ratios of their costs. Growth in line with size gives about 10, and
// growth with its square about 100.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name, file string
		// Every second part is repeated, with its number for "#" and the
		// number before for "@".
		parts []string
	}{
		{"functions", "a.go", []string{"package a\n", "\n// load# loads an order.\nfunc load#(id int) int {\n\treturn load@(id)\n}\n"}},
		{"class", "a.py", []string{"class Orders:\n", "\n    def load#(self, id):\n        return self.load@(id)\n"}},
		{"imports", "a.ts", []string{"", "import { load# } from './orders#'\n", "export function run() {\n", "  load#()\n", "}\n"}},
		{"comments", "a.go", []string{"", "// Note # is about orders\n", "package a\n", "\n// Note #.\n", "func run() {}\n"}},
		{"line", "a.js", []string{"", "function load#(id) { return load@(id) } ", "// Loads orders.\n"}},
		{"names", "a.py", []string{"", "def load#(): pass\n", "(\n", "    order#,\n", ") = (\n", "    load#(),\n", ")\n"}},
		{"pattern", "a.js", []string{"const [", "order#, ", "] = [", "#, ", "]\n"}},
		{"group", "a.go", []string{"package a\n\nconst (\n", "\torder# = order@ + 1 // Order #.\n", ")\n"}},
		{"errors", "a.js", []string{"", "\nfunction load#(id) {\n  return load@(id +);\n}\n"}},
		{"unclosed", "a.py", []string{"orders = (\n", "\ndef load#(id):\n    return load@(id)\n"}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var usual, large cost
			new(cost).add(b, shape.file, expand(shape.parts, 1)) // what is set up once does not count
			for b.Loop() {
				usual.add(b, shape.file, expand(shape.parts, 1000))
				large.add(b, shape.file, expand(shape.parts, 10_000))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds()/float64(b.N), "large-cpu-s")
			b.ReportMetric(float64(large.cpu)/float64(usual.cpu), "cpu-ratio")
			b.ReportMetric(float64(large.allocated)/float64(usual.allocated), "alloc-ratio")
		})
	}
}

func expand(parts []string, n int) string {
	var text strings.Builder
	for i, part := range parts {
		if i%2 == 0 {
			text.WriteString(part)
			continue
		}
		part = strings.NewReplacer("#", "%[1]d", "@", "%[2]d").Replace(part)
		for number := range n {
			fmt.Fprintf(&text, part, number+1, number)
		}
	}
	return text.String()
}

// A cost counts the time of the parser's process too, but not its memory.
type cost struct {
	cpu       time.Duration
	allocated uint64
}

// add scans a folder of one file into a new database.
func (c *cost) add(b *testing.B, name, text string) {
	dir, db := b.TempDir(), filepath.Join(b.TempDir(), "irisd.db")
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
	var out strings.Builder
	before := spent(b)
	run(b.Context(), []string{"scan", "--json", "--include-generated", "--db", db, dir}, nil, &out, io.Discard)
	after := spent(b)
	if !strings.Contains(out.String(), `"analyzed":1`) {
		b.Fatalf("the file was not analysed: %s", &out)
	}
	c.cpu += after.cpu - before.cpu
	c.allocated += after.allocated - before.allocated
}

func spent(b *testing.B) cost {
	isolate.Shutdown() // a child's time counts once it has ended
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	total := cost{allocated: memory.TotalAlloc}
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		total.cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
