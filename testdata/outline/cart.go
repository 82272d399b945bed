// Copyright 2026 The Shop Authors. All rights reserved.

// Package cart prices orders. It knows nothing of payment.
package cart

import (
	"errors"
	big "math/big"
	"math/rand/v2"
)

// The states of an order.
const (
	Open State = iota // nothing is paid yet
	Paid
)

const maxItems = 100

var ErrEmpty, ErrFull = errors.New("empty"), errors.New("full")

type (
	State int
	// Money is exact.
	Money = *big.Rat
)

// Cart is one shopper's open order. It is not safe for concurrent use.
type Cart struct {
	Items, Saved []Item
	*Coupon
}

type Item interface {
	error
	Price() Money
}

// Total adds up the items.
//
//go:noinline
func (c *Cart) Total(
	tax Money, // may be nil
) (Money, error) {
	if len(c.Items) == 0 {
		return nil, ErrEmpty
	}
	return apply(c, c.Items[0].Price()), nil
} // Total

func apply[T any](c *Cart, x T) T { // a stand-in
	_ = `func notOne() {}`
	return x
}

func init() { rand.Int() }
func init() {}
