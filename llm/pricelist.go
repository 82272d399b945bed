package llm

// This file reads the list prices in prices.toml.

import (
	_ "embed"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"irisd/internal/text/lazy"
)

//go:embed prices.toml
var pricesTOML string

var snapshotDate = lazy.Regexp(`-20\d\d-?\d\d-?\d\d$`)

type priceList struct {
	Checked toml.LocalDate
	Prices  []priceRow
}

type priceRow struct {
	Model         string
	From          toml.LocalDate
	Input, Output float64
	CacheRead     float64 `toml:"cache_read"`
	CacheWrite    float64 `toml:"cache_write"`
	Long          tier
}

var listPrices = sync.OnceValue(func() priceList {
	var list priceList
	if err := toml.NewDecoder(strings.NewReader(pricesTOML)).DisallowUnknownFields().Decode(&list); err != nil {
		panic(err) // the file is part of the binary, and a test reads it
	}
	return list
})

func (r priceRow) price() Price {
	return Price{Input: r.Input, CachedInput: r.CacheRead, Output: r.Output, CacheWrite: r.CacheWrite, long: r.Long}
}

// listPrice returns a model's list price at a time, or nil if it has none.
// A dated snapshot has the price of its model.
func listPrice(name string, at time.Time) *Price {
	if (Config{Model: name}).IsOllama() {
		return &Price{} // it runs on the user's own machine
	}
	model := snapshotDate().ReplaceAllString(name, "")
	var price *Price
	for _, row := range listPrices().Prices {
		if row.Model == model && !at.Before(row.From.AsTime(time.UTC)) {
			price = new(row.price())
		}
	}
	return price
}
