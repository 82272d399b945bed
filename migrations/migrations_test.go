package migrations

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

var trailKey = []byte("trail")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *bolt.DB {
	t.Helper()
	db, err := bolt.Open(path, 0o600, nil)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func inFormat(t *testing.T, format int) *bolt.DB {
	t.Helper()
	db := open(t, filepath.Join(t.TempDir(), "db"))
	must(t, db.Update(func(tx *bolt.Tx) error { return setFormat(tx, format) }))
	return db
}

// mark returns a step that adds letter to the trail and then returns err.
func mark(letter string, err error) step {
	return func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte(Bucket))
		return errors.Join(b.Put(trailKey, []byte(string(b.Get(trailKey))+letter)), err)
	}
}

// expect compares the format number followed by the trail.
func expect(t *testing.T, db *bolt.DB, want string) {
	t.Helper()
	must(t, db.View(func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte(Bucket))
		if got := string(b.Get([]byte(FormatKey))) + string(b.Get(trailKey)); got != want {
			t.Errorf("%s holds %q, want %q", db.Path(), got, want)
		}
		return nil
	}))
}

func TestNewDatabaseIsInFormat2(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "db"))
	must(t, db.Update(Mark))
	must(t, db.View(Check))
	expect(t, db, "2")
}

func TestFormat1IsReadAsItIs(t *testing.T) {
	db := inFormat(t, 1)
	must(t, db.View(Check))
	must(t, Upgrade(db))
	expect(t, db, "1")
	if extra, _ := filepath.Glob(db.Path() + "?*"); extra != nil {
		t.Errorf("an upgrade with nothing to do left %v", extra)
	}
}

func TestAnUpgradePassesFormatsThatOnlyAdd(t *testing.T) {
	db := inFormat(t, 1)
	steps := history{nil, mark("a", nil), nil}
	if err := db.View(steps.check); !errors.Is(err, ErrOutdated) {
		t.Errorf("the check gave %v", err)
	}
	must(t, steps.upgrade(db))
	expect(t, db, "4a")
}

func TestStepsRunInOrderAfterABackup(t *testing.T) {
	db, h := inFormat(t, 2), history{mark("a", nil), mark("b", nil), mark("c", nil)}
	if err := db.View(h.check); !errors.Is(err, ErrOutdated) {
		t.Errorf("check = %v, want ErrOutdated", err)
	}
	must(t, h.upgrade(db))
	must(t, db.View(h.check))
	expect(t, db, "4bc")

	backup := db.Path() + ".format-2.bak"
	info, err := os.Stat(backup)
	must(t, err)
	if info.Mode() != 0o600 {
		t.Errorf("the backup has mode %v", info.Mode())
	}
	expect(t, open(t, backup), "2")
}

func TestFailedStepRollsBackAndResumes(t *testing.T) {
	failure := errors.New("failure")
	db, h := inFormat(t, 1), history{mark("a", nil), mark("b", failure), mark("c", nil)}
	if err := h.upgrade(db); !errors.Is(err, failure) || !strings.Contains(err.Error(), ".format-1.bak") {
		t.Fatalf("upgrade = %v, want the cause and the backup's name", err)
	}
	expect(t, db, "2a")

	h[1] = mark("b", nil)
	must(t, h.upgrade(db))
	expect(t, db, "4abc")
	expect(t, open(t, db.Path()+".format-1.bak"), "1")
}

func TestNoStepRunsWithoutABackup(t *testing.T) {
	db := inFormat(t, 1)
	must(t, os.Mkdir(db.Path()+".format-1.bak", 0o700))
	if err := (history{mark("a", nil)}).upgrade(db); err == nil {
		t.Error("upgrade succeeded")
	}
	expect(t, db, "1")
}

func TestUnknownFormatsAreLeftAlone(t *testing.T) {
	for format, want := range map[int]string{0: "damaged", 3: "upgrade irisd"} {
		db := inFormat(t, format)
		before, err := os.ReadFile(db.Path())
		must(t, err)
		if err := (history{mark("a", nil)}).upgrade(db); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("format %d: upgrade = %v, want %q", format, err, want)
		}
		if after, _ := os.ReadFile(db.Path()); !bytes.Equal(before, after) {
			t.Errorf("format %d: the file changed", format)
		}
	}
}
