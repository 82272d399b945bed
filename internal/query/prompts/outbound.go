package prompts

// This file masks what is stored about files, for its way off the machine.

import (
	"errors"
	"regexp"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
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
	return &MaskedSource{lex.SplitLines(stored), lex.SplitLines(masked), masked}, nil
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// MaskQuote masks a value that was taken from some lines, or from anywhere if
// first is 0. Alone it may not look like a secret, so it loses what they lose.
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
	// A signature may be cut short or respaced, in the middle of a secret too.
	return wordPattern.ReplaceAllStringFunc(value, func(word string) string {
		if strings.Contains(m.text, word) {
			return word
		}
		return redacted
	})
}

// shortestPart is the least that is replaced wherever it stands in a quote.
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
