package prompts

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"irisd/internal/record"
	"irisd/internal/text/tokens"
	"irisd/irindex"
)

// A Cost says where a prompt's tokens go. Images count for nothing.
type Cost struct {
	Tokens int `json:"tokens"`
	// Groups add up to Tokens, and Files to the part that asks about files. Both
	// have the costliest first.
	Groups []Share `json:"groups"`
	Files  []Share `json:"files"`
	// Elements are in reading order.
	Elements []ElementCost `json:"elements"`
	// Usage is the provider's own count, for a stored prompt.
	Usage *record.Usage `json:"usage,omitempty"`
}

// A Share is what some elements take together.
type Share struct {
	Name       string `json:"name"`
	Tokens     int    `json:"tokens"`
	CodePoints int    `json:"code_points"`
	Elements   int    `json:"elements"`
}

// An ElementCost is a span with its tokens.
type ElementCost struct {
	irindex.Span
	Tokens int `json:"tokens"`
}

// Tokens counts a prompt's tokens, and those of its schema if it has one.
func Tokens(t *Target) *Cost {
	cost := &Cost{Elements: []ElementCost{}}
	groups := tally{}
	files := tally{}
	for _, line := range linesOf(piecesOf(t.IR)) {
		for run := range slices.Chunk(line, maxRun) {
			for i, count := range apportion(run) {
				p := run[i]
				cost.Tokens += count
				groups.add(p.name, p.Text, count)
				if p.question > 0 {
					files.add(p.file, p.Text, count)
				}
				if p.Type != gap {
					cost.Elements = append(cost.Elements, ElementCost{p.Span, count})
				}
			}
		}
	}
	if t.Stored != nil {
		schema := string(t.Stored.Schema)
		count := tokens.Count(schema)
		groups.add("(schema)", schema, count)
		cost.Tokens += count
		cost.Usage = &t.Stored.Usage
	}
	cost.Groups = groups.sorted()
	cost.Files = files.sorted()
	return cost
}

// maxRun limits how many pieces are counted together, since that takes quadratic time.
const maxRun = 16

// apportion gives each piece the tokens that it adds to the text after it.
// Counted alone, every space before a word would seem to cost a token.
func apportion(run []piece) []int {
	counts := make([]int, len(run))
	text := ""
	after := 0
	for i, p := range slices.Backward(run) {
		text = p.Text + text
		counts[i] = max(0, tokens.Count(text)-after)
		after += counts[i]
	}
	return counts
}

type tally map[string]Share

func (t tally) add(name, text string, count int) {
	s := t[name]
	t[name] = Share{Name: name, Tokens: s.Tokens + count, CodePoints: s.CodePoints + utf8.RuneCountInString(text), Elements: s.Elements + 1}
}

func (t tally) sorted() []Share {
	shares := slices.AppendSeq([]Share{}, maps.Values(t))
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Name, b.Name)) })
	return shares
}
