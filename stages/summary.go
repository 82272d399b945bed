package stages

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/irindex"
	"irisd/stages/local"
	"irisd/stages/question"
)

// SummaryKey digests everything beside the children that a summary depends on.
func SummaryKey() record.Key { return record.KeyOf(local.Version, question.Summary.Key().String()) }

// Summarize asks the model what the folder at path is for.
func (m Model) Summarize(ctx context.Context, path string, children []record.Child, ask question.Asker) (string, error) {
	summary, err := m.summarize(ctx, path, "folder", children, ask)
	return withoutPreamble(summary), err
}

// summarize asks what a whole is for, given what its parts are for. Their
// names are left out, so that renaming a file costs no request.
func (m Model) summarize(ctx context.Context, path, form string, children []record.Child, ask question.Asker) (string, error) {
	intents := make([]string, len(children))
	for i, child := range children {
		intents[i] = child.Intent
	}
	slices.Sort(intents)
	intents = slices.Compact(intents)
	if len(intents) == 1 {
		return intents[0], nil
	}
	lines := make([]*irindex.Prompt, len(intents))
	for i, intent := range intents {
		lines[i] = irindex.New().Text("- ").Value("intent", intent).Text("\n")
	}
	q := &question.Question{Stage: question.Summary, Path: path, Form: form, View: irindex.New().List("parts", lines), Intents: intents}
	// An intent may hold a secret: it may quote a comment, or repeat what a model was shown.
	q.Seal(m.Name, func(_, intent string, _ *irindex.Origin) string { return secret.MaskText(intent) })
	canHalve := len(intents) != 2
	outcome := question.Outcome{Err: question.ErrTooLarge}
	if m.fits(q) || !canHalve {
		outcome = ask(ctx, []*question.Question{q})[0]
	}
	switch {
	case outcome.Err == nil:
		return outcome.Answer.Intent, nil
	case !errors.Is(outcome.Err, question.ErrTooLarge) || !canHalve:
		return "", outcome.Err
	}
	var halves []record.Child
	for half := range slices.Chunk(children, (len(children)+1)/2) {
		intent, err := m.summarize(ctx, path, form, half, ask)
		if err != nil {
			return "", err
		}
		halves = append(halves, record.Child{Intent: intent})
	}
	return m.summarize(ctx, path, form, halves, ask)
}

// withoutPreamble drops the "This file" that models begin with even when told
// not to.
func withoutPreamble(intent string) string {
	for _, preamble := range []string{"this file is ", "this file ", "this module ", "this folder ", "the file "} {
		if len(intent) > len(preamble) && strings.EqualFold(intent[:len(preamble)], preamble) {
			first, size := utf8.DecodeRuneInString(intent[len(preamble):])
			return string(unicode.ToUpper(first)) + intent[len(preamble)+size:]
		}
	}
	return intent
}
