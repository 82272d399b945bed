package store

import (
	"encoding/json"
	"time"
)

// A Spend is an amount that was spent on models, or is reserved for them.
type Spend struct {
	Tokens  int     `json:"tokens"`
	Dollars float64 `json:"dollars"`
}

func dayKey(day time.Time) []byte { return day.UTC().AppendFormat(nil, time.DateOnly) }

// Spent returns the total of the UTC day that a time lies in.
func (db *DB) Spent(day time.Time) (Spend, error) {
	found, err := load[Spend](db, spend, [][]byte{dayKey(day)})
	if err != nil || found[0] == nil {
		return Spend{}, err
	}
	return *found[0], nil
}

// AddSpend adds a change, which may be negative, to a UTC day's total, unless
// that would pass a limit. A nil limit is none. It checks and adds in one step,
// so that processes can share a limit.
func (db *DB) AddSpend(day time.Time, change Spend, limit *Spend) (added bool, err error) {
	key := dayKey(day)
	err = db.transact(writing, func(t *transaction) error {
		total := change
		if old := decode[Spend](t.get(spend, key)); old != nil {
			total.Tokens += old.Tokens
			total.Dollars += old.Dollars
		}
		if limit != nil && (total.Tokens > limit.Tokens || total.Dollars > limit.Dollars) {
			return nil
		}
		content, err := json.Marshal(Spend{max(0, total.Tokens), max(0, total.Dollars)})
		if err != nil {
			return err
		}
		added = true
		return t.apply(item{bucket: spend, key: key, value: compress(0, content).withChecksum(key)})
	})
	return added && err == nil, err
}
