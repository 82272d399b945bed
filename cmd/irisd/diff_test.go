package main

import (
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
)

func TestDiff(t *testing.T) {
	u := newUser(t, nil)
	first := gittest.Commit(t, u.dir, shop)
	u.ok("scan")
	_, log := u.run(exitFailed, "diff")
	wantText(t, log, "only one scan")

	gittest.Run(t, u.dir, "mv", "mail/send.py", "mail/receipt.py")
	gittest.Commit(t, u.dir, map[string]string{"cart/total.go": strings.Replace(shop["cart/total.go"], "len(", "cap(", 1)})
	u.ok("scan")
	wantText(t, u.ok("diff"), "1 file renamed, 1 changed;", "mail/receipt.py renamed from mail/send.py", "changed: Cart.Total")
	wantText(t, u.ok("diff", "--markdown"), "**1 file renamed", "- changed: `Cart.Total`")
	wantText(t, u.ok("diff", "mail/send.py"), "1 file renamed.")

	u.ok("scan")
	wantText(t, u.ok("diff"), "No changes")
	wantFields(t, u.ok("diff", "cart", "--from", first[:10], "--json"), map[string]string{
		"from.commit": `"` + first + `"`, "files.path": `"cart/total.go"`, "other_files": "[]",
		"files.responsibilities.declarations.name": `"Cart.Total"`, "totals.declarations.changed": "1",
	})

	for want, args := range map[string][]string{
		"is the first scan": {"diff", "--to", first}, "no scan is as old as 7d": {"diff", "--from", "7d"}, "neither scan": {"diff", "nowhere"},
	} {
		_, log := u.run(exitFailed, args...)
		wantText(t, log, want)
	}
	u.run(exitUsage, "diff", "--json", "--markdown")
}
