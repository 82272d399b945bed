// Package outbound cleans answers for their way off the machine. The report,
// Markdown, HTTP and MCP all pass what they read from a scan through it. Only
// the terminal and --json show the database as it is.
//
// Secrets in prose and names are masked. Stored errors lose the model's server
// and what it said, and a diff loses the files that are not served. A function
// that returns no value changes its argument. Paths stay as they are while callers
// need them as keys, and are masked last, by Path or JSON. Prompts and concordances
// are cleaned by their own packages.
package outbound

import (
	"cmp"

	"irisd/internal/query"
	"irisd/internal/query/prompts"
	"irisd/internal/query/search"
	"irisd/internal/query/show"
	"irisd/internal/query/stats"
	"irisd/internal/record"
	"irisd/internal/source/secret"
)

// Scan cleans the record of a scan.
func Scan(scan *record.Scan) { cleanReasons(scan.Root, &scan.Stopped) }

// File cleans a file of a place: its result, or the reason why it has none.
func File(place *query.Place, f *query.File) {
	cleanReasons(place.Scan.Root, &f.StaleReason, &f.Skipped, &f.Failed)
	if f.Result == nil {
		return
	}
	source := func() string {
		text, _ := place.DB().Source(f.Hash) // Without its source, a result is only masked more.
		return text
	}
	maskResult(f.Result, proseMasker(f.Path, source))
}

// Result masks a result whose file is in no scan.
func Result(r *record.Result) {
	maskResult(r, func(text string) string { return secret.MaskText(text) })
}

func maskResult(r *record.Result, maskProse func(string) string) {
	r.Intent = maskProse(r.Intent)
	maskTexts(&r.Metadata.Notes, &r.Metadata.Partial)
	for i := range r.Metadata.ToolReads {
		maskTexts(&r.Metadata.ToolReads[i].Reason)
	}
	for i := range r.Blocks {
		b := &r.Blocks[i]
		// The id is masked as in a search hit or a diff, so that theirs lead to this block.
		label := maskProse(b.Label)
		maskLabel(&b.ID, &b.Label)
		b.Label = label
		b.Description = maskProse(b.Description)
		for _, names := range [][]string{b.Elements.Functions, b.Elements.State, b.Elements.Types, b.Elements.Constants} {
			maskNames(names)
		}
		for j, name := range b.Elements.Imports {
			b.Elements.Imports[j] = maskProse(name)
		}
	}
}

// Source returns the masked text of a file of a place, as it was scanned.
func Source(place *query.Place, f *query.File) (string, error) {
	text, err := place.DB().Source(f.Hash)
	return secret.MaskSource(f.Path, text), err
}

// Summaries returns the masked summary of a place's own folder, and then of each
// below it. None describes a file that has since been deleted or excluded.
func Summaries(place *query.Place) ([]query.Summary, error) {
	scope, err := prompts.ScopeOf(place)
	if err != nil {
		return nil, err
	}
	return scope.Summaries()
}

// Listings cleans a list of the files of a root.
func Listings(listings []show.Listing, root string) {
	for i := range listings {
		listing := &listings[i]
		listing.Intent = secret.MaskTextOf(listing.Path, listing.Intent)
		cleanReasons(root, &listing.Skipped, &listing.Failed)
	}
}

// Warnings says what an answer from a set lacks.
func Warnings(set *query.Set) []string {
	return set.Warnings(func(unread query.Unread) string { return prompts.Reason(unread.Err.Error(), unread.Root) })
}

// Hits cleans what a search found in a root, or else in the root of each hit.
func Hits(hits []search.Hit, root string) {
	for i := range hits {
		hit := &hits[i]
		hit.Intent = secret.MaskTextOf(hit.Path, hit.Intent)
		cleanReasons(cmp.Or(hit.Root, root), &hit.StaleReason)
		for j := range hit.Blocks {
			maskLabel(&hit.Blocks[j].ID, &hit.Blocks[j].Label)
		}
	}
}

// Stats cleans the scans and the names in some statistics.
func Stats(s *stats.Stats) {
	for i := range s.Scans {
		Scan(&s.Scans[i].Scan)
	}
	for _, names := range [][]stats.NameCount{s.Reads.Always, s.Reads.Never, s.Reads.Missed} {
		for i := range names {
			names[i].Name = secret.MaskName(names[i].Name)
		}
	}
}

func maskTexts(texts ...*string) {
	for _, text := range texts {
		*text = secret.MaskText(*text)
	}
}

// cleanReasons is for any text that may be a stored error. Masking alone would
// leave the model's server in it, and the server's echo of the prompt.
func cleanReasons(root string, reasons ...*string) {
	for _, reason := range reasons {
		*reason = prompts.Reason(*reason, root)
	}
}

// maskLabel masks a block's label. The block's id is made from the label, so it
// is replaced too if the label held a secret.
func maskLabel(id, label *string) {
	if masked := secret.MaskText(*label); masked != *label {
		*id = "block-" + record.KeyOf(*id).String()[:6]
		*label = masked
	}
}
