package diff

import (
	"testing"

	"irisd/internal/record"
)

func TestAutomaticScansHideNoEarlierEdit(t *testing.T) {
	scans := []record.Scan{{ID: "first"}, {ID: "monday"}, {ID: "edit", Automatic: true}, {ID: "tuesday"}}
	before, err := neighbour(scans, &scans[3])
	if err != nil || before.ID != "monday" || Previous(scans, &scans[3]).ID != "monday" {
		t.Errorf("got %+v, %v", before, err)
	}
}
