package llm

// A Price is in US dollars for a million tokens.
type Price struct {
	Input, CachedInput, Output float64
}

// prices are the providers' list prices of December 2026.
var prices = map[string]Price{
	"openai:gpt-6-luna": {Input: 0.10, CachedInput: 0.01, Output: 0.50},
}

// ListPrice returns the price of a model such as "openai:NAME", if it is known.
func ListPrice(model string) (Price, bool) {
	price, known := prices[model]
	return price, known
}

// Cost returns the dollars that one request's usage comes to.
func (p Price) Cost(u Usage) float64 {
	return (float64(u.Input-u.CachedInput)*p.Input + float64(u.CachedInput)*p.CachedInput + float64(u.Output)*p.Output) / 1e6
}

// Ceiling returns the most that a request of so many tokens can cost.
func (p Price) Ceiling(input, output int) float64 {
	return max(p.Cost(Usage{Input: input, Output: output}), p.Cost(Usage{Input: input, CachedInput: input, Output: output}))
}
