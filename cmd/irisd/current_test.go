package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func pythonDefining(name string) string { return "def " + name + "(order):\n    return order\n" }

func wantNoneOf(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%q is in:\n%s", part, got)
		}
	}
}

func (u *user) removeAll(path string) {
	u.Helper()
	if err := os.RemoveAll(filepath.Join(u.dir, path)); err != nil {
		u.Fatal(err)
	}
}

// newReleaser has a repository whose tag v1 has another function than its head.
func newReleaser(t *testing.T) (u *user, release, head string) {
	u = newUser(t, nil)
	gittest.Run(t, u.dir, "init", "-q")
	release = gittest.Commit(t, u.dir, map[string]string{"pay.py": pythonDefining("charge_cheque")})
	gittest.Run(t, u.dir, "tag", "v1")
	head = gittest.Commit(t, u.dir, map[string]string{"pay.py": pythonDefining("charge_wallet")})
	return u, release, head
}

func TestQueriesAnswerFromTheWorkTree(t *testing.T) {
	u, release, head := newReleaser(t)
	u.ok("scan")
	u.ok("kwic", "--regex", `charge_\w+`, "--save", "charges")
	u.ok("scan", "--rev", "v1")
	u.env["IRISD_REV"] = "v1" // it says what to scan, and not what to ask
	for _, query := range [][]string{
		{"show", "pay.py"}, {"export"}, {"kwic", "--regex", `charge_\w+`}, {"kwic", "--rerun", "charges"}, {"kwic", "--csv", "order"},
	} {
		out, log := u.run(exitDone, query...)
		wantText(t, out+log, "charge_wallet", "From commit "+head[:10]+".")
		wantNoneOf(t, out, "charge_cheque")
		for _, rev := range []string{"v1", release[:7], "HEAD~1"} {
			out, log = u.run(exitDone, append(query, "--rev", rev)...)
			wantText(t, out+log, "charge_cheque", "From revision v1, commit "+release[:10]+".")
		}
	}
	wantText(t, u.ok("search", "wallet"), "pay.py")
	wantNoneOf(t, u.ok("search", "cheque"), "pay.py")
	wantText(t, u.ok("search", "cheque", "--rev", "v1"), "pay.py")
	report := filepath.Join(t.TempDir(), "map.md")
	for _, query := range [][]string{
		{"show"}, {"show", "pay.py"}, {"kwic", "order"}, {"kwic", "order", "--with-lines"}, {"stats", "."}, {"report", "-o", report},
	} {
		query = append(query, "--json")
		wantFields(t, u.ok(query...), map[string]string{"commit": `"` + head + `"`})
		wantFields(t, u.ok(append(query, "--rev", "v1")...), map[string]string{"commit": `"` + release + `"`, "rev": `"v1"`})
	}
	wantNoneOf(t, u.ok("export"), head)
	u.run(exitUsage, "show", "--rev", "")
	u.run(exitUsage, "kwic", "--show", "charges", "--rev", "v1")

	u.ok("db", "gc", "--keep", "1")
	wantText(t, u.ok("export"), "charge_wallet")
}

func TestPromptOfARevision(t *testing.T) {
	u, _, head := newReleaser(t)
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL)...)
	u.ok(scanWith(server.URL, "--rev", "v1")...)
	out, log := u.run(exitDone, "prompt", "show", "pay.py")
	wantText(t, out, "charge_wallet")
	wantText(t, log, head[:10])
	wantText(t, u.ok("prompt", "show", "pay.py", "--rev", "v1"), "charge_cheque")
}

func TestAMovedNameIsNotItsOldCommit(t *testing.T) {
	u, _, head := newReleaser(t)
	u.ok("scan", "--rev", "HEAD")
	moved := gittest.Commit(t, u.dir, map[string]string{"pay.py": pythonDefining("charge_card")})
	_, log := u.run(exitFailed, "show", "--rev", "HEAD")
	wantText(t, log, moved[:10], "scan --rev HEAD")

	u.removeAll(".git")
	for _, rev := range []string{"HEAD", head[:6]} {
		wantText(t, u.ok("show", "pay.py", "--rev", rev), "charge_wallet", head[:10])
	}
	u.run(exitFailed, "show", "--rev", "v1")
}

func TestASubfolderAndARevision(t *testing.T) {
	u, _, _ := newReleaser(t)
	gittest.Commit(t, u.dir, map[string]string{"cart/a.py": pythonDefining("committed")})
	gittest.Write(t, u.dir, map[string]string{"cart/a.py": pythonDefining("edited")})
	u.ok("scan", "cart")
	u.ok("scan", "--rev", "HEAD")
	wantText(t, u.ok("show", "cart/a.py"), "edited", "with uncommitted edits")
	wantFields(t, u.ok("show", "cart", "--json"), map[string]string{"uncommitted": "true"})
	wantText(t, u.ok("export", "cart", "--rev", "HEAD"), "committed")
}

