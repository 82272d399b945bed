package outline

import (
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
)

// names lists what a file declares, imports aside.
func names(f *File) []string {
	var found []string
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind != record.Import && d.Name != "" {
			found = append(found, d.FullName())
		}
	}
	return found
}

func TestAwkwardSource(t *testing.T) {
	for _, c := range []struct {
		about, name, text string
		want              []string
		partial           bool
	}{
		{"empty", "a.go", "", nil, false},
		{"only comments", "a.py", "# one\n# two\n", nil, false},
		{"bare statements", "a.js", "run()\nrun()\n", nil, false},
		{"no final newline", "a.py", "def f():\n    pass", []string{"f"}, false},
		{"deep expression", "a.js", "const s = 'a'" + strings.Repeat(" + 'a'\n", 20_000) + "function f() {}\n", []string{"s", "f"}, false},
		{"operator as a name", "a.js", "class A { '>' () {} }\n", []string{"A", "A.>"}, false},
		{"newer Go", "a.go", "package a\n\nfunc f() {}\n\ntype List[E any] = []E\n\nfunc g() {}\n", []string{"f", "List", "g"}, false},
		{"newer Python", "a.py", "def f[T = int]():\n    pass\n\ndef g():\n    pass\n", []string{"f", "g"}, false},
	} {
		t.Run(c.about, func(t *testing.T) {
			f := parse(t, c.name, c.text)
			checkShape(t, f)
			if got := names(f); !slices.Equal(got, c.want) || (f.Partial != "") != c.partial {
				t.Errorf("got %v, partial %q; want %v, partial %v", got, f.Partial, c.want, c.partial)
			}
		})
	}
}

func TestACommentMayStandBeforeAGroup(t *testing.T) {
	if taken, _ := compareWays(t, "a.go", "package a\n\nconst /* kinds */ (\n\tA = iota\n\tB\n)\n"); !taken {
		t.Error("the short way was not taken")
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct{ name, head, want string }{
		{"src/MAIN.PY", "", "python"},
		{"a.d.ts", "", "typescript"},
		{"bin/tool", "#!/usr/bin/python3.12 -u\n", "python"},
		{"bin/tool", "#!/usr/bin/env -S A=1 node --flag\n", "javascript"},
		{"Makefile", "all:\n", "make"},
		{"notes.txt", "#!/usr/bin/python\n", ""},
	} {
		got := ""
		if l := Detect(c.name, func() string { return c.head }); l != nil {
			got = l.Name()
		}
		if got != c.want {
			t.Errorf("Detect(%q, %q) = %q, want %q", c.name, c.head, got, c.want)
		}
	}
}

func TestWrappingASignatureChangesNothing(t *testing.T) {
	short := parse(t, "a.go", "package a\nfunc f(a int, b string) error { return nil }\n")
	wrapped := parse(t, "a.go", "package a\nfunc f(\n\ta int, // first\n\tb string,\n) error {\n\treturn nil\n}\n")
	if got, want := wrapped.Decls[0].Signature, short.Decls[0].Signature; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
