package dispatch

import (
	"context"
	"errors"

	"irisd/internal/record"
	"irisd/stages/question"
	"irisd/store"
)

// ErrNotAsked is the outcome of a question that has no stored answer, and that
// this scan does not put to the model. It is no fault of the file's.
var ErrNotAsked = errors.New("the model was not asked")

// FromCache returns an asker that answers from the answer cache or not at all.
func FromCache(db *store.DB) question.Asker {
	return func(_ context.Context, questions []*question.Question) []question.Outcome {
		answers, err := db.Answers(keysOf(questions))
		outcomes := make([]question.Outcome, len(questions))
		for i := range outcomes {
			switch {
			case err != nil:
				outcomes[i].Err = err
			case answers[i] == nil:
				outcomes[i].Err = ErrNotAsked
			default:
				outcomes[i].Answer = answers[i]
			}
		}
		return outcomes
	}
}

func keysOf(questions []*question.Question) []record.Key {
	keys := make([]record.Key, len(questions))
	for i, q := range questions {
		keys[i] = q.Key
	}
	return keys
}

// An answerCache is the stored answers as one scan sees them.
type answerCache struct {
	db        *store.DB
	estimated map[record.Key]*record.Answer
	// resumed marks the answers that this scan took from an earlier scan's batch.
	resumed map[record.Key]bool
	// refreshed marks those that it bought to replace older ones.
	refreshed map[record.Key]bool
	// inBatch says, for each question that a running batch holds, which that is.
	inBatch map[record.Key]error
}

func newAnswerCache(db *store.DB, estimated map[record.Key]*record.Answer) *answerCache {
	return &answerCache{
		db:        db,
		estimated: estimated,
		resumed:   map[record.Key]bool{},
		refreshed: map[record.Key]bool{},
		inBatch:   map[record.Key]error{},
	}
}

// lookUp returns each question's answer, or nil if it must be asked.
func (c *answerCache) lookUp(open []*openQuestion) ([]*record.Answer, error) {
	answers, err := c.db.Answers(keysOf(questionsOf(open)))
	if err != nil {
		return make([]*record.Answer, len(open)), err
	}
	for i, q := range open {
		isFromThisScan := c.resumed[q.Key] || c.refreshed[q.Key]
		if answers[i] == nil || q.mustRefresh() && !isFromThisScan {
			answers[i] = c.estimated[q.Key]
		}
	}
	return answers, nil
}
