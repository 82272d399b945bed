package concordance

import (
	"math"
	"math/rand/v2"
	"slices"
)

const defaultSeed = 42

func seedArgument() Argument { return optional("seed", anInteger, defaultSeed) }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// draw picks n of the ids, or all if there are fewer, in ascending order.
func draw(random *rand.Rand, ids []int, n int) []int {
	ids = slices.Clone(ids)
	random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	ids = ids[:min(n, len(ids))]
	slices.Sort(ids)
	return ids
}

func (r *run) sampleSize() int {
	size := r.count("sample_size")
	if lines := len(r.node.selected); size > lines {
		r.failf("sample_size is %d but only %d lines are selected; ask for no more than that", size, lines)
		return 0
	}
	return size
}

func sample(r *run) []int {
	return draw(seeded(r.integer("seed")), r.node.selected, r.sampleSize())
}

func weightedSample(r *run) []int {
	size := r.sampleSize()
	random := seeded(r.integer("seed"))
	strata := largestFirst(r.byMetadata())
	quotas := make([]int, len(strata))
	excess := -size
	for i, stratum := range strata {
		share := float64(len(stratum.LineIDs)) / float64(len(r.node.selected))
		quotas[i] = int(math.RoundToEven(share * float64(size)))
		excess += quotas[i]
	}
	// Rounded quotas may not add up to the size. Each is corrected by at most one,
	// and what is still missing is drawn from all the other lines.
	var chosen []int
	for i, stratum := range strata {
		correction := max(-1, min(excess, 1, quotas[i]))
		excess -= correction
		chosen = append(chosen, draw(random, stratum.LineIDs, quotas[i]-correction)...)
	}
	taken := r.set(chosen)
	rest := filter(r.node.selected, func(line int) bool { return !taken[line] })
	chosen = append(chosen, draw(random, rest, size-len(chosen))...)
	slices.Sort(chosen)
	return chosen
}
