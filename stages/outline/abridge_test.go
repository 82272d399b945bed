package outline

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"irisd/internal/text/decode"
)

var abridgedSamples = []string{"cart.go", "jobs.py", "orders.ts", "badge.tsx", "Ledger.java", "ledger.rs", "Program.cs"}

// compareWays reports whether the short way was taken, and whether it missed
// an error. Otherwise it must give the outline that the whole text gives.
func compareWays(t *testing.T, name, text string) (taken, missedError bool) {
	t.Helper()
	l := Detect(name, func() string { return "" })
	if l == nil || l.cuts == nil {
		return false, false
	}
	short, whole := l.newFile(text), l.newFile(text)
	if short.checkText() != nil {
		return false, false
	}
	found := short.extractAbridged()
	if found == nil {
		return false, false
	}
	short.complete(found)
	checkShape(t, short)
	found, err := whole.extractWhole()
	if err != nil || found.Broken {
		return true, true
	}
	if whole.complete(found); !reflect.DeepEqual(short.Outline, whole.Outline) {
		t.Errorf("%s: the short way gives\n%s\nand the whole text\n%s", name, describe(short.Outline), describe(whole.Outline))
	}
	return true, false
}

func FuzzAbridged(f *testing.F) {
	for _, name := range abridgedSamples {
		f.Add(name, samples(f)[name])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		compareWays(t, name, strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", "\n"))
	})
}

func TestAbridgedEqualsWhole(t *testing.T) {
	for _, name := range abridgedSamples {
		lines := strings.SplitAfter(strings.ReplaceAll(samples(t)[name], ":#x", ""), "\n")
		if short, _ := compareWays(t, name, strings.Join(lines, "")); !short {
			t.Errorf("%s does not take the short way", name)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			edited := append([]string{}, lines...)
			edited[random.IntN(len(lines))] = lines[random.IntN(len(lines))]
			if short, _ := compareWays(t, name, strings.Join(edited, "")); short {
				lines = edited
			}
		}
	}
}

// Each of these has braces that look like a function's body, but hold what the outline needs.
func TestBodiesWithMembersAreKept(t *testing.T) {
	long := strings.Repeat("  work()\n", longLines)
	for _, c := range []struct {
		name, text string
		short      bool
	}{
		{"a.js", "function f(app) {\n  app.get('/a', handler)\n}", true},
		{"a.js", "function f(s) {\n  s.add([{ path: '/a', handler }])\n}", true},
		{"a.js", "function f() {\n" + long + "  return { if() { a }, catch() { b } }\n}", true},
		{"a.js", "function f() {\n" + long + "  function a() { x }\n  const b = () => {\n y\n }\n}", true},
		{"a.ts", "function f() {\n" + long + "  type A = 1\n  interface B {}\n}", true},
		{"a.ts", "const s = store(() => {\n  function a(): void { x() }\n  return { a }\n})", true},
		{"a.js", "(function (f) { var a = 1 })(function () {\n  function b() {}\n})", false},
		{"a.js", "start(() => { const api = express() })\nfunction f() { api.post('/a', b) }", false},
		{"a.js", "class A extends mixin(B) { static a = 1 }", false},
		{"A.java", "enum A { B(1) { void f() { g(); } }, @C D(2) { int x; }; record R(int a) { static Object o = new O() { int y; }; } }", true},
		{"A.java", "enum A { @a.B C(1) { void f() {} } }", false},
		{"a.cs", "class A(int x) { int B { get { return x; } } }\nstatic class E { extension(A a) { void F() { G(); } } }", true},
		{"a.rs", "//! One\n//! two.\n/// A\n/// b.\n#[a]\n/// C\n///\n//// d\n//// e\nstruct S { /// F\n  /// g\n  h: u8 }\n/*\n/// i\n/// j */\nfn k() {}", true},
		{"a.rs", "use a::\n/// x\n/// y\nb;", true},
		{"a.rs", "impl T for fn() { fn a() { b() } }\nm! { fn c() { d() } }", true},
	} {
		if short, missedError := compareWays(t, c.name, c.text); short != c.short || missedError {
			t.Errorf("%q: the short way is taken: %v, and misses an error: %v", c.text, short, missedError)
		}
	}
}

// TestAbridgedCorpus compares the two ways on the folders in IRISD_TEST_CORPUS.
func TestAbridgedCorpus(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("IRISD_TEST_CORPUS"))
	if len(folders) == 0 {
		t.Skip("set IRISD_TEST_CORPUS to folders of code")
	}
	for _, folder := range folders {
		var files, short, missed, fromTokens int
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Name() == "site-packages" && path != folder {
				return filepath.SkipDir
			}
			if l := Detect(path, func() string { return "" }); !entry.Type().IsRegular() || l == nil || l.cuts == nil {
				return nil
			}
			raw, err := os.ReadFile(path)
			text, _, _ := decode.Text(raw)
			taken, missedError := compareWays(t, path, text)
			if files++; taken {
				short++
			}
			if filepath.Ext(path) == ".py" && comparePython(t, path, text) {
				fromTokens++
			}
			if built, _ := readBothWays(t, path, text); built != nil {
				fromTokens++
			}
			if missedError {
				missed++
				t.Logf("%s is partial only when parsed whole", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %d files, %d by the short way, of which %d are partial when parsed whole", folder, files, short, missed)
		if fromTokens > 0 {
			t.Logf("%s: %d files need no grammar", folder, fromTokens)
		}
	}
}
