package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/store"
)

func TestGCDropsOldScansAndKeepsAnswers(t *testing.T) {
	u := newUser(t, shop)
	path, scan := u.newDatabase(), scanWith(fakellm.New(t, fakellm.Analyst).URL, "--json")
	for version := range 4 {
		gittest.Write(t, u.dir, map[string]string{"tax.py": fmt.Sprintf("def rate_%d():\n    return 20\n", version)})
		if u.ok(scan...); version == 1 {
			u.ok("kwic", "return", "--save", "returns")
		}
	}
	before, export, file := u.records(), u.ok("export"), string(bytesOf(t, path))
	wantFields(t, u.ok("db", "gc", "--json", "--dry-run"), map[string]string{"scans": "0"})
	want := map[string]string{"scans": "3", "removed.records.results": "2", "removed.records.outlines": "2"}
	wantFields(t, u.ok("db", "gc", "--json", "--keep", "1", "--dry-run"), want)
	wantSame(t, "a dry run leaves the file alone", string(bytesOf(t, path)) == file, true)

	u.env["IRISD_KEEP"], u.env["IRISD_CONFIG"] = "1", filepath.Join(t.TempDir(), "config.toml")
	succeed(t, os.WriteFile(u.env["IRISD_CONFIG"], fmt.Appendf(nil, "[[repository]]\npath = %q\nkeep = \"all\"\n", u.dir), 0o600))
	wantFields(t, u.ok("db", "gc", "--json", "--dry-run"), map[string]string{"scans": "0"})
	delete(u.env, "IRISD_CONFIG")
	wantFields(t, u.ok("db", "gc", "--json"), want)
	after := u.records()
	for _, name := range []string{"answers", "requests", "subjects", "sources"} {
		wantSame(t, name, after[name], before[name])
	}
	wantSame(t, "export", u.ok("export"), export)
	wantText(t, u.ok("kwic", "--show", "returns"), "tax.py")

	gittest.Write(t, u.dir, map[string]string{"tax.py": "def rate_0():\n    return 20\n"})
	wantFields(t, u.ok(scan...), map[string]string{"files.reused": "1", "requests": "0"})
	u.run(exitUsage, "db", "gc", "--keep", "soon")
}

func TestPinnedDatabaseIsNotSwept(t *testing.T) {
	u := newUser(t, shop)
	db, err := store.Open(u.newDatabase())
	succeed(t, err)
	u.ok("scan")
	release, err := db.Pin(t.Context())
	succeed(t, err)
	_, log := u.run(exitPartial, "db", "gc")
	wantText(t, log, "the sweep was left undone", "under way")
	_, log = u.run(exitFailed, "db", "gc", "--purge", ".")
	wantText(t, log, "under way")
	u.ok("db", "compact")
	release()
	u.ok("db", "gc")
}

func TestPurgeLeavesOnlyWhatIsShared(t *testing.T) {
	u, private := newUser(t, shop), t.TempDir()
	gittest.Write(t, private, shop)
	gittest.Write(t, private, modules("payroll", 5))
	model := fakellm.New(t, fakellm.Analyst)
	u.newDatabase()
	u.ok(scanWith(model.URL)...)
	alone, export := u.records(), u.ok("export")

	path := u.newDatabase()
	u.ok(scanWith(model.URL, private)...)
	u.ok("kwic", "key", "--repo", private, "--save", "keys")
	u.ok(scanWith(model.URL)...)
	var old [][]byte
	editDatabase(t, path, func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("sources")).ForEach(func(_, v []byte) error { old = append(old, bytes.Clone(v)); return nil })
	})
	wantText(t, u.ok("db", "gc", "--purge", private, "--dry-run"), "Would remove 1 scan of", "sources 5")
	succeed(t, os.RemoveAll(private))
	wantText(t, u.ok("db", "gc", "--purge", private), "Removed 1 scan of", "sources 5")

	left, file, found := u.records(), bytesOf(t, path), 0
	for _, name := range []string{"scans", "sources", "outlines", "results", "folders", "answers", "indices", "trees", "views"} {
		wantSame(t, name, left[name], alone[name])
	}
	for _, source := range old {
		if bytes.Contains(file, source) {
			found++
		}
	}
	wantSame(t, "sources in the file's bytes", found, alone["sources"])
	wantSame(t, "export", u.ok("export"), export)
	wantSame(t, "payroll in prompts", strings.Contains(u.ok("prompt", "list", "--json"), "payroll"), false)
	wantFields(t, u.ok(scanWith(model.URL, "--json")...), map[string]string{"requests": "0"})

	_, log := u.run(exitFailed, "db", "gc", "--purge", "cart")
	wantText(t, log, "has no scan of")
	u.run(exitUsage, "db", "gc", "--purge", "")
	u.ok("db", "gc", "--purge", ".")
	wantSame(t, "records left", fmt.Sprint(u.records()), "map[]")
}

func TestCopiesKeepUnknownBucketsAndLinks(t *testing.T) {
	u := newUser(t, shop)
	path := u.newDatabase()
	u.ok("scan")
	export := u.ok("export")
	editDatabase(t, path, func(tx *bolt.Tx) error {
		outer, _ := tx.CreateBucket([]byte("future"))
		inner, _ := outer.CreateBucket([]byte("inner"))
		return errors.Join(outer.SetSequence(7), inner.Put([]byte("key"), []byte("value")))
	})
	link, backup := filepath.Join(t.TempDir(), "link.db"), filepath.Join(t.TempDir(), "backup.db")
	succeed(t, os.Symlink(path, link))
	before := sizeOf(path)
	u.ok("db", "compact", "--db", link)
	wantSame(t, "the linked file has shrunk", sizeOf(path) < before, true)
	u.ok("db", "backup", backup)
	for _, path := range []string{path, backup} {
		info, err := os.Stat(path)
		succeed(t, err)
		wantSame(t, "mode", info.Mode(), 0o600)
		wantSame(t, "export", u.ok("export", "--db", path), export)
		editDatabase(t, path, func(tx *bolt.Tx) error {
			outer := tx.Bucket([]byte("future"))
			wantSame(t, "unknown bucket", fmt.Sprintf("%d %s", outer.Sequence(), outer.Bucket([]byte("inner")).Get([]byte("key"))), "7 value")
			return <-tx.Check()
		})
	}
	for reason, args := range map[string][]string{
		"--force": {backup}, "database itself": {link, "--force"}, "not a regular file": {"cart", "--force"}, "no folder": {"absent/backup.db"},
	} {
		_, log := u.run(exitFailed, append([]string{"db", "backup"}, args...)...)
		wantText(t, log, reason)
	}
}

func TestPurgeRemovesTheMirror(t *testing.T) {
	u := newUser(t, nil)
	u.env["XDG_CACHE_HOME"] = t.TempDir()
	url, _ := u.publish(shop)
	mirrors := func() int {
		found, _ := filepath.Glob(filepath.Join(u.env["XDG_CACHE_HOME"], "irisd", "mirrors", "*.git"))
		return len(found)
	}
	u.ok("scan", url)
	u.ok("db", "gc", "--purge", url, "--dry-run")
	wantSame(t, "mirrors after a dry run", mirrors(), 1)
	u.ok("db", "gc", "--purge", url)
	wantSame(t, "mirrors", mirrors(), 0)
}
