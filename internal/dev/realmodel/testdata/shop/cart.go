package shop

import (
	"encoding/json"
	"os"
)

// A Cart is one shopper's open order.
type Cart struct {
	Prices []int // in cents
}

// Add puts an item in the cart.
func (c *Cart) Add(price int) { c.Prices = append(c.Prices, price) }

// Total returns the price of the order with tax.
func (c *Cart) Total(taxPercent int) int {
	sum := 0
	for _, price := range c.Prices {
		sum += price
	}
	return sum + sum*taxPercent/100
}

// Save writes the cart to a file.
func (c *Cart) Save(path string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// Load reads a saved cart.
func Load(path string) (*Cart, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var c Cart
	return &c, json.Unmarshal(data, &c)
}
