package question

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/tokens"
	"irisd/irindex"
)

// ErrTooLarge is the outcome of a question that, even alone, is too much for
// the model to take or to answer. Its halves may do better.
var ErrTooLarge = errors.New("too large for the model")

// A Question is what a model is shown of one file, part of a file, or folder.
type Question struct {
	Stage Stage
	// Path helps the model, but is no part of the key: a renamed file keeps
	// its answer. Form is the language, or "folder".
	Path, Form string
	View       *irindex.Prompt
	// Units are the numbers that the answer may use, in ascending order.
	Units []int
	// Hash and Source are of the file that the view quotes, and Intents are
	// those that a summary's view lists. They are for the record, and not sent.
	Hash    record.Hash
	Source  string
	Intents []string

	// Key is the second cache key, and Tokens the size of the question with
	// its heading. WideBytes counts its bytes beyond ASCII, each of which is a
	// token to some models. Seal sets them all.
	Key               record.Key
	Tokens, WideBytes int
	// SplitTokens is the size by which to decide whether to ask in parts: the
	// larger of those before and after masking. Other parts would have other keys.
	SplitTokens int
}

// An Outcome is a question's answer, or why there is none.
type Outcome struct {
	Answer *record.Answer
	Err    error
}

// An Asker returns one outcome for each question, from a model or a cache.
type Asker func(ctx context.Context, questions []*Question) []Outcome

// Seal completes a question to the named model, and masks the values of its view
// for their way there. The key is of the view as it was given, so that better
// masking loses no answer.
func (q *Question) Seal(model string, mask func(key, value string, from *irindex.Origin) string) *Question {
	given := q.View.String()
	q.Key = record.KeyOf(model, q.Stage.Key().String(), q.Form, given)

	q.View = q.View.Rewrite(mask)
	heading, sent := q.Heading(10).String(), q.View.String()
	q.Tokens = tokens.Count(heading + sent)
	q.WideBytes = WideBytes(sent)
	q.SplitTokens = q.Tokens
	if sent != given {
		q.SplitTokens = max(q.Tokens, tokens.Count(heading+given))
	}
	return q
}

// WideBytes counts the bytes of a text that are beyond ASCII.
func WideBytes(text string) (n int) {
	for i := range len(text) {
		n += int(text[i] >> 7)
	}
	return n
}

// Heading returns the line above the view of a request's nth file, from 1.
func (q *Question) Heading(number int) *irindex.Prompt {
	return irindex.New().
		Text("# file ").Value("number", strconv.Itoa(number)).
		Text(": ").Value("path", secret.Mask(strings.Join(strings.Fields(q.Path), " "))).
		Text(" (").Value("language", q.Form).Text(")\n")
}

// AnswerTokens estimates the length of the answer.
func (q *Question) AnswerTokens() int {
	const entry, intent, read, block, id = 10, 20, 12, 32, 2
	switch n := len(q.Units); q.Stage {
	case Reads:
		return entry + read*n
	case Analysis:
		return entry + intent + block*min(1+n/5, 6+n/40) + id*n
	default:
		return entry + intent
	}
}

// Pack returns the user message that asks questions of one stage.
func Pack(questions []*Question) *irindex.Prompt {
	headings, views := make([]*irindex.Prompt, len(questions)), make([]*irindex.Prompt, len(questions))
	for i, q := range questions {
		headings[i], views[i] = q.Heading(i+1), q.View
	}
	return Message(headings, views)
}
