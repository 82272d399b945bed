package llm

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestCost(t *testing.T) {
	for _, tc := range []struct {
		model string
		used  Usage
		want  float64
	}{
		{"openai:gpt-6-luna", Usage{Input: 100_000, CachedInput: 50_000, CacheWrite: 40_000, Output: 2000, Reasoning: 1000}, 0.0075},
		{"openai:gpt-6-luna", Usage{Input: 300_000, Output: 2000}, 0.0615},
		{"anthropic:claude-haiku-5-5", Usage{Input: 100_000}, 0.01},
		{"anthropic:claude-haiku-5-5", Usage{Input: 200_000, Output: 1000}, 0.1025},
		{"anthropic:claude-haiku-4-5-20251001", Usage{Input: 1000, Output: 1000}, 0.006},
		{"anthropic:claude-sonnet-5-5", Usage{Input: 1e6, CachedInput: 1e6}, 0.10},
		{"gemini:gemini-3.5-flash-lite", Usage{Input: 2000, CachedInput: 1000, Output: 1000}, 0.00283},
	} {
		price, _ := PriceOf(tc.model, nil)
		if full, half := price.Cost(tc.used), price.Halved().Cost(tc.used); math.Abs(full-tc.want) > 1e-12 || math.Abs(2*half-tc.want) > 1e-12 {
			t.Errorf("%+v: got %v, and %v in a batch", tc, full, half)
		}
	}
}

func TestThePriceListIsSound(t *testing.T) {
	list := listPrices()
	if list.Checked.Year == 0 || len(list.Prices) == 0 {
		t.Fatalf("the list has the date %s and %d rows", list.Checked, len(list.Prices))
	}
	lastFrom := map[string]string{}
	for _, row := range list.Prices {
		named := Config{Model: row.Model}.Provider() != "" && !snapshotDate().MatchString(row.Model)
		priced := row.CacheRead > 0 && row.Input >= row.CacheRead && row.Output > 0 && (row.CacheWrite == 0 || row.CacheWrite >= row.Input)
		tiered := row.Long == tier{} || row.Long.Above > 0 && row.Long.Input >= 1 && row.Long.Output >= 1
		if !named || !priced || !tiered || row.From.String() <= lastFrom[row.Model] {
			t.Errorf("this row is wrong, repeated or out of order: %+v", row)
		}
		lastFrom[row.Model] = row.From.String()
	}
}

func TestAnAnnouncedPriceAppliesFromItsDay(t *testing.T) {
	day := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	before, after := listPrice("gemini:gemini-3.8-flash", day.Add(-time.Second)), listPrice("gemini:gemini-3.8-flash", day)
	if before.Input != 0.75 || after.Input != 1.5 {
		t.Errorf("the price goes from %+v to %+v", before, after)
	}
}

func TestCeilingIsAnUpperBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := []Price{{Input: 1, CachedInput: 3, Output: 2}}
	for _, row := range listPrices().Prices {
		all = append(all, row.price(), row.price().Halved())
	}
	for _, price := range all {
		for range 1000 {
			u := Usage{Input: random.IntN(400_000), Output: random.IntN(9000)}
			u.CacheWrite = random.IntN(u.Input + 1)
			u.CachedInput = random.IntN(u.Input - u.CacheWrite + 1)
			if price.Cost(u) > price.Ceiling(u.Input+random.IntN(9), u.Output)+1e-12 {
				t.Fatalf("%+v costs more than its ceiling at %+v", u, price)
			}
		}
	}
}

func TestGivenPrices(t *testing.T) {
	const listed = "openai:gpt-6-luna"
	list := *listPrice(listed, time.Now())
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
