package store

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/uuid"

	"irisd/internal/record"
)

func TestRequestsAreFoundByIDAndBySubject(t *testing.T) {
	db := must(Open(filepath.Join(t.TempDir(), "irisd.db")))
	random := rand.NewChaCha8([32]byte{})
	// A subject's keys span several pages, and those of the next begin in one.
	const subjectCount, each = 12, 90
	var batch Batch
	var last record.Request
	for i := range subjectCount * each {
		last = record.Request{
			ID: must(uuid.NewRandomFromReader(random)).String(), Root: "/caf\xe9", Attempts: i % subjectCount,
			Files: []record.RequestFile{{Path: "a\n\xff.go", Heading: []byte("\n\x00"), View: batch.PutBlob([]byte("view"))}},
		}
		batch.PutRequest(&last, record.KeyOf(fmt.Sprint(last.Attempts)))
	}
	if err := db.Commit(&batch); err != nil {
		t.Fatal(err)
	}
	for subject := range subjectCount {
		found := must(db.RequestsAbout(record.KeyOf(fmt.Sprint(subject))))
		if len(found) != each || found[0].Attempts != subject || found[each-1].Attempts != subject {
			t.Errorf("subject %d has %d requests, want %d of its own", subject, len(found), each)
		}
	}
	for _, prefix := range []string{last.ID, last.ID[:7], last.ID[:9]} {
		if found := must(db.Requests(prefix)); !reflect.DeepEqual(found, []record.Request{last}) {
			t.Errorf("%s finds %+v, want %+v", prefix, found, last)
		}
	}
	if all, none := must(db.Requests("")), must(db.Requests("x1")); len(all) != subjectCount*each || len(none) > 0 {
		t.Errorf("got %d and %d requests", len(all), len(none))
	}
	if blob := must(db.Blobs([]record.Key{last.Files[0].View}))[0]; string(blob) != "view" {
		t.Errorf("the blob is %q", blob)
	}
}
