package boltfile

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"
)

const pageSize = 1024

// read reads a file's bytes, takes no pair, and returns the faults too.
func read(data []byte) (f *File, faults []string) {
	f = Read(bytes.NewReader(data), uint64(len(data)), pageSize, Visitor{
		Take:  func(string, Pair) bool { return false },
		Fault: func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) },
	})
	return f, faults
}

// churned returns a file after many puts and deletes, and what it holds.
func churned(t *testing.T) ([]byte, map[string]string) {
	path, random, want := filepath.Join(t.TempDir(), "db"), rand.New(rand.NewPCG(1, 2)), map[string]string{}
	db, err := bolt.Open(path, 0o600, &bolt.Options{PageSize: pageSize, NoSync: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for round := range 60 {
		err := db.Update(func(tx *bolt.Tx) error {
			b, err := tx.CreateBucketIfNotExists([]byte("pairs"))
			for i := 0; i < 40 && err == nil; i++ {
				key, value := fmt.Sprint(random.IntN(200)), bytes.Repeat([]byte{byte(round)}, 1+random.IntN(1<<random.IntN(12)))
				if random.IntN(4) <= round%3 {
					delete(want, key)
					err = b.Delete([]byte(key))
				} else {
					want[key], err = string(value), b.Put([]byte(key), value)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(path)
		if _, faults := read(data); err != nil || len(faults) > 0 {
			t.Fatalf("round %d: %v, %q", round, err, faults)
		}
	}
	data, _ := os.ReadFile(path)
	return data, want
}

func TestReadAgreesWithBbolt(t *testing.T) {
	data, want := churned(t)
	got := map[string]string{}
	f, _ := read(data)
	for _, p := range f.Top.Buckets[0].Pairs {
		got[string(p.Key)] = string(p.Value)
		if !bytes.HasPrefix(data[p.Offset:], slices.Concat(p.Key, p.Value)) {
			t.Errorf("pair %q is not at its offset", p.Key)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("read %d pairs that differ from the %d that were put", len(got), len(want))
	}
}

func TestEveryFlipInTheFreeListIsAFault(t *testing.T) {
	data, _ := churned(t)
	pages := Pages{data, pageSize}
	f, _ := read(data)
	meta, _ := pages.Meta(f.Tx % 2)
	free, _ := pages.Free(meta.Freelist)
	list := pages.At(meta.Freelist)[:headerSize+8*len(free)]
	for bit := range 8 * len(list) {
		list[bit/8] ^= 1 << (bit % 8)
		if _, faults := read(data); len(faults) == 0 {
			t.Errorf("bit %d went unnoticed", bit)
		}
		list[bit/8] ^= 1 << (bit % 8)
	}
}

func TestNoDamageMakesItPanic(t *testing.T) {
	sound, _ := churned(t)
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		data := bytes.Clone(sound)
		for range 40 {
			data[random.IntN(len(data)/pageSize)*pageSize+random.IntN(96)] ^= 1 << random.IntN(8)
		}
		end := len(data) - random.IntN(2)*random.IntN(len(data))
		f, _ := read(data[:end])
		for pair := range f.Strays(8) {
			if len(pair.Key) > 8 {
				t.Fatalf("a stray has the key %q", pair.Key)
			}
		}
		if f.Err != nil {
			t.Fatalf("it read beyond the file: %v", f.Err)
		}
	}
}

// rootOf returns the root page of the bucket that churned fills.
func rootOf(data []byte) uint64 {
	pages := Pages{data, pageSize}
	f, _ := read(data)
	meta, _ := pages.Meta(f.Tx % 2)
	return native.Uint64(pages.At(meta.Root).valueOf([]byte("pairs")))
}

func TestFinderAgreesWithBbolt(t *testing.T) {
	data, want := churned(t)
	root := rootOf(data)
	var finder Finder
	finder.Reset(bytes.NewReader(data), uint64(len(data)), pageSize)
	for n := -1; n <= 200; n++ {
		key := fmt.Sprint(n)
		if got, err := finder.Find(root, []byte(key)); err != nil || string(got) != want[key] {
			t.Errorf("key %s has %d bytes (%v), want %d", key, len(got), err, len(want[key]))
		}
	}
}

func TestFinderStopsAtABranchThatIsItsOwnChild(t *testing.T) {
	data, _ := churned(t)
	root := rootOf(data)
	native.PutUint64(data[root*pageSize+headerSize+8:], root)
	var finder Finder
	finder.Reset(bytes.NewReader(data), uint64(len(data)), pageSize)
	if _, err := finder.Find(root, nil); !errors.Is(err, PageError(root)) {
		t.Errorf("the error is %v, want one that names page %d", err, root)
	}
}
