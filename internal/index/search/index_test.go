package search

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/store"
)

func TestContaining(t *testing.T) {
	r := newRig(t)
	x := r.scan(tree{"a.go": "parcelWeight(0x1F) _ ΟΔΟΣ", "b.go": "PARCELWEIGHT = x", "weight/x.go": "", "\xff.go": "x.y"})
	r.wantContaining(x, "a.go b.go", "ParcelWeight")
	r.wantContaining(x, "b.go", "parcelweight", "X")
	r.wantContaining(x, "a.go", "0X1f", "_", "οδος")
	r.wantContaining(x, "\xff.go", "x.y")
	r.wantContaining(x, "", "parcelWeight", "y")
	r.wantContaining(x, "a.go b.go weight/x.go \xff.go")
	r.wantContaining(r.scan(tree{}), "", "x")
}

func TestEntriesSurviveWhole(t *testing.T) {
	want := record.Entry{Path: "\xff", Language: "go", Hash: record.Hash{1}, Outline: record.Key{2}, Result: record.Key{3}, FromModel: true, Failed: "no", Pending: true}
	if got := readEntry(&decoder{Rest: appendEntry(nil, &want)}); got != want {
		t.Errorf("got %+v", got)
	}
	fields := reflect.ValueOf(want)
	for i := range fields.NumField() {
		if name := fields.Type().Field(i).Name; fields.Field(i).IsZero() && name != "Skipped" {
			t.Errorf("a segment must keep an entry's %s too", name)
		}
	}
}

func TestHistoryLeavesNoTrace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return fmt.Sprint("w", random.IntN(12)) }
	r, files := newRig(t), tree{}
	for i := range 150 {
		files[fmt.Sprint("f", i)] = word() + " " + word()
	}
	seen, most := map[record.Key]bool{}, 0
	var x *Index
	for range 60 {
		for range 1 + random.IntN(3) {
			from, to := fmt.Sprint("f", random.IntN(160)), fmt.Sprint("f", random.IntN(160))
			files[to] = files[from] + strings.Repeat(" "+word(), random.IntN(3))
			delete(files, from)
		}
		x = r.scan(files)
		wanted := word()
		var having []string
		for path, text := range files {
			if slices.Contains(strings.Fields(text), wanted) {
				having = append(having, path)
			}
		}
		slices.Sort(having)
		r.wantContaining(x, strings.Join(having, " "), wanted)
		segments := r.published().Segments
		for _, s := range segments {
			seen[s.ID] = true
		}
		most = max(most, len(segments))
	}
	if most != maxSmall+1 && most != maxSmall {
		t.Errorf("there were up to %d segments", most)
	}
	for id := range seen {
		parts := r.parts(id, 1)
		if inUse := slices.ContainsFunc(r.published().Segments, func(s *segment) bool { return s.ID == id }); inUse != (parts[0] != nil) {
			t.Errorf("segment %s: in use %v, but stored %v", id, inUse, !inUse)
		}
	}
	clean := newRig(t)
	if got, want := r.search(x, "w1 w2", "", 40), clean.search(clean.scan(files), "w1 w2", "", 40); !reflect.DeepEqual(got, want) {
		t.Errorf("after many scans:\n%v\nafter one:\n%v", got, want)
	}
}

func TestMoreFilesThanASegmentHolds(t *testing.T) {
	r, files := newRig(t), tree{"z": "rare"}
	for i := range maxFiles {
		files[fmt.Sprint("f", i)] = ""
	}
	r.wantContaining(r.scan(files), "z", "rare")
	files["f0"] = "rare too"
	r.wantContaining(r.scan(files), "f0 z", "rare")
	if s := r.published().Segments; len(s) != 3 || !slices.Equal(s[0].Dead, []int{0}) || s[2].Files != 1 {
		t.Errorf("one edit left %d segments, the last of %d files", len(s), s[len(s)-1].Files)
	}
}

