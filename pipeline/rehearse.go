package pipeline

import (
	"fmt"

	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/llm"
)

// rehearse stands in for a request in a dry run. It answers as a model that
// reads all it is offered, and asks for no follow-up.
func rehearse(r *request) {
	r.reply = llm.Reply{Attempts: 1, Usage: llm.Usage{Input: inputTokens(r.pack), Output: answerTokens(r.pack)}}
	for _, q := range r.pack {
		// Only the length of an intent matters, and that no two are the same.
		answer := &record.Answer{
			Intent: fmt.Sprintf("(what the model will say that this is for: %x)", q.Key[:3]),
			Groups: []record.Group{{Label: "Not Yet Known", Units: q.Units}},
		}
		for _, unit := range q.Units {
			answer.Reads = append(answer.Reads, record.Read{Unit: unit})
		}
		r.outcomes = append(r.outcomes, wire.Outcome{Answer: answer})
	}
}
