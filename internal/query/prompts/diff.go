package prompts

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"irisd/internal/record"
	"irisd/internal/text/linediff"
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
		d.Before = []record.Request{before.Stored.Request}
		d.After = []record.Request{after.Stored.Request}
		d.noteSettings(before.Stored, after.Stored)
	}
	return d
}

func newDiff() *Diff { return &Diff{Notes: []string{}, Changes: []Change{}} }

// comparablePieces returns an IR's pieces, with a digest as the text of each image.
func comparablePieces(ir *irindex.IR) []piece {
	all := piecesOf(ir)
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

// compare adds the changes between two prompts, in the order of the later one.
func (d *Diff) compare(oldPieces, newPieces []piece) {
	before := rowsOf(oldPieces)
	after := rowsOf(newPieces)
	align(before, after)
	renumbered := map[unit]string{}
	for _, r := range before {
		if old, ok := r.unit(); ok {
			renumbered[old] = "gone"
			if r.match != nil {
				current, _ := r.match.unit()
				renumbered[old] = current.id
			}
		}
	}
	// What was removed is listed where it stood.
	next := 0
	removeUpTo := func(stop func(*row) bool) {
		for ; next < len(before) && !stop(before[next]); next++ {
			if r := before[next]; r.match == nil {
				d.wholeRow("removed", r)
			}
		}
	}
	for _, r := range after {
		removeUpTo(func(old *row) bool { return old.match != nil && !old.match.moved })
		if r.match == nil {
			d.wholeRow("added", r)
			continue
		}
		if !r.moved {
			next++
		} else if i := slices.IndexFunc(r.pieces, isContent); i >= 0 {
			old := r.match.pieces[slices.IndexFunc(r.match.pieces, isContent)]
			d.add("moved", &old, &r.pieces[i], r)
		}
		d.compareRows(r.match, r, renumbered)
	}
	removeUpTo(func(*row) bool { return false })
}

func (d *Diff) wholeRow(kind string, r *row) {
	for _, p := range r.pieces {
		switch {
		case !isContent(p):
		case kind == "added":
			d.add(kind, nil, &p, r)
		default:
			d.add(kind, &p, nil, r)
		}
	}
}

func (d *Diff) compareRows(before, after *row, renumbered map[unit]string) {
	a := slices.DeleteFunc(slices.Clone(before.pieces), func(p piece) bool { return p.isLayout() })
	b := slices.DeleteFunc(slices.Clone(after.pieces), func(p piece) bool { return p.isLayout() })
	next := 0 // in a
	for _, h := range diffTexts(meanings(a, renumbered), meanings(b, nil)) {
		for i := next; i < h.Start; i++ {
			if a[i].Text != b[i+h.ReplStart-h.Start].Text {
				d.Renumbered++
			}
		}
		d.replace(a[h.Start:h.End], b[h.ReplStart:h.ReplEnd], after)
		next = h.End
	}
}

// meanings returns a text to compare for each piece. A piece's own number counts for
// nothing, and its references are translated into the other prompt's numbers.
func meanings(pieces []piece, renumbered map[unit]string) []string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		text := p.Text
		if p.isNumbering() && p.Key == "uses" {
			used := strings.Fields(strings.ReplaceAll(text, ",", " "))
			for n, id := range used {
				used[n] = cmp.Or(renumbered[unit{p.question, id}], id)
			}
			slices.Sort(used)
			text = strings.Join(used, " ")
		} else if p.isNumbering() {
			text = ""
		}
		texts[i] = p.name + "\x00" + text
	}
	return texts
}

// replace notes that some pieces took the place of others. Those of the same
// name are one element that changed.
func (d *Diff) replace(removed, added []piece, in *row) {
	for _, old := range removed {
		i := slices.IndexFunc(added, func(p piece) bool { return p.name == old.name })
		if i < 0 {
			d.add("removed", &old, nil, in)
			continue
		}
		for _, p := range added[:i] {
			d.add("added", nil, &p, in)
		}
		d.add("changed", &old, &added[i], in)
		added = added[i+1:]
	}
	for _, p := range added {
		d.add("added", nil, &p, in)
	}
}

func (d *Diff) add(kind string, before, after *piece, in *row) {
	shown := cmp.Or(after, before)
	c := Change{Kind: kind, Name: shown.name}
	if before != nil {
		c.Before = &before.Span
	}
	if after != nil {
		c.After = &after.Span
	}
	if c.Name != "imports.import" && shown.Text != in.lead {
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
	before := split(c.Before)
	after := split(c.After)
	var marked []string
	mark := func(sign string, lines []string) {
		for _, line := range lines {
			marked = append(marked, sign+strings.TrimSuffix(line, "\n"))
		}
	}
	if c.Kind == "moved" {
		mark("~ ", after[:min(1, len(after))])
	}
	hunks := linediff.Edits(before, after)
	if c.Kind == "changed" && len(hunks) == 0 {
		// The numbers are the same, but they refer to other declarations.
		hunks = []lcs.Diff{{End: len(before), ReplEnd: len(after)}}
	}
	for _, h := range hunks {
		mark("- ", before[h.Start:h.End])
		mark("+ ", after[h.ReplStart:h.ReplEnd])
	}
	return marked
}
