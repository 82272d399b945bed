package mcp

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/record"
	"irisd/pipeline"
)

func TestEveryToolSeesTheFilesAsTheyAre(t *testing.T) {
	c := connect(t, shop)
	c.want("concordance", args{"query": "add_tax"}, "No uses")
	c.wantScans(c.dir, 1)

	c.write(files{"tax.py": tax})
	c.want("concordance", args{"query": "add_tax"}, "1 use", "tax.py:1")
	c.write(files{"ship.py": "def ship_parcel():\n    pass\n"})
	c.want("search", args{"query": "parcel"}, "ship.py")
	must(t, os.RemoveAll(c.path("mail")))
	c.want("map", nil, "!send.py")
	c.write(files{"tax.py": strings.Replace(tax, "2", "3", 1)})
	id, _ := c.firstBlock("tax.py")
	c.want("read_block", args{"path": "tax.py", "block": id}, "net * 3")
	c.want("changes", nil, "tax.py: added", "ship.py: added", "mail/send.py: removed")
	c.wantScans(c.dir, 5)

	// A session without edits of its own is shown all since the user last scanned.
	c.serve(Config{Paths: []string{c.dir}})
	c.want("changes", nil, "tax.py: added", "ship.py: added")
}

func TestAnswersNameTheCommit(t *testing.T) {
	c := newUser(t, nil)
	first := gittest.Commit(t, c.dir, shop)
	second := gittest.Commit(t, c.dir, files{"tax.py": tax})
	c.scan(c.dir, pipeline.Options{Rev: first})
	c.serve(Config{Paths: []string{c.dir}})
	c.want("map", nil, "up to date, at commit "+second[:10]+".\n", "tax.py")
	c.scan(c.dir, pipeline.Options{Rev: first})
	c.want("map", nil, "at commit "+second[:10], "tax.py")
	for _, name := range []string{"a.py", "b.py"} {
		c.write(files{name: "x = '" + name + "'\n"})
		c.want("map", nil, second[:10]+" with uncommitted edits")
	}
	c.want("changes", args{"since": second[:7]}, "a.py: added", "b.py: added", "!tax.py")
}

func TestRefreshOfAnOuterRoot(t *testing.T) {
	c := newUser(t, nil)
	gittest.Commit(t, c.dir, files{"cart/total.go": total, ".gitignore": "ignored\n"})
	gittest.Write(t, c.path("nested"), files{"tax.py": tax})
	gittest.Run(t, c.path("nested"), "init")
	c.write(files{"ignored/tax.py": tax})
	c.scan(c.dir, pipeline.Options{})
	c.write(files{"cart/tax.py": tax, "new/tax.py": tax})

	// A client cannot have what the root's scan does not enter.
	c.serve(Config{Paths: []string{c.dir}})
	c.refuse("map", args{"repo": c.path("ignored")}, "has no ignored")
	c.want("concordance", args{"path": c.path("nested"), "query": "add_tax"}, "No file here is analysed", "!No uses")

	for name, ownScans := range map[string]int{"cart": 0, "new": 0, "ignored": 1, "nested": 1} {
		c.serve(Config{Paths: []string{c.path(name)}})
		c.want("concordance", args{"query": "add_tax"}, "1 use")
		c.scan(c.dir, pipeline.Options{})
		c.want("concordance", args{"query": "add_tax"}, "1 use")
		c.wantScans(c.path(name), ownScans)
	}
}

// forgetSelection makes the latest scan look like one of the first release.
func (c *client) forgetSelection(report *pipeline.Report) {
	report.Selection = record.Selection{}
	report.ID = "old-" + report.ID
	must(c.T, c.db.SaveScan(&report.Scan, report.Entries))
}

func TestRefreshLeavesOutWhatTheLastScanDid(t *testing.T) {
	content := files{"app/open.py": tax, "app/a_key.py": tax, "app/[id] {x}.py": tax, "app/private/b.py": tax, "tools/c.py": tax}
	for name, test := range map[string]struct {
		options pipeline.Options
		// Each is written after the scan.
		hidden, shown []string
	}{
		"name":       {pipeline.Options{Exclude: []string{"*_key.py"}}, []string{"new/z_key.py"}, []string{"new/z.py"}},
		"path":       {pipeline.Options{Exclude: []string{"app/private"}}, []string{"app/private/z.py"}, []string{"app/z.py"}},
		"include":    {pipeline.Options{Include: []string{"app/o*.py"}}, []string{"tools/z.py"}, []string{"app/other.py"}},
		"taken back": {pipeline.Options{Exclude: []string{"app", "!open.py"}}, []string{"app/private/z.py"}, []string{"z.py"}},
	} {
		for _, scan := range []string{"recorded", "old", "inner"} {
			t.Run(name+"/"+scan, func(t *testing.T) {
				c := newUser(t, nil)
				root := c.path("r")
				gittest.Write(t, root, content)
				report := c.scan(root, test.options)
				hidden, shown := slices.Clone(test.hidden), slices.Clone(test.shown)
				for _, e := range report.Entries {
					if e.HasResult() {
						shown = append(shown, e.Path)
					} else {
						hidden = append(hidden, e.Path)
					}
				}
				switch scan {
				case "old":
					c.forgetSelection(report)
					fallthrough
				case "recorded":
					c.serve(Config{Paths: []string{root}})
				case "inner":
					c.serve(Config{Paths: []string{c.dir}})
				}
				for _, path := range slices.Concat(test.hidden, test.shown) {
					gittest.Write(t, root, files{path: tax})
				}
				for range 2 { // the second refresh goes by the record of the first
					said := c.want("concordance", args{"query": "add_tax"}, "up to date")
					wantText(t, said, shown...)
					for _, path := range hidden {
						wantText(t, said, "!"+path)
					}
				}
			})
		}
	}
}

