package prompts

// This file masks what is stored about files, for its way off the machine.

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
	"irisd/store"
)

const redacted = "REDACTED"

// A maskedSource is a file as it is stored, and as it may leave. It is nil if
// the source is not stored.
type maskedSource struct {
	stored, masked lex.Lines
	text           string // masked
}

func loadMasked(db *store.DB, path string, hash record.Hash) (*maskedSource, error) {
	stored, err := db.Source(hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	masked := secret.MaskSource(path, stored)
	return &maskedSource{lex.SplitLines(stored), lex.SplitLines(masked), masked}, nil
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// maskQuote masks a value that was taken from some lines, or from anywhere if
// first is 0. Alone it may not look like a secret, so it loses what they lose.
func (m *maskedSource) maskQuote(value string, first, last int) string {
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

func maskAll(texts ...*string) {
	for _, text := range texts {
		*text = secret.MaskText(*text)
	}
}

// MaskLabel masks a block's label in place. Its id is made from the label, so
// that is replaced too if the label held a secret.
func MaskLabel(id, label *string) {
	if masked := secret.MaskText(*label); masked != *label {
		*id = "block-" + record.KeyOf(*id).String()[:6]
		*label = masked
	}
}

// MaskResult masks all the prose and names of a result, in place.
func MaskResult(r *record.Result) {
	maskAll(&r.Intent, &r.Metadata.Notes, &r.Metadata.Partial)
	for i := range r.Metadata.ToolReads {
		maskAll(&r.Metadata.ToolReads[i].Reason)
	}
	for i := range r.Blocks {
		b := &r.Blocks[i]
		MaskLabel(&b.ID, &b.Label)
		maskAll(&b.Description)
		for _, names := range [][]string{b.Elements.Functions, b.Elements.State, b.Elements.Types, b.Elements.Constants} {
			for j := range names {
				names[j] = secret.MaskName(names[j])
			}
		}
		for j := range b.Elements.Imports {
			maskAll(&b.Elements.Imports[j])
		}
	}
}

// MaskFile masks a file of a root in place: its result, and why it has none.
func MaskFile(f *query.File, root string) {
	for _, reason := range []*string{&f.StaleReason, &f.Skipped, &f.Failed} {
		*reason = Reason(*reason, root)
	}
	if f.Result != nil {
		MaskResult(f.Result)
	}
}

// MaskChange masks in place a file that differs between two scans.
func MaskChange(db *store.DB, f *diff.File, from, to *record.Scan) error {
	f.Note = Reason(f.Note, to.Root)
	maskAll(&f.Intent, &f.OldIntent)
	for i := range f.Imports {
		maskAll(&f.Imports[i].Name)
	}
	var quoting []*diff.Declaration
	for i := range f.Blocks {
		b := &f.Blocks[i]
		MaskLabel(&b.ID, &b.Label)
		for j := range b.Declarations {
			if d := &b.Declarations[j]; d.Kind == record.Statement || d.Signature != "" || strings.ContainsAny(d.Name+d.OldName, " (\"'`") {
				quoting = append(quoting, d)
			}
		}
	}
	if quoting == nil {
		return nil
	}
	earlier, err := maskedAt(db, from, cmp.Or(f.OldPath, f.Path))
	if err != nil {
		return err
	}
	later, err := maskedAt(db, to, f.Path)
	if err != nil {
		return err
	}
	for _, d := range quoting {
		source := later
		if d.Change == diff.Removed || d.To != "" {
			source = earlier
		}
		d.Name = source.maskQuote(d.Name, 0, 0)
		d.Signature = source.maskQuote(d.Signature, 0, 0)
		d.OldName = earlier.maskQuote(d.OldName, 0, 0)
	}
	return nil
}

// maskedAt returns the source at a path of a scan, or nil if there is none.
func maskedAt(db *store.DB, scan *record.Scan, path string) (*maskedSource, error) {
	entries, err := db.Entries(scan.Snapshot, path)
	if errors.Is(err, store.ErrNotFound) || err == nil && len(entries) != 1 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return loadMasked(db, path, entries[0].Hash)
}
