package pipeline

import (
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func TestLocalScanShowsWhatWasPaidFor(t *testing.T) {
	harmless := func(f *fixture) { f.edit("cart/total.py", "\n\n") }
	for _, c := range []struct {
		name   string
		change func(*fixture)
		folder string // the one to scan
	}{
		{"same root", func(*fixture) {}, ""},
		{"subfolder", func(*fixture) {}, "cart/"},
		{"copy", func(f *fixture) { f.dir = f.copyOf(f.dir) }, ""},
		{"harmless edit", harmless, ""},
		{"harmless edit in a subfolder", harmless, "cart/"},
		{"harmless edit in a copy", func(f *fixture) { f.dir = f.copyOf(f.dir); harmless(f) }, ""},
		{"harmless edit after a mistyped model", func(f *fixture) {
			typo := *f
			typo.serve(func(fakellm.Call) fakellm.Response { return fakellm.Response{Fault: fakellm.UnknownModel} })
			typo.options.Model.Model = "openai:fkae"
			if _, err := typo.try(f.Context()); err == nil {
				f.Fatal("the mistyped model worked")
			}
			harmless(f)
		}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 0)
			f.writeShop()
			f.finishLocally()
			f.serve(fakellm.Analyst)
			want := map[string]string{}
			for path, text := range f.shown(f.finish()) {
				if path == c.folder {
					want["/"] = text
				} else if rest, inside := strings.CutPrefix(path, c.folder); inside {
					want[rest] = text
				}
			}

			server := f.serve(fakellm.Analyst)
			c.change(f)
			f.dir = filepath.Join(f.dir, c.folder)
			for _, scan := range []func() *Report{f.finishLocally, f.finishLocally, f.finish} {
				wantShown(t, f.shown(scan()), want)
			}
			if got := asked(server.Calls()); got != "" {
				t.Errorf("paid again for %s", got)
			}
		})
	}
}

func TestLocalScanShowsASubfolderThatWasPaidFor(t *testing.T) {
	f := newFixture(t, 0)
	f.writeShop()
	f.finishLocally()
	cart := *f
	cart.dir = filepath.Join(f.dir, "cart")
	cart.serve(fakellm.Analyst)
	paid := cart.shown(cart.finish())

	shown := f.shown(f.finishLocally())
	wantText(t, shown["cart/"], paid["/"])
	wantText(t, shown["cart/tax/eu.py"], paid["tax/eu.py"])
	wantText(t, shown["mail/"], "local stale=false")
}

func TestLocalScanAfterARealEdit(t *testing.T) {
	f := newFixture(t, 0)
	f.writeShop()
	server := f.serve(fakellm.Analyst)
	paid := f.shown(f.finish())
	f.edit("mail/send.py", functions("refund", 1))

	shown := f.shown(f.finishLocally())
	wantText(t, shown["mail/send.py"], "local stale=false")
	wantText(t, shown["mail/"], strings.Replace(paid["mail/"], "stale=false", "stale=true", 1))
	wantText(t, shown["cart/"], paid["cart/"])

	for _, text := range f.shown(f.finish()) {
		wantText(t, text, "openai:fake stale=false")
	}
	wantNothingAskedTwice(t, server.Calls())
}
