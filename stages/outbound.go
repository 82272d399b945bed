package stages

// This file masks a view for its way to a model.

import (
	"irisd/internal/source/secret"
	"irisd/irindex"
)

// mask masks one value of a view by what the whole file shows of its lines. The
// file is masked at most once, and only if a question is asked about it.
func (a *analysis) mask(key, value string, from *irindex.Origin) string {
	if from == nil {
		return value // the numbers of units
	}
	if a.outbound == nil {
		a.outbound = secret.MaskFile(a.path, a.Text)
	}
	if key == "source" {
		return indent(a.outbound.Text(from.StartLine, from.EndLine))
	}
	return a.outbound.MaskQuote(value, from.StartLine, from.EndLine)
}

// maskIntent masks a value of a summary's view. The local analyst words intents
// from comments, and an old answer may repeat what it was shown.
func maskIntent(_, intent string, _ *irindex.Origin) string { return secret.MaskText(intent) }
