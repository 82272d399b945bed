package concordance

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

// synthetic makes lines of 5 to 20 tokens, drawn by Zipf's law from 50,000 words.
func synthetic(lines int) *Concordance {
	random := seeded(1)
	zipf := rand.NewZipf(random, 1.1, 2, 49_999)
	c := &Concordance{}
	for range lines {
		tokens := make([]Token, 5+random.IntN(16))
		for i := range tokens {
			n := zipf.Uint64()
			tokens[i] = Token{Word: fmt.Sprintf("%cord%d", "wWcLf"[n%5], n), Kind: "identifier"}
		}
		match := random.IntN(len(tokens))
		tokens[match].Word = "err"
		meta := map[string]any{"path": fmt.Sprintf("pkg/file%d.go", random.IntN(lines/20+1))}
		c.Lines = append(c.Lines, Line{meta, tokens, match, match})
	}
	return c
}

// BenchmarkLines times each task on 100,000 lines, in a fresh tree, and
// reports its ratio to 10,000. Growth by n log n would give 12.5.
func BenchmarkLines(b *testing.B) {
	few, many := synthetic(10_000), synthetic(100_000)
	rank := call(grouper, `"search_terms":["word0","Word1","cord7"]`)
	apply := func(step string) func(*Concordance) func() {
		return func(c *Concordance) func() { return func() { must(walk(c, []byte("["+step+"]"))) } }
	}
	view := func(then func(*View)) func(*Concordance) func() {
		return func(c *Concordance) func() {
			node := must(walk(c, []byte(`[{"arrangement":{"ordering":[`+rank+`,`+call(sortToken, `"offset":1`)+
				`],"grouping":`+call(partition, `"metadata_attribute":"path"`)+`}}]`)))
			return func() { then(node.View()) }
		}
	}
	for _, task := range []struct {
		name    string
		prepare func(*Concordance) func()
	}{
		{"sort-token", apply(ordered(call(sortToken, `"offset":1`)))},
		{"sort-context", apply(ordered(call(sortToken, `"sorting_scope":"left"`)))},
		{"partition-metadata", apply(grouped(partition, `"metadata_attribute":"path"`))},
		{"partition-ngrams", apply(grouped(ngrams, `"positions":[-1,1]`))},
		{"context-tree", apply(grouped(context, ``))},
		{"rank-terms", apply(ordered(rank))},
		{"rank-rare", apply(ordered(call(rareWords, ``)))},
		{"rank-collocates", apply(ordered(call(colloc, ``)))},
		{"cluster", apply(grouped(flat, ``))},
		{"view", view(func(*View) {})},
		{"view-json", view(func(v *View) { must(json.Marshal(v)) })},
	} {
		b.Run(task.name, func(b *testing.B) {
			const repeats = 10
			small, large := task.prepare(few), task.prepare(many)
			start := time.Now()
			for range repeats {
				small()
			}
			each := time.Since(start) / repeats
			for b.Loop() {
				large()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(each), "ratio")
		})
	}
}
