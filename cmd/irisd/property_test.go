package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func TestIncrementalScanEqualsCleanScan(t *testing.T) {
	for analyst, scan := range map[string][]string{
		"local": {"scan"},
		"model": scanWith(fakellm.New(t, fakellm.Analyst).URL, "--request-tokens", "1000"),
	} {
		for seed, jobs := range [][2]string{{"1", "8"}, {"8", "1"}} {
			t.Run(analyst+" with "+jobs[0], func(t *testing.T) {
				u := newUser(t, nil)
				tree := randomTree{rand.New(rand.NewPCG(uint64(seed), 1)), map[string]string{}}
				for range 8 {
					tree.add()
				}
				for round := range 4 {
					tree.write(t, "repo")
					u.ok(slices.Concat(scan, []string{"repo", "--jobs", jobs[0]})...)
					clean := filepath.Join(t.TempDir(), "clean.db")
					u.ok(slices.Concat(scan, []string{"repo", "--jobs", jobs[1], "--db", clean})...)
					got, want := u.ok("export", "repo"), u.ok("export", "repo", "--db", clean)
					if got != want || !strings.Contains(got, "file_intent") {
						t.Fatalf("in round %d the export is\n%sand a clean one\n%s", round, got, want)
					}
					for range 8 {
						tree.change()
					}
				}
			})
		}
	}
}

// A randomTree is a folder of Python, by path, that changes as real ones do.
type randomTree struct {
	*rand.Rand
	files map[string]string
}

func (r randomTree) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r randomTree) path() string {
	return fmt.Sprintf("%sf%d.py", r.pick("", "api/", "api/v2/", "web/"), r.IntN(10))
}

// function has a name that the screen passes, or one that it does not.
func (r randomTree) function() string {
	return fmt.Sprintf("def %s%d(x):\n    y = x * %d\n    return y\n\n", r.pick("do", "price_order", "send_receipt"), r.IntN(50), r.IntN(50))
}

func (r randomTree) add() {
	text := ""
	for range r.IntN(24) {
		text += r.function()
	}
	r.files[r.path()] = text
}

func (r randomTree) change() {
	name := r.pick(slices.Sorted(maps.Keys(r.files))...)
	text := r.files[name]
	switch r.IntN(8) {
	case 0:
		r.add()
	case 1:
		r.files[name] += r.function()
	case 2:
		r.files[name] = "\n" + text
	case 3:
		r.files[name] = strings.Replace(text, "x * ", "x + ", 1)
	case 4:
		r.files[r.path()] = text
	case 5:
		delete(r.files, name)
		r.files[r.path()] = text
	case 6:
		delete(r.files, name)
	case 7:
		r.files[r.pick(".gitignore", "api/.gitignore")] = r.pick("", "web/", "v2", path.Base(name)) + "\n"
	}
}

func (r randomTree) write(t *testing.T, dir string) {
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	gittest.Write(t, dir, r.files)
}
