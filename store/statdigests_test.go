package store

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestStatDigestsGrowShrinkAndSurviveDamage(t *testing.T) {
	db, random := newDB(t), rand.New(rand.NewPCG(1, 2))
	ok(t, db.SaveStatDigests("/other", []uint64{7}))
	for _, n := range []int{3, 5000, 600, 0, 2000} {
		var want []uint64
		for range n {
			want = append(want, random.Uint64())
		}
		slices.Sort(want)
		ok(t, db.SaveStatDigests("/root", want))
		equal(t, must(db.StatDigests("/root")), want)
		untouched(t, db.path, func() { ok(t, db.SaveStatDigests("/root", want)) })
	}
	all := must(db.StatDigests("/root"))
	spoil(t, db, statDigests, append(digestOf("/root"), 0, 0, 0, 0))
	secondOfFour, _ := slices.BinarySearch(all, 1<<62)
	equal(t, must(db.StatDigests("/root")), all[secondOfFour:])
	equal(t, must(db.StatDigests("/other")), []uint64{7})
}
