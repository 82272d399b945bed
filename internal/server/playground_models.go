package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"irisd/llm"
	"irisd/pipeline"
)

// A playgroundModel is a configured model. The page sees no address or key of it.
type playgroundModel struct {
	// Name is the model's own, with a number if it is configured more than once.
	Name  string `json:"name"`
	Model string `json:"model"`
	// Unusable says why there is no client.
	Unusable string `json:"unusable,omitempty"`

	client *llm.Client
	price  *llm.Price // nil if unknown
}

func (p *playground) addModel(m Model) {
	name := m.Config.Model
	if name == "" || name == "local" {
		return
	}
	added := &playgroundModel{Name: name, Model: name}
	for n := 2; p.find(added.Name) != nil; n++ {
		added.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	p.models = append(p.models, added)
	_, err := pipeline.New(pipeline.Options{Model: m.Config, Prices: m.Prices}) // which checks the prices
	if err == nil {
		added.client, err = llm.New(m.Config)
		added.price = m.price()
	}
	if err != nil {
		added.Unusable = err.Error()
	}
}

// price returns the last of the prices that applies, or else the provider's, or
// else nil. They must have been checked.
func (m Model) price() *llm.Price {
	for _, text := range slices.Backward(m.Prices) {
		figures := strings.TrimPrefix(text, m.Config.Model+"=")
		if strings.Contains(figures, "=") {
			continue
		}
		var dollars []float64
		for figure := range strings.SplitSeq(figures, "/") {
			n, _ := strconv.ParseFloat(strings.TrimSpace(figure), 64)
			dollars = append(dollars, n)
		}
		dollars = append(dollars, dollars[0]) // cached input costs the same, unless given
		return &llm.Price{Input: dollars[0], Output: dollars[1], CachedInput: dollars[2], CacheWrite: 1.25 * dollars[0]}
	}
	if listed, known := llm.ListPrice(m.Config.Model); known {
		return &listed
	}
	return nil
}

func (m *playgroundModel) priceOrFree() llm.Price { return *cmp.Or(m.price, &llm.Price{}) }

func (p *playground) find(name string) *playgroundModel {
	if at := slices.IndexFunc(p.models, func(m *playgroundModel) bool { return m.Name == name }); at >= 0 {
		return p.models[at]
	}
	return nil
}

// model returns one that can be asked.
func (p *playground) model(name string) (*playgroundModel, error) {
	switch m := p.find(name); {
	case m == nil:
		return nil, refuse(http.StatusBadRequest, "the model %q is not configured; add a [[playground]] table for it, and restart the server", name)
	case m.Unusable != "":
		return nil, refuse(http.StatusServiceUnavailable, "%s", m.Unusable)
	default:
		return m, nil
	}
}

func (p *playground) listModels(*call) (any, error) { return p.models, nil }
