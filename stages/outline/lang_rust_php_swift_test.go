package outline

import (
	"path/filepath"
	"slices"
	"testing"

	"irisd/internal/record"
)

func TestRustPHPAndSwiftEdges(t *testing.T) {
	for _, c := range []struct {
		name, text string
		functions  []string
		partial    bool
	}{
		{"wrapped.rs", "mod all {\nfn a() {}\n}\n", []string{"a"}, false},
		{"macro.rs", "impl A {\nonly! { on: { fn a() {} }, off: { fn b() {} } }\n}\n", []string{"A.a", "A.b"}, false},
		{"tokens.rs", "table! { type -> 3 ; ; @ }\nfn a() {}\n", []string{"a"}, false},
		{"broken.rs", "fn a() {}\n\nstruct {{ (\n\nfn b() {}\n", []string{"a", "b"}, true},
		{"html.php", "<p>function a() {} isn't code</p>\n", nil, false},
		{"script.php", "#!/usr/bin/env php\n<?php\nif ($a): function a() {} else: function b() {} endif;\n", []string{"a", "b"}, false},
		{"broken.php", "<?php\nfunction a() {}\n\nclass {{ (\n\nfunction b() {}\n", []string{"a", "b"}, true},
		{"commas.swift", "import A\nextension B {\nfunc a<T,>(b: InlineArray<2, T>,) {}\n}\n", []string{"B.a"}, false},
		{"broken.swift", "func a() {}\n\nstruct {{ (\n\nfunc b() {}\n", []string{"a", "b"}, true},
	} {
		f := parse(t, c.name, c.text)
		checkShape(t, f)
		var functions []string
		for i := range f.Decls {
			if d := &f.Decls[i]; d.Kind == record.Function {
				functions = append(functions, d.FullName())
			}
		}
		if !slices.Equal(functions, c.functions) || (f.Partial != "") != c.partial {
			t.Errorf("%s has %q, partial %q; want %q, partial %v", c.name, functions, f.Partial, c.functions, c.partial)
		}
	}
}

// Lexing and preparing run outside the parser's process, and look ahead.
func TestRustPHPAndSwiftSurviveTruncation(t *testing.T) {
	for name, text := range samples(t) {
		if !slices.Contains([]string{".rs", ".php", ".swift"}, filepath.Ext(name)) {
			continue
		}
		l := Detect(name, func() string { return text })
		for end := range len(text) {
			e := &editor{text: text[:end], tokens: l.Tokens(text[:end])}
			if l.prepare(e); len(e.result()) != end {
				t.Fatalf("preparing the first %d bytes of %s changed their length", end, name)
			}
		}
	}
}
