package concordance

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

func partitioners() []algorithm {
	return []algorithm{
		{group: partitionByMetadata, Description: describe("Partition by Metadata Attribute", partitioning,
			"Groups lines by the value of an attribute.",
			required("metadata_attribute", lineName), optional("sort_by_partition_size", aBoolean, true),
			optional("sorted_values", valueList, nil))},
		{group: partitionByNgrams, Description: describe("Partition by Ngrams", partitioning,
			"Groups lines by their tokens at some offsets.",
			required("positions", integerList), wordsArgument(), flag("case_sensitive"))},
		{group: contextTree, Description: describe("Context Tree Clustering", clustering,
			"Splits lines by the next token, then each part by the token after it, and so on.",
			wordsArgument(), optional("offset", anInteger, 1), choice("direction", "right", "left"), flag("case_sensitive"),
			optional("min_cluster_size", anInteger, 2), optional("max_depth", anInteger, 10))},
	}
}

func groupBy(lines []int, label func(line int) string) map[string][]int {
	groups := map[string][]int{}
	for _, line := range lines {
		key := label(line)
		groups[key] = append(groups[key], line)
	}
	return groups
}

// largestFirst orders groups by size, then by label, and numbers them from 0.
func largestFirst(byLabel map[string][]int) []Group {
	groups := make([]Group, 0, len(byLabel))
	for label, lines := range byLabel {
		groups = append(groups, Group{Label: label, LineIDs: lines})
	}
	slices.SortFunc(groups, func(a, b Group) int {
		if larger := len(b.LineIDs) - len(a.LineIDs); larger != 0 {
			return larger
		}
		return strings.Compare(a.Label, b.Label)
	})
	for i := range groups {
		groups[i].ID = i
	}
	return groups
}

func (r *run) byMetadata() map[string][]int {
	name := r.text("metadata_attribute")
	return groupBy(r.node.selected, func(line int) string { return text(r.meta(line, name)) })
}

func partitionByMetadata(r *run) *Grouping {
	byValue := r.byMetadata()
	bySize := r.flag("sort_by_partition_size")
	if !bySize && !r.has("sorted_values") {
		r.failf("with sort_by_partition_size off there is no order; give sorted_values")
	}
	if bySize && len(r.list("sorted_values")) == 0 {
		return &Grouping{Partitions: largestFirst(byValue)}
	}
	listed := []Group{}
	for _, value := range r.texts("sorted_values") {
		if lines := byValue[value]; lines != nil {
			listed = append(listed, Group{ID: len(listed), Label: value, LineIDs: lines})
			delete(byValue, value)
		}
	}
	return &Grouping{Partitions: listed}
}

func partitionByNgrams(r *run) *Grouping {
	a := r.attribute("tokens_attribute")
	fold := r.fold()
	positions := slices.Compact(slices.Sorted(slices.Values(r.integers("positions"))))
	// A label is written like a Python tuple: (), ('a',) or ('a', 'b').
	var label []byte
	byNgram := groupBy(r.node.selected, func(line int) string {
		label = append(label[:0], '(')
		elements := 0
		for _, offset := range positions {
			for i, hi := r.lines[line].between(offset, offset); i < hi; i++ {
				if elements > 0 {
					label = append(label, ", "...)
				}
				label = appendPythonString(label, fold(a.of(line, i)))
				elements++
			}
		}
		if elements == 1 {
			label = append(label, ',')
		}
		return string(append(label, ')'))
	})
	return &Grouping{Partitions: largestFirst(byNgram)}
}

// appendPythonString quotes s as Python's repr does.
func appendPythonString(out []byte, s string) []byte {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	out = append(out, byte(quote))
	for _, c := range s {
		switch short := strings.IndexRune("\t\n\r", c); {
		case c == quote || c == '\\':
			out = append(out, '\\', byte(c))
		case short >= 0:
			out = append(out, '\\', "tnr"[short])
		case unicode.IsPrint(c):
			out = append(out, string(c)...)
		case c <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, c)
		case c <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = fmt.Appendf(out, `\U%08x`, c)
		}
	}
	return append(out, byte(quote))
}

// deepestTree bounds max_depth. Lines that have ended share the empty value at
// every level, so nothing else would stop their cluster from nesting.
const deepestTree = 1000

func contextTree(r *run) *Grouping {
	a := r.attribute("tokens_attribute")
	fold := r.fold()
	minSize := r.count("min_cluster_size")
	maxDepth := r.count("max_depth")
	distance := max(r.integer("offset"), -r.integer("offset"))
	step := 1
	if r.text("direction") == "left" {
		step = -1
	}
	r.checkReach("offset", step*distance)
	if maxDepth > deepestTree {
		r.failf("max_depth is %d; it must be at most %d", maxDepth, deepestTree)
	}
	if r.err != nil {
		return nil
	}

	clusters := 0
	var grow func(lines []int, path []string) Group
	grow = func(lines []int, path []string) Group {
		clusters++
		g := Group{ID: clusters, Label: strings.Join(path, " ")}
		if len(path)+1 >= maxDepth {
			g.LineIDs = lines
			return g
		}
		offset := step * (distance + len(path))
		byToken := groupBy(lines, func(line int) string { return fold(r.valueAt(a, line, offset)) })
		for _, part := range largestFirst(byToken) {
			if len(part.LineIDs) < minSize {
				g.LineIDs = append(g.LineIDs, part.LineIDs...)
			} else {
				g.Children = append(g.Children, grow(part.LineIDs, append(path, part.Label)))
			}
		}
		return g
	}
	root := grow(r.node.selected, nil)
	root.Label = "root"
	return &Grouping{Clusters: []Group{root}}
}
