package replay

import (
	"irisd/internal/dispatch"
	"irisd/llm"
	"irisd/llm/trace"
)

// These leave room for the tokens that a provider adds to a prompt, and to each message.
const (
	promptOverhead  = 1024
	messageOverhead = 16
)

// A Budget charges a replay to an account. The call must have a limit on its output.
type Budget struct {
	Account dispatch.Account
	Price   llm.Price
	// SchemaSize is the length in bytes of the largest schema, as it will be sent.
	SchemaSize int
}

type sender func(llm.Request) (llm.Reply, error)

// An amount is some tokens, and their price.
type amount struct {
	tokens  int
	dollars float64
}

// plus adds n times another amount.
func (a amount) plus(n int, b amount) amount {
	return amount{a.tokens + n*b.tokens, a.dollars + float64(n)*b.dollars}
}

// reserve covers the first attempts at n requests, all or none, since half a
// comparison is of little use. It returns a sender that also reserves each retry,
// and settles each request when it ends.
func (b *Budget) reserve(call trace.Call, n int, send sender) (sender, error) {
	attempt := b.mostForAttempt(call)
	all := amount{}.plus(n, attempt)
	if err := b.Account.Reserve(all.tokens, all.dollars); err != nil {
		return nil, err
	}
	// An attempt whose reply was lost counts in full, since it may have been billed.
	spentOn := func(reply llm.Reply) amount {
		return amount{reply.Usage.Input + reply.Usage.Output, b.Price.Cost(reply.Usage)}.plus(reply.Lost, attempt)
	}
	return func(request llm.Request) (llm.Reply, error) {
		reserved := attempt
		request.BeforeRetry = func(soFar llm.Reply) error {
			lacking := spentOn(soFar).plus(1, attempt).plus(-1, reserved)
			more := amount{max(0, lacking.tokens), max(0, lacking.dollars)}
			if err := b.Account.Reserve(more.tokens, more.dollars); err != nil {
				return err
			}
			reserved = reserved.plus(1, more)
			return nil
		}
		reply, err := send(request)
		// If the server reports no usage, the whole reservation stands.
		if err != nil || reply.Usage != (llm.Usage{}) {
			balance := spentOn(reply).plus(-1, reserved)
			b.Account.Settle(balance.tokens, balance.dollars)
		}
		return reply, err
	}, nil
}

// mostForAttempt counts a token for each byte, which no model exceeds.
func (b *Budget) mostForAttempt(call trace.Call) amount {
	input := promptOverhead + len(call.System) + b.SchemaSize
	for _, m := range call.Messages {
		input += messageOverhead + len(m.Text)
	}
	return amount{input + call.MaxOutput, b.Price.Ceiling(input, call.MaxOutput)}
}
