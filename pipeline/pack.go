package pipeline

import (
	"slices"

	"irisd/internal/wire"
)

// maxPacked keeps a request to a number of files that a model can tell apart.
const maxPacked = 40

// A packer fills requests with the questions that wait to be sent.
type packer struct {
	limit  int // the input tokens of one request
	queues [wire.Stages][]*query
	again  [][]*query // packs to send as they are, ahead of the queues
}

func newPacker(limit int) packer { return packer{limit: limit} }

func (p *packer) add(q *query) { p.queues[q.Stage] = append(p.queues[q.Stage], q) }

// retry queues a pack that is not to be topped up.
func (p *packer) retry(pack []*query) { p.again = append(p.again, pack) }

// next takes a pack, or returns nil. It takes one with room to spare only for
// a stage that expects no more questions soon.
func (p *packer) next(complete func(wire.Stage) bool) []*query {
	if len(p.again) > 0 {
		// Newest first, so that a hopeless model shows after few requests.
		pack := p.again[len(p.again)-1]
		p.again = p.again[:len(p.again)-1]
		return pack
	}
	for stage := range wire.Stages {
		queue := p.queues[stage]
		if n := p.fit(stage, queue); n > 0 && (n < len(queue) || complete(stage)) {
			p.queues[stage] = queue[n:]
			return queue[:n:n]
		}
	}
	return nil
}

// fit returns how many of the first questions make one request.
func (p *packer) fit(stage wire.Stage, queue []*query) int {
	input, output := 0, 0
	for n, q := range queue {
		// A small model's context must hold the answer too.
		input, output = input+q.Tokens, output+q.AnswerTokens()
		if n == maxPacked || n > 0 && (stage.Overhead()+input > p.limit || output > p.limit/2) {
			return n
		}
	}
	return len(queue)
}

// drain takes every question that is left.
func (p *packer) drain() []*query {
	left := slices.Concat(slices.Concat(p.again...), slices.Concat(p.queues[:]...))
	*p = newPacker(p.limit)
	return left
}

func inputTokens(pack []*query) int {
	n := pack[0].Stage.Overhead()
	for _, q := range pack {
		n += q.Tokens
	}
	return n
}

func answerTokens(pack []*query) int {
	n := 0
	for _, q := range pack {
		n += q.AnswerTokens()
	}
	return n
}

func questionsOf(pack []*query) []*wire.Question {
	questions := make([]*wire.Question, len(pack))
	for i, q := range pack {
		questions[i] = q.Question
	}
	return questions
}
