package llm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// PriceOf returns the price of a model: the last of the user's that applies,
// or else the provider's. It returns nil if there is none. The user's are
// "INPUT/OUTPUT" in dollars for a million tokens, then optionally "/CACHED", and
// may begin with "MODEL=".
func PriceOf(name string, texts []string) (*Price, error) {
	var price *Price
	if listed, known := ListPrice(name); known {
		price = &listed
	}
	for _, text := range texts {
		model, figures := name, text
		if i := strings.LastIndex(text, "="); i >= 0 {
			model, figures = text[:i], text[i+1:]
		}
		given, ok := parsePrice(figures)
		if !ok || model != name && !strings.Contains(model, ":") {
			return nil, fmt.Errorf("cannot read the price %q; write dollars per million tokens as INPUT/OUTPUT or INPUT/OUTPUT/CACHED, such as 0.10/0.50 or openai:NAME=0.10/0.50", text)
		}
		if model == name {
			price = &given
		}
	}
	return price, nil
}

func parsePrice(text string) (Price, bool) {
	var dollars []float64
	for figure := range strings.SplitSeq(text, "/") {
		n, err := strconv.ParseFloat(strings.TrimSpace(figure), 64)
		if err != nil || !IsAmount(n) {
			return Price{}, false
		}
		dollars = append(dollars, n)
	}
	if len(dollars) == 2 {
		dollars = append(dollars, dollars[0])
	}
	if len(dollars) != 3 {
		return Price{}, false
	}
	// Every provider that reports writes to its cache charges a quarter more for them.
	return Price{Input: dollars[0], Output: dollars[1], CachedInput: dollars[2], CacheWrite: 1.25 * dollars[0]}, true
}

// IsAmount reports whether n can be a sum of money.
func IsAmount(n float64) bool { return n >= 0 && !math.IsInf(n, 0) }