func TestDiffAmongRevisions(t *testing.T) {
	u, release, head := newReleaser(t)
	wantSides := func(from, to string, args ...string) {
		t.Helper()
		wantFields(t, u.ok(append(args, "--json")...), map[string]string{"from.commit": `"` + from + `"`, "to.commit": `"` + to + `"`})
	}
	u.ok("scan")
	u.ok("scan", "--rev", "v1")
	wantSides(release, head, "diff")
	wantSides(head, head, "diff", "--from", "0s")
	wantSides(head, release, "diff", "--rev", "v1")
	wantText(t, u.ok("diff", "--markdown"), "revision `v1`")

	next := gittest.Commit(t, u.dir, map[string]string{"pay.py": pythonDefining("charge_card")})
	u.ok("scan", "--rev", "HEAD")
	wantSides(release, next, "diff")
	u.run(exitUsage, "diff", "--rev", "v1", "--to", "0s")
}

var cartAndMail = map[string]string{
	"r/cart/a.py": pythonDefining("add_item"), "r/cart/b.py": pythonDefining("drop_item"), "r/mail/c.py": pythonDefining("send"),
}

func TestTheNewestScanDecides(t *testing.T) {
	u := newUser(t, cartAndMail)
	u.ok("scan", "r/cart")
	u.ok("scan", "r/cart/a.py")
	u.ok("kwic", "add_item", "--repo", "r/cart", "--save", "adds")
	u.removeAll("r/cart")
	u.ok("scan", "r")
	wantDeleted := func() {
		t.Helper()
		for _, query := range [][]string{
			{"show", "r/cart"}, {"show", "r/cart/a.py"}, {"export", "r/cart"}, {"search", "item", "--repo", "r/cart"}, {"kwic", "order", "--repo", "r/cart"},
		} {
			_, log := u.run(exitFailed, query...)
			wantText(t, log, "deleted")
		}
	}
	wantDeleted()
	wantFields(t, u.ok("kwic", "--rerun", "adds", "--with-lines"), map[string]string{"changes.gone": "1"})
	wantFields(t, u.ok("diff", "r/cart", "--json"), map[string]string{"totals.files.removed": "2"})
	_, log := u.run(exitDone, "kwic", "--show", "adds")
	wantText(t, log, "--rerun")

	gittest.Write(t, u.dir, cartAndMail) // no scan has seen it come back
	wantDeleted()

	u.removeAll("r")
	wantText(t, u.ok("show", "r/cart"), "which was deleted or is ignored")
}

func TestWhatAnOuterScanPassesOver(t *testing.T) {
	u := newUser(t, map[string]string{".gitignore": "build/\nlocal.py\n", "main.py": pythonDefining("main")})
	gittest.Run(t, u.dir, "init", "-q")
	files := []string{"build/out/a.py", "vendor/lib/a.py", "nested/pkg/a.py", "private/a.py", "local.py"}
	for _, file := range files {
		gittest.Write(t, u.dir, map[string]string{file: pythonDefining("by_name")})
	}
	gittest.Run(t, filepath.Join(u.dir, "nested"), "init", "-q")
	passedOver := []string{"build/out", "vendor/lib", "nested/pkg", "local.py"}
	u.ok(append([]string{"scan", "private"}, passedOver...)...)
	u.ok("scan", "--exclude", "private")
	for _, path := range passedOver {
		wantText(t, u.ok("export", path), "by_name")
		u.ok("scan", path)
		wantFields(t, u.ok("diff", path, "--json"), map[string]string{"files": "[]"})
	}
	wantNoneOf(t, u.ok("show"), "warning", "[stale]")
	wantNoneOf(t, u.ok("export", "private"), "by_name")

	u.removeAll("build/out")
	u.ok("scan", "--exclude", "vendor", "--exclude", "nested")
	u.run(exitFailed, "show", "nested/pkg")
	wantText(t, u.ok("export", "local.py"), "by_name")
	u.run(exitFailed, "show", "build/out")
	wantNoneOf(t, u.ok("export", "vendor/lib"), "by_name")
}

