package impact

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/query"
)

func locals(a *Answer) (lines []string) {
	for _, local := range a.SameFile {
		lines = append(lines, fmt.Sprint(local.Name, ":", local.Line, " ", local.Guess))
	}
	return lines
}

func TestFollowsAllWaysInTheTargetsFile(t *testing.T) {
	f := newFixture(t, files{
		"core.py": `class Cart:
    def __init__(self): pass
    def grand_total(self): return 1
class Near(Cart): pass
def checkout(cart): return cart.grand_total()
def both(cart): return cart.grand_total() + sure()
def sure(): return Cart().grand_total()
def helper(): pass
REG = {}
REG["a"] = helper
`,
		"user.py":  "from core import checkout\ndef pay(c): return checkout(c)\n",
		"other.py": "from core import both\ndef pay(c): return both(c)\n",
		"sub.py":   "from core import Cart, Near as Base\nclass Sub(Base):\n    pass\nclass Own(Cart):\n    def __init__(self): pass\n",
		"make.py":  "from sub import Sub\ndef make(): return Sub()\n",
		"own.py":   "from sub import Own\ndef make(): return Own()\n",
		"a.ts":     "function lone() {}\nexport { lone }\nexport default lone\n",
		"c.js":     "function late() {}\nmodule.exports = late\ntable.a = late\n",
		"b.js":     "function solo() {}\nmodule.exports = { solo }\n",
	})
	answer := f.ask(0, "Cart.grand_total")
	f.want("behind a guess", chains(answer), "1 other.py pay both sure Cart.grand_total", "1 user.py pay checkout Cart.grand_total?")
	f.want("its own file", locals(answer), "both:6 false", "sure:7 false", "checkout:5 true")
	f.want("an inherited constructor", chains(f.ask(0, "Cart.__init__")),
		"1 other.py pay both sure Cart.__init__",
		"1 sub.py Sub.__init__ Near.__init__ Cart.__init__",
		"2 make.py make Sub.__init__ Near.__init__ Cart.__init__")
	answer = f.ask(0, "helper")
	f.want("top level", locals(answer), ":10 false")
	f.want("top level", kinds(answer), "nothing_found", "top_level core.py", "history")
	f.want("exports", locals(f.ask(0, "lone", "solo", "late")), ":3 false")
}

func TestFindsGoInterfacesAcrossAPackage(t *testing.T) {
	f := newFixture(t, files{
		"go.mod":   "module m\n",
		"a/get.go": "package a\n\nfunc (Mem) Get() int { return 1 }\n\ntype Half struct{}\n\nfunc (Half) Get() int { return 2 }\n",
		"a/put.go": "package a\n\ntype Mem struct {\n\tbase\n\tSize int\n}\n\nfunc (Mem) Put() {}\n\ntype base struct{}\n\nfunc (base) Close() {}\n",
		"a/i.go":   "package a\n\ntype Store interface {\n\tGet() int\n\tPut()\n\tClose()\n}\n\nfunc First(s Store) int { return s.Get() }\n",
		"b/b.go":   "package b\n\nimport \"m/a\"\n\nfunc F(s a.Store) { s.Get() }\n\nfunc G(m a.Mem) int { return m.Size }\n",
	})
	f.want("an implementation", chains(f.ask(0, "Mem.Get")), "1 a/i.go First Store.Get Mem.Get?", "1 b/b.go F Store.Get Mem.Get?")
	f.want("no implementation", chains(f.ask(0, "Half.Get")))
	f.want("a field", chains(f.ask(0, "Mem.Size")), "1 b/b.go G Mem.Size")
	f.want("a field in its file", chains(f.ask(0, "a/put.go:Mem.Size")), "1 b/b.go G Mem.Size")
}

