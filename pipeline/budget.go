package pipeline

import (
	"errors"
	"math"
	"strings"
	"sync"

	"irisd/internal/wire"
	"irisd/llm"
)

var (
	// errBudget stops a scan whose next request might pass a cap.
	errBudget = errors.New("the budget does not cover another request; scan again to go on, or raise it")
	// errSmallBudget stops one that scanning again would not get any further.
	errSmallBudget = errors.New("the whole budget does not cover the next request; raise it to go on")
)

// An amount is spending in both of the units that can be capped.
type amount struct {
	tokens  int
	dollars float64
}

func (a amount) plus(b amount) amount  { return amount{a.tokens + b.tokens, a.dollars + b.dollars} }
func (a amount) minus(b amount) amount { return amount{a.tokens - b.tokens, a.dollars - b.dollars} }
func (a amount) within(b amount) bool  { return a.tokens <= b.tokens && a.dollars <= b.dollars }

// A budget holds spending under its caps. Every attempt at a request first
// reserves the most that it could cost, so the caps hold however many are in
// flight. It is safe for concurrent use.
type budget struct {
	limit amount
	price llm.Price // zero if unknown, and then there is no cap on dollars
	// unseen is the tokens that the provider may add to a prompt.
	unseen int
	// account, if there is one, must agree to each reservation too.
	account Account

	mu    sync.Mutex
	taken amount // spent or reserved
	// margin is the most tokens that the model is thought to count for one of
	// ours. It grows if the model comes near it.
	margin  float64
	refusal error // the account's last
}

func newBudget(o *Options, price *llm.Price) *budget {
	b := &budget{limit: amount{math.MaxInt, math.Inf(1)}, margin: 2, unseen: 128}
	if strings.HasPrefix(o.Model.Model, "anthropic:") {
		b.unseen = 768 // it explains the schema to the model in words of its own
	}
	if o.MaxTokens != nil {
		b.limit.tokens = *o.MaxTokens
	}
	if o.MaxCost != nil {
		b.limit.dollars = *o.MaxCost
	}
	if price != nil {
		b.price = *price
	}
	return b
}

func (b *budget) priceOf(r *request) llm.Price {
	if r.batched {
		return b.price.Halved()
	}
	return b.price
}

// worst returns the most that one attempt at a request could cost.
func (b *budget) worst(r *request) amount {
	b.mu.Lock()
	input := int(b.margin*float64(inputTokens(r.pack))) + b.unseen
	b.mu.Unlock()
	for _, q := range r.pack {
		input += q.WideBytes
	}
	return amount{input + r.maxOutput(), b.priceOf(r).Ceiling(input, r.maxOutput())}
}

// spent returns what a request has cost so far. An attempt that was lost may
// have been billed unseen, so it counts in full.
func (b *budget) spent(r *request, reply llm.Reply) amount {
	total := amount{reply.Usage.Input + reply.Usage.Output, b.priceOf(r).Cost(reply.Usage)}
	for range reply.Lost {
		total = total.plus(r.worst)
	}
	return total
}

// reserve raises a request's share of the budget to total, if there is room.
func (b *budget) reserve(r *request, total amount) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.taken.minus(r.reserved).plus(total)
	if !taken.within(b.limit) {
		return false
	}
	if more := total.minus(r.reserved); b.account != nil {
		if err := b.account.Reserve(more.tokens, more.dollars); err != nil {
			b.refusal = err
			return false
		}
	}
	b.taken, r.reserved = taken, total
	return true
}

// settle replaces a request's reservation with what it cost.
func (b *budget) settle(r *request) {
	spent := b.spent(r, r.reply)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken = b.taken.minus(r.reserved).plus(spent)
	if change := spent.minus(r.reserved); b.account != nil {
		b.account.Settle(change.tokens, change.dollars)
	}
	if r.reply.Attempts == 1 && r.sent.InputTokens > 0 {
		b.margin = max(b.margin, 1.25*float64(r.reply.Usage.Input)/float64(r.sent.InputTokens))
	}
}

// widen raises the margin to at least the one given, and returns it.
func (b *budget) widen(margin float64) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.margin = max(b.margin, margin)
	return b.margin
}

// coversAPart reports whether the caps allow a request like r about a fair part
// of a file. If not, dividing the file would only make scraps of it.
func (b *budget) coversAPart(r *request) bool {
	part := &query{Question: &wire.Question{Stage: r.pack[0].Stage, Tokens: minRequestTokens, Units: []int{1}}}
	return b.worst(&request{pack: []*query{part}, reasoningRoom: r.reasoningRoom}).within(b.limit)
}
