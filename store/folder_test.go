package store

import (
	"reflect"
	"testing"

	"irisd/internal/record"
)

func TestFolderRecordsKeepEveryField(t *testing.T) {
	// A new field needs a place in appendChild, and here.
	equal(t, reflect.TypeFor[record.Entry]().NumField(), 9)
	equal(t, reflect.TypeFor[record.Summary]().NumField(), 6)
	key := record.KeyOf
	for _, c := range []child{
		{Summary: &record.Summary{Text: "Prices orders", Analyst: "local", Inputs: key("a"), Stale: true}},
		{Summary: &record.Summary{Failed: true}},
		{Entry: record.Entry{Path: "b.go", Failed: "not analysed yet: interrupted", Pending: true}},
		{Entry: record.Entry{Path: "sub"}, Folder: key("b"), Tally: Tally{Files: 300, Skipped: 2, Children: 7, HasStale: true}},
		{Entry: record.Entry{Path: "sub/"}, Folder: key("b"), IsPiece: true},
		{Entry: record.Entry{Path: "\xff\n", Skipped: "binary"}},
		{Entry: record.Entry{Path: "a.go", Language: "go", Hash: record.HashOf(nil), Outline: key("c"), Result: key("d"), FromModel: true, Failed: "refused"}},
	} {
		content := appendChild([]byte(folderMark), &c)
		got, whole := parseFolder(content)
		equal(t, got, []child{c})
		equal(t, whole, true)
		for end := len(folderMark) + 1; end < len(content); end++ {
			if _, whole := parseFolder(content[:end]); whole {
				t.Errorf("%q passes for a whole folder", content[:end])
			}
		}
	}
}
