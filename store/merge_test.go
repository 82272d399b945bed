package store

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"

	"irisd/internal/record"
)

func isSound(t *testing.T, db *DB) {
	t.Helper()
	equal(t, must(Check(db.path)).Faults, []string{})
}

// saveAt saves a paid scan of /repo that is named after the hour at which it finished.
func saveAt(t *testing.T, db *DB, hour int64, entries ...record.Entry) {
	t.Helper()
	ok(t, db.SaveScan(&record.Scan{ID: fmt.Sprint(hour), Root: "/repo", Strategy: "one", Finished: time.Unix(3600*hour, 0)}, entries))
}

func idsOf(scans []record.Scan, _ error) []string {
	return mapped(scans, func(s record.Scan) string { return s.ID })
}

func TestMergeOrdersScansByTimeAndCountsEachOnce(t *testing.T) {
	ours, theirs := newDB(t), newDB(t)
	for _, hour := range []int64{1, 4, 7} {
		saveAt(t, ours, hour)
	}
	for _, hour := range []int64{2, 3, 5, 6} {
		saveAt(t, theirs, hour)
	}
	ok(t, theirs.SaveScan(&record.Scan{ID: "side", Root: "/repo", Comparison: true}, nil))
	ok(t, ours.DeleteScans("/repo", []string{"4"}))
	ok(t, theirs.DeleteScans("/repo", []string{"2"}))
	equal(t, must(ours.Merge(t.Context(), theirs.path)).Added, Counts{"scans": 3, "receipts": 1})
	equal(t, idsOf(ours.Scans("/repo")), []string{"1", "3", "5", "6", "7"})
	equal(t, must(ours.LatestScan("/repo")).ID, "7")
	equal(t, len(must(ours.ComparedRoots())), 0)

	ok(t, ours.DeleteScans("/repo", []string{"3"}))
	ok(t, theirs.DeleteScans("/repo", []string{"5"}))
	saveAt(t, theirs, 8)
	equal(t, must(ours.Merge(t.Context(), theirs.path)).Added, Counts{"scans": 1})
	equal(t, idsOf(ours.Scans("/repo")), []string{"1", "5", "6", "7", "8"})
	equal(t, idsOf(ours.Receipts("/repo")), []string{"2", "3", "4"})
	isSound(t, ours)
}

func TestScanThatAMergeMovedGetsNoReceipt(t *testing.T) {
	ours, theirs := newDB(t), newDB(t)
	saveAt(t, theirs, 1)
	saveAt(t, ours, 2)
	stored := must(ours.prefixed(scans, nil))
	must(ours.Merge(t.Context(), theirs.path))
	untouched(t, ours.path, func() { ok(t, ours.deleteScans(stored, setOf([]string{"2"}))) })
}

func TestMergeTakesLaterOutcomesAndFailures(t *testing.T) {
	ours, theirs := newDB(t), newDB(t)
	request := &record.Request{ID: uuid.NewString()}
	note := func(db *DB, root string, hour int64) {
		ok(t, db.NoteFailure(record.Failure{Root: root, Step: record.StepScan, Last: time.Unix(3600*hour, 0)}))
	}
	for _, db := range []*DB{ours, theirs} {
		var batch Batch
		batch.PutRequest(request)
		ok(t, db.Commit(&batch))
		request.Attempts = 1
	}
	note(ours, "/a", 1)
	note(ours, "/b", 3)
	for _, root := range []string{"/a", "/b", ""} {
		note(theirs, root, 2)
	}
	equal(t, must(ours.Merge(t.Context(), theirs.path)).Added, Counts{"requests": 1, "failures": 1})
	equal(t, must(ours.Requests(""))[0].Ended(), true)
	equal(t, must(ours.Failures("/a"))[0].Last.Unix(), 2*3600)
	equal(t, must(ours.Failures("/b"))[0].Last.Unix(), 3*3600)
}

// A countdown is a context that ends once it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

// saveFiles saves a scan of n files in nested folders.
func saveFiles(t *testing.T, db *DB, n int) {
	t.Helper()
	batch, keys, _ := someResults(0, n)
	var entries []record.Entry
	for i, key := range keys {
		batch.PutSource(key.Hash, fmt.Sprint(i))
		batch.PutOutline(key, &record.Outline{})
		entries = append(entries, record.Entry{Path: fmt.Sprintf("%d/%d/%d", i%3, i%7, i), Hash: key.Hash, Outline: key.Recipe, Result: key.Recipe})
	}
	ok(t, db.Commit(batch))
	saveAt(t, db, 1, entries...)
}

func TestStoppedMergeIsSoundAndIsFinishedByTheNext(t *testing.T) {
	ours, theirs := newDB(t), newDB(t)
	saveFiles(t, theirs, chunkSize+50)
	for steps := 0; ; steps++ {
		_, err := ours.Merge(&countdown{t.Context(), steps}, theirs.path)
		isSound(t, ours)
		if !errors.Is(err, context.Canceled) {
			ok(t, err)
			break
		}
	}
	equal(t, must(Check(ours.path)), must(Check(theirs.path)))
}

func TestAFailedCommitOfSubfoldersLeavesTheirFolderUnmerged(t *testing.T) {
	ours, theirs := newDB(t), newDB(t)
	var entries []record.Entry
	for i := range chunkSize + 1 {
		entries = append(entries, record.Entry{Path: fmt.Sprintf("%04d/%04[1]d.png", i), Skipped: "binary"})
	}
	snapshot := save(t, theirs, entries...)
	ours.timeout = time.Millisecond
	reader, _, err := tryLock(ours.path, reading)
	ok(t, err)
	defer unlock(reader)
	_, err = newMerger(ours, theirs.path).completeFolder(snapshot)
	failsWith(t, err, "another process holds it")
}
