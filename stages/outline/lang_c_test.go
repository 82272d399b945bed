package outline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAwkwardC(t *testing.T) {
	for _, c := range []struct {
		about, name, text string
		want              []string
		partial           bool
	}{
		{"words that C++ reserves", "a.c", "int new(int class);\nint delete(void) {}\nint operator, template;\nstruct class *this;\n", []string{"new", "delete", "operator", "template", "this"}, false},
		{"a directive with no line end", "a.c", "#define A 1\n#include <b.h>", []string{"A"}, false},
		{"a default is no guard", "a.h", "#ifndef A_H\n#define A_H 1\n#ifndef API\n#define API\n#endif\n#endif\n", []string{"API"}, false},
		{"a name in capitals", "a.c", "API size_t LIMIT;\nstatic inline u8 GET(u8 *p) {}\nAPI(int) (*hook)(void);\n", []string{"LIMIT", "GET", "hook"}, false},
		{"macros around a name", "a.c", "typedef tree(node) nodes;\nEXPORT(void f(int a)) {}\nint NOTHROW(g(int a));\n", []string{"nodes", "f", "g"}, false},
		{"a comma operator", "a.cc", "void operator,(A, B);\n", []string{"operator,"}, false},
		{"an open body", "a.c", "int f(void) {}\n\nint g(void) {\n\nint h(void) {}\n", []string{"f", "g", "h"}, true},
		{"a stray brace", "a.c", "int f(void) {}\n}\nint g(void) {}\n", []string{"f", "g"}, true},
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

func TestHeadersAreCUnlessTheyShowCpp(t *testing.T) {
	for head, want := range map[string]string{
		"#ifdef __cplusplus\nextern \"C\" {\n#endif\n": "c",
		"/* The\n * class of a std::thing: */\n":       "c",
		"#include <string>\n":                          "cpp",
		"class API Shelf\n{\n":                         "cpp",
		"namespace {\n":                                "cpp",
	} {
		if got := Detect("a.h", func() string { return head }).Name(); got != want {
			t.Errorf("%q is in %s, want %s", head, got, want)
		}
	}
}

// A skeleton is made outside the parser's process, where nothing may panic.
func TestShuffledCKeepsItsShape(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"ring.c", "shelf.h", "Kettle.m"} {
		text := samples(t)[name]
		l := parse(t, name, text).language
		tokens := l.Tokens(text)
		for round := range 3000 {
			var b strings.Builder
			for range 1 + random.IntN(8) {
				first := random.IntN(len(tokens))
				last := min(first+random.IntN(12), len(tokens)-1)
				b.WriteString([]string{" ", "\n"}[random.IntN(2)] + text[tokens[first].Start:tokens[last].End])
			}
			source := b.String()[1:]
			prepareC(&editor{text: source, tokens: l.Tokens(source)})
			if round%20 == 0 {
				f, err := l.Parse(source)
				if err != nil {
					t.Fatalf("%q: %v", source, err)
				}
				checkShape(t, f)
			}
		}
	}
}
