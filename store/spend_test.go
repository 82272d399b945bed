package store

import (
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func TestSpendIsSharedAndCountedByUTCDay(t *testing.T) {
	path, day := filepath.Join(t.TempDir(), "irisd.db"), time.Date(2030, 1, 1, 23, 0, 0, 0, time.UTC)
	db := must(Open(path))
	var spenders sync.WaitGroup
	for range 12 {
		spenders.Go(func() {
			if _, err := must(Open(path)).AddSpend(day, Spend{10, 0.25}, &Spend{55, 9}); err != nil {
				t.Error(err)
			}
		})
	}
	spenders.Wait()
	if got := must(db.Spent(day.In(time.FixedZone("east", 7200)))); got != (Spend{50, 1.25}) {
		t.Errorf("spent %+v", got)
	}
	if must(db.AddSpend(day, Spend{1, 1}, &Spend{55, 2})) || !must(db.AddSpend(day, Spend{-20, 1}, nil)) {
		t.Error("the limit on dollars was not kept, or a settlement was refused")
	}
	if today, tomorrow := must(db.Spent(day)), must(db.Spent(day.Add(time.Hour))); today != (Spend{30, 2.25}) || tomorrow != (Spend{}) {
		t.Errorf("spent %+v and then %+v", today, tomorrow)
	}
}
