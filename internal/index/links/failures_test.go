package links_test

// These tests put every operation that reads links through each read that can go wrong.

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/digest"
	"irisd/internal/query/impact"
	"irisd/internal/query/kwic"
	querylinks "irisd/internal/query/links"
	"irisd/internal/query/overview"
	"irisd/internal/query/review"
	"irisd/internal/query/search"
	"irisd/internal/record"
	"irisd/internal/render/codemap"
	"irisd/internal/render/report"
)

var errUnreadable = errors.New("the disk has failed")

var shop = map[string]string{
	"go.mod":            "module shop\n",
	"cart/base.go":      "package cart\n\ntype Base struct{}\n\nfunc (Base) Count() int { return 0 }\n",
	"cart/cart.go":      "package cart\n\nimport \"fmt\"\n\ntype Cart struct{ Base }\n\nfunc Total(c Cart) string { return fmt.Sprint(c.Count()) }\n",
	"cart/cart_test.go": "package cart\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) { Total(Cart{}) }\n",
	"pay/pay.go":        "package pay\n\nimport \"shop/cart\"\n\nfunc Charge(c cart.Cart) string { return cart.Total(c) }\n",
	"main.go":           "package main\n\nimport (\n\t\"shop/cart\"\n\t\"shop/pay\"\n)\n\nfunc main() { pay.Charge(cart.Cart{}) }\n",
}

type operation func() (any, error)

// operations scans a repository before and after an edit, and returns what can be asked of it.
func operations(t *testing.T) (*repository, *record.Scan, map[string]operation) {
	r := newRepository(t)
	earlier := r.scan(shop)
	since := time.Now()
	edited := maps.Clone(shop)
	edited["cart/cart.go"] = strings.Replace(shop["cart/cart.go"], "c Cart", "c Cart, tax int", 1)
	scan := r.scan(edited)
	now := time.Now()
	changes := must(diff.Between(r.db, earlier, scan, ""))(t)
	whole := query.Whole(r.db, scan)
	ctx := t.Context()
	detail := func(kind report.Kind, id string) operation {
		return func() (any, error) { return must(report.Open(whole, report.Options{}))(t).Detail(ctx, kind, id) }
	}
	return r, scan, map[string]operation{
		"overview": func() (any, error) { return overview.Of(ctx, whole, overview.Options{NoHistory: true}) },
		"digest":   func() (any, error) { return digest.Of(ctx, r.db, digest.Options{Now: now, Since: since}) },
		"review":   func() (any, error) { return review.Of(ctx, r.db, changes, review.Options{}) },
		"page":     detail(report.FileKind, "cart/cart.go"),
		"diagram":  detail(report.DiagramKind, "/"),
		"search": func() (any, error) {
			return search.At(whole, strings.Repeat("the charge of a cart has the wrong total ", 9), 5)
		},
		"impact": func() (any, error) {
			return impact.Of(ctx, whole, []impact.Target{{Path: "cart/base.go"}}, impact.Options{})
		},
		"kwic": func() (any, error) {
			result, err := kwic.Run(ctx, r.db, kwic.Request{Place: whole, Query: record.ConcordanceQuery{Text: "Cart.Count"}})
			return result, err
		},
		"map": func() (any, error) {
			var b strings.Builder
			_, err := codemap.Write(ctx, &b, whole, 1000)
			return b.String(), err
		},
		"folder": func() (any, error) {
			answer, err := querylinks.At(whole, "")
			if err != nil {
				return nil, err
			}
			return answer.Folder()
		},
	}
}

// atRead lets a test interfere with one read of pages, by its number from now.
type atRead struct{ left atomic.Int64 }

func newAtRead(t *testing.T, interfere func() error) *atRead {
	at := &atRead{}
	links.BeforeEachRead(t, func() error {
		if at.left.Add(-1) == 0 {
			return interfere()
		}
		return nil
	})
	return at
}

// each runs an operation once for each of its reads, with the interference at that one.
func (at *atRead) each(t *testing.T, run operation, check func(read int64, result string, err error)) {
	for read := int64(1); ; read++ {
		at.left.Store(read)
		result, err := run()
		if at.left.Swap(0) > 0 {
			if read == 1 {
				t.Error("no page was read")
			}
			return
		}
		check(read, jsonOf(t, result), err)
	}
}

func jsonOf(t *testing.T, value any) string { return string(must(json.Marshal(value))(t)) }

func TestNoOperationHidesAFailedRead(t *testing.T) {
	_, _, all := operations(t)
	at := newAtRead(t, func() error { return errUnreadable })
	for name, run := range all {
		t.Run(name, func(t *testing.T) {
			at.each(t, run, func(read int64, result string, err error) {
				// A digest tells of one repository's failure, and goes on to the others.
				if !errors.Is(err, errUnreadable) && !strings.Contains(result, errUnreadable.Error()) {
					t.Errorf("read %d failed, and the error is %v", read, err)
				}
			})
		})
	}
}

func TestNoOperationNoticesALaterGraph(t *testing.T) {
	r, scan, all := operations(t)
	at := newAtRead(t, func() error { return r.db.PublishLinks(scan.Series(), []byte("{}"), nil) })
	for name, run := range all {
		t.Run(name, func(t *testing.T) {
			want := jsonOf(t, must(run())(t))
			restoreAndRun := func() (any, error) {
				read := at.left.Swap(0)
				r.open(scan)
				at.left.Store(read)
				return run()
			}
			at.each(t, restoreAndRun, func(read int64, result string, err error) {
				if err != nil || result != want {
					t.Errorf("the pages went before read %d, and the result is\n%s\nwant\n%s\n%v", read, result, want, err)
				}
			})
		})
	}
}

func TestAReportRecoversFromAFailedRead(t *testing.T) {
	r := newRepository(t)
	whole := query.Whole(r.db, r.scan(shop))
	at := newAtRead(t, func() error { return errUnreadable })
	for kind, id := range map[report.Kind]string{report.FileKind: "cart/cart.go", report.DiagramKind: "/"} {
		var kept *report.Report
		first := func() (any, error) {
			kept = must(report.Open(whole, report.Options{}))(t)
			return kept.Detail(t.Context(), kind, id)
		}
		want := jsonOf(t, must(first())(t))
		at.each(t, first, func(read int64, _ string, _ error) {
			if again, err := kept.Detail(t.Context(), kind, id); err != nil || jsonOf(t, again) != want {
				t.Errorf("after read %d failed, the %s is\n%s\nwant\n%s\n%v", read, kind, jsonOf(t, again), want, err)
			}
		})
	}
}

// The resolver goes on after a failed read, with a catalog that then contradicts itself.
func TestResolvingSurvivesAFailedRead(t *testing.T) {
	links.UseTinyPages(t)
	at := newAtRead(t, func() error { return errUnreadable })
	for _, path := range must(filepath.Glob("testdata/*.txt"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := newRepository(t)
			scan := r.scan(readArchive(t, path).files)
			for _, file := range r.open(scan).Files() {
				mentions := func() (any, error) {
					g, err := links.Open(r.db, scan)
					if err != nil {
						return nil, err
					}
					return g.Mentions(file)
				}
				at.each(t, mentions, func(read int64, _ string, err error) {
					if !errors.Is(err, errUnreadable) {
						t.Errorf("read %d failed for %s, and the error is %v", read, file, err)
					}
				})
			}
		})
	}
}
