package documents

// This file divides a file into the parts that become its blocks.

import (
	"slices"

	"irisd/internal/record"
	"irisd/stages/outline"
)

const maxBlocks = 8

// A part is some of a file's main declarations, with all that is inside them.
type part struct {
	leads []*record.Decl
	units []int
	lines int
}

func (p *part) add(other part) {
	p.leads = append(p.leads, other.leads...)
	p.units = append(p.units, other.units...)
	p.lines += other.lines
}

// split makes a part of each top declaration. One for which opens is true keeps
// only its own lines, and its members are taken for top declarations.
func split(f *outline.File, opens func(*record.Decl) bool) []part {
	var parts []part
	opened := map[int]bool{-1: true}
	taken := map[int]bool{}
	for i, parent := range f.Parents() {
		d := &f.Decls[i]
		if opened[parent] {
			lead := part{leads: []*record.Decl{d}, lines: lineCount(d)}
			opened[i] = i+1 < len(f.Decls) && f.Decls[i+1].Depth > d.Depth && opens(d)
			if opened[i] {
				lead.lines = f.Decls[i+1].Top - d.Start
			}
			if taken[d.Unit] {
				parts[len(parts)-1].add(lead)
			} else {
				parts = append(parts, lead)
			}
		}
		if !taken[d.Unit] {
			taken[d.Unit] = true
			last := &parts[len(parts)-1]
			last.units = append(last.units, d.Unit)
		}
	}
	return parts
}

func lineCount(d *record.Decl) int { return d.End - d.Start + 1 }

// gather joins the parts that have the same key.
func gather(parts []part, key func(*record.Decl) string) []part {
	var gathered []part
	index := map[string]int{}
	for _, p := range parts {
		k := key(p.leads[0])
		if i, ok := index[k]; ok {
			gathered[i].add(p)
		} else {
			index[k] = len(gathered)
			gathered = append(gathered, p)
		}
	}
	return gathered
}

// groups joins the shortest neighbours until few enough are left, and words each.
func groups(parts []part, word func(leads []*record.Decl) (label, description string)) []record.Group {
	for len(parts) > maxBlocks {
		best := 0
		for i := range len(parts) - 1 {
			if parts[i].lines+parts[i+1].lines < parts[best].lines+parts[best+1].lines {
				best = i
			}
		}
		parts[best].add(parts[best+1])
		parts = slices.Delete(parts, best+1, best+2)
	}
	worded := make([]record.Group, len(parts))
	for i, p := range parts {
		label, description := word(p.leads)
		worded[i] = record.Group{Label: label, Description: description, Units: p.units}
	}
	return worded
}

// members returns the declarations directly inside one, or the top ones for nil.
func members(f *outline.File, container *record.Decl) []*record.Decl {
	var found []*record.Decl
	for i, parent := range f.Parents() {
		if parent < 0 && container == nil || parent >= 0 && &f.Decls[parent] == container {
			found = append(found, &f.Decls[i])
		}
	}
	return found
}
