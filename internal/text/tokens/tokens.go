// Package tokens counts text in o200k_base, the vocabulary of OpenAI's models.
// Other models' counts differ somewhat.
//
// The vocabulary is loaded on first use, which is slow, so count only where a model
// is involved.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	// maxPiece bounds the bytes that the tokenizer is given at once. Only text without
	// word breaks is that long, and each cut may add one token to its count.
	maxPiece = 512
	// maxKnown bounds the pieces that one memo holds.
	maxKnown = 1 << 16
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// The tokenizer is slow and code repeats itself, so each piece's count is kept.
var memos = sync.Pool{New: func() any { return map[string]int{} }}

// Count returns the number of tokens in text. The spelling of a special token
// counts as plain text.
func Count(text string) int {
	known := memos.Get().(map[string]int)
	defer memos.Put(known)
	total := 0
	for text != "" {
		piece := firstPiece(text)
		n, ok := known[piece]
		if !ok {
			if len(known) == maxKnown {
				clear(known)
			}
			n = tokenize(piece)
			known[strings.Clone(piece)] = n
		}
		total += n
		text = text[len(piece):]
	}
	return total
}

func tokenize(text string) int {
	n, err := o200k().Count(text)
	if err != nil {
		return len(text) // no token is shorter than a byte
	}
	return n
}

// firstPiece returns the text up to the first place that no token can span.
func firstPiece(text string) string {
	for i := 1; i < len(text); i++ {
		if separate(text[i-1], text[i]) || i >= maxPiece && (utf8.RuneStart(text[i]) || i >= maxPiece+utf8.UTFMax) {
			return text[:i]
		}
	}
	return text
}

// separate reports whether o200k_base always splits its input between two
// bytes: where a word ends, unless "'s" or the like may follow, and where
// blanks begin. It knows only about ASCII.
func separate(before, after byte) bool {
	if inWord(before) {
		return after < utf8.RuneSelf && !inWord(after) && after != '\''
	}
	return before > ' ' && before < utf8.RuneSelf && (after == ' ' || after == '\t')
}

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}
