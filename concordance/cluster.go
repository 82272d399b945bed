package concordance

// This file clusters lines by their TF-IDF vectors, and describes the clusters.

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// The limits of flat clustering.
const (
	mostClusters   = 100
	trainingPoints = 2000 // if there are more distinct vectors, a sample of this many decides the clusters
	prototypeCount = 3
)

func clusterers() []algorithm {
	return []algorithm{{group: clusterFlat, Description: describe("Flat Clustering by Embeddings", partitioning,
		"Groups lines with similar words, and gives each group's size, silhouette and prototypes.",
		optional("embeddings_column", aResource, nil), optional("n_partitions", anInteger, 5), choice("method", "kmeans", "agglomerative"),
		choice("metric", "cosine"), choice("linkage", "average", "complete", "single"))}}
}

// A point is a vector and the lines that share it.
type point struct {
	vector
	lines []int
}

func (p point) weight() float64 { return float64(len(p.lines)) }

func clusterFlat(r *run) *Grouping {
	k := r.count("n_partitions")
	if k > mostClusters {
		r.failf("n_partitions is %d; it must be at most %d", k, mostClusters)
	}
	var vectors []vector
	var terms int
	r.annotate("embeddings_column", weighTerms, nil, func(r *run) { vectors, terms = tfidf(r) })
	if r.err != nil {
		return nil
	}
	points := distinctPoints(r.node.selected, vectors)
	k = min(k, len(points))

	random := seeded(defaultSeed)
	var training []point
	for _, i := range draw(random, sequence(len(points)), trainingPoints) {
		training = append(training, points[i])
	}
	var assigned []int
	switch {
	case k == 0:
	case r.text("method") == "kmeans":
		centres := centroids(training, kmeans(training, k, random), k, terms)
		assigned, _ = lloyd(points, centres)
	case len(training) == len(points):
		assigned = agglomerate(points, k, r.text("linkage"))
	default:
		assigned = make([]int, len(points))
		centres := centroids(training, agglomerate(training, k, r.text("linkage")), k, terms)
		assign(points, centres, assigned)
	}
	return describeClusters(points, assigned, centroids(points, assigned, k, terms))
}

func distinctPoints(lines []int, vectors []vector) []point {
	var points []point
	var key []byte
	index := map[string]int{}
	for _, line := range lines {
		key = key[:0]
		for _, c := range vectors[line] {
			key = binary.AppendUvarint(key, uint64(c.term))
			key = binary.LittleEndian.AppendUint32(key, math.Float32bits(float32(c.weight)))
		}
		i, seen := index[string(key)]
		if !seen {
			i = len(points)
			index[string(key)] = i
			points = append(points, point{vector: vectors[line]})
		}
		points[i].lines = append(points[i].lines, line)
	}
	return points
}

// compact copies points with their terms numbered afresh, so that a dense
// vector over a sample is as short as it can be.
func compact(points []point) (copies []point, terms int) {
	ids := map[int]int{}
	for _, p := range points {
		p.vector = slices.Clone(p.vector)
		for i, c := range p.vector {
			if _, ok := ids[c.term]; !ok {
				ids[c.term] = len(ids)
			}
			p.vector[i].term = ids[c.term]
		}
		copies = append(copies, p)
	}
	return copies, len(ids)
}

// describeClusters makes the partitions, largest first.
func describeClusters(points []point, assigned []int, centres []centroid) *Grouping {
	members := make([][]int, len(centres))
	for i, c := range assigned {
		members[c] = append(members[c], i)
	}
	groups := []Group{}
	for c, indices := range members {
		if len(indices) == 0 {
			continue
		}
		var g Group
		total := 0.0
		for _, i := range indices {
			g.LineIDs = append(g.LineIDs, points[i].lines...)
			total += points[i].weight() * silhouette(points[i].vector, c, centres)
		}
		slices.Sort(g.LineIDs)
		for _, i := range nearestPoints(points, indices, centres[c]) {
			g.Prototypes = append(g.Prototypes, points[i].lines[0])
		}
		g.Info = map[string]any{sizeColumn: len(g.LineIDs), "Quality": total / float64(len(g.LineIDs))}
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(len(b.LineIDs)-len(a.LineIDs), a.LineIDs[0]-b.LineIDs[0]) })
	for i := range groups {
		groups[i].ID = i
		groups[i].Label = "Cluster_" + strconv.Itoa(i)
	}
	return &Grouping{Partitions: groups, ColumnInfo: []GroupColumn{
		{Name: "Quality", Type: "float", Description: "Silhouette score"},
		{Name: sizeColumn, Type: "int", Description: "Number of lines"},
	}}
}

// nearestPoints picks the prototypes among the points with these indices.
func nearestPoints(points []point, indices []int, centre centroid) []int {
	var best []int
	for _, i := range indices {
		d := centre.squaredDistance(points[i].vector)
		at := len(best)
		for at > 0 && d < centre.squaredDistance(points[best[at-1]].vector) {
			at--
		}
		best = slices.Insert(best, at, i)
		best = best[:min(len(best), prototypeCount)]
	}
	return best
}

// silhouette scores how much nearer v is to its own cluster than to any other, by
// cosine distance. It need not compare pairs of points, because the mean cosine of
// v with a cluster's unit vectors equals the dot product of v with their mean.
func silhouette(v vector, own int, centres []centroid) float64 {
	outside := math.Inf(1)
	for c, centre := range centres {
		if c != own && centre.size > 0 {
			outside = min(outside, 1-v.dot(centre.mean))
		}
	}
	n := centres[own].size
	if n == 1 || math.IsInf(outside, 1) {
		return 0
	}
	inside := max(1-(n*v.dot(centres[own].mean)-v.squaredLength())/(n-1), 0)
	if inside == outside {
		return 0
	}
	return (outside - inside) / max(inside, outside)
}
