package outline

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const fixtures = "../../testdata/outline"

// samples returns each fixture's text by its name.
func samples(t testing.TB) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(fixtures)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".golden" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(fixtures, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		texts[entry.Name()] = string(text)
	}
	return texts
}

func parse(t testing.TB, name, text string) *File {
	t.Helper()
	language := Detect(name, func() string { return text })
	if language == nil {
		t.Fatalf("%s is in no language", name)
	}
	text, err := language.Convert(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	f, err := language.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return f
}

func TestGolden(t *testing.T) {
	for name, text := range samples(t) {
		t.Run(name, func(t *testing.T) {
			f := parse(t, name, text)
			checkShape(t, f)
			got, path := describe(f.Outline), filepath.Join(fixtures, name+".golden")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(path); got != string(want) {
				t.Errorf("the outline differs from %s; check it, then run with -update:\n%s", path, got)
			}
		})
	}
}

func TestEveryLanguageHasAFixture(t *testing.T) {
	var covered []*Language
	for name, text := range samples(t) {
		covered = append(covered, Detect(name, func() string { return text }))
	}
	for _, l := range languages {
		if l.Class != Plain && !slices.Contains(covered, l) {
			t.Errorf("%s %s has no file in %s", l.name, l.dialect, fixtures)
		}
	}
}

func describe(o *record.Outline) string {
	var b strings.Builder
	note := func(indent, label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "%s%s: %q\n", indent, label, text)
		}
	}
	note("", "package", o.Package)
	note("", "doc", o.Doc)
	note("", "partial", o.Partial)
	for i := range o.Decls {
		d := &o.Decls[i]
		indent := strings.Repeat("    ", d.Depth)
		fmt.Fprintf(&b, "%s%s %s %d-%d unit %d: %s\n", indent, d.Kind, d.FullName(), d.Start, d.End, d.Unit, d.Signature)
		var uses []string
		for _, used := range d.Uses {
			uses = append(uses, o.Decls[used].FullName())
		}
		indent += "  "
		note(indent, "leading", d.Leading)
		note(indent, "inline", d.Inline)
		note(indent, "trailing", d.Trailing)
		note(indent, "docstring", d.Docstring)
		note(indent, "summary", d.Summary)
		note(indent, "uses", strings.Join(uses, " "))
	}
	return b.String()
}

// checkShape holds what later stages rely on, for any input.
func checkShape(t testing.TB, f *File) {
	t.Helper()
	depth, start := -1, 1
	leadLines := map[int]int{} // the unit whose name is on a line
	var open []*record.Decl
	units := 0
	for i := range f.Decls {
		d := &f.Decls[i]
		if !slices.IsSorted([]int{1, d.Top, d.Start, d.Line, d.End, d.Bottom, f.Lines}) {
			t.Fatalf("the lines of %+v are out of order in a file of %d", *d, f.Lines)
		}
		if d.Depth > depth+1 || d.Start < start {
			t.Fatalf("%+v does not follow the declaration before it", *d)
		}
		depth, start = d.Depth, d.Start
		if open = append(open[:d.Depth], d); d.Depth > 0 {
			if container := open[d.Depth-1]; d.End > container.End || container.Kind == record.Import {
				t.Fatalf("%+v is not inside %+v", *d, *container)
			}
		}
		if !slices.IsSorted([]int{1, d.Head[0], d.Head[1], f.Lines}) || !slices.IsSorted([]int{0, d.SummaryAt[0], d.SummaryAt[1], f.Lines}) {
			t.Fatalf("%+v was taken from lines that a file of %d lacks", *d, f.Lines)
		}
		if !slices.IsSorted(slices.Concat([]int{0}, d.Uses, []int{len(f.Decls) - 1})) {
			t.Fatalf("%+v uses what is not there", *d)
		}
		if (d.Unit == 0) != (d.Kind == record.Import) || d.Unit > units+1 {
			t.Fatalf("%+v has the wrong unit", *d)
		}
		units = max(units, d.Unit)
		if d.Unit == 0 {
			continue
		}
		if unit, taken := leadLines[d.Line]; taken && unit != d.Unit {
			t.Fatalf("units %d and %d share line %d", unit, d.Unit, d.Line)
		}
		leadLines[d.Line] = d.Unit
		if strings.Contains(d.FullName()+d.Signature+d.Summary, "\n") {
			t.Fatalf("%+v does not fit on a line", *d)
		}
	}
}
