package lex

import (
	"strings"
	"testing"
)

var sample = New(Syntax{
	Keywords: "if return",
	Comments: []Delimiters{{Open: "//"}, {Open: "#"}, {Open: "/*", Close: "*/", Nests: true}},
	Strings: []Delimiters{
		{Open: `"`, Close: `"`},
		{Open: "'", Close: "'"},
		{Open: `r"`, Close: `"`, Raw: true},
		{Open: `f"`, Close: `"`, Hole: "{"},
		{Open: "`", Close: "`", Multiline: true, Hole: "${"},
	},
	Special:      SlashRegexp,
	SpecialBytes: "/",
})

func TestTokens(t *testing.T) {
	wantTokens(t, sample, map[string]string{
		"if données != 1.5e-3 {":   "k:if i:données o:!= n:1.5e-3 o:{",
		"a.if 0xE+1 1..2":          "i:a o:. i:if n:0xE o:+ n:1 n:1 o:.. n:2",
		`"a\"b" r"c\" x`:           `s:"a\"b" s:r"c\" i:x`,
		"/* a /* b */ c */ x // y": "c:/* a /* b */ c */ i:x c:// y",
		"`a${f({b: `${c}`})}d`":    "s:`a${ i:f o:( o:{ i:b o:: s:`${ i:c s:}` o:} o:) s:}d`",
		`f"{{a}} {n:#x}"`:          `s:f"{{a}} { i:n o:: o:# i:x s:}"`,
		"Don't\nstop":              "i:Don o:' i:t i:stop",
		"return /[/']/g / 2":       "k:return s:/[/']/g o:/ n:2",
		"a / b / c":                "i:a o:/ i:b o:/ i:c",
		"</b></i>":                 "o:< o:/ i:b o:> o:< o:/ i:i o:>",
	})
}

// wantTokens checks each source against its tokens, written as the first letter
// of their kind, a colon and their text.
func wantTokens(t *testing.T, lexer *Lexer, cases map[string]string) {
	t.Helper()
	for src, want := range cases {
		var got []string
		for _, token := range lexer.Tokens(src) {
			got = append(got, token.Kind.String()[:1]+":"+token.Text(src))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %s\nwant %s", src, strings.Join(got, " "), want)
		}
	}
}

func FuzzTokensCoverTheSource(f *testing.F) {
	for _, seed := range []string{"a `b${c}` 'd", `f"{`, "/*/*", `"\`, "`${`${", "x = /a\\", "f <<A, <<'B'\n#{%w(a)}$(b)\nA\nB", `"${#a} $`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		at := int32(0)
		for _, token := range append(sample.Tokens(src), Token{Start: int32(len(src)), End: int32(len(src)) + 1}) {
			if token.Start < at || token.End <= token.Start {
				t.Fatalf("%+v is empty, or overlaps the token before", token)
			}
			if gap := src[at:token.Start]; strings.ContainsFunc(gap, func(r rune) bool { return r > ' ' }) {
				t.Fatalf("%q is in no token", gap)
			}
			at = token.End
		}
	})
}

func TestLines(t *testing.T) {
	for _, text := range []string{"ab\n\ncd", "ab\n\ncd\n"} {
		lines := SplitLines(text)
		if lines.Count() != 3 || lines.At(2) != 1 || lines.At(3) != 2 || lines.At(5) != 3 || lines.Text(2, 3) != "\ncd" {
			t.Errorf("%q is split wrongly: %v", text, lines.starts)
		}
	}
}
