package review_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/query/diff"
	"irisd/internal/query/outbound"
	"irisd/internal/query/review"
	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

// A tree is files by their paths. In an edit, an empty text deletes a file.
type tree = map[string]string

type project struct {
	*testing.T
	dir      string
	db       *store.DB
	from, to *record.Scan
}

// edited scans a commit of some files, and then the work tree after an edit.
func edited(t *testing.T, files, edit tree) *project {
	t.Helper()
	gittest.Isolate(t)
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	p := &project{T: t, dir: t.TempDir(), db: db}
	gittest.Commit(t, p.dir, files)
	p.from = p.scan()
	gittest.Write(t, p.dir, edit)
	for path, text := range edit {
		if text == "" {
			p.check(os.Remove(filepath.Join(p.dir, path)))
		}
	}
	p.to = p.scan()
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) scan() *record.Scan {
	scanner, err := pipeline.New(pipeline.Options{})
	p.check(err)
	report, err := scanner.Scan(p.Context(), p.db, p.dir)
	p.check(err)
	return &report.Scan
}

func (p *project) review(within string) *review.Review {
	d, err := diff.Between(p.db, p.from, p.to, within)
	p.check(err)
	r, err := review.Of(p.Context(), p.db, d, review.Options{Within: within})
	p.check(err)
	return r
}

func want[T any](t *testing.T, list []T, word func(T) string, wanted ...string) {
	t.Helper()
	var got []string
	for _, item := range list {
		got = append(got, strings.Join(strings.Fields(word(item)), " "))
	}
	if strings.Join(got, "\n") != strings.Join(wanted, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(wanted, "\n"))
	}
}

func named(s review.Signature) string { return fmt.Sprint(s.Change, " ", s.OldName, " ", s.Name) }

func calling(c review.Caller) string {
	return fmt.Sprintf("%s:%d %s uses %s", c.Path, c.Line, c.Name, c.Uses)
}

func TestSignatures(t *testing.T) {
	long := strings.Repeat("a_rather_long_parameter, ", 12)
	var fields string
	for i := range 20 {
		fields += fmt.Sprintf("\tF%d int\n", i)
	}
	for name, c := range map[string]struct {
		file, before, after string
		want                []string
	}{
		"beyond the outline's cut": {"a.py", "def f(" + long + "z=1): pass\n", "def f(" + long + "z=2): pass\n", []string{"changed f"}},
		"a long one that stays":    {"a.py", "def f(" + long + "z): pass\n", "def f(" + long + "z): return 1\n", nil},
		"layout and private names": {"a.py", "def f(a, b='x'): pass\ndef _g(): pass\n", "def f(\n  a,\n  b=\"x\",\n): pass\ndef _g(a): pass\n", nil},
		"a property":               {"a.py", "class A:\n  def x(self): pass\n", "class A:\n  @property\n  def x(self): pass\n", []string{"changed A.x"}},
		"a whole class":            {"a.py", "class A:\n  def x(self): pass\nB = 1\n", "B = 1\n", []string{"removed A"}},
		"a re-export":              {"p/__init__.py", "from .a import x, y\nfrom os import sep\n", "from .a import x\n", []string{"removed y"}},
		"a long default export":    {"a.ts", "export default define([" + long + "1]);\n", "export default define([" + long + "2]);\n", nil},
		"a default function":       {"a.ts", "export default function (" + long + "a) {}\n", "export default function (" + long + "b) {}\n", []string{"changed default"}},
		"Go's fields": {
			"a.go", "package a\ntype T struct {\n" + fields + "\tX, Y int\n\tz int\n\tio.Reader\n}\n",
			"package a\ntype T struct {\n" + fields + "\tX int\n\tY string\n\tz bool\n\tNew int\n}\n",
			[]string{"removed T.Reader", "changed T.Y", "added T.New"},
		},
		"Go's interfaces": {
			"a.go", "package a\ntype I interface {\n\tio.Closer\n}\nfunc (a *T) M() {}\n",
			"package a\ntype I interface {\n\tio.Closer\n\tM()\n}\nfunc (t *T) M() {}\nfunc New() {}\n", []string{"added I.M"},
		},
		"Go's any": {"a.go", "package a\nfunc F(v ...interface{}) {}\n", "package a\nfunc F(v ...any) {}\n", nil},
		"TypeScript": {
			"a.ts", "export interface I {\n  a: Map<K, V>;\n  b:\n    | 1\n    | 2;\n}\nfunction f(a) {}\nfunction g(a) {}\nexport { f };\n",
			"export interface I {\n  a: Map<K, W>;\n  b: 1 | 2;\n}\nfunction f(a, b) {}\nfunction g(a, b) {}\nexport { f };\n",
			[]string{"changed I.a", "changed f"},
		},
		"Rust": {
			"a.rs", "pub struct S {\n    pub a: u8,\n    b: u8,\n}\npub enum E { A(u8), B }\nfn p() {}\n",
			"pub struct S {\n    pub a: u16,\n    b: u16,\n}\npub enum E { A(u8) }\nfn p(a: u8) {}\n", []string{"removed E.B", "changed S.a"},
		},
		"overloads": {
			"A.java", "class A {\n  void m(int a) {}\n  void m(long a) {}\n  private void p() {}\n}\n", "class A {\n  void m(long a) {}\n}\n",
			[]string{"removed A.m"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want(t, edited(t, tree{c.file: c.before}, tree{c.file: c.after}).review("").Signatures, named, c.want...)
		})
	}
}

