package search

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"irisd/internal/record"
)

func TestBestFile(t *testing.T) {
	r := newRig(t)
	x := r.scan(tree{
		"net/client.go":      "dial host\n\nwait parcelWeight = base << attempt\nsleep\n\nclose socket",
		"net/client_test.go": "check parcelWeight\nwant parcelWeight\ncheck parcel weight",
		"everything.go":      strings.Repeat("x parcel\n"+strings.Repeat("filling up the file\n", 200)+"weight\n\n", 3),
		"faq.go":             "where is the code that is the way it is",
		"setup.go":           "load cfg from env",
		"paths.go":           "func normalize resolve",
		"invoice.go":         "sum",
		"storage.go":         "import sqlite3",
		"login.go":           "func newOpenid2Client",
	})
	for query, want := range map[string]string{
		"where is the code that computes the parcel weight?": "net/client.go",
		"parcel_weight":              "net/client.go",
		"tests of the parcel weight": "net/client_test.go",
		"environment configuration":  "setup.go",
		"normalisation":              "paths.go",
		"resolution":                 "paths.go",
		"invoices":                   "invoice.go",
		"sqlite":                     "storage.go",
		"sqlite3":                    "storage.go",
		"openid":                     "login.go",
		"where is the":               "faq.go",
	} {
		if hits := r.search(x, query, "", 1); len(hits) != 1 || hits[0].Path != want {
			t.Errorf("%q found %v, want %s", query, hits, want)
		}
	}
	blocks := r.search(x, "parcel weight", "", 1)[0].Blocks
	if len(blocks) != 1 || blocks[0].Label != "wait" || blocks[0].Line != 3 || !reflect.DeepEqual(blocks[0].Ranges, []record.Range{{3, 4}}) {
		t.Errorf("the blocks are %v", blocks)
	}
}

func TestLimitsAndFolders(t *testing.T) {
	r, files := newRig(t), tree{"lib/far.go": "order" + strings.Repeat(" filling", 50), "library.go": "order"}
	for i := range 200 {
		files[fmt.Sprintf("app/%d.go", i)] = "order" + strings.Repeat(" filling", i%9)
	}
	x := r.scan(files)
	all := r.search(x, "order", "", 1000)
	if len(all) != len(files) || !reflect.DeepEqual(all[:7], r.search(x, "order", "", 7)) {
		t.Errorf("%d hits, or they begin differently from a shorter list", len(all))
	}
	for _, below := range []string{"lib", "lib/far.go"} {
		if hits := r.search(x, "order", below, 5); len(hits) != 1 || hits[0].Path != "lib/far.go" {
			t.Errorf("below %s: %v", below, hits)
		}
	}
	long := fmt.Sprint(all) // far more concepts than a matcher holds
	if hits := r.search(x, "order "+long, "", 3); len(hits) != 3 {
		t.Errorf("a long query found %v", hits)
	}
}

func TestTiesGoByPathAcrossSegments(t *testing.T) {
	r, files := newRig(t), tree{}
	var x *Index
	for _, folder := range []string{"c", "a", "b"} {
		for i := range 3 * rerankDepth {
			files[fmt.Sprintf("%s/%02d.go", folder, i)] = "order " + folder + fmt.Sprint(i)
		}
		x = r.scan(files)
	}
	for below, want := range map[string]string{"": "a/00.go a/01.go", "b": "b/00.go b/01.go"} {
		if hits := r.search(x, "order", below, 2); len(hits) != 2 || hits[0].Path+" "+hits[1].Path != want {
			t.Errorf("below %q: %v", below, hits)
		}
	}
}
