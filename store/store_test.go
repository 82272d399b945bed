package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
)

// newDB returns an empty database that must be consistent when the test ends.
func newDB(t testing.TB) *DB {
	t.Helper()
	db := must(Open(filepath.Join(t.TempDir(), "irisd.db")))
	t.Cleanup(func() { checkPages(t, db.path) })
	return db
}

func checkPages(t testing.TB, path string) {
	t.Helper()
	file := must(bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockTimeout}))
	defer file.Close()
	ok(t, file.View(func(tx *bolt.Tx) (all error) {
		for err := range tx.Check() {
			all = errors.Join(all, err)
		}
		return all
	}))
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v\nwant %+v", got, want)
	}
}

func failsWith(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func notFound[T any](_ T, err error) bool { return errors.Is(err, ErrNotFound) }

// untouched fails the test if act changes the file at path.
func untouched(t testing.TB, path string, act func()) {
	t.Helper()
	before := must(os.ReadFile(path))
	act()
	if !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Fatalf("%s changed", path)
	}
}

// tamper changes a database behind the store's back.
func tamper(t testing.TB, db *DB, name bucket, change func(*bolt.Bucket) error) {
	t.Helper()
	file := must(bolt.Open(db.path, 0, nil))
	defer file.Close()
	ok(t, file.Update(func(tx *bolt.Tx) error { return change(tx.Bucket([]byte(name))) }))
}

// spoil flips a bit in the value under key.
func spoil(t testing.TB, db *DB, name bucket, key []byte) {
	t.Helper()
	tamper(t, db, name, func(b *bolt.Bucket) error {
		v := bytes.Clone(b.Get(key))
		v[len(v)/2] ^= 1
		return b.Put(key, v)
	})
}

func keyOf(n int) record.FileKey {
	return record.FileKey{Hash: record.HashOf(fmt.Append(nil, n)), Recipe: record.KeyOf("recipe")}
}

// resultOf returns a result that is partial if n is odd.
func resultOf(n int) *record.Result {
	return &record.Result{
		Intent:   fmt.Sprint("Intent ", n),
		Blocks:   []record.Block{{ID: "a", Elements: record.Elements{State: []string{}}, Ranges: []record.Range{{1, n}}}},
		Metadata: record.Metadata{Analyst: "local", Partial: strings.Repeat("syntax error", n%2)},
	}
}

func someResults(from, to int) (batch *Batch, keys []record.FileKey, want []*record.Result) {
	batch = new(Batch)
	for n := from; n < to; n++ {
		batch.PutResult(keyOf(n), resultOf(n))
		keys, want = append(keys, keyOf(n)), append(want, resultOf(n))
	}
	return batch, keys, want
}

func TestValuesAreAbsentThenStoredThenDamagedThenRepaired(t *testing.T) {
	db, key, question := newDB(t), keyOf(1), record.KeyOf("question")
	outline := &record.Outline{Language: "go", Decls: []record.Decl{{Name: "f", Uses: []int{1}}}}
	answer := &record.Answer{Reads: []record.Read{{Unit: 2, Reason: "generic name"}}}
	var batch Batch
	batch.PutSource(key.Hash, "caf\xe9\x00")
	batch.PutOutline(key, outline)
	batch.PutResult(key, resultOf(1))
	batch.PutAnswer(question, answer)

	absent := func() {
		equal(t, notFound(db.Source(key.Hash)), true)
		equal(t, notFound(db.Outline(key)), true)
		equal(t, must(db.Results([]record.FileKey{key})), []*record.Result{nil})
		equal(t, must(db.Answers([]record.Key{question})), []*record.Answer{nil})
		equal(t, must(db.Probe([]record.FileKey{key})), []Presence{{}})
	}
	present := func() {
		equal(t, must(db.Source(key.Hash)), "caf\xe9\x00")
		equal(t, must(db.Outline(key)), outline)
		equal(t, must(db.Results([]record.FileKey{key, {Hash: key.Hash}})), []*record.Result{resultOf(1), nil})
		equal(t, must(db.Answers([]record.Key{question})), []*record.Answer{answer})
		equal(t, must(db.Probe([]record.FileKey{key})), []Presence{{Found: true, Partial: true}})
	}
	absent()
	ok(t, db.Commit(&batch))
	present()
	untouched(t, db.path, func() { ok(t, db.Commit(&batch, &batch, new(Batch))) })
	for _, it := range batch.items {
		spoil(t, db, it.bucket, it.key)
	}
	absent()
	ok(t, db.Commit(&batch))
	present()
}

func TestEmptyAndLargeSources(t *testing.T) {
	db := newDB(t)
	for _, text := range []string{"", strings.Repeat("a long line\n", 200_000)} {
		var batch Batch
		batch.PutSource(keyOf(0).Hash, text)
		ok(t, db.Commit(&batch))
		equal(t, must(db.Source(keyOf(0).Hash)) == text, true)
		equal(t, 0 < batch.Size() && batch.Size() < 10_000, true)
	}
}

func TestValueUnderAnotherKeyIsAbsent(t *testing.T) {
	db := newDB(t)
	batch, _, _ := someResults(0, 1)
	batch.items[0].key = fileKey(keyOf(1))
	ok(t, db.Commit(batch))
	equal(t, must(db.Results([]record.FileKey{keyOf(1)})), []*record.Result{nil})
}

func TestListsLongerThanAChunk(t *testing.T) {
	db := newDB(t)
	batch, keys, want := someResults(0, chunkSize+3)
	ok(t, db.Commit(batch))
	equal(t, must(db.Results(keys)), want)
	for n, presence := range must(db.Probe(keys)) {
		equal(t, presence, Presence{Found: true, Partial: n%2 == 1})
	}
}

func BenchmarkProbe(b *testing.B) {
	db := newDB(b)
	batch, keys, _ := someResults(0, 10_000)
	ok(b, db.Commit(batch))
	for b.Loop() {
		must(db.Probe(keys))
	}
}

func TestKeysAreListedAcrossChunks(t *testing.T) {
	db := newDB(t)
	want := map[byte][][]byte{}
	var batch Batch
	for prefix, count := range map[byte]int{'a': 3, 'b': 2 * scatteredKeys, 'c': scatteredKeys + 1} {
		for n := range count {
			key := []byte{prefix, byte(n >> 8), byte(n)}
			want[prefix] = append(want[prefix], key)
			batch.put("scratch", key, 0, nil)
		}
	}
	ok(t, db.Commit(&batch))
	for _, prefix := range []byte("abcd") {
		equal(t, must(db.listKeys("scratch", []byte{prefix})), want[prefix])
	}
}
