package tokens

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"": 0, "hello world": 2, "Hello, world!": 4, "<|endoftext|>": 7} {
		if got := Count(text); got != want {
			t.Errorf("%q is %d tokens, want %d", text, got, want)
		}
	}
}

func TestLongRunsAreCutBetweenCharacters(t *testing.T) {
	for _, unit := range []string{"a", " ", "語"} {
		text := strings.Repeat(unit, 4*maxRun)
		if end := beforeLongRun(text); end < maxRun || end >= maxRun+utf8.UTFMax || !utf8.ValidString(text[:end]) {
			t.Errorf("a run of %q is cut at %d", unit, end)
		}
	}
	if prose := strings.Repeat("word ", maxRun); beforeLongRun(prose) != len(prose) {
		t.Error("prose is cut")
	}
}
