package httpapi

import (
	"fmt"
	"net/http"
	"time"

	"irisd/store"
)

// An account charges one piece of work to the UTC day on which it began.
// Whatever calls a model for a caller must go through one. A reservation is stored
// before anything is sent, so a crash can overstate the day's spending but never hide any.
type account struct {
	server *Server
	day    time.Time
}

func (s *Server) openAccount() account { return account{s, s.now()} }

// Reserve sets aside the most that an attempt could cost, or refuses with 429.
func (a account) Reserve(tokens int, dollars float64) error {
	s := a.server
	limit := store.Spend{Tokens: s.config.DailyTokens, Dollars: s.config.DailyCost}
	added, err := s.db.AddSpend(a.day, store.Spend{Tokens: tokens, Dollars: dollars}, &limit)
	if added || err != nil {
		return err
	}
	const day = 24 * time.Hour
	message := fmt.Sprintf("the daily limit of %d tokens and $%g does not cover this request; wait until midnight UTC, or raise daily_tokens or daily_cost",
		limit.Tokens, limit.Dollars)
	untilMidnight := a.day.Truncate(day).Add(day).Sub(s.now())
	return &refusal{status: http.StatusTooManyRequests, message: message, retryAfter: max(time.Second, untilMidnight)}
}

// Settle adds what a request cost, less what was reserved for it.
func (a account) Settle(tokens int, dollars float64) {
	if _, err := a.server.db.AddSpend(a.day, store.Spend{Tokens: tokens, Dollars: dollars}, nil); err != nil {
		a.server.log.Error("a request counts as its whole reservation, since its cost could not be recorded", "error", err)
	}
}
