package concordance

import (
	"cmp"
	"slices"
)

// A merge joins the clusters that hold two points.
type merge struct {
	a, b     int
	distance float64
}

// agglomerate joins the nearest clusters until k are left, and returns the
// cluster of each point. It takes time and memory quadratic in the points.
func agglomerate(points []point, k int, linkage string) []int {
	merges := dendrogram(points, linkage)
	slices.SortStableFunc(merges, func(a, b merge) int { return cmp.Compare(a.distance, b.distance) })
	assigned := sequence(len(points))
	for _, m := range merges[:len(points)-k] {
		from, to := assigned[m.a], assigned[m.b]
		for i := range assigned {
			if assigned[i] == from {
				assigned[i] = to
			}
		}
	}
	left := slices.Compact(slices.Sorted(slices.Values(assigned)))
	for i := range assigned {
		assigned[i] = slices.Index(left, assigned[i])
	}
	return assigned
}

// dendrogram lists all merges, by the nearest-neighbour chain algorithm. It walks
// from each cluster to its nearest until two are nearest to each other, merges
// those, and goes on from the rest of the chain.
func dendrogram(points []point, linkage string) []merge {
	distance := cosineDistances(points)
	size := make([]float64, len(points))
	for i, p := range points {
		size[i] = p.weight()
	}
	var merges []merge
	var chain []int
	for alive := sequence(len(points)); len(alive) > 1; {
		if len(chain) == 0 {
			chain = append(chain, alive[0])
		}
		a := chain[len(chain)-1]
		previous := -1
		if len(chain) > 1 {
			previous = chain[len(chain)-2]
		}
		b := previous // preferring it in a tie keeps the chain from going in a circle
		for _, other := range alive {
			if other != a && (b < 0 || distance[a][other] < distance[a][b]) {
				b = other
			}
		}
		if b != previous {
			chain = append(chain, b)
			continue
		}
		chain = chain[:len(chain)-2]
		a, b = min(a, b), max(a, b)
		merges = append(merges, merge{a: a, b: b, distance: distance[a][b]})
		alive = slices.DeleteFunc(alive, func(i int) bool { return i == a })
		for _, other := range alive {
			d := link(linkage, distance[a][other], distance[b][other], size[a], size[b])
			distance[b][other] = d
			distance[other][b] = d
		}
		size[b] += size[a]
	}
	return merges
}

// link is the distance to two merged clusters, from the distances to each.
func link(linkage string, toA, toB, sizeA, sizeB float64) float64 {
	switch linkage {
	case "single":
		return min(toA, toB)
	case "complete":
		return max(toA, toB)
	}
	return (toA*sizeA + toB*sizeB) / (sizeA + sizeB)
}

func cosineDistances(points []point) [][]float64 {
	points, terms := compact(points)
	distance := make([][]float64, len(points))
	dense := make([]float64, terms)
	for i, p := range points {
		distance[i] = make([]float64, len(points))
		p.addTo(dense, 1)
		for j, q := range points[:i] {
			distance[i][j] = 1 - q.dot(dense)
			distance[j][i] = distance[i][j]
		}
		p.addTo(dense, -1)
	}
	return distance
}
