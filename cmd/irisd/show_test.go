package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestShowAndExportNeedNoSource(t *testing.T) {
	u := newUser(t, shop)
	wantText(t, u.ok("scan"), "2 analysed, 1 skipped", "local analyst (no model)", "irisd show cart/total.go")
	export := u.ok("export")

	t.Chdir("cart")
	if got := u.ok("export"); strings.Count(got, "\n") != 1 || !strings.HasPrefix(export, got) {
		t.Errorf("a subfolder exports %s", got)
	}
	wantText(t, u.ok("show", "total.go"), "cart/total.go", "Cart.Total", "math/big", "lines ")
	wantText(t, u.ok("show", "../mail/"), "send.py")

	t.Chdir(t.TempDir())
	if err := os.RemoveAll(u.dir); err != nil {
		t.Fatal(err)
	}
	if got := u.ok("export", u.dir); got != export || u.ok("export") != export {
		t.Errorf("without the source, the export is\n%swant\n%s", got, export)
	}
	wantText(t, u.ok("show", u.dir), "cart/", "total.go", "1 file skipped")
	wantText(t, u.ok("show", u.dir, "--all"), "notes.bin", "skipped: binary data")
	wantText(t, u.ok("show", u.dir+"/cart/total.go"), "Cart.Total")
}

func TestTheNextStepsAfterARevisionAskAboutIt(t *testing.T) {
	u, _ := newBrancher(t)
	wantText(t, u.ok("scan", "--rev", "main"), "irisd overview --rev main .", "irisd show --rev main .")
}

func TestSingleFile(t *testing.T) {
	u := newUser(t, shop)
	if err := os.Symlink("mail/send.py", "link.py"); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"mail/send.py", "link.py"} {
		wantText(t, u.ok("scan", target), "irisd show "+target)
		wantText(t, u.ok("show", target), "send_receipt")
		wantFields(t, u.ok("export", target), map[string]string{"path": `"send.py"`, "file_intent": "*"})
	}
}

func TestEmptyFolder(t *testing.T) {
	u := newUser(t, nil)
	wantText(t, u.ok("scan"), "0 files")
	wantFields(t, u.ok("show", "--json"), map[string]string{"files": "[]"})
	if got := u.ok("export"); got != "" {
		t.Errorf("the export is %q", got)
	}
}

func TestBigFolderShowsItsTopLevels(t *testing.T) {
	files := map[string]string{"main.py": "x = 1\n", "lib/near.py": "x = 1\n", "lib/notes.bin": "\x00\x00\x00\x01"}
	for i := range readableLines {
		files[fmt.Sprintf("lib/deep/f%03d.py", i)] = "x = 1\n"
	}
	u := newUser(t, files)
	u.ok("scan")
	shown := u.ok("show")
	wantText(t, shown, "main.py", "near.py", "lib/deep/", "500 files not listed", "--depth 3", "1 file skipped")
	if lines := strings.Count(shown, "\n"); lines > 20 {
		t.Errorf("it takes %d lines:\n%s", lines, shown)
	}
	wantText(t, u.ok("show", "--depth", "1"), "main.py", "501 files not listed")
	for _, more := range []string{"--depth=3", "--all", "--json", "lib/deep"} {
		wantText(t, u.ok("show", more), "f000.py", "f499.py")
	}
	if got := u.ok("show", "--json", "--depth", "1"); strings.Contains(got, "lib/") {
		t.Errorf("one level is %s", got)
	}
}