func TestFollowsALongChainUntilCancelled(t *testing.T) {
	const length = 3000
	var source strings.Builder
	for i := range length {
		fmt.Fprintf(&source, "def f%d():\n    return f%d()\n", i, i+1)
	}
	f := newFixture(t, files{"chain.py": source.String() + fmt.Sprintf("def f%d():\n    pass\n", length)})
	answer := f.ask(0, fmt.Sprint("f", length))
	if len(answer.SameFile) != length {
		t.Errorf("reached %d declarations, want %d", len(answer.SameFile), length)
	}
	s, err := openScope(f.place, nil)
	f.must(err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newWalk(s, changedFiles{"chain.py": answer.Targets[0].Names}).start(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled walk gave %v", err)
	}
}

func TestFindsNamesThatAreElsewhereOrGone(t *testing.T) {
	f := newFixture(t, files{
		"web/__init__.py":      "from .json import jsonify\nfrom .app import App\n",
		"web/json/__init__.py": "def jsonify(): pass\n",
		"web/other.py":         "def jsonify(): pass\nclass Map:\n    def route(self): pass\ndef moved(): pass\n",
		"web/base.py":          "class Base:\n    def route(self): pass\n",
		"web/app.py":           "from .base import Base\nclass App(Base): pass\n",
		"web/user.py":          "from .base import vanished, moved\nfrom .lost import x\n",
	})
	for text, want := range map[string]string{
		"App.route":            "{web/base.py  [Base.route]}",
		"web/app.py:App.route": "{web/base.py  [Base.route]}",
		"web.jsonify":          "{web/json/__init__.py  [jsonify]}",
		"App.nothing":          "no file, folder or declaration",
		"vanished":             "still imported by 1 file: web/user.py; if it is gone, scan a revision that has it and ask with --rev",
		"web/base.py:vanished": "still imported by 1 file: web/user.py",
		"web/lost.py":          "still imported by 1 file: web/user.py; if it is gone",
	} {
		target, err := Find(f.place, text)
		if got := fmt.Sprint(target, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	f.want("a name that moved", kinds(f.ask(0, "moved")), "nothing_found", "missing_import web/user.py", "history")
}

func TestReportsItsLimits(t *testing.T) {
	content := files{"base.py": "class Base:\n    def run(self): pass\n", "x.scala": "object X\n"}
	for i := range mostOutlines + 1 {
		content[fmt.Sprintf("sub/s%03d.py", i)] = fmt.Sprintf("from base import Base\nclass S%d(Base):\n    def run(self): pass\n", i)
	}
	f := newFixture(t, content)
	f.want("subtypes", kinds(f.ask(0, "Base.run")), "limit sub/s150.py", "history")
	var limits []string
	for _, gap := range f.ask(0, "sub").Unresolved {
		if gap.Kind == "limit" {
			limits = append(limits, fmt.Sprint(gap.Paths[0], " ", len(gap.Paths)))
		}
	}
	f.want("declarations and names", limits, "sub/s050.py 101", "x.scala 1")
}

func TestOneSharedCommitYieldsToBetterEvidence(t *testing.T) {
	f := newFixture(t, shop)
	gittest.Commit(t, f.dir, shop)
	gittest.Commit(t, f.dir, files{"cart/cart.go": shop["cart/cart.go"] + "// x\n", "web/footer_test.go": shop["web/footer_test.go"] + "// x\n"})
	f.scan(f.dir)
	for target, want := range map[string]bool{"Cart.Total": false, "cart/cart.go": true, "Unused": true} {
		got := strings.Join(reasons(f.ask(0, target)), "\n")
		if strings.Contains(got, "footer_test.go") != want {
			t.Errorf("%s has the tests:\n%s", target, got)
		}
	}
}

func TestSaysThatARootIsAPart(t *testing.T) {
	f := newFixture(t, shop)
	gittest.Commit(t, f.dir, shop)
	f.scan(filepath.Join(f.dir, "cart"))
	f.want("gaps", kinds(f.ask(0, "Unused")), "nothing_found", "scope")
	place, err := query.Locate(f.db, filepath.Join(f.dir, "cart/cart.go"))
	f.must(err)
	wide, err := place.Widest()
	f.must(err)
	f.want("the widest scan", []string{wide.Scan.Root, wide.Path, wide.Narrowness()}, f.dir, "cart/cart.go", "")
}

func TestAMethodWithACommonNameIsNotSoughtEverywhere(t *testing.T) {
	f := newFixture(t, shop)
	defer func(old int) { mostMentions = old }(mostMentions)
	mostMentions = 2
	var said []string
	for _, gap := range f.ask(0, "Cart.Total").Unresolved {
		if gap.Kind == "limit" || gap.Kind == "unknown_type" {
			said = append(said, gap.Message)
		}
	}
	f.want("gaps", said, "Calls of Total on values of unknown type were sought only in files linked to the targets, since over 2 files have such a name.")
}
