package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func TestTextIsStoredButNeverSent(t *testing.T) {
	u := newUser(t, shop)
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL)...)
	gittest.Write(t, u.dir, map[string]string{
		"NOTES":            "Ask about the telephone column.\n",
		"cart/View.qml":    "Item { property string telephone }\n",
		"docs/a/one.txt":   "One.\n",
		"docs/a/two.txt":   "Two\nlines.\n",
		"cart/prices.lock": strings.Repeat("telephone 1.0\n", 10_000),
		"cart/.env":        "TELEPHONE=telephone\n",
	})
	wantFields(t, u.ok(scanWith(server.URL, "--json")...), map[string]string{"requests": "0", "files.analyzed": "4", "files.skipped": "3"})
	wantFields(t, u.ok("show", "cart/View.qml", "--json"), map[string]string{"language": `"qml"`, "metadata.analyst": `"local"`})
	wantText(t, u.ok("show", "--all"), "noted by its hash alone", "holds credentials")
	uses := u.ok("kwic", "telephone")
	wantText(t, uses, "NOTES:1", "cart/View.qml:1")
	if strings.Contains(uses, ".lock") || strings.Contains(uses, ".env") {
		t.Errorf("a file that is not stored has uses:\n%s", uses)
	}
	u.ok("db", "check")
}

// outcomes returns each exported file's language, or the start of its reason for having none.
func (u *user) outcomes(args ...string) map[string]string {
	outcomes := map[string]string{}
	for line := range strings.Lines(u.ok(append([]string{"export"}, args...)...)) {
		reason, _, _ := strings.Cut(gjson.Get(line, "skipped").Str, " ")
		outcomes[gjson.Get(line, "path").Str] = gjson.Get(line, "language").Str + reason
	}
	return outcomes
}

func wantOutcomes(t *testing.T, got, want map[string]string) {
	t.Helper()
	for path := range want {
		if got[path] != want[path] {
			t.Errorf("%s is %q, want %q", path, got[path], want[path])
		}
	}
}

func TestLinguistAttributes(t *testing.T) {
	const code = "def total(items):\n    return items\n"
	u := newUser(t, nil)
	gittest.Commit(t, u.dir, map[string]string{
		".gitattributes": "\ufeff* text=auto\r\n*_pb.py linguist-generated\r\nlib/** linguist-vendored=true\r\n# *.py linguist-vendored\r\n" +
			"*.tmpl linguist-language=Python\r\n\"my files/*\" linguist-generated\r\nvendor/ours/** -linguist-vendored\r\nmade.py linguist-generated=false\r\n",
		"app/.gitattributes": "own_pb.py -linguist-generated\n*.x linguist-language=C++\n",
		"a.py":               code, "a_pb.py": code, "app/own_pb.py": code, "app/b_pb.py": code, "lib/deep/a.py": code, "a.tmpl": code, "my files/a.py": code,
		"vendor/ours/a.py": code, "vendor/theirs/a.py": code, "vendor/ours/node_modules/a.py": code,
		"made.py": "# @generated\n" + code, "app/a.x": "class Cart {};\n",
	})
	want := map[string]string{
		"a.py": "python", "a_pb.py": "generated", "app/own_pb.py": "python", "app/b_pb.py": "generated", "lib/deep/a.py": "vendored",
		"a.tmpl": "python", "my files/a.py": "generated", "vendor/ours/a.py": "python", "vendor/theirs/a.py": "vendored",
		"made.py": "python", "app/a.x": "cpp",
	}
	u.ok("scan")
	wantOutcomes(t, u.outcomes(), want)
	u.ok("scan", "--rev", "HEAD")
	wantOutcomes(t, u.outcomes("--rev", "HEAD"), want)
	u.ok("scan", "app")
	wantOutcomes(t, u.outcomes("app"), map[string]string{"b_pb.py": "generated"})
	u.ok("scan", "--include-generated")
	wantOutcomes(t, u.outcomes(), map[string]string{"a_pb.py": "python", "lib/deep/a.py": "python"})
}

func TestAnIncludeThatNamesAVendorFolderBringsItBack(t *testing.T) {
	const code = "def total(items):\n    return items\n"
	u := newUser(t, map[string]string{"a.py": code, "app/vendor/a.py": code, "app/vendor/node_modules/a.py": code, "vendor/a.py": code})
	u.ok("scan", "--include", "*.py")
	wantOutcomes(t, u.outcomes(), map[string]string{"a.py": "python", "app/vendor/a.py": "vendored"})
	gittest.Write(t, u.dir, map[string]string{".irisd.toml": `include = ["app/vendor", "*"]`})
	u.ok("scan")
	wantOutcomes(t, u.outcomes(), map[string]string{"a.py": "python", "app/vendor/a.py": "python", "app/vendor/node_modules/a.py": "vendored", "vendor/a.py": "vendored"})
}

func TestAScanThatEntersNoChildRepositorySaysSo(t *testing.T) {
	u := newUser(t, map[string]string{".gitignore": "/repos\n", "README": "A workspace.\n", "repos/api/a.py": "x = 1\n"})
	gittest.Run(t, u.dir, "init")
	gittest.Run(t, "repos/api", "init")
	_, stderr := u.run(exitDone, "scan")
	wantText(t, stderr, "ignored or nested", "repos/api", "scan each on its own")
}
