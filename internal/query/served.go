package query

import "irisd/store"

// DB returns the database that holds the place's scan.
func (p *Place) DB() *store.DB { return p.db }

// StatsOf covers the roots of some places, and no other.
func StatsOf(places []*Place) (*Stats, error) { return statsOf(places) }
