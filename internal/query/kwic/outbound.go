package kwic

// This file prepares saved trees for a report, a page or an API reply.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"irisd/concordance"
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/store"
)

// Outbound returns a saved tree as it may leave the machine beside a scan of its
// root: with lines only from files that have a result in that scan, and as an
// Outbound query gives them. Lines of a file that has changed since are stale.
// Of a tree from another revision, it keeps the lines that the scan has too.
func (t *Tree) Outbound(ctx context.Context, db *store.DB, scan *record.Scan) (*Tree, error) {
	if t.Root == "" {
		return t.outboundImported(ctx)
	}
	q, err := t.outboundQuery()
	if err != nil {
		return nil, err
	}
	entries, err := db.Entries(scan.Snapshot, t.Path)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	current := map[string]record.Hash{}
	entries = withSource(entries)
	for _, e := range entries {
		current[savedPath(e.Path)] = e.Hash
	}
	origin := t.SavedConcordance
	saved, usable, err := t.savedEntries(db, scan)
	switch {
	case err != nil:
		return nil, err
	case usable:
		entries = saved
	default:
		origin.Snapshot = scan.Snapshot
	}

	used := map[string]bool{}
	for i := range t.Lines {
		used[pathOf(&t.Lines[i])] = true
	}
	entries = slices.DeleteFunc(entries, func(e record.Entry) bool {
		_, present := current[savedPath(e.Path)]
		return !present || !used[savedPath(e.Path)]
	})
	found, err := linesIn(ctx, db, entries, q)
	if err != nil {
		return nil, err
	}
	match := pairByPlace
	if !usable {
		found, match = knownOf(t.Lines, found), pair
	}
	successors := match(t.Lines, found)
	for old, id := range successors {
		if status, ok := t.Lines[old].Meta["status"]; ok {
			found[id].Meta["status"] = status
		}
	}
	shown, err := t.withLines(ctx, db, origin, found, successors)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, e := range entries {
		changed[savedPath(e.Path)] = e.Hash != current[savedPath(e.Path)]
	}
	for i := range shown.Lines {
		if line := &shown.Lines[i]; changed[pathOf(line)] {
			line.Meta["stale"] = true
		}
	}
	return shown, nil
}

// savedEntries returns the files that the tree's query looked in, if its scan was
// of the same work tree or revision as another. One that has been dropped counts
// as the work tree's.
func (t *Tree) savedEntries(db *store.DB, other *record.Scan) (entries []record.Entry, usable bool, err error) {
	scans, err := db.Scans(t.Root)
	rev := ""
	if at := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == t.Scan }); at >= 0 {
		rev = scans[at].Rev
	}
	if err != nil || rev != other.Rev && t.Snapshot != other.Snapshot {
		return nil, false, err
	}
	entries, err = db.Entries(t.Snapshot, t.Path)
	if errors.Is(err, store.ErrNotFound) {
		return nil, false, nil
	}
	return withSource(entries), err == nil, err
}

// RerunOutbound is Rerun on a given scan, with an Outbound query.
func (t *Tree) RerunOutbound(ctx context.Context, db *store.DB, scan *record.Scan) (*Tree, Changes, error) {
	q, err := t.outboundQuery()
	if err != nil {
		return nil, Changes{}, err
	}
	found, err := findLines(ctx, db, scan, t.Path, q)
	if err != nil {
		return nil, Changes{}, err
	}
	successors := pair(t.Lines, found)
	for _, line := range found {
		line.Meta["status"] = "new"
	}
	for _, id := range successors {
		found[id].Meta["status"] = "known"
	}
	origin := t.SavedConcordance
	origin.Scan, origin.Snapshot = scan.ID, scan.Snapshot
	again, err := t.regrow(ctx, db, origin, found, successors)
	return again, Changes{New: len(found) - len(successors), Gone: len(t.Lines) - len(successors)}, err
}

// regrow takes the tree's steps on other lines, node for node.
func (t *Tree) regrow(ctx context.Context, db *store.DB, origin record.SavedConcordance, lines []concordance.Line, successors map[int]int) (*Tree, error) {
	again := plant(ctx, db, origin, lines)
	for i, node := range t.Nodes[1:] {
		step := adapt(stepOf(node), again.Nodes[node.Parent].Lines, successors)
		if err := again.repeat(t, node.Parent, step, successors); err != nil {
			return nil, fmt.Errorf("node %d of %q does not suit the latest scan: %w", i+1, t.Name, err)
		}
	}
	return again, nil
}

func (t *Tree) outboundQuery() (*Query, error) {
	if err := t.CheckRerun(); err != nil {
		return nil, err
	}
	q, err := Compile(t.Query)
	if err == nil {
		q.Outbound = true
	}
	return q, err
}

// outboundImported masks lines that came from a file, of which there is no source.
func (t *Tree) outboundImported(ctx context.Context) (*Tree, error) {
	lines := slices.Clone(t.Lines)
	successors := map[int]int{}
	for id := range lines {
		successors[id] = id
		lines[id].Tokens = slices.Clone(lines[id].Tokens)
		for i := range lines[id].Tokens {
			token := &lines[id].Tokens[i]
			token.Word = secret.MaskText(token.Word)
		}
	}
	return t.withLines(ctx, nil, t.SavedConcordance, lines, successors)
}

// withLines returns the tree itself if these are its lines, and otherwise takes
// its steps again, since a view's groups are named after the words of its lines.
func (t *Tree) withLines(ctx context.Context, db *store.DB, origin record.SavedConcordance, lines []concordance.Line, successors map[int]int) (*Tree, error) {
	if slices.EqualFunc(t.Lines, lines, sameLine) {
		return t, nil
	}
	return t.regrow(ctx, db, origin, lines, successors)
}

// sameLine compares lines as they are saved, where every number is of one type.
func sameLine(a, b concordance.Line) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}

// pairByPlace is pair for two searches of the same files.
func pairByPlace(before, after []concordance.Line) map[int]int {
	placeOf := func(line *concordance.Line) string { return pathOf(line) + ":" + attribute(line, "line") }
	waiting := map[string][]int{}
	for id := range before {
		place := placeOf(&before[id])
		waiting[place] = append(waiting[place], id)
	}
	successors := map[int]int{}
	for id := range after {
		if place := placeOf(&after[id]); len(waiting[place]) > 0 {
			successors[waiting[place][0]] = id
			waiting[place] = waiting[place][1:]
		}
	}
	return successors
}

// knownOf returns those of the later lines that pair with an earlier one.
func knownOf(before, after []concordance.Line) []concordance.Line {
	var known []concordance.Line
	for _, id := range slices.Sorted(maps.Values(pair(before, after))) {
		known = append(known, after[id])
	}
	return known
}

func pathOf(line *concordance.Line) string { return savedPath(attribute(line, "path")) }

// savedPath replaces each invalid byte of a path, as JSON does.
func savedPath(path string) string { return strings.Map(func(r rune) rune { return r }, path) }

// maskDescription masks what a file's lines repeat of its outline and result.
func (f *file) maskDescription() {
	if f.outline != nil {
		for i := range f.outline.Decls {
			d := &f.outline.Decls[i]
			d.Name = secret.MaskName(d.Name)
		}
	}
	if f.result != nil {
		f.result.Intent = secret.MaskText(f.result.Intent)
		for i := range f.result.Blocks {
			b := &f.result.Blocks[i]
			b.Label = secret.MaskText(b.Label)
		}
	}
}
