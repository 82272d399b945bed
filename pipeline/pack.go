package pipeline

import (
	"slices"

	"irisd/internal/wire"
)

// A packer fills requests with the questions that wait to be sent.
type packer struct {
	limit  int // the input tokens of one request
	files  int // the questions of one request
	queues [wire.Stages][]*query
	again  [][]*query // packs to send as they are, ahead of the queues
}

func (p *packer) add(q *query) { p.queues[q.Stage] = append(p.queues[q.Stage], q) }

// retry queues a pack that is not to be topped up.
func (p *packer) retry(pack []*query) { p.again = append(p.again, pack) }

func (p *packer) retryHalves(pack []*query) {
	half := len(pack) / 2
	p.again = append(p.again, pack[half:], pack[:half:half])
}

// next takes a pack, or returns nil. It takes one with room to spare only for
// a stage that expects no more questions soon. In a hurry the first stage goes
// first, since its files have the furthest to go.
func (p *packer) next(complete func(wire.Stage) bool, hurry bool) []*query {
	if len(p.again) > 0 {
		// Newest first, so that a hopeless model shows after few requests.
		pack := p.again[len(p.again)-1]
		p.again = p.again[:len(p.again)-1]
		return pack
	}
	if n := p.fit(0); hurry && n > 0 && (n < len(p.queues[0]) || complete(0)) {
		return p.take(0, n)
	}
	// Of full packs, a later stage's finishes files before the budget runs out.
	for stage := wire.Stages - 1; stage >= 0; stage-- {
		if n := p.fit(stage); n < len(p.queues[stage]) {
			return p.take(stage, n)
		}
	}
	for stage := range wire.Stages {
		if n := len(p.queues[stage]); n > 0 && complete(stage) {
			return p.take(stage, n)
		}
	}
	return nil
}

func (p *packer) take(stage wire.Stage, n int) []*query {
	queue := p.queues[stage]
	p.queues[stage] = queue[n:]
	return queue[:n:n]
}

// fit returns how many of the first questions make one request.
func (p *packer) fit(stage wire.Stage) int {
	queue, input, output := p.queues[stage], 0, 0
	for n, q := range queue {
		// A small model's context must hold the answer too.
		input, output = input+q.Tokens, output+q.AnswerTokens()
		if n == p.files || n > 0 && (stage.Overhead()+input > p.limit || output > p.limit/2) {
			return n
		}
	}
	return len(queue)
}

// drain takes every question that is left.
func (p *packer) drain() []*query {
	left := slices.Concat(slices.Concat(p.again...), slices.Concat(p.queues[:]...))
	*p = packer{limit: p.limit, files: p.files}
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
