package outline

import (
	"fmt"
	"strings"
	"testing"
)

// bodyForms holds, for a file's name, a text with a place in a function's body.
var bodyForms = map[string]string{
	"a.go":    "package a\n\nfunc f() {\n\t%s\n}\nfunc g() {}\n",
	"a.py":    "class A:\n    def f(self):\n        'Doc.'\n        %s\n    def g(self):\n        pass\n",
	"a.js":    "class A {\n  f() {\n    %s\n  }\n  g() {}\n}\n",
	"a.ts":    "const f = () => {\n  %s\n}\nfunction g() {}\n",
	"A.java":  "class A {\n  void f() {\n    %s\n  }\n  void g() {}\n}\n",
	"A.cs":    "namespace N {\n  class A {\n    void F() {\n      %s\n    }\n    void G() {}\n  }\n}\n",
	"a.php":   "<?php\nclass A {\n  function f() {\n    %s\n  }\n  function g() {}\n}\n",
	"a.rs":    "impl A {\n    fn f() {\n        %s\n    }\n    fn g() {}\n}\n",
	"a.c":     "int f(void) {\n  %s\n}\nint g(void) {}\n",
	"a.cpp":   "class A {\n  int f() {\n    %s\n  }\n  int g() {}\n};\n",
	"a.kt":    "class A {\n  fun f() {\n    %s\n  }\n  fun g() {}\n}\n",
	"a.swift": "class A {\n  func f() {\n    %s\n  }\n  func g() {}\n}\n",
	"a.rb":    "class A\n  def f\n    %s\n  end\n  def g\n  end\nend\n",
	"a.sh":    "f() {\n  %s\n}\ng() { :; }\n",
}

// layout lists the declarations with their lines.
func layout(f *File) string {
	var b strings.Builder
	for i := range f.Decls {
		d := &f.Decls[i]
		fmt.Fprintf(&b, "%s %d-%d %q; ", d.FullName(), d.Start, d.End, d.Docstring)
	}
	return b.String() + f.Partial
}

func TestAnErrorInABodyChangesNothing(t *testing.T) {
	for name, form := range bodyForms {
		want := layout(parse(t, name, fmt.Sprintf(form, "x = 1;")))
		for _, code := range []string{
			"x = = 1;", "a?.b ?= c d;", "if if else class;", "run(1 +, [2 3 => ;]);", "match x { case final A(b) -> 1 };",
			"a(b(c(d(e(f(g(h(i(j(class def :))))))))));", "x +", "public static def fn func function",
		} {
			if got := layout(parse(t, name, fmt.Sprintf(form, code))); got != want {
				t.Errorf("%s with %q:\n got %s\nwant %s", name, code, got, want)
			}
		}
	}
}

func TestAConflictInABodyChangesNothing(t *testing.T) {
	const conflict = "x = 1;\n<<<<<<< HEAD\n        x = 2;\n||||||| base\n        old(\n=======\n        x = 3;\n>>>>>>> topic\n        x = 4;"
	for name, form := range bodyForms {
		if name == "a.sh" {
			continue // In a shell, the first marker opens a here-document.
		}
		want := layout(parse(t, name, fmt.Sprintf(form, "x = 1;\n\n\n\n\n\n\n\n        x = 4;")))
		if got := layout(parse(t, name, fmt.Sprintf(form, conflict))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestVeryManyErrorsInBodies(t *testing.T) {
	f := parse(t, "A.cs", "class A {\n"+strings.Repeat("  void F() { a?.b ?= c d; }\n", 300)+"}\n")
	if got := strings.Count(layout(f), "A.F "); got != 300 || f.Partial != "" {
		t.Errorf("got %d methods, partial %q; want 300", got, f.Partial)
	}
}

func TestAnErrorInAValueChangesNothing(t *testing.T) {
	for name, form := range map[string]string{
		"a.go":   "package a\n\nvar x = %s\n\nfunc g() {}\n",
		"a.py":   "x = %s\ndef g():\n    pass\n",
		"a.ts":   "const x = %s\nfunction g() {}\n",
		"A.java": "class A {\n  int x = %s;\n  void g() {}\n}\n",
		"A.cs":   "class A {\n  int F() => %s;\n  void G() {}\n}\n",
		"a.php":  "<?php\nclass A {\n  const X = %s;\n  function g() {}\n}\n",
		"a.rs":   "const X: u8 = %s;\nfn g() {}\n",
	} {
		want := layout(parse(t, name, fmt.Sprintf(form, "1")))
		for _, code := range []string{"1 ?! 2", "run(1 +, 2)", "[1 2 => ?]"} {
			if got := layout(parse(t, name, fmt.Sprintf(form, code))); got != want {
				t.Errorf("%s with %q:\n got %s\nwant %s", name, code, got, want)
			}
		}
	}
}

func TestAnErrorOutsideBodiesIsPartial(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
	}{
		{"A.java", "class A {\n  void f() { x = = 1; }\n  void ? g() {}\n}\n", 3},
		{"A.cs", "namespace N {\n  class A {\n    void F(int ? ? a b) {}\n  }\n}\n", 3},
		{"a.py", "class A:\n    def f(self) oops:\n        pass\n", 2},
		{"a.py", "if a:\n    def (self):\n        pass\n", 2},
		{"a.py", "def f():\n    return (1\n", 2},
		{"a.go", "package a\nfunc f() {\n\tg(1\n}\n", 3},
	} {
		if f := parse(t, c.name, c.text); errorLine(f) != c.line {
			t.Errorf("%q: partial %q, want line %d", c.text, f.Partial, c.line)
		}
	}
}