func TestAMethodThatMovesWithoutItsType(t *testing.T) {
	const method = "func (t T) M() int {\n\treturn 1\n}\n"
	r := edited(t, tree{"a/a.go": "package a\ntype T int\nfunc F() {}\n" + method},
		tree{"a/a.go": "package a\ntype T = b.T\nfunc F() {}\n", "b/b.go": "package b\ntype T int\n" + method}).review("")
	want(t, r.Signatures, named, "changed T", "moved T.M")
}

func TestCallersThatWereNotTouched(t *testing.T) {
	const old = "func old() int {\n\treturn 1 +\n\t\t2\n}\n"
	r := edited(t, tree{
		"go.mod": "module shop\n",
		"a.go":   "package a\nfunc save(a int) {}\nfunc alone(a int) {}\nfunc Stays() {}\n" + old,
		"b.go":   "package a\nfunc twice() {\n\tsave(1)\n\tsave(2)\n}\nfunc wrapped() {\n\tsave(\n\t\t1,\n\t)\n}\nfunc late() { old() }\n",
		"c.go":   "package a\nfunc forgotten() { save(3) }\n",
	}, tree{
		"a.go": "package a\nfunc save(a, b int) {}\nfunc alone(a, b int) {}\n" + strings.Replace(old, "old", "fresh", 1),
		"b.go": "package a\nfunc twice() {\n\tsave(1, 1)\n\tsave(2)\n}\nfunc wrapped() {\n\tsave(\n\t\t1,\n\t\t2,\n\t)\n}\nfunc late() { old() }\nfunc Stays() {}\n",
	}).review("")
	want(t, r.Signatures, named, "renamed old fresh", "changed save")
	want(t, r.Callers, calling, "b.go:12 late uses fresh", "b.go:4 twice uses save", "c.go:2 forgotten uses save")
}

func TestWhatBreaksTheProductComesBeforeWhatBreaksTests(t *testing.T) {
	r := edited(t, tree{
		"go.mod":    "module shop\n",
		"a.go":      "package a\nfunc Tested(a int) {}\nfunc Used(a int) {}\n",
		"b.go":      "package a\nfunc run() { Used(1) }\n",
		"a_test.go": "package a\nfunc one() { Tested(1) }\nfunc two() { Tested(2) }\n",
	}, tree{
		"a.go": "package a\nfunc Tested(a, b int) {}\nfunc Used(a, b int) {}\n",
	}).review("")
	want(t, r.Signatures, named, "changed Used", "changed Tested")
}

func TestACallerIsFoundAmongManyEdits(t *testing.T) {
	user := func(value int) string {
		text := "from a import f\n"
		for i := range 600 {
			text += fmt.Sprintf("def g%d():\n    return %d\n", i, 1000*value+i)
			if i == 300 {
				text += "def forgotten(): f(1)\n"
			}
		}
		return text
	}
	r := edited(t, tree{"a.py": "def f(a): pass\n", "b.py": user(1)}, tree{"a.py": "def f(a, b): pass\n", "b.py": user(2)}).review("")
	want(t, r.Callers, calling, "b.py:604 forgotten uses f")
}

func TestCallersOutsideThePathMayHaveBeenUpdated(t *testing.T) {
	const use = "from lib.a import f\n"
	p := edited(t, tree{
		"lib/a.py": "def f(a): pass\n", "app/edited.py": use + "def updated(): f(1)\ndef forgotten(): f(2)\n",
		"app/same.py": use + "def same(): f(3)\n", "app/old.py": use + "def moved(): f(4)\n",
	}, tree{
		"lib/a.py": "def f(a, b): pass\n", "app/edited.py": use + "def updated(): f(1, 1)\ndef forgotten(): f(2)\n",
		"app/added.py": use + "def added(): f(5, 5)\n", "app/old.py": "", "app/new.py": use + "def moved(): f(4)\n",
	})
	for _, path := range []string{"", "lib"} {
		d, err := diff.Between(p.db, p.from, p.to, path)
		p.check(err)
		r, err := review.Of(t.Context(), p.db, d, review.Options{})
		p.check(err)
		slices.SortFunc(r.Callers, func(a, b review.Caller) int { return strings.Compare(a.Path, b.Path) })
		want(t, r.Callers, calling, "app/edited.py:3 forgotten uses f", "app/new.py:2 moved uses f", "app/same.py:2 same uses f")
		if updated := r.Signatures[0].Updated; updated != 2 {
			t.Errorf("in %q, %d callers were updated, want 2", path, updated)
		}
	}
}

