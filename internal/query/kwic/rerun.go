package kwic

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"irisd/concordance"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// Changes counts the uses that came and went between two scans.
type Changes struct {
	New  int `json:"new"`
	Gone int `json:"gone"`
}

// Rerun is RerunAt the tree's own place in the current scan of its root.
func (t *Tree) Rerun(ctx context.Context, db *store.DB) (*Tree, Changes, error) {
	if err := t.CheckRerun(); err != nil {
		return nil, Changes{}, err
	}
	scan, err := db.CurrentScan(t.Root)
	if err != nil {
		return nil, Changes{}, err
	}
	return t.RerunAt(ctx, db, query.InScan(db, scan, t.Path))
}

// CheckRerun refuses a tree that has no query.
func (t *Tree) CheckRerun() error {
	if t.Root == "" {
		return fmt.Errorf("the lines of %q came from a file, so there is no query to run again", t.Name)
	}
	return nil
}

// RerunAt returns the tree as it would be at a place, node for node. Each line
// gains a "status" of "new" or "known".
func (t *Tree) RerunAt(ctx context.Context, db *store.DB, place *query.Place) (*Tree, Changes, error) {
	q, err := Compile(t.Query)
	if err != nil {
		return nil, Changes{}, err
	}
	scan := place.Scan
	found, err := findLines(ctx, db, scan, place.Path, q)
	if err != nil {
		return nil, Changes{}, err
	}
	MarkOutdated(found, place)
	successors := pair(t.Lines, found)
	for _, line := range found {
		line.Meta["status"] = "new"
	}
	for _, id := range successors {
		found[id].Meta["status"] = "known"
	}
	origin := t.SavedConcordance
	origin.Root, origin.Path = scan.Root, place.Path
	origin.Scan, origin.Snapshot = scan.ID, scan.Snapshot
	again := plant(ctx, db, origin, found)
	for i, node := range t.Nodes[1:] {
		step := adapt(stepOf(node), again.Nodes[node.Parent].Lines, successors)
		if err := again.repeat(t, node.Parent, step, successors); err != nil {
			return nil, Changes{}, fmt.Errorf("node %d of %q does not suit the latest scan: %w", i+1, t.Name, err)
		}
	}
	return again, Changes{New: len(found) - len(successors), Gone: len(t.Lines) - len(successors)}, nil
}

// repeat adds a step of an earlier tree below the same node of t.
func (t *Tree) repeat(earlier *Tree, parent int, step concordance.Step, successors map[int]int) (err error) {
	step.Lenient = true
	if step.Subset != nil {
		if picked, ok := step.Subset.Args["groups"].([]any); ok {
			if step.Subset.Args["groups"], err = carryGroups(earlier, t, parent, picked, successors); err != nil {
				return err
			}
		}
	}
	encoded, err := json.Marshal(step)
	if err == nil {
		_, err = t.grow(parent, step, encoded)
	}
	return err
}

// A likeness is what two lines must share beside their content: attributes, and
// perhaps the content of the use before.
type likeness struct {
	attributes []string
	previous   bool
}

// pair maps the id of each old line that is still there to its new id. The lines
// that are most alike pair off first, so a use that moved is not new, even in
// another file, and a copy of one is.
func pair(before, after []concordance.Line) map[int]int {
	successors, taken := map[int]int{}, make([]bool, len(after))
	for _, alike := range []likeness{
		{[]string{"path", "declaration"}, true}, {[]string{"path", "declaration"}, false},
		{[]string{"declaration"}, true}, {[]string{"path"}, true},
		{[]string{"declaration"}, false}, {[]string{"path"}, false}, {},
	} {
		waiting := map[string][]int{}
		for id := range before {
			if _, paired := successors[id]; !paired {
				key := alike.key(before, id)
				waiting[key] = append(waiting[key], id)
			}
		}
		for id := range after {
			if taken[id] {
				continue
			}
			if key := alike.key(after, id); len(waiting[key]) > 0 {
				successors[waiting[key][0]], taken[id] = id, true
				waiting[key] = waiting[key][1:]
			}
		}
	}
	return successors
}

func (l likeness) key(lines []concordance.Line, id int) string {
	key := content(&lines[id], l.attributes).String()
	if l.previous && id > 0 {
		key += content(&lines[id-1], nil).String()
	}
	return key
}

// content digests some attributes of a line, the tokens of its own source line,
// and the place of the match among them.
func content(line *concordance.Line, attributes []string) record.Key {
	from, to := line.MatchStart, line.MatchEnd+1
	for from > 0 && gapBefore(line, from) != newLine {
		from--
	}
	for to < len(line.Tokens) && gapBefore(line, to) != newLine {
		to++
	}
	parts := []string{fmt.Sprint(line.MatchStart - from)}
	for _, name := range attributes {
		// A saved path has been through JSON, which replaces invalid bytes likewise.
		parts = append(parts, strings.Map(func(r rune) rune { return r }, attribute(line, name)))
	}
	for _, token := range line.Tokens[from:to] {
		parts = append(parts, token.Word)
	}
	return record.KeyOf(parts...)
}

// adapt makes a step suit other lines, of which its parent has the given number.
// Lines that were picked by id are picked by their new ids.
func adapt(step concordance.Step, lines int, successors map[int]int) concordance.Step {
	if step.Subset == nil {
		return step
	}
	arguments := maps.Clone(step.Subset.Args)
	if size, ok := arguments["sample_size"].(float64); ok && lines == 0 {
		return Pick(nil)
	} else if ok {
		arguments["sample_size"] = min(int(size), lines)
	}
	if ids, ok := arguments["line_ids"].([]any); ok {
		kept := []int{}
		for _, id := range ids {
			old, _ := id.(float64)
			if successor, ok := successors[int(old)]; ok {
				kept = append(kept, successor)
			}
		}
		slices.Sort(kept)
		arguments["line_ids"] = kept
	}
	return subset(step.Subset.Algorithm, arguments)
}
