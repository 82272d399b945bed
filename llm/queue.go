package llm

// This file recognises a batch that the provider's queue has no room for.

import (
	"fmt"
	"strconv"
	"strings"

	"irisd/internal/text/lazy"
)

// queueLimit matches OpenAI's "Limit: 2,000,000" and Azure's "limit of 30K".
var queueLimit = lazy.Regexp(`(?i)\blimit(?::| of) (\d[\d,]*)([km]?)\b`)

// A QueueFullError means that a job was refused whole, at no charge, because its
// tokens and those of the account's other jobs are more than may be queued.
type QueueFullError struct {
	// Limit is the size of the queue in tokens, or 0 if the server did not say.
	Limit int
	said  string
}

func (e *QueueFullError) Error() string {
	return fmt.Sprintf("the provider's queue has no room for the batch (%s)", e.said)
}

func (r *rejection) queueFull() bool {
	// Gateways use the same code for a single request, in other words.
	return r.hasCode("token_limit_exceeded") && (r.ofJob || r.mentions("enqueued"))
}

// queueLimitIn returns the number of tokens that a message gives as the limit, or 0.
func queueLimitIn(message string) int {
	match := queueLimit().FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(match[1], ",", ""), 10, 40)
	if err != nil {
		return 0
	}
	units := map[string]int{"": 1, "k": 1e3, "m": 1e6}
	return int(n) * units[strings.ToLower(match[2])]
}
