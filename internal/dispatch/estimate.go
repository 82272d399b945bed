package dispatch

import (
	"context"
	"fmt"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm"
	"irisd/stages/question"
)

// An estimator is the sender of a dry run. It answers as a model would that
// reads all it is offered, reasons as much as its effort suggests, and asks for no follow-up.
type estimator struct {
	model   *Model
	preview func(system, user *irindex.Prompt)
}

func (*estimator) prefersEarly() bool { return false }

func (e *estimator) contextSize(context.Context) (int, error) { return e.model.context, nil }

func (e *estimator) send(_ context.Context, requests []*request, ended chan<- *request) {
	for _, r := range requests {
		if e.preview != nil {
			r.fatal = e.show(r)
		}
		reasoning := e.model.reasoning.Tokens
		used := llm.Usage{Input: inputTokens(r.pack), Output: answerTokens(r.pack) + reasoning, Reasoning: reasoning}
		r.reply = llm.Reply{Attempts: 1, Usage: used}
		for _, q := range r.pack {
			answer := likelyAnswer(q.Question)
			e.model.estimated[q.Key] = answer
			r.outcomes = append(r.outcomes, question.Outcome{Answer: answer})
		}
		go func() { ended <- r }()
	}
}

func (e *estimator) show(r *request) error {
	if err := e.model.compose(r); err != nil {
		return err
	}
	e.preview(requestlog.System(r.pack[0].System(), r.described), question.Pack(questionsOf(r.pack)))
	return nil
}

func likelyAnswer(q *question.Question) *record.Answer {
	// Only the length of an intent matters, and that no two are the same. Long numbers would be masked.
	answer := &record.Answer{
		Intent: fmt.Sprintf("(what the model will say of %d)", q.Key[:3]),
		Groups: []record.Group{{Label: "Not Yet Known", Units: q.Units}},
	}
	for _, unit := range q.Units {
		answer.Reads = append(answer.Reads, record.Read{Unit: unit})
	}
	return answer
}
