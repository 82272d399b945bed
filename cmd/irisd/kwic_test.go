package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"irisd/internal/dev/gittest"
	"irisd/internal/query/kwic"
	"irisd/internal/render/terminal"
)

var depot = map[string]string{
	"load.go": `package depot

// Load reads a stock list, and returns any err.
func Load(name string) error {
	err := read(name)
	if err != nil {
		return err
	}
	log("日本語e` + "\u0301" + `", err)
	return nil
}
`,
	"py/count.py": "def count(err):\n    \"\"\"Counts stock.\n\n    Slowly, for now: FIXME soon.\n    \"\"\"\n    total = err -1\n",
}

func scannedDepot(t *testing.T) *user {
	u := newUser(t, depot)
	u.ok("scan")
	return u
}

// column returns one column of a concordance, with "|" between its cells.
func (u *user) column(name string, args ...string) string {
	u.Helper()
	rows, err := csv.NewReader(strings.NewReader(u.ok(append([]string{"kwic", "--csv"}, args...)...))).ReadAll()
	if err != nil {
		u.Fatal(err)
	}
	var cells []string
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return strings.Join(cells, "|")
}

func (u *user) wantColumn(name, want string, args ...string) {
	u.Helper()
	if got := u.column(name, args...); got != want {
		u.Errorf("kwic %q has the %s %q, want %q", args, name, got, want)
	}
}

func TestKwicFindsAndArranges(t *testing.T) {
	u := scannedDepot(t)
	if err := os.RemoveAll("py"); err != nil {
		t.Fatal(err)
	}
	u.wantColumn("line", "5|6|7|9|1|6", "err")
	u.wantColumn("line", "1|6", "ERR", "-i", "--repo", "py")
	u.wantColumn("line", "", "ERR")
	u.wantColumn("declaration", "Load|count", "--regex", "stock", "--kind", "comment,string")
	u.wantColumn("line", "4", "--regex", "FIXME")
	u.wantColumn("right", "{", "err!=nil")
	u.wantColumn("right", "{ return err", "err != nil", "--context", "3")
	u.wantColumn("right", "'-1", "err", "--filter", "next=-")
	u.wantColumn("line", "5|7|9", "err", "--filter", "file~go$", "--filter", "previous!=if")
	u.wantColumn("line", "7|6|5", "err", "--sort", "right", "--limit", "3")
	u.wantColumn("line", "6", "err", "--rank", "terms:if,nil", "--limit", "1")
	u.wantColumn("group", "load.go|py/count.py", "err", "--group", "file", "--each", "1")
	u.wantColumn("line", u.column("line", "err", "--sample", "3", "--seed", "7"), "err", "--sample", "3", "--seed", "7")
	u.wantColumn("line", "5|6|7|9|1|6", "err", "--sample", "99")
	wantFields(t, u.ok("kwic", "err", "--sort", "right", "--limit", "2", "--json"), map[string]string{"ordering": "[2,5]"})
	wantText(t, u.ok("show", "load.go"), u.column("block", "read"), u.column("intent", "read"))

	for _, flags := range [][]string{{"--rank", "rare"}, {"--rank", "collocates"}, {"--cluster", "2"}, {"--cluster", "right"}, {"--group", "block"}, {"--group", "-1,1"}} {
		if got := u.ok(append([]string{"kwic", "err"}, flags...)...); strings.Count(got, "  err") != 6 {
			t.Errorf("%q prints\n%s", flags, got)
		}
		u.ok(append([]string{"kwic", "absent"}, flags...)...)
	}
	wantText(t, u.ok("kwic", "err", "--cluster", "2"), "quality", "* ")
	wantText(t, u.ok("kwic", "--algorithms"), "Partition by Ngrams", "positions", "concordance_frequency_list  name")
}

