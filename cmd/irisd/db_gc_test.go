package main

import "testing"

func TestPurgeNamesTheRootsThatStillHoldItsFiles(t *testing.T) {
	u := newUser(t, shop)
	u.ok("scan", ".", "cart", "mail")
	wantFields(t, u.ok("db", "gc", "--purge", "cart", "--dry-run", "--json"), map[string]string{"overlapping": `["` + u.dir + `"]`})
	wantText(t, u.ok("db", "gc", "--purge", "."), u.dir+"/cart was scanned too", u.dir+"/mail was scanned too")
}