func TestTestsAndWhatNoneReaches(t *testing.T) {
	const cart = "class Cart:\n  def total(self): return _sum(%d)\n  def spare(self): return %[1]d\ndef _sum(a): return a + %[1]d\n"
	r := edited(t, tree{
		"cart.py": fmt.Sprintf(cart, 1), "gone.py": "def f(): pass\n",
		"tests/test_cart.py": "from cart import Cart\ndef test_total(): Cart().total()\n",
		"tests/test_f.py":    "from gone import f\ndef test_f(): f()\n",
	}, tree{"cart.py": fmt.Sprintf(cart, 2), "gone.py": ""}).review("")
	want(t, r.Untested, func(u review.Untested) string { return u.Name }, "Cart.spare")
	if len(r.Tests) != 2 {
		t.Errorf("got %v, want the test of the edit and that of the removed function", r.Tests)
	}
	r = edited(t, tree{"a.py": "def f(): return 1\n"}, tree{"a.py": "def f(): return 2\n"}).review("")
	if len(r.Unresolved) != 1 || !strings.Contains(r.Unresolved[0].Message, "does not make it safe") {
		t.Errorf("got %v", r.Unresolved)
	}
}

func TestNewLinksAndCycles(t *testing.T) {
	r := edited(t, tree{
		"web/view.py": "from db.rows import load\ndef show(): load()\n", "db/rows.py": "def load(): pass\n", "web/form.py": "x = 1\n",
	}, tree{
		"db/rows.py": "from web.view import show\ndef load(): show()\n", "web/form.py": "from db.rows import load\nx = load()\n",
	}).review("")
	want(t, r.Links, func(l review.Link) string { return l.From + " " + l.To }, "db web")
	want(t, r.Cycles, func(c review.Cycle) string { return strings.Join(c.Loop, " ") }, "db web db", "db/rows.py web/view.py db/rows.py")
}

func TestDependenciesAndSettings(t *testing.T) {
	r := edited(t, tree{
		"go.mod": "module m\nrequire (\n\tx.org/a v1.0.0\n\tx.org/b v1.0.0\n)\n", "package.json": `{"dependencies": {"c": "1"}}`,
		"config.yaml": "port: 1\nhost: a\n", "a.go": "package a\n",
	}, tree{
		"go.mod": "module m\nrequire (\n\tx.org/a v1.1.0\n\tx.org/n v1.0.0\n)\n", "package.json": `{"dependencies": {`,
		"config.yaml": "port: 2\nhost: a\n", "db/schema.sql": "CREATE TABLE t (a int);\n",
	}).review("")
	want(t, r.Dependencies, func(d review.Dependency) string { return fmt.Sprint(d.Name, " ", d.Before, ">", d.After) },
		"x.org/n >v1.0.0", "x.org/a v1.0.0>v1.1.0", "x.org/b v1.0.0>")
	want(t, r.Settings[:2], func(s review.Setting) string { return fmt.Sprint(s.Kind, " ", s.Path, s.Keys) }, "schema db/schema.sql[t]", "settings config.yaml[port]")
	if len(r.Unresolved) != 1 || r.Unresolved[0].Paths[0] != "package.json" {
		t.Errorf("a malformed manifest gave %v", r.Unresolved)
	}
}

var library = tree{"lib/a.py": "def f(a): pass\n", "lib/b.py": "from lib.a import f\ndef g(): f(1)\n", "hidden/test_c.py": "from lib.a import f\ndef test_h(): f(1)\n"}

func TestOnlyCommittedLinesAreLinked(t *testing.T) {
	p := edited(t, library, tree{"lib/a.py": "def f(a, b): pass\n"})
	gittest.Run(t, p.dir, "remote", "add", "origin", "https://user:password@github.com/o/r.git")
	r := p.review("")
	if wanted := "https://github.com/o/r/blob/" + p.from.Commit + "/lib/b.py#L2"; r.Signatures[0].URL != "" || r.Callers[0].URL != wanted {
		t.Errorf("got %q and %q, want none and %s", r.Signatures[0].URL, r.Callers[0].URL, wanted)
	}
}

func TestNothingPrivateLeaves(t *testing.T) {
	const token = "ghp_" + "Zq8vLm2Xw9Rt4Yp7Kd3Hs6Bn1Cf5Gj0TaUeW"
	p := edited(t, library, tree{"lib/a.py": "def f(a, key='" + token + "'): pass\n", "lib/requirements.txt": "x @ git+https://u:s3cretpassw0rd@example.com/x\n"})
	r := p.review("lib")
	p.check(outbound.Review(p.db, r, "lib"))
	want(t, r.Callers, calling, "lib/b.py:2 g uses f")
	text, err := json.Marshal(r)
	p.check(err)
	for _, private := range []string{token, "s3cretpassw0rd", "hidden", "null"} {
		if strings.Contains(string(text), private) {
			t.Errorf("%s is in %s", private, text)
		}
	}
}