func TestALaterScanOfASubfolder(t *testing.T) {
	u := newUser(t, cartAndMail)
	u.ok("scan", "r")
	u.ok("scan", "r/cart")
	wantNoneOf(t, u.ok("show", "r"), "warning", "[stale]")

	gittest.Write(t, u.dir, map[string]string{"r/cart/a.py": pythonDefining("add_gift")})
	u.ok("scan", "r/cart")
	wantText(t, u.ok("show", "r"), "cart has changed since this scan", "[stale]")
	wantFields(t, u.ok("show", "r", "--json"), map[string]string{"stale": "true", "files.stale": "true", "warnings": "*"})
	wantText(t, u.ok("search", "add_item", "--repo", "r"), "cart/a.py [stale]")
	wantText(t, u.ok("kwic", "add_item", "--repo", "r"), "cart/a.py:1 [stale]")
	wantNoneOf(t, u.ok("kwic", "drop_item", "--repo", "r")+u.ok("show", "r/mail"), "[stale]")

	u.ok("scan", "r")
	wantNoneOf(t, u.ok("show", "r"), "warning", "[stale]")
}

func TestHistoryCrossesRoots(t *testing.T) {
	u := newUser(t, cartAndMail)
	u.ok("scan", "r")
	for _, step := range []struct{ root, function, path string }{
		{"r/cart", "add_gift", "a.py"}, {"r", "add_coupon", "cart/a.py"}, {"r/cart/a.py", "add_note", "a.py"},
	} {
		gittest.Write(t, u.dir, map[string]string{"r/cart/a.py": pythonDefining(step.function)})
		u.ok("scan", step.root)
		target := max(step.root, "r/cart") // the longer
		changes := u.ok("diff", target, "--json")
		wantFields(t, changes, map[string]string{"files.path": `"` + step.path + `"`, "totals.files": `{"changed":1}`})
		wantText(t, changes, step.function)
	}
}

func TestStaleIsMarkedEverywhere(t *testing.T) {
	u := newUser(t, map[string]string{"shop/cart/a.py": pythonDefining("add_item"), "mail/c.py": pythonDefining("send")})
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL)...)
	gittest.Write(t, u.dir, map[string]string{"shop/cart/a.py": pythonDefining("add_gift")})
	u.run(exitPartial, scanWith(server.URL, "--max-tokens", "1")...)

	wantText(t, u.ok("search", "add_item"), "shop/cart/a.py [stale]")
	wantFields(t, u.ok("search", "add_item", "--json"), map[string]string{"stale": "true", "stale_reason": "*"})
	wantText(t, u.ok("kwic", "add_item"), "shop/cart/a.py:1 [stale]")
	wantText(t, u.ok("kwic", "add_item", "--csv"), `"stale"`, `"true"`)
	wantFields(t, u.ok("kwic", "add_item", "--json"), map[string]string{"stale_lines": "[0]"})
	wantFields(t, u.ok("kwic", "add_item", "--with-lines"), map[string]string{"lines.meta.stale": "true"})
	wantFields(t, u.ok("kwic", "def", "--filter", "stale=true", "--json"), map[string]string{"selected_lines": "[1]"})
	_, log := u.run(exitDone, "kwic", "add_gift")
	wantText(t, log, "did not analyse 1 file")
	for _, folder := range []string{".", "shop", "shop/cart"} {
		wantFields(t, u.ok("show", folder, "--json"), map[string]string{"stale": "true"})
	}
	wantNoneOf(t, u.ok("show", "mail")+u.ok("search", "send")+u.ok("kwic", "send"), "[stale]")
}

func TestServeKeepsToWhatItServes(t *testing.T) {
	for _, c := range []struct{ usersRev, servedRev, want, unwanted string }{
		{"v1", "", "wallet", "cheque"},
		{"", "v1", "cheque", "wallet"},
	} {
		u, _, _ := newReleaser(t)
		u.ok("scan", "--rev", c.usersRev)
		folder := t.TempDir()
		report := filepath.Join(folder, "map.md")
		table := fmt.Sprintf("[[repository]]\nname = 'pay'\npath = %q\nschedule = 'never'\nrev = %q\nreport = %q\n", u.dir, c.servedRev, report)
		gittest.Write(t, folder, map[string]string{"config.toml": table})
		s := u.serve("--config", filepath.Join(folder, "config.toml"))
		wantFields(t, s.await("run started", "pay"), map[string]string{"reason": `"first scan"`})
		s.await("run finished", "pay")
		s.stop()
		written, err := os.ReadFile(report)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, strings.ToLower(string(written)), c.want)
		wantNoneOf(t, strings.ToLower(string(written)), c.unwanted)
	}
}

func TestDiffSaysNothingOfAnExcludedFile(t *testing.T) {
	u := newUser(t, cartAndMail)
	u.ok("scan", "r")
	u.ok("scan", "r", "--exclude", "a.py")
	changes := u.ok("diff", "r", "--json")
	wantFields(t, changes, map[string]string{"files.path": `"cart/a.py"`, "files.change": `"skipped"`})
	wantNoneOf(t, changes, "file_intent", "add_item")
}
