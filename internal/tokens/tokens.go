// Package tokens counts text in o200k_base, the vocabulary of OpenAI's models.
// Other models' counts differ somewhat.
//
// The vocabulary loads on first use, and counting manages a few megabytes a
// second, so count only where a model is involved.
package tokens

import (
	"sync"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// maxRun bounds a run of like characters, since merging one is quadratic.
const maxRun = 512

var o200k = sync.OnceValue(codec.NewO200kBase)

// Count returns the number of tokens in text. The spelling of a special token
// counts as plain text.
func Count(text string) int {
	total := 0
	for text != "" {
		end := beforeLongRun(text)
		n, err := o200k().Count(text[:end])
		if err != nil {
			n = end // no token is shorter than a byte
		}
		total, text = total+n, text[end:]
	}
	return total
}

// beforeLongRun returns the offset at which a run of white space, or of
// anything else, grows too long, or the length of the text.
func beforeLongRun(text string) int {
	start := 0
	for i := 1; i < len(text); i++ {
		if (text[i] <= ' ') != (text[i-1] <= ' ') {
			start = i
		} else if i-start >= maxRun && utf8.RuneStart(text[i]) {
			return i
		}
	}
	return len(text)
}
