package links

// This file ranks files by how much of the code depends on them, and they on it.

import "math"

const (
	// damping is the share of its rank that a file passes on, as in PageRank.
	damping = 0.85
	rounds  = 20
	// slack keeps a file that uses only a name or two from passing on all its rank.
	slack = 5.0
	// floor is what a file has in one direction if no link runs that way.
	floor = 0.2

	// A link weighs as much as the names that it stands for. These weigh less than a name.
	bareImportWeight = 0.2
	guessShare       = 0.1
)

// Centrality returns the rank of each of Files, scaled to at most 1. Tests and examples have 0.
func (g *Graph) Centrality() map[string]float64 {
	ranks := g.Ranks()
	highest := 1.0
	for _, rank := range ranks {
		highest = max(highest, rank)
	}
	centrality := map[string]float64{}
	for _, path := range g.Files() {
		centrality[path] = ranks[path] / highest
	}
	return centrality
}

// Ranks returns how near each file is to the heart of the code. A file with no links has 1,
// and others have more. Only the product's own code in a linked language is listed.
// Unlike Centrality, a rank hardly changes with edits that are far from its file.
func (g *Graph) Ranks() map[string]float64 {
	return view(g, func(t *tables) map[string]float64 {
		ranks := map[string]float64{}
		for path, encoded := range t.ranks.all {
			ranks[path] = decodeRank(encoded)
		}
		return ranks
	})
}

// Rank returns one of the Ranks, or 0. It is quickest for paths that are asked for in order.
func (g *Graph) Rank(path string) float64 {
	return view(g, func(t *tables) float64 { return decodeRank(t.ranks.get(path)) })
}

// rankFiles computes the Ranks by the files' numbers, and uses the edges up. Raise the
// version when they or the roles change.
//
// PageRank alone would put small utilities first, and PageRank against the links would
// put entry points first. A file is central if it ranks well both ways, so this is their
// geometric mean. Tests and examples take no part, but they show which files are the
// public face, so they raise those that the product uses too.
func rankFiles(edges []edge, isProduct []bool) []float64 {
	outsideUsers := make([]uint32, len(isProduct))
	votes := edges[:0]
	for _, e := range edges {
		switch {
		case isProduct[e.to] && isProduct[e.from]:
			votes = append(votes, e)
		case isProduct[e.to] && e.kinds()&Use != 0:
			outsideUsers[e.to]++
		}
	}
	used := pageRank(len(isProduct), votes)
	for i, v := range votes {
		votes[i].from, votes[i].to = v.to, v.from
	}
	using := pageRank(len(isProduct), votes)
	ranks := make([]float64, len(isProduct))
	for i := range ranks {
		ranks[i] = math.Sqrt((1 + used[i]/floor) * (1 + using[i]/floor))
		if used[i] > 0 {
			ranks[i] *= publicity(float64(outsideUsers[i]))
		}
	}
	return ranks
}

// publicity rises from 1 towards 2 with the number of tests and examples that use names of a file.
func publicity(users float64) float64 {
	const halfway = 20
	return 1 + users/(users+halfway)
}

// Strength is a link's weight, with less for a guess, and a little for an import of which nothing is used.
func (l Link) Strength() float64 { return l.packed().strength() }

func (p packedLink) strength() float64 {
	strength := max(float64(p.weight()), bareImportWeight)
	if p.kinds() == Guess {
		return guessShare * strength
	}
	return strength
}

// pageRank returns the rank that each file receives, where each starts with 1 of its own.
func pageRank(files int, votes []edge) []float64 {
	cast := make([]float64, files)
	for _, v := range votes {
		cast[v.from] += v.strength()
	}
	received := make([]float64, files)
	next := make([]float64, files)
	for range rounds {
		clear(next)
		for _, v := range votes {
			next[v.to] += damping * (1 + received[v.from]) * v.strength() / (cast[v.from] + slack)
		}
		received, next = next, received
	}
	return received
}
