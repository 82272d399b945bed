package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"irisd/internal/text/lex"
)

func TestDocumentsOfAnyLengthAreCoveredByFewDeclarations(t *testing.T) {
	for name, form := range map[string]string{
		"a.md": "# h%d\n", "a.yml": "k%d:\n  a:\n    b: 1\n", "a.toml": "[t%d]\n", "a.sql": "CREATE TABLE t%d (a int);\n",
		"a.proto": "message M%d {}\n", "a.tf": "a \"b%d\" {}\n", "a.mk": "t%d:\n", "Dockerfile": "FROM a%d\n",
	} {
		var text strings.Builder
		for i := range 2 * maxEntries {
			fmt.Fprintf(&text, form, i)
		}
		f := parse(t, name, text.String())
		checkShape(t, f)
		if end := f.Decls[len(f.Decls)-1].End; len(f.Decls) != maxEntries || end != f.Lines {
			t.Errorf("%s has %d declarations, which end on line %d of %d", name, len(f.Decls), end, f.Lines)
		}
	}
}

func TestQuotedWordsOfSettingsAreWords(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": `{"url": "http://a/telephone"}`, "a.yml": `a: "b # telephone"`, "a.toml": `a = "b # telephone"`,
		"a.sql": "SELECT '-- telephone'", "a.md": "<!-- 'telephone'", "a.tf": `a = "${b} # telephone"`,
	} {
		f := parse(t, name, text)
		if !slices.ContainsFunc(f.Tokens, func(t lex.Token) bool { return t.Kind == lex.Identifier && t.Text(text) == "telephone" }) {
			t.Errorf("the word is not a token of %s", text)
		}
	}
}

func TestBuildFilesAreToldByTheirNames(t *testing.T) {
	for name, want := range map[string]string{
		"a/Dockerfile.dev": "dockerfile", "web.Dockerfile": "dockerfile", "Containerfile": "dockerfile", "Dockerfile-arm": "dockerfile",
		"Dockerfile.md": "markdown", "Makefile.am": "make", "GNUmakefile": "make",
	} {
		if got := parse(t, name, "").Language; got != want {
			t.Errorf("%s is taken for %s, want %s", name, got, want)
		}
	}
}
