package concordance

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
)

func TestClustersFindTopics(t *testing.T) {
	topics := []string{"open file «x» close w%d", "lock mutex «x» unlock w%d", "dial host «x» timeout w%d"}
	for args, lines := range map[string]int{
		`"method":"kmeans"`:                             trainingPoints + 100,
		`"method":"agglomerative"`:                      trainingPoints + 100,
		`"method":"agglomerative","linkage":"complete"`: 30,
		`"method":"agglomerative","linkage":"single"`:   30,
	} {
		var texts []string
		for i := range lines {
			texts = append(texts, fmt.Sprintf(topics[i%3], i))
		}
		groups := viewOf(t, build(texts...), grouped(flat, `"n_partitions":3,`+args)).Grouping.Partitions
		equal(t, len(groups), 3)
		for i, g := range groups {
			onTopic := func(id int) bool { return id%3 == i }
			equal(t, g.LineIDs, filter(sequence(lines), onTopic))
			equal(t, g.Info["Size"], any(lines/3))
			equal(t, len(filter(g.Prototypes, onTopic)), prototypeCount)
		}
	}
}

func TestSilhouetteAgreesWithItsDefinition(t *testing.T) {
	c := must(Read(must(os.ReadFile(vectorDir + "/lines.json"))))
	vectors, terms := tfidf(must(newRun(must(resolve(Call{Algorithm: weighTerms}, annotation)), c.Root())))
	meanDistance := func(from int, to []int) (sum float64) {
		dense := make([]float64, terms)
		vectors[from].addTo(dense, 1)
		to = filter(to, func(id int) bool { return id != from })
		for _, id := range to {
			sum += 1 - vectors[id].dot(dense)
		}
		return sum / float64(len(to))
	}
	groups := viewOf(t, c, grouped(flat, ``)).Grouping.Partitions
	equal(t, len(groups), 5)
	for i, g := range groups {
		want := 0.0
		for _, id := range g.LineIDs {
			inside, outside := meanDistance(id, g.LineIDs), math.Inf(1)
			for _, other := range slices.Concat(groups[:i], groups[i+1:]) {
				outside = min(outside, meanDistance(id, other.LineIDs))
			}
			if len(g.LineIDs) > 1 {
				want += (outside - inside) / max(inside, outside) / float64(len(g.LineIDs))
			}
		}
		if !alike(g.Info["Quality"], want) {
			t.Errorf("%s: got %v, want %v", g.Label, g.Info["Quality"], want)
		}
	}
}

func TestSubsetRecountsClusters(t *testing.T) {
	v := viewOf(t, build("aa «x»", "aa «x»", "«x»"), grouped(flat, ``), subset(manually, `"line_ids":[1]`))
	equal(t, v.Grouping.Partitions, []Group{{Label: "Cluster_0", LineIDs: []int{1}, Info: map[string]any{"Size": 1, "Quality": 1.0}}})
}