func TestUnusedSegmentsGoHoweverMany(t *testing.T) {
	r := newRig(t)
	ids := []record.Key{{1}, {2}, {3}, {4}}
	for _, id := range ids {
		r.check(r.db.PutSegment(root, id, make([][]byte, 2100))) // more than one commit removes
	}
	r.check(r.db.PublishManifest(root, []byte("{}"), ids[1:2]))
	for i, id := range ids {
		if isStored := r.parts(id, 2100)[2099] != nil; isStored != (i == 1) {
			t.Errorf("segment %d: stored %v", i, isStored)
		}
	}
	if err := r.db.PublishManifest(root, []byte("{}"), ids[3:]); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("publishing a removed segment: %v", err)
	}
}

func TestUnchangedScanWritesNothing(t *testing.T) {
	r, files := newRig(t), tree{"a": "one"}
	r.scan(files)
	u := NewUpdater(r.db, root)
	scan, entries := r.save(files, u)
	before, err := os.ReadFile(r.path)
	r.check(err)
	r.check(u.Finish(t.Context(), scan, entries))
	r.wantContaining(r.open(scan), "a", "one")
	if after, _ := os.ReadFile(r.path); !bytes.Equal(before, after) {
		t.Error("the database changed")
	}
}

func TestScanKilledBeforeItsIndex(t *testing.T) {
	r := newRig(t)
	r.scan(tree{"a": "one", "b": "two"})
	scan, _ := r.save(tree{"a": "two", "c": "two more"}, NewUpdater(r.db, root))
	r.wantContaining(r.open(scan), "a c", "two")
	if r.published().Snapshot != scan.Snapshot {
		t.Error("the index was not saved")
	}
}

func TestReaderOutlivesItsSegments(t *testing.T) {
	r := newRig(t)
	old := r.scan(tree{"a": "one"})
	latest := r.scan(tree{"b": "one more"})
	r.wantContaining(old, "a", "one")
	if r.published().Snapshot != latest.scan.Snapshot {
		t.Error("an old scan's index displaced the latest")
	}
}

func TestTwoScansAtOnce(t *testing.T) {
	r := newRig(t)
	slow := NewUpdater(r.db, root)
	first, entries := r.save(tree{"a": "one"}, slow)
	slow.save(&slow.builder)
	slow.builder = builder{}
	second := r.scan(tree{"b": "one more"}).scan // removes the segment of the first
	r.check(slow.Finish(t.Context(), first, entries))
	r.wantContaining(r.open(first), "a", "one")
	r.wantContaining(r.open(second), "b", "one")
}

func TestDamageIsRepaired(t *testing.T) {
	for part := range 4 {
		r := newRig(t)
		scan := r.scan(tree{"a": "one", "b": "two"}).scan
		id := r.published().Segments[0].ID
		parts := r.parts(id, 4)
		parts[part] = []byte{0x80}
		r.check(r.db.PutSegment(root, id, parts))
		if hits := r.search(r.open(scan), "two", "", 5); len(hits) != 1 || hits[0].Path != "b" {
			t.Errorf("with part %d damaged: %v", part, hits)
		}
		if r.published().Segments[0].ID == id {
			t.Errorf("part %d was left damaged", part)
		}
	}
}

func TestFileWithLostTextMayContainAnything(t *testing.T) {
	r, scan := newRig(t), &record.Scan{Root: root}
	r.check(r.db.SaveScan(scan, []record.Entry{{Path: "lost", Result: record.Key{2}}}))
	r.wantContaining(r.open(scan), "lost", "anything")
}

func TestReadOnlyDatabase(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root may write to any file")
	}
	r := newRig(t)
	scan, _ := r.save(tree{"a": "one"}, NewUpdater(r.db, root))
	r.check(os.Chmod(r.path, 0o400))
	r.wantContaining(r.open(scan), "a", "one")
}
