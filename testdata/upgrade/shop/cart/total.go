// Package cart prices a shopper's open order.
package cart

import (
	"errors"
	"sort"
)

// ErrEmpty is returned for a cart with no items.
var ErrEmpty = errors.New("the cart is empty")

// An Item is one line of an order.
type Item struct {
	Name  string
	Cents int
}

// A Cart is one shopper's open order.
type Cart struct {
	Items    []Item
	Discount int
}

// Total adds up the items and takes off the discount.
func (c *Cart) Total() (int, error) {
	if len(c.Items) == 0 {
		return 0, ErrEmpty
	}
	sum := 0
	for _, item := range c.Items {
		sum += item.Cents
	}
	return process(c, sum), nil
}

func process(c *Cart, x int) int {
	if c.Discount > x {
		return 0
	}
	return x - c.Discount
}

func handle(c *Cart) {
	sort.Slice(c.Items, func(i, j int) bool {
		return c.Items[i].Name < c.Items[j].Name
	})
}
