package stages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/stages/local"
)

// ground turns the groups of an answer into blocks. If the answer names any unit of
// the file, then every unit ends up in exactly one block.
func (l *layout) ground(answer record.Answer) *record.Result {
	result := &record.Result{
		Intent:   answer.Intent,
		Blocks:   []record.Block{},
		Metadata: record.Metadata{ToolReads: []record.ToolRead{}, Partial: l.Partial},
	}
	groups, blockOf := l.assign(answer.Groups)
	if len(groups) == 0 {
		return result
	}
	if placed := l.placeLeftovers(blockOf); placed > 0 {
		result.Metadata.Notes = fmt.Sprintf("The analyst left out %d of %d declarations, which joined the blocks they are most tied to.", placed, len(l.units))
	}
	members := make([][]int, len(groups))
	for unit := 1; unit <= len(l.units); unit++ {
		members[blockOf[unit]] = append(members[blockOf[unit]], unit)
	}
	taken := map[string]bool{}
	for b, g := range groups {
		label := g.Label
		if isVague(label) {
			label = local.Label(l.File, members[b])
		}
		result.Blocks = append(result.Blocks, record.Block{
			ID: uniqueSlug(label, taken), Label: label, Description: g.Description, Elements: l.elements(members[b]),
		})
	}
	l.addRanges(result.Blocks, blockOf)
	return result
}

const unplaced = -1

// assign gives each unit to the first group that names it, and drops the groups that
// get none. It merges groups with the same label, as the parts of a long file have.
func (l *layout) assign(given []record.Group) (groups []record.Group, blockOf []int) {
	blockOf = slices.Repeat([]int{unplaced}, len(l.units)+1)
	byLabel := map[string]int{}
	for _, g := range given {
		b, known := byLabel[strings.ToLower(g.Label)]
		if !known || isVague(g.Label) {
			b = len(groups)
		}
		for _, unit := range g.Units {
			if unit < 1 || unit > len(l.units) || blockOf[unit] != unplaced {
				continue
			}
			blockOf[unit] = b
			if b == len(groups) {
				groups = append(groups, g)
				byLabel[strings.ToLower(g.Label)] = b
			}
		}
	}
	return groups, blockOf
}

// placeLeftovers puts each unplaced unit in the block that it is most tied to, by
// references and containment, or else in its neighbour's. It returns how many
// there were.
func (l *layout) placeLeftovers(blockOf []int) int {
	if !slices.Contains(blockOf[1:], unplaced) {
		return 0
	}
	ties := make([][]int, len(blockOf))
	for i, parent := range l.parents {
		d := &l.Decls[i]
		for _, other := range append(slices.Clip(d.Uses), parent) {
			if other >= 0 && d.Unit > 0 && l.Decls[other].Unit > 0 {
				unit := l.Decls[other].Unit
				ties[d.Unit] = append(ties[d.Unit], unit)
				ties[unit] = append(ties[unit], d.Unit)
			}
		}
	}
	neighbour := blockOf[slices.IndexFunc(blockOf, func(b int) bool { return b != unplaced })]
	placed := 0
	for unit := 1; unit < len(blockOf); unit++ {
		if blockOf[unit] == unplaced {
			blockOf[unit] = mostTied(ties[unit], blockOf, neighbour)
			placed++
		}
		neighbour = blockOf[unit]
	}
	return placed
}

// mostTied returns the block that holds most of the units, or best if none holds any.
func mostTied(units, blockOf []int, best int) int {
	votes := map[int]int{}
	for _, unit := range units {
		if b := blockOf[unit]; b != unplaced {
			votes[b]++
			if votes[b] > votes[best] {
				best = b
			}
		}
	}
	return best
}

func (l *layout) elements(units []int) record.Elements {
	e := record.Elements{Functions: []string{}, State: []string{}, Imports: []string{}, Types: []string{}, Constants: []string{}}
	lists := map[record.Kind]*[]string{record.Function: &e.Functions, record.State: &e.State, record.Type: &e.Types, record.Constant: &e.Constants}
	listed := make(map[string]bool, len(units)) // overloads and accessors share a name
	for _, unit := range units {
		for _, i := range l.units[unit-1] {
			d := &l.Decls[i]
			name := d.FullName()
			if list := lists[d.Kind]; list != nil && name != "" && !listed[name] {
				*list = append(*list, name)
				listed[name] = true
			}
			for _, used := range d.Uses {
				if l.Decls[used].Kind == record.Import {
					e.Imports = append(e.Imports, l.Decls[used].Name)
				}
			}
		}
	}
	slices.Sort(e.Imports)
	e.Imports = slices.Compact(e.Imports)
	return e
}

// addRanges gives each block its runs of lines. A run spans the gaps between
// its own declarations.
func (l *layout) addRanges(blocks []record.Block, blockOf []int) {
	open := unplaced
	for line, unit := range l.owner {
		switch {
		case unit == importLine:
			open = unplaced
		case unit == 0:
		case blockOf[unit] == open:
			ranges := blocks[open].Ranges
			ranges[len(ranges)-1][1] = line
		default:
			open = blockOf[unit]
			blocks[open].Ranges = append(blocks[open].Ranges, record.Range{line, line})
		}
	}
}

// vagueWords lack any final s, which isVague takes off.
var vagueWords = strings.Fields("helper misc miscellaneou import other util utility utilitie function method code and")

// isVague reports whether a label would fit any code at all.
func isVague(label string) bool {
	return !slices.ContainsFunc(slugWords(label), func(word string) bool { return !slices.Contains(vagueWords, strings.TrimSuffix(word, "s")) })
}

func slugWords(label string) []string {
	return strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func uniqueSlug(label string, taken map[string]bool) string {
	base := cmp.Or(strings.Join(slugWords(label), "-"), "block")
	slug := base
	for n := 2; taken[slug]; n++ {
		slug = fmt.Sprintf("%s-%d", base, n)
	}
	taken[slug] = true
	return slug
}
