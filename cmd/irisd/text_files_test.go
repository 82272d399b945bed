package main

import (
	"strings"
	"testing"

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
