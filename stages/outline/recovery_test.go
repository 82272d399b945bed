package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// scripts holds, for a file's name, its opening and the form of a function with
// a name and one line of body.
var scripts = map[string]struct{ opening, function string }{
	"a.go": {"package a\n\n", "func %s() {\n\t%s\n}\n"},
	"a.py": {"import os\n\n", "def %s():\n    %s\n"},
	"a.js": {"import 'os'\n\n", "function %s() {\n  %s\n}\n"},
	"a.ts": {"import 'os'\n\n", "function %s(): void {\n  %s\n}\n"},
}

func TestAnErrorCostsOnlyItsDeclaration(t *testing.T) {
	const conflict = "run()\n<<<<<<< HEAD\n    ours(\n||||||| base\n    old(\n=======\n    theirs(\n>>>>>>> topic\n    )"
	for _, c := range []struct{ about, files, broken, later string }{
		{"conflict", "a.go a.py a.js a.ts", conflict, "run()"},
		{"open brace", "a.go a.js a.ts", "if (x) {", "run()"},
		{"open bracket", "a.go a.py a.js a.ts", "run(1, [2,", "run()"},
		{"stray bracket", "a.go a.py a.js a.ts", "run())", "run()"},
		{"open string", "a.go a.py a.js a.ts", `run("text)`, `run("text")`},
		{"open raw string", "a.go a.js a.ts", "run(`text)", "run()"},
		{"open raw string before others", "a.go a.js a.ts", "run(`text)", "run(`text`)"},
		{"open docstring before others", "a.py", `"""Text.`, `"""Text."""`},
		{"open comment", "a.go a.js a.ts", "/* text", "run()"},
	} {
		for name := range strings.FieldsSeq(c.files) {
			t.Run(c.about+" in "+name, func(t *testing.T) {
				form := scripts[name].function + "\n"
				text := scripts[name].opening + fmt.Sprintf(form, "first", "run()") + fmt.Sprintf(form, "broken", c.broken)
				for _, later := range []string{"second", "third", "fourth"} {
					text += fmt.Sprintf(form, later, c.later)
				}
				f := parse(t, name, text)
				checkShape(t, f)
				got := slices.DeleteFunc(names(f), func(name string) bool { return name == "broken" })
				if want := []string{"first", "second", "third", "fourth"}; !slices.Equal(got, want) {
					t.Fatalf("got %v, want %v", got, want)
				}
				if last := f.Decls[len(f.Decls)-1]; !strings.Contains(last.Signature, "fourth()") {
					t.Errorf("the last signature is %q", last.Signature)
				}
				from, to := f.Index.At(strings.Index(text, "broken")), f.Index.At(strings.Index(text, "second"))
				if line := errorLine(f); line < from || line > to {
					t.Errorf("%q, want a line from %d to %d", f.Partial, from, to)
				}
			})
		}
	}
}

func errorLine(f *File) (line int) {
	_, _ = fmt.Sscan(f.Partial[strings.LastIndexByte(f.Partial, ' ')+1:], &line) // 0 if the file is whole
	return line
}

func TestBothSidesOfAConflictAreKept(t *testing.T) {
	for name, script := range scripts {
		function := func(name string) string { return fmt.Sprintf(script.function, name, "run()") }
		f := parse(t, name, script.opening+"<<<<<<< HEAD\n"+function("ours")+"=======\n"+function("theirs")+">>>>>>> topic\n"+function("last"))
		if got, want := names(f), []string{"ours", "theirs", "last"}; !slices.Equal(got, want) || errorLine(f) != 3 {
			t.Errorf("%s: got %v, %q; want %v, line 3", name, got, f.Partial, want)
		}
	}
}

func TestALongFileWithABracketLeftOpen(t *testing.T) {
	f := parse(t, "a.py", "\norders = (\n"+strings.Repeat("\ndef load(id):\n    return find(id)\n", 5000))
	if got := strings.Count(strings.Join(names(f), " "), "load"); got != 5000 || errorLine(f) != 2 {
		t.Errorf("got %d functions, %q; want 5000, line 2", got, f.Partial)
	}
}

func TestNULDoesNotEndAFile(t *testing.T) {
	for name, script := range scripts {
		f := parse(t, name, script.opening+fmt.Sprintf(script.function, "f", "run(\"\x00\")")+fmt.Sprintf(script.function, "g", "run()"))
		if got, want := names(f), []string{"f", "g"}; !slices.Equal(got, want) || f.Partial != "" {
			t.Errorf("%s: got %v, partial %q; want %v", name, got, f.Partial, want)
		}
	}
}

func TestValidSyntaxIsNotPartial(t *testing.T) {
	for name, sources := range map[string][]string{
		"a.go": {
			"var p = new(f(1) + 2)", "var p = new(\n\t\"text\",\n)", "var p, q = new([]int), new(T{a: new(1)})",
			"func new(a, b int) {}", "type T struct{}", "type I interface{ new() T }",
			"func f() { for range 10 {} }",
		},
		"a.py": {
			"type A[T] = list[T]", "def f[T: int, *Ts, **P](): pass", "try: pass\nexcept* E: pass", "x = f'{a['b']!r:>{w}}'",
			"with (a as b, c as d): pass", "def f(*args: *Ts): pass", "x = t'{a}'", "x = a[*b]", "try: pass\nexcept A, B: pass",
			"def f():\n    return *a, b", "print(a, file=b)",
		},
		"a.js": {
			"import a from 'a' with { type: 'json' }", "import a from 'a' assert { type: 'json' }", "export * as a from 'a'",
			"export { a } from 'a' with { type: 'json' }",
			"using a = open()", "await using a = open()", "class A { static accessor a = 1; static { run() } }",
			"const a = <a href='?a&b=1'>this & that</a>", "const a = <a href='?a=1&b_c=1'>R&D</a>",
		},
		"a.ts": {
			"export type * from 'a'", "export type * as a from 'a'", "interface A<in T, /* text */ out U, in out V> {}", "function f<const T>() {}",
			"using a = open()", "await using a = open()", "class A { accessor a = 1; static accessor b = 1 }",
			"import a from 'a' with { type: 'json' }", "import a from 'a' assert { type: 'json' }",
			"const a = f<typeof import('a')>()", "type A = import('a').B<C>[]", "const a = b satisfies C", "const a = f<string>",
			"const a = sql<B>`text`", "export default function f(): void;", "type A = B extends infer C extends D ? 1 : 2",
			"abstract class A { abstract override f(): void; declare readonly b: 1 }",
			"const a = await f<import('a').B>()",
		},
	} {
		for _, source := range sources {
			if f := parse(t, name, scripts[name].opening+source); f.Partial != "" {
				t.Errorf("%s: %q: %s", name, source, f.Partial)
			}
		}
	}
}
