package stages

import (
	"context"
	"errors"
	"slices"

	"irisd/internal/record"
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
// names are left out, so that a rename asks nothing.
func (m Model) summarize(ctx context.Context, path, form string, children []record.Child, ask question.Asker) (string, error) {
	intents := make([]string, len(children))
	for i, child := range children {
		intents[i] = child.Intent
	}
	slices.Sort(intents)
	if intents = slices.Compact(intents); len(intents) == 1 {
		return intents[0], nil
	}
	lines := make([]*irindex.Prompt, len(intents))
	for i, intent := range intents {
		lines[i] = irindex.New().Text("- ").Value("intent", intent).Text("\n")
	}
	q := (&question.Question{Stage: question.Summary, Path: path, Form: form, View: irindex.New().List("parts", lines), Intents: intents}).Seal(m.Name, maskIntent)
	outcome := question.Outcome{Err: question.ErrTooLarge}
	if q.SplitTokens+question.Summary.Overhead() <= m.RequestTokens || len(intents) == 2 {
		outcome = ask(ctx, []*question.Question{q})[0]
	}
	switch {
	case outcome.Err == nil:
		return outcome.Answer.Intent, nil
	case !errors.Is(outcome.Err, question.ErrTooLarge) || len(intents) == 2:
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
