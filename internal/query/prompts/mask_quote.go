package prompts

// This file masks values that were quoted from a file, before they leave the machine.

import (
	"errors"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lazy"
	"irisd/internal/text/lex"
	"irisd/store"
)

const redacted = "REDACTED"

// A MaskedSource is a file as it is stored, and as it may leave. It is nil if
// the source is not stored.
type MaskedSource struct {
	stored, masked lex.Lines
	text           string // masked
}

// LoadMasked reads the stored source of a file, and masks it.
func LoadMasked(db *store.DB, path string, hash record.Hash) (*MaskedSource, error) {
	stored, err := db.Source(hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	masked := secret.MaskSource(path, stored)
	return &MaskedSource{stored: lex.SplitLines(stored), masked: lex.SplitLines(masked), text: masked}, nil
}

var wordPattern = lazy.Regexp(`[\pL\pN_]+`)

// MaskQuote masks a value that was taken from some lines, or from anywhere if
// first is 0. A secret may not look like one out of its context, so whatever is
// masked in those lines is masked in the value too.
func (m *MaskedSource) MaskQuote(value string, first, last int) string {
	if m == nil {
		return secret.MaskText(value)
	}
	if first == 0 {
		first, last = 1, m.masked.Count()
	}
	touched := false
	for n := first; n <= min(max(first, last), m.masked.Count(), m.stored.Count()); n++ {
		before := strings.TrimSpace(m.stored.Text(n, n))
		after := strings.TrimSpace(m.masked.Text(n, n))
		touched = touched || before != after || strings.Contains(after, redacted)
		if before == after {
			continue
		}
		if !strings.Contains(value, before) {
			before, after = differingParts(before, after)
		}
		if len(before) >= shortestPart {
			value = strings.ReplaceAll(value, before, after)
		}
	}
	if !touched {
		return value
	}
	// A signature may have been respaced, or cut in the middle of a secret, so any
	// word that the masked source lacks is masked.
	return wordPattern().ReplaceAllStringFunc(value, func(word string) string {
		if strings.Contains(m.text, word) {
			return word
		}
		return redacted
	})
}

// A text shorter than shortestPart is too common to replace throughout a quote.
const shortestPart = 4

// differingParts trims what two texts share at both ends.
func differingParts(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
