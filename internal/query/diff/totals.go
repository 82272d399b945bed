package diff

import (
	"strings"

	"irisd/internal/render/terminal"
)

// Totals counts the changes of each kind that occurred. A move counts once.
type Totals struct {
	Files        map[Change]int `json:"files"`
	Intents      int            `json:"intents_changed"`
	Blocks       map[Change]int `json:"responsibilities"`
	Declarations map[Change]int `json:"declarations"`
}

// order is that in which changes are told.
var order = []Change{Added, Removed, Renamed, Moved, Grown, Shrunk, Changed, Commented, Skipped, Failed, Analysed, Reanalysed}

func totalsOf(files []File, place string) Totals {
	t := Totals{Files: map[Change]int{}, Blocks: map[Change]int{}, Declarations: map[Change]int{}}
	// Blocks may be cut differently at the two ends of a move, so that only one
	// end sees a whole block move.
	left, arrived := map[[2]string]int{}, map[[2]string]int{}
	for _, f := range files {
		if t.Files[f.Change]++; f.OldIntent != "" {
			t.Intents++
		}
		for _, b := range f.Blocks {
			switch {
			case b.To != "":
				left[[2]string{f.earlierPath(), b.To}]++
			case b.From != "":
				arrived[[2]string{b.From, f.Path}]++
			default:
				t.Blocks[b.Change]++
			}
			for _, d := range b.Declarations {
				if d.To == "" || !within(d.To, place) {
					t.Declarations[d.Change]++
				}
			}
		}
	}
	for route, n := range left {
		arrived[route] = max(arrived[route], n)
	}
	for _, n := range arrived {
		t.Blocks[Moved] += n
	}
	return t
}

func (d *Diff) summary() string {
	var parts []string
	tell := func(counts map[Change]int, one, many string) {
		var told []string
		for _, change := range order {
			if n := counts[change]; n > 0 {
				noun := ""
				if len(told) == 0 {
					if noun = many + " "; n == 1 {
						noun = one + " "
					}
				}
				told = append(told, terminal.Number(n)+" "+noun+string(change))
			}
		}
		if len(told) > 0 {
			parts = append(parts, strings.Join(told, ", "))
		}
	}
	tell(d.Totals.Files, "file", "files")
	tell(map[Change]int{Changed: d.Totals.Intents}, "intent", "intents")
	tell(d.Totals.Blocks, "responsibility", "responsibilities")
	tell(d.Totals.Declarations, "declaration", "declarations")
	if len(parts) == 0 {
		return "No changes in the code."
	}
	return strings.Join(parts, "; ") + "."
}
