package promptview

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/irindex"
)

// A Diff is what differs between two prompts.
type Diff struct {
	// Before and After are the requests compared, if they are stored ones.
	Before []record.Request `json:"before,omitempty"`
	After  []record.Request `json:"after,omitempty"`
	// Notes tell what differs beside the elements, such as the model.
	Notes   []string `json:"notes"`
	Changes []Change `json:"changes"`
	// Renumbered counts the elements that differ only because declarations or
	// files have other numbers. They are not among the changes.
	Renumbered int `json:"renumbered"`
}

// A Change is one element that was "added", "removed", "changed" or "moved".
type Change struct {
	Kind   string        `json:"change"`
	Name   string        `json:"name"`
	Before *irindex.Span `json:"before"`
	After  *irindex.Span `json:"after"`
	// Within is the first value on the element's line, if that is another.
	Within string `json:"within,omitempty"`
}

// Compare returns the differences between two prompts.
func Compare(before, after *Target) *Diff {
	d := newDiff()
	d.compare(comparablePieces(before.IR), comparablePieces(after.IR))
	if before.Stored != nil && after.Stored != nil {
		d.Before, d.After = []record.Request{before.Stored.Request}, []record.Request{after.Stored.Request}
		d.noteSettings(before.Stored, after.Stored)
	}
	return d
}

func newDiff() *Diff { return &Diff{Notes: []string{}, Changes: []Change{}} }

// comparablePieces gives each image a text that stands for its content.
func comparablePieces(ir *irindex.IR) []piece {
	all := pieces(ir)
	for i, p := range all {
		if p.Type == irindex.Image {
			var image struct {
				Data any `json:"image_data"`
			}
			element, _ := ir.Element(p.ElementID)
			data, _ := json.Marshal(element) // a valid IR has it, and it marshals
			_ = json.Unmarshal(data, &image)
			digest := sha256.Sum256(fmt.Append(nil, image.Data))
			all[i].Text = fmt.Sprintf("(image %x)", digest[:8])
		}
	}
	return all
}

// A unit is a declaration's number in one question.
type unit struct {
	question int
	id       string
}

func (r *row) unit() (unit, bool) {
	if p := r.pieces[0]; p.isNumbering() && p.Key == "id" {
		return unit{p.question, p.Text}, true
	}
	return unit{}, false
}

func (d *Diff) compare(oldPieces, newPieces []piece) {
	before, after := rowsOf(oldPieces), rowsOf(newPieces)
	align(before, after)
	renumbered := map[unit]string{}
	for _, r := range before {
		if old, ok := r.unit(); ok {
			renumbered[old] = "gone"
			if r.twin != nil {
				current, _ := r.twin.unit()
				renumbered[old] = current.id
			}
		}
	}
	// What was removed is listed where it stood.
	next := 0
	removeUpTo := func(stop func(*row) bool) {
		for ; next < len(before) && !stop(before[next]); next++ {
			if r := before[next]; r.twin == nil {
				d.wholeRow("removed", r)
			}
		}
	}
	for _, r := range after {
		removeUpTo(func(old *row) bool { return old.twin != nil && !old.twin.moved })
		if r.twin == nil {
			d.wholeRow("added", r)
			continue
		}
		if !r.moved {
			next++
		} else if i := slices.IndexFunc(r.pieces, says); i >= 0 {
			old := r.twin.pieces[slices.IndexFunc(r.twin.pieces, says)]
			d.add("moved", &old, &r.pieces[i], r)
		}
		d.compareRows(r.twin, r, renumbered)
	}
	removeUpTo(func(*row) bool { return false })
}

func says(p piece) bool { return !p.isLayout() && !p.isNumbering() }

func (d *Diff) wholeRow(kind string, r *row) {
	for _, p := range r.pieces {
		if says(p) && kind == "added" {
			d.add(kind, nil, &p, r)
		} else if says(p) {
			d.add(kind, &p, nil, r)
		}
	}
}

func (d *Diff) compareRows(before, after *row, renumbered map[unit]string) {
	a := slices.DeleteFunc(slices.Clone(before.pieces), func(p piece) bool { return p.isLayout() })
	b := slices.DeleteFunc(slices.Clone(after.pieces), func(p piece) bool { return p.isLayout() })
	for _, h := range differences(a, b, func(p piece) string { return p.name + "\x00" + p.Text }) {
		added := b[h.ReplStart:h.ReplEnd]
		for _, old := range a[h.Start:h.End] {
			i := slices.IndexFunc(added, func(p piece) bool { return p.name == old.name })
			if i < 0 {
				d.add("removed", &old, nil, after)
				continue
			}
			for _, p := range added[:i] {
				d.add("added", nil, &p, after)
			}
			if old.isNumbering() && (old.Key != "uses" || sameUses(&old, &added[i], renumbered)) {
				d.Renumbered++
			} else {
				d.add("changed", &old, &added[i], after)
			}
			added = added[i+1:]
		}
		for _, p := range added {
			d.add("added", nil, &p, after)
		}
	}
}

// sameUses reports whether two lists of references name the same declarations
// and imports.
func sameUses(before, after *piece, renumbered map[unit]string) bool {
	split := func(p *piece) []string { return strings.Fields(strings.ReplaceAll(p.Text, ",", " ")) }
	old := split(before)
	for i, id := range old {
		if current, ok := renumbered[unit{before.question, id}]; ok {
			old[i] = current
		}
	}
	slices.Sort(old)
	return slices.Equal(old, slices.Sorted(slices.Values(split(after))))
}

func (d *Diff) add(kind string, before, after *piece, in *row) {
	c, shown := Change{Kind: kind}, after
	if before != nil {
		c.Before = &before.Span
	}
	if after != nil {
		c.After = &after.Span
	} else {
		shown = before
	}
	if c.Name = shown.name; c.Name != "imports.import" && shown.Text != in.lead {
		c.Within, _, _ = strings.Cut(in.lead, "\n")
	}
	d.Changes = append(d.Changes, c)
}

// Lines returns the lines that a change took from an element and put into it,
// each after a "-" or a "+" and a space. A move has its first line after a "~".
func (c *Change) Lines() []string {
	split := func(s *irindex.Span) []string {
		if s == nil {
			return nil
		}
		return slices.Collect(strings.Lines(s.Text))
	}
	before, after := split(c.Before), split(c.After)
	var marked []string
	mark := func(sign string, lines []string) {
		for _, line := range lines {
			marked = append(marked, sign+strings.TrimSuffix(line, "\n"))
		}
	}
	if c.Kind == "moved" {
		mark("~ ", after[:min(1, len(after))])
	}
	for _, h := range differences(before, after, func(line string) string { return line }) {
		mark("- ", before[h.Start:h.End])
		mark("+ ", after[h.ReplStart:h.ReplEnd])
	}
	return marked
}
