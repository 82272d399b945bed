package llm

import (
	"cmp"
	"regexp"
)

// A Price is in US dollars for a million tokens.
type Price struct {
	Input, CachedInput, Output float64
	// CacheWrite is for input that is put in a cache. Zero means Input.
	CacheWrite float64

	long tier
}

// A tier multiplies the whole price of a request whose prompt is long.
type tier struct {
	above         int // tokens; zero if the model has no such tier
	input, output float64
}

// prices are the providers' list prices of December 2026.
var prices = map[string]Price{
	"openai:gpt-6-luna": {0.10, 0.01, 0.50, 0.125, tier{272_000, 2, 1.5}},

	"anthropic:claude-haiku-4-5":  {1, 0.10, 5, 1.25, tier{}},
	"anthropic:claude-haiku-5-5":  {0.10, 0.01, 0.50, 0.125, tier{100_000, 5, 5}},
	"anthropic:claude-sonnet-5":   {2, 0.20, 10, 2.50, tier{}},
	"anthropic:claude-sonnet-5-5": {2, 0.20, 10, 2.50, tier{}},
	"anthropic:claude-opus-5":     {5, 0.50, 25, 6.25, tier{}},
	"anthropic:claude-opus-5-5":   {4, 0.20, 20, 5, tier{}},
	"anthropic:claude-fable-5-1":  {10, 0.25, 50, 12.50, tier{}},

	"gemini:gemini-3.1-flash-lite": {0.25, 0.025, 1.50, 0, tier{}},
	"gemini:gemini-3.5-flash-lite": {0.30, 0.03, 2.50, 0, tier{}},
}

var snapshotDate = regexp.MustCompile(`-20\d\d-?\d\d-?\d\d$`)

// ListPrice returns the price of a model such as "openai:NAME", if it is known.
// A dated snapshot has the price of its model.
func ListPrice(model string) (Price, bool) {
	price, known := prices[snapshotDate.ReplaceAllString(model, "")]
	return price, known
}

// Halved returns the price of a request in a batch.
func (p Price) Halved() Price {
	return Price{p.Input / 2, p.CachedInput / 2, p.Output / 2, p.CacheWrite / 2, p.long}
}

// Cost returns the dollars that one request's usage comes to. Add up costs, not
// usage: a sum of short prompts would be priced as a long one.
func (p Price) Cost(u Usage) float64 {
	plain := u.Input - u.CachedInput - u.CacheWrite
	input := float64(plain)*p.Input + float64(u.CachedInput)*p.CachedInput + float64(u.CacheWrite)*cmp.Or(p.CacheWrite, p.Input)
	output := float64(u.Output) * p.Output
	if p.long.above > 0 && u.Input > p.long.above {
		input, output = input*p.long.input, output*p.long.output
	}
	return (input + output) / 1e6
}

// Ceiling returns the most that a request of up to so many tokens can cost.
func (p Price) Ceiling(input, output int) float64 {
	dearest := Price{Input: max(p.Input, p.CachedInput, p.CacheWrite), Output: p.Output, long: p.long}
	return dearest.Cost(Usage{Input: input, Output: output})
}
