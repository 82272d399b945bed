package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

// The texts have runs that straddle blocks, outgrow a block, have more terms than the
// cache keeps, and displace each other there.
func TestCounterAgreesWithCountingEachRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{
		" ", " ", ".", "\n", "_", "parcel", "Weights", "HTTP", "0x1F", "é", "ΟΔΟΣ", "\xff",
		"oneTwoThreeFourFiveSixSevenEight ",
	}
	c := &counter{}
	for _, size := range []int{0, 1, 10, 100, 20_000, 100} {
		var text strings.Builder
		for range size {
			text.WriteString(pieces[random.IntN(len(pieces))])
			if random.IntN(2) == 0 {
				fmt.Fprint(&text, " n", random.IntN(1<<14))
			}
		}
		fields := map[string]tally{
			text.String():                          {text: 1},
			strings.Repeat("a ", blockSize):        {gist: 2},
			strings.Repeat("parcelBox", blockSize): {flags: inName},
		}
		want := map[term]counts{}
		var wantStats fileStats
		c.reset()
		for field, each := range fields {
			c.add(field, each)
			for run := range runs(field) {
				for _, t := range appendTerms(nil, run) {
					want[t] = want[t].plus(each)
					wantStats.text += each.text
					wantStats.gist += each.gist
				}
			}
		}
		postings, stats := c.postings.list(), c.stats
		got := map[term]counts{}
		for _, p := range postings {
			got[p.term()] = p.counts()
		}
		if len(postings) != len(want) || !maps.Equal(got, want) || stats != wantStats {
			t.Errorf("of %d pieces: %d postings and %+v, want %d and %+v, or the counts differ", size, len(postings), stats, len(want), wantStats)
		}
	}
}

func TestAWordHasTheTermOfItsStem(t *testing.T) {
	for _, word := range []string{"_", "Parcel_WEIGHTS", "0X1E", "Größe_Units", strings.Repeat("Long_", 40)} {
		if termOf(word) != hashStem(stemOf(word)) {
			t.Errorf("%q has another term", word)
		}
	}
}
