package llm

import (
	"testing"
)

func TestGivenPrices(t *testing.T) {
	const listed = "openai:gpt-6-luna"
	list, _ := ListPrice(listed)
	for _, c := range []struct {
		model  string
		prices []string
		want   *Price
	}{
		{"openai:fake", nil, nil},
		{listed, nil, &list},
		{listed, []string{"1/2"}, &Price{Input: 1, Output: 2, CachedInput: 1, CacheWrite: 1.25}},
		{"openai:fake", []string{"0/0"}, &Price{}},
		{"openai:fake", []string{"9/9", "1 / 2 / .5"}, &Price{Input: 1, Output: 2, CachedInput: 0.5, CacheWrite: 1.25}},
		{"openai:a/b=c", []string{"openai:a/b=c=1/2/0", "openai:other=9/9"}, &Price{Input: 1, Output: 2, CacheWrite: 1.25}},
		{"openai:fake", []string{"openai:other=9/9"}, nil},
	} {
		if got, err := PriceOf(c.model, c.prices); err != nil || (got == nil) != (c.want == nil) || got != nil && *got != *c.want {
			t.Errorf("%s with %q costs %+v, %v; want %+v", c.model, c.prices, got, err, c.want)
		}
	}
	for _, text := range []string{"", "1", "1/", "1/2/3/4", "-1/2", "NaN/1", "1/Inf", "$1/$2", "openai:other=cheap"} {
		if _, err := PriceOf("openai:fake", []string{text}); err == nil {
			t.Errorf("the price %q was accepted", text)
		}
	}
}
