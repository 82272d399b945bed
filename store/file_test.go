package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
	"irisd/migrations"
)

// A second DB on one path meets the first only at the flock, as a second
// process would.
func TestRacingCreatorsAndWritersLoseNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "irisd.db")
	_, err := OpenExisting(path)
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	equal(t, len(must(filepath.Glob(dir))), 0)

	var group sync.WaitGroup
	for n := range 16 {
		shared := sync.OnceValue(func() *DB { return must(Open(path)) })
		for m := 2 * n; m < 2*n+2; m++ {
			group.Go(func() {
				batch, keys, _ := someResults(m, m+1)
				if err := shared().Commit(batch); err != nil || !must(shared().Probe(keys))[0].Found {
					t.Errorf("result %d is lost: %v", m, err)
				}
			})
		}
	}
	group.Wait()
	_, keys, want := someResults(0, 32)
	equal(t, must(must(OpenExisting(path)).Results(keys)), want)
	equal(t, must(os.Stat(dir)).Mode().Perm(), 0o700)
	equal(t, must(os.Stat(path)).Mode(), 0o600)
	equal(t, len(must(os.ReadDir(dir))), 1)
	checkPages(t, path)
}

func TestReadOnlyFile(t *testing.T) {
	db := newDB(t)
	batch, keys, want := someResults(0, 3)
	ok(t, db.Commit(batch))
	ok(t, os.Chmod(db.path, 0o400))
	untouched(t, db.path, func() { equal(t, must(must(OpenExisting(db.path)).Results(keys)), want) })
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, must(bolt.Open("bolt", 0o600, nil)).Close())
	for name, text := range map[string]string{"empty": "", "short": "hello", "long": strings.Repeat("hello", 9999)} {
		ok(t, os.WriteFile(name, []byte(text), 0o600))
	}
	refused := func(path string) {
		_, err := Open(path)
		failsWith(t, err, "not an irisd database")
	}
	for _, path := range []string{"bolt", "empty", "short", "long"} {
		untouched(t, path, func() { refused(path) })
	}
	ok(t, syscall.Mkfifo("fifo", 0o600))
	refused("fifo")
	refused(".")
	checkPages(t, "bolt")
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	db := newDB(t)
	save(t, db)
	tamper(t, db, folders, func(b *bolt.Bucket) error { return b.Put([]byte("of a later kind"), []byte("?")) })
	tamper(t, db, "irisd", func(b *bolt.Bucket) error { return b.Put([]byte("format"), []byte("99")) })
	untouched(t, db.path, func() {
		_, err := Open(db.path)
		failsWith(t, err, "format 99")
		_, err = Check(db.path)
		failsWith(t, err, "format 99")
		batch, _, _ := someResults(0, 1)
		failsWith(t, db.Commit(batch), "upgrade irisd")
	})
}

func TestLockTimesOut(t *testing.T) {
	db := newDB(t)
	db.timeout = 10 * time.Millisecond
	holder := must(bolt.Open(db.path, 0, nil))
	defer holder.Close()
	_, err := db.Roots()
	failsWith(t, err, "another process holds it")
}

func TestWaiterFollowsAReplacedFile(t *testing.T) {
	db, replacement := newDB(t), must(Open(filepath.Join(t.TempDir(), "replacement")))
	holder := must(bolt.Open(db.path, 0, nil))
	batch, keys, want := someResults(0, 3)
	done := make(chan error)
	go func() { done <- db.Commit(batch) }()
	time.Sleep(5 * pollInterval)
	ok(t, os.Rename(replacement.path, db.path))
	ok(t, holder.Close())
	ok(t, <-done)
	equal(t, must(db.Results(keys)), want)
}

func TestBusyProcessLetsOthersIn(t *testing.T) {
	for _, mode := range []access{reading, writing} {
		busy := newDB(t)
		other := must(OpenExisting(busy.path))
		var stop atomic.Bool
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				for !stop.Load() {
					_ = busy.withBolt(mode, func(*mapping) error { time.Sleep(20 * time.Millisecond); return nil })
				}
			})
		}
		time.Sleep(10 * time.Millisecond)
		err := other.transact(!mode, func(*transaction) error { return nil })
		stop.Store(true)
		group.Wait()
		ok(t, err)
	}
}

