package dispatch

import (
	"errors"
	"time"

	"irisd/internal/record"
	"irisd/llm"
	"irisd/stages/question"
)

// A reply may be twice as long as expected, and have room for reasoning. The
// room grows when a model uses it up before it has begun to answer.
const (
	firstReasoningRoom = 512
	maxReasoningRoom   = 32 << 10
)

// A request is one pack on its way to the model and back. It belongs to the
// sender until that hands it back.
type request struct {
	id            string
	pack          []*openQuestion
	reasoningRoom int
	batched       bool
	// worst is the most that one attempt can cost.
	worst, reserved amount

	// sent is what the client is given, and described how the client will send it.
	// For an earlier scan's request they hold what the database knows.
	sent      llm.Request
	described llm.Reply
	started   time.Time
	record    *record.Request

	reply    llm.Reply
	outcomes []question.Outcome // one for each question, unless err is set
	err      error
	fatal    error // set if the scan cannot go on
}

func (r *request) stage() question.Stage { return r.pack[0].Stage }

func (r *request) maxOutput() int { return 2*answerTokens(r.pack) + r.reasoningRoom }

func (r *request) outcome(i int) question.Outcome {
	if r.err != nil {
		return question.Outcome{Err: r.err}
	}
	return r.outcomes[i]
}

// abort fails the request, and the scan with it.
func (r *request) abort(cause error) {
	r.err = cause
	r.fatal = cause
}

// needsReasoningRoom reports whether the model used up its output before it began
// to answer, and may be given more.
func (r *request) needsReasoningRoom() bool {
	return errors.Is(r.err, llm.ErrTruncated) && r.reply.Text == "" && r.reasoningRoom < maxReasoningRoom
}

// compose words a request, and learns how the client will send it.
func (m *Model) compose(r *request) error {
	r.started = time.Now()
	r.sent = llm.Request{
		System:      r.stage().System().String(),
		Messages:    []llm.Message{{Role: "user", Text: question.Pack(questionsOf(r.pack)).String()}},
		Schema:      m.schema(r),
		MaxOutput:   r.maxOutput(),
		InputTokens: inputTokens(r.pack),
		BeforeRetry: func(soFar llm.Reply) error {
			if !m.budget.reserve(r, m.budget.cost(r, soFar).plus(r.worst)) {
				return ErrBudget
			}
			return nil
		},
	}
	var err error
	r.described, err = m.client.Describe(r.sent, r.batched)
	return err
}

func (m *Model) schema(r *request) *llm.Schema {
	if m.limits.RequestFiles == 1 && len(r.pack) == 1 {
		return &llm.Schema{Name: r.stage().Name(), JSON: r.pack[0].TightSchema()}
	}
	return &llm.Schema{Name: r.stage().Name(), JSON: r.stage().Schema()}
}
