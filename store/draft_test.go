package store

import (
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestOnlyTheDraftsOfKilledProcessesAreRemoved(t *testing.T) {
	uses := map[string]func(*DB) error{
		"compact": (*DB).Compact,
		"check": func(db *DB) error {
			_, err := Check(db.path)
			return err
		},
		"scan": func(db *DB) error {
			must(db.Pin(t.Context()))()
			return nil
		},
	}
	for name, use := range uses {
		t.Run(name, func(t *testing.T) {
			db := must(Open(filepath.Join(t.TempDir(), "irisd.db")))
			leaveEmpty := func(*bolt.DB) error { return nil }
			live := must(newDraft(db.path, leaveEmpty))
			defer live.remove()
			killed := must(newDraft(db.path, leaveEmpty))
			unlock(killed.folder)
			usersOwn := db.path + ".new-2"
			must(0, os.Mkdir(usersOwn, 0o700))

			must(0, use(db))
			left := must(filepath.Glob(db.path + ".new-*"))
			equal(t, setOf(left), setOf([]string{live.folder.Name(), usersOwn}))
			must(os.Stat(live.path))
		})
	}
}
