package outline

import (
	"strings"
	"testing"
)

// TestTokensCoverComponents cuts each fixture at every byte, and repeats what a scanner searches onward from.
func TestTokensCoverComponents(t *testing.T) {
	all := samples(t)
	for _, name := range []string{"Basket.vue", "Lamp.svelte", "Card.astro", "sales.ipynb"} {
		language := Detect(name, func() string { return "" })
		whole, err := language.Convert(all[name])
		if err != nil {
			t.Fatal(err)
		}
		for end := range len(whole) {
			checkTokensCover(t, language, whole[:end])
		}
		for _, piece := range []string{"{", "{{", "{'", "{`", "{ /*", "<a ", "<a b='", "<a b={", "< ", "<!--", "<template>", "---\n", "%a (\n"} {
			checkTokensCover(t, language, strings.Repeat(piece, 20_000)+"}")
		}
	}
}

func checkTokensCover(t *testing.T, l *Language, text string) {
	t.Helper()
	at := 0
	for _, token := range l.Tokens(text) {
		if int(token.Start) < at || token.End <= token.Start || strings.TrimSpace(text[at:token.Start]) != "" {
			t.Fatalf("%s: %+v does not follow offset %d in %.900q", l.name, token, at, text)
		}
		at = int(token.End)
	}
	if strings.TrimSpace(text[at:]) != "" {
		t.Fatalf("%s: the end of %.900q is in no token", l.name, text)
	}
}