func TestChangesSayNothingOfAFileThatIsNewlyExcluded(t *testing.T) {
	c := connect(t, shop)
	c.write(files{".irisd.toml": `exclude = ["mail"]`})
	c.want("changes", nil, "mail/send.py: skipped", "!eceipt")
}

func TestRulesOfOneFolderStayThere(t *testing.T) {
	c := connect(t, files{"a.py": "x = 1\n", "app/.irisd.toml": `exclude = ["gen"]`, "app/gen/tax.py": tax})
	c.write(files{"lib/gen/tax.py": tax})
	c.want("concordance", args{"query": "add_tax"}, "lib/gen/tax.py", "!app/gen")
}

func TestFailedRefreshIsSaidFirst(t *testing.T) {
	for name, breakIt := range map[string]func(c *client){
		"no such file": func(c *client) { must(c.T, os.RemoveAll(c.dir)) },
		"is empty": func(c *client) {
			must(c.T, os.RemoveAll(c.dir))
			must(c.T, os.Mkdir(c.dir, 0o700))
		},
		"source": func(c *client) {
			must(c.T, os.RemoveAll(c.path("cart")))
			must(c.T, os.RemoveAll(c.path("mail")))
		},
		".irisd.toml": func(c *client) { c.write(files{".irisd.toml": "exclude = [", "tax.py": tax}) },
	} {
		c := connect(t, shop)
		breakIt(c)
		said := c.want("map", nil, "total.go", ", scanned ", "!up to date")
		first, _, _ := strings.Cut(said, "\n")
		wantText(t, first, "This may be out of date", name)
		c.want("concordance", args{"query": "add_tax"}, "Do not take the name for unused", "!No uses")
		c.refuse("file_summary", args{"path": "tax.py"}, "This may be out of date", "has no tax.py")
		c.wantScans(c.dir, 1)
	}
}

func TestStaleResultsAreMarked(t *testing.T) {
	c := newUser(t, shop)
	report := c.scan(c.dir, pipeline.Options{})
	report.Entries[0].Failed = "the model timed out"
	report.Files.Failed = 1
	must(t, c.db.SaveScan(&report.Scan, report.Entries))
	c.serve(Config{Paths: []string{c.dir}, Options: func() (pipeline.Options, error) { return pipeline.Options{}, errors.New("broken") }})
	c.want("search", args{"query": "price"}, "out of date: cart/total.go\n", "cart/total.go [stale]: ", "mail/send.py: ")
	c.want("concordance", args{"query": "price"}, "cart/total.go:6 [stale]", "mail/send.py:2  ")
	c.want("map", args{"path": "mail"}, "!total.go")
}

func TestLaterScanOfASubfolder(t *testing.T) {
	c := connect(t, shop)
	c.write(files{"cart/total.go": total + "\nfunc Later() {}\n"})
	c.scan(c.path("cart"), pipeline.Options{})
	c.serve(Config{Paths: []string{c.path("cart")}})
	c.want("changes", nil, "Later added", "!mail")

	c.write(files{"cart/total.go": total, ".irisd.toml": "exclude = ["})
	c.serve(Config{Paths: []string{c.dir}})
	c.want("search", args{"query": "price"}, "cart has changed since this scan", "cart/total.go [stale]: ")
	c.want("concordance", args{"query": "price"}, "cart/total.go:6 [stale]")

	// The files are again as the root's scan found them.
	must(t, os.Remove(c.path(".irisd.toml")))
	c.want("concordance", args{"query": "price"}, "up to date", "!stale", "!Warning")
	c.want("concordance", args{"query": "Later"}, "No uses")
}

func TestWaitingCallsShareOneRefresh(t *testing.T) {
	var r refresher
	runs := 0
	failure := errors.New("it failed")
	count := func() error {
		runs++
		return failure
	}
	// These calls all arrive during a refresh, which is too early for them.
	var waiting sync.WaitGroup
	_ = r.await(r.ticket(), func() error {
		for range 8 {
			ticket := r.ticket()
			waiting.Go(func() {
				if err := r.await(ticket, count); !errors.Is(err, failure) {
					t.Errorf("a waiting call got %v", err)
				}
			})
		}
		return count()
	})
	waiting.Wait()
	if runs != 2 {
		t.Errorf("there were %d refreshes, want 2", runs)
	}
}

func TestConcurrentCallsRecordOneScan(t *testing.T) {
	c := newUser(t, shop)
	c.serve(Config{Paths: []string{c.path("cart"), c.path("mail")}})
	c.scan(c.dir, pipeline.Options{})
	c.write(files{"cart/tax.py": tax, "mail/tax.py": tax})
	var calls sync.WaitGroup
	for _, repo := range []string{"cart", "mail", "cart", "mail"} {
		calls.Go(func() { c.want("concordance", args{"repo": c.path(repo), "query": "add_tax"}, "1 use") })
	}
	calls.Wait()
	c.wantScans(c.dir, 2)
}

func TestARevisionLosesWhatIsExcludedLater(t *testing.T) {
	c := newUser(t, nil)
	gittest.Commit(t, c.dir, shop)
	c.scan(c.dir, pipeline.Options{Rev: "HEAD"})
	c.serve(Config{Paths: []string{c.dir}, Rev: "HEAD"})
	c.want("concordance", args{"query": "send_receipt"}, "1 use")
	c.wantScans(c.dir, 1)
	c.write(files{".irisd.toml": `exclude = ["mail"]`})
	c.want("concordance", args{"query": "send_receipt"}, "holds no match", "!send.py")
}
