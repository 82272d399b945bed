package concordance

import (
	"math"
	"math/rand/v2"
)

const (
	kmeansStarts = 10
	kmeansRounds = 20
)

// A centroid is the mean vector of a cluster of size lines.
type centroid struct {
	mean                []float64
	size, squaredLength float64
}

func (c centroid) squaredDistance(v vector) float64 {
	return max(v.squaredLength()-2*v.dot(c.mean)+c.squaredLength, 0)
}

func centroids(points []point, assigned []int, k, terms int) []centroid {
	centres := make([]centroid, k)
	for c := range centres {
		centres[c].mean = make([]float64, terms)
	}
	recentre(points, assigned, centres)
	return centres
}

func recentre(points []point, assigned []int, centres []centroid) {
	for c := range centres {
		clear(centres[c].mean)
		centres[c] = centroid{mean: centres[c].mean}
	}
	for i, p := range points {
		centres[assigned[i]].size += p.weight()
	}
	for i, p := range points {
		centre := centres[assigned[i]]
		p.addTo(centre.mean, p.weight()/centre.size)
	}
	for c := range centres {
		for _, x := range centres[c].mean {
			centres[c].squaredLength += x * x
		}
	}
}

// assign moves each point to its nearest centroid, and sums the squared distances.
func assign(points []point, centres []centroid, assigned []int) (inertia float64) {
	for i, p := range points {
		least := math.Inf(1)
		for c, centre := range centres {
			if d := centre.squaredDistance(p.vector); d < least && centre.size > 0 {
				least = d
				assigned[i] = c
			}
		}
		inertia += least * p.weight()
	}
	return inertia
}

// lloyd is Lloyd's algorithm. It reassigns the points and moves the centroids
// until the sum of squared distances stops falling.
func lloyd(points []point, centres []centroid) (assigned []int, inertia float64) {
	assigned = make([]int, len(points))
	inertia = assign(points, centres, assigned)
	for range kmeansRounds {
		before := inertia
		recentre(points, assigned, centres)
		inertia = assign(points, centres, assigned)
		if before-inertia <= 1e-4*before {
			break
		}
	}
	return assigned, inertia
}

// kmeans returns each point's cluster, from the best of several starts.
func kmeans(points []point, k int, random *rand.Rand) (best []int) {
	points, terms := compact(points)
	least := math.Inf(1)
	for range kmeansStarts {
		if assigned, inertia := lloyd(points, spreadOut(points, k, terms, random)); inertia < least {
			best = assigned
			least = inertia
		}
	}
	return best
}

// spreadOut picks k points to start from, each with a chance that grows with
// its distance from those before it (k-means++).
func spreadOut(points []point, k, terms int, random *rand.Rand) []centroid {
	var centres []centroid
	distance := make([]float64, len(points))
	for i := range distance {
		distance[i] = 2 // as far apart as these vectors can be
	}
	for range k {
		// Each point draws an exponential number and divides it by its weight. Taking
		// the least picks a point with a chance in proportion to that weight.
		pick := 0
		least := math.Inf(1)
		for i, p := range points {
			if wait := random.ExpFloat64() / (distance[i] * p.weight()); wait < least {
				pick = i
				least = wait
			}
		}
		centre := centroids(points[pick:pick+1], []int{0}, 1, terms)[0]
		for i, p := range points {
			distance[i] = min(distance[i], centre.squaredDistance(p.vector))
		}
		centres = append(centres, centre)
	}
	return centres
}