func TestKwicAligns(t *testing.T) {
	u := scannedDepot(t)
	want := `load.go:5                  err  := read(name)
load.go:6              if  err  != nil {
load.go:7          return  err
load.go:9  log("日本語e` + "\u0301" + `",  err  )
`
	if got := u.ok("kwic", "err", "--repo", "load.go"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, query := range []string{"err", "."} {
		for line := range strings.Lines(u.ok("kwic", "--regex", query, "--context", "20", "--width", "60")) {
			if terminal.Width(strings.TrimSuffix(line, "\n")) > 60 {
				t.Errorf("too wide: %s", line)
			}
		}
	}
	wantText(t, u.ok("kwic", "--regex", "FIXME"), "count.py:4", "…FIXME soon.…")
}

func TestKwicSavedConcordances(t *testing.T) {
	u := scannedDepot(t)
	saved := u.ok("kwic", "err", "--filter", "language=go", "--sort", "right", "--save", "errs", "--json")
	u.ok("kwic", "--extend", "errs", "--node", "0", "--filter", "language=python")
	gittest.Write(t, u.dir, map[string]string{"steps.json": `[{"subset": {"algorithm": "Manual Line Selection", "args": {"line_ids": [1]}}}]`})
	u.ok("kwic", "--extend", "errs", "--node", "2", "--steps", "steps.json")
	wantText(t, u.ok("kwic", "--trees"), "\n  0  6 lines", "\n    1  4 lines", "\n      2  4 lines", "\n        4  1 line", "\n    3  2 lines")
	_, log := u.run(exitFailed, "kwic", "nil", "--save", "errs")
	wantText(t, log, "already saved")

	// The file is renamed and its lines move; one use goes, and another is copied.
	edited := strings.NewReplacer("package depot", "package depot\n\n", "err := read(name)", "return err").Replace(depot["load.go"])
	gittest.Write(t, u.dir, map[string]string{"read.go": edited})
	if err := os.Remove("load.go"); err != nil {
		t.Fatal(err)
	}
	u.ok("scan")
	if got := u.ok("kwic", "--show", "errs", "--node", "2", "--json"); got != saved {
		t.Errorf("the saved view is %swant %s", got, saved)
	}
	u.wantColumn("path", "load.go", "--show", "errs")
	u.wantColumn("line", "8", "--rerun", "errs")
	u.wantColumn("status", "known|known|new|known|known|known", "--rerun", "errs", "--node", "0")
	out, log := u.run(exitDone, "kwic", "--rerun", "errs", "--node", "1", "--filter", "status=new", "--save", "errs")
	wantText(t, out+log, "+ read.go:7", "1 new use, and 1 gone")
	wantFields(t, u.ok("kwic", "--rerun", "errs", "--with-lines"), map[string]string{"changes.new": "0", "changes.gone": "0", "view.ordering": "[]"})

	_, log = u.run(exitFailed, "kwic", "--show", "err")
	wantText(t, log, "the saved trees are errs")
	u.ok("kwic", "--delete", "errs")
	u.run(exitFailed, "kwic", "--delete", "errs")
	if got := u.ok("kwic", "--trees", "--json"); got != "[]\n" {
		t.Errorf("the trees are %s", got)
	}
}

func TestKwicReadsItsOwnLines(t *testing.T) {
	u := scannedDepot(t)
	want := u.ok("kwic", "err", "--sort", "left")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(u.ok("kwic", "err", "--with-lines"))
	if err != nil {
		t.Fatal(err)
	}
	u = newUser(t, map[string]string{"lines.json": wide})
	if got := u.ok("kwic", "--lines", "lines.json", "--sort", "left", "--save", "x"); got != want || u.ok("kwic", "--show", "x") != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	u.run(exitFailed, "kwic", "--rerun", "x")
}

func TestKwicStepsCanNameTheResourcesOfAFile(t *testing.T) {
	u := newUser(t, map[string]string{
		"lines.json": `{"lines": [{"tokens": [{"word": "rare"}]}, {"tokens": [{"word": "common"}]}],
			"resources": [{"name": "mine", "rows": [{"word": "common", "f": 9}]}]}`,
		"steps.json": `[{"arrangement": {"ordering": [{"algorithm": "Rank by Number of Rare Words", "args": {"freq_list": "mine"}}]}}]`,
	})
	u.wantColumn("match", "common|rare", "--lines", "lines.json", "--steps", "steps.json")
}

func TestKwicErrors(t *testing.T) {
	u := newUser(t, map[string]string{
		"a.go":       "package a\n\nfunc f() {\n" + strings.Repeat("\tg(a, b)\n", kwic.MaxLines/5) + "}\n",
		"c.py":       "c = 1\n",
		"steps.json": `[{"subset": {"algorithm": "Random Sampel"}}]`,
	})
	u.ok("scan")
	for _, c := range []struct {
		status     int
		args, want string
	}{
		{exitUsage, "", "give a QUERY"},
		{exitUsage, "a b", "quote"},
		{exitUsage, "a --show x", "do not go together"},
		{exitUsage, "--show x --regex", "goes with a QUERY"},
		{exitUsage, "--regex (", "missing closing )"},
		{exitUsage, "c --kind name", "identifier, keyword"},
		{exitUsage, "c --sort up", "left, right"},
		{exitUsage, "c --filter x", "write it like"},
		{exitUsage, "c --csv --json", "either"},
		{exitFailed, "c --group blok", `"block"`},
		{exitFailed, "nosuch --group blok", `"block"`},
		{exitUsage, "c --sample 0", "1 or more"},
		{exitFailed, "c --repo nowhere", "has no nowhere"},
		{exitFailed, "c --steps steps.json", `"Random Sample"`},
		{exitFailed, "--lines c.py", "c.py: "},
		{exitFailed, "--regex .", "at most 250,000 lines"},
	} {
		_, log := u.run(c.status, append([]string{"kwic"}, strings.Fields(c.args)...)...)
		wantText(t, log, c.want)
	}
}

func TestKwicVectors(t *testing.T) {
	folder, err := filepath.Abs("../../testdata/concordance")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "[0-9]*.json"))
	if len(paths) != 24 {
		t.Fatalf("there are %d vectors", len(paths))
	}
	u := newUser(t, nil)
	for _, path := range paths {
		var vector struct {
			Concordance string
			Tags        []string
			Steps       json.RawMessage
			View        map[string]any
		}
		if raw, err := os.ReadFile(path); err != nil || json.Unmarshal(raw, &vector) != nil {
			t.Fatalf("cannot read %s: %v", path, err)
		}
		gittest.Write(t, u.dir, map[string]string{"steps.json": string(vector.Steps)})
		var got map[string]any
		if err := json.Unmarshal([]byte(u.ok("kwic", "--lines", filepath.Join(folder, vector.Concordance), "--steps", "steps.json", "--json")), &got); err != nil {
			t.Fatal(err)
		}
		random := slices.ContainsFunc(vector.Tags, func(tag string) bool { return strings.HasSuffix(tag, "-random") })
		if !random && !reflect.DeepEqual(withoutDescriptions(got), withoutDescriptions(vector.View)) {
			t.Errorf("%s: got\n%v\nwant\n%v", filepath.Base(path), got, vector.View)
		}
	}
}

// withoutDescriptions drops the one part of a view whose wording is free.
func withoutDescriptions(view map[string]any) map[string]any {
	if info, ok := view["line_info"].(map[string]any); ok {
		for _, column := range info["column_info"].([]any) {
			delete(column.(map[string]any), "description")
		}
	}
	return view
}