func TestFullDiskKeepsEarlierWork(t *testing.T) {
	db := newDB(t)
	batch, keys, want := someResults(0, 10)
	ok(t, db.Commit(batch))
	noise := make([]byte, 4<<20)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	batch.PutSource(record.HashOf(noise), string(noise))

	var limit syscall.Rlimit
	ok(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2 << 20, Max: limit.Max}))
	err := db.Commit(batch)
	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	failsWith(t, err, "free some space")
	equal(t, must(db.Results(keys)), want)
	ok(t, db.Commit(batch))
}

func TestDamagedPagesGiveErrorsOrAbsence(t *testing.T) {
	db := newDB(t)
	db.timeout = 0 // A lock that outlives a failure must show at once.
	batch, keys, want := someResults(0, 60)
	extra, _, _ := someResults(60, 70)
	ok(t, db.Commit(batch))
	sound := must(os.ReadFile(db.path))

	var versions [][]byte
	for at := pageSize; at < len(sound); at += pageSize {
		overwritten := bytes.Clone(sound)
		copy(overwritten[at:], bytes.Repeat([]byte{0xa5}, pageSize))
		versions = append(versions, overwritten, sound[:at])
	}
	failures := 0
	for _, version := range versions {
		ok(t, os.WriteFile(db.path, version, 0o600))
		got, readErr := db.Results(keys)
		for i, result := range got {
			if result != nil {
				equal(t, result, want[i])
			}
		}
		for _, err := range []error{readErr, db.Commit(extra)} {
			if err != nil {
				failsWith(t, err, "damaged")
				failures++
			}
		}
	}
	equal(t, failures > 0, true)
	ok(t, os.WriteFile(db.path, sound, 0o600))
}

func TestPagesThatWouldCrashBboltAreRefused(t *testing.T) {
	db := newDB(t)
	batch, keys, _ := someResults(0, 60)
	ok(t, db.Commit(batch))
	var root uint64
	ok(t, db.read(func(tx *transaction) {
		root = uint64(tx.Bucket([]byte(results)).Root())
	}))
	const pageHeaderSize = 16
	sound, native := must(os.ReadFile(db.path)), binary.NativeEndian
	for _, damage := range []func(p []byte){
		func(p []byte) { native.PutUint64(p[pageHeaderSize+8:], root) },  // its own child
		func(p []byte) { native.PutUint32(p[12:], 1) },                   // overflows its neighbour
		func(p []byte) { native.PutUint32(p[12:], 1<<31) },               // overflows the file
		func(p []byte) { native.PutUint32(p[pageHeaderSize+4:], 1<<30) }, // has a huge key
	} {
		version := bytes.Clone(sound)
		damage(version[root*pageSize:])
		ok(t, os.WriteFile(db.path, version, 0o600))
		_, err := db.Results(keys)
		failsWith(t, err, "damaged (page")
		untouched(t, db.path, func() { failsWith(t, db.Commit(batch), "damaged (page") })
	}
	ok(t, os.WriteFile(db.path, sound, 0o600))
}

func TestFormat1TakesTheNewNumberOnlyWithAWrite(t *testing.T) {
	db := newDB(t)
	formatKey := []byte(migrations.FormatKey)
	tamper(t, db, header, func(b *bolt.Bucket) error { return b.Put(formatKey, []byte("1")) })
	untouched(t, db.path, func() { must(must(OpenExisting(db.path)).Roots()) })
	save(t, db, entryAt("a/x", 1))
	ok(t, db.read(func(tx *transaction) { equal(t, string(tx.open(header).Get(formatKey)), "2") }))
}

func TestAReadSeesWhatOthersWroteSinceTheLast(t *testing.T) {
	reader := newDB(t)
	writer := must(Open(reader.path))
	// Some of these commits fit in free pages, and others make the file grow.
	for n := range 60 {
		batch, keys, want := someResults(n, n+1)
		equal(t, must(reader.Results(keys)), []*record.Result{nil})
		ok(t, writer.Commit(batch))
		equal(t, must(reader.Results(keys)), want)
	}
}
