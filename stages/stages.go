// Package stages analyses one file: with no model, or by a free screen, Stage 1,
// reading and Stage 2.
//
// Analysts only ever group numbered declarations and word the groups. Names
// and line ranges come from the outline, so a result cannot invent either. The
// package knows no database, and reaches a model only through an asker.
package stages

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/local"
	"irisd/stages/outline"
	"irisd/stages/question"
)

// Versions are part of the first cache key. Raise one when the same outline,
// and the same answers from a model, would get another result.
const (
	modelVersion = "1"
)

// The strategies.
const (
	adaptive = "adaptive"
	twoStage = "two-stage"
	full     = "full"
)

// A Model says how to analyse with a model.
type Model struct {
	// Name is as in "openai:NAME".
	Name string
	// Strategy is "adaptive", "two-stage" or "full".
	Strategy string
	// Clear and Unclear are patterns of names, in the syntax of path.Match,
	// that overrule the screen.
	Clear, Unclear []string
	// RepositoryClear and RepositoryUnclear are those of the scanned repository.
	// They count only for names that the user's own do not match.
	RepositoryClear, RepositoryUnclear []string
	// RequestTokens is the size above which a file is analysed in parts. It is
	// no part of the key: changing it must not void answers that were paid for.
	RequestTokens int
}

// Key digests everything beside the source that Analyze's result depends on,
// except the masking: no file is paid for again because that has changed.
func (m Model) Key(language *outline.Language) record.Key {
	return record.KeyOf(m.Name, modelVersion, language.ParserKey().String(), m.Strategy,
		question.Reads.Key().String(), question.Analysis.Key().String(), question.Summary.Key().String(),
		strings.Join(slices.Concat(m.RepositoryClear, m.Clear), "\n"),
		strings.Join(slices.Concat(m.RepositoryUnclear, m.Unclear), "\n"))
}

// LocalKey digests everything beside the source that Local's result depends on.
func LocalKey(language *outline.Language) record.Key {
	return record.KeyOf(record.LocalAnalyst, local.Version, language.Key().String())
}

// Local analyses a file with no model. It groups declarations by references,
// vocabulary and adjacency, and words them from their names and comments.
func Local(f *outline.File) *record.Result {
	result := newLayout(f).ground(local.Analyze(f))
	result.Metadata.Analyst = record.LocalAnalyst
	return result
}
