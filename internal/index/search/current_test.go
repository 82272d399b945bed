package search

import (
	"testing"

	"irisd/internal/record"
	"irisd/store"
)

func TestARevisionLeavesTheIndex(t *testing.T) {
	r := newRig(t)
	r.scan(tree{"a.go": "wallet"})
	current := r.published().Snapshot

	entry := record.Entry{Path: "a.go", Language: "go", Hash: record.HashOf([]byte("cheque")), Result: record.Key{2}}
	var batch store.Batch
	batch.PutSource(entry.Hash, "cheque")
	r.check(r.db.Commit(&batch))
	release := &record.Scan{Root: root, Rev: "v1"}
	r.check(r.db.SaveScan(release, []record.Entry{entry}))
	u := NewUpdater(r.db, root)
	u.Add(entry, "cheque", nil, nil)
	r.check(u.Finish(t.Context(), release, []record.Entry{entry}))
	r.wantContaining(r.open(release), "a.go", "cheque")
	if r.published().Snapshot != current {
		t.Error("the revision took the work tree's index")
	}
}

func TestAnOverwrittenResultIsIndexedAgain(t *testing.T) {
	for _, how := range []string{"Add", "Forget"} {
		r := newRig(t)
		// With enough other files, the first segment outlives a.go.
		files := tree{"a.go": "alpha", "b.go": "beta", "c.go": "gamma", "d.go": "delta"}
		r.scan(files)
		u := NewUpdater(r.db, root)
		scan, entries := r.save(files, u)
		result := &record.Result{Intent: "Prices parcels."}
		var batch store.Batch
		batch.PutResult(entries[0].ResultKey(), result)
		r.check(r.db.Commit(&batch))
		if how == "Add" {
			u.Add(entries[0], "alpha", nil, result)
			r.check(u.Finish(t.Context(), scan, entries))
		} else {
			r.check(Forget(r.db, []record.FileKey{entries[0].ResultKey()}))
		}
		wantNewWords := func(x *Index) {
			t.Helper()
			if hits := r.search(x, "parcels", "", 5); len(hits) != 1 || hits[0].Path != "a.go" {
				t.Errorf("after %s, the new words find %v", how, hits)
			}
		}
		wantNewWords(r.open(scan))

		files["a.go"] = "omega"
		r.scan(files)
		files["a.go"] = "alpha"
		wantNewWords(r.scan(files))
	}
}
