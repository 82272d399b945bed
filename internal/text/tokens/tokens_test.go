package tokens

import (
	"math/rand/v2"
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

func TestPiecesAddUpToTheWhole(t *testing.T) {
	parts := []string{
		"a", "if", "Total", "HTTP", "s", "ll", "7", "1234", "'", "_", ".", "(", ")", "{", "/", "//", "\x01", "\x7f",
		" ", "  ", "\t", "\n", "\r\n", "\v", "\u00a0", "\u2028", "é", "\u0301", "語", "。", "٣", "🙂",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range 12 {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		if got, want := Count(text.String()), tokenize(text.String()); got != want {
			t.Fatalf("%q is %d tokens in pieces, and %d whole", &text, got, want)
		}
	}
}

func TestLongRunsAreCutBetweenCharacters(t *testing.T) {
	for _, unit := range []string{"a", " ", "語"} {
		piece := firstPiece(strings.Repeat(unit, 4*maxPiece))
		if len(piece) < maxPiece || len(piece) >= maxPiece+utf8.UTFMax || !utf8.ValidString(piece) {
			t.Errorf("a run of %q is cut at %d", unit, len(piece))
		}
	}
}
