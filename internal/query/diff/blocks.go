package diff

// This file works out what happened to each block from what happened to its
// declarations.

import (
	"cmp"
	"maps"
	"slices"

	"irisd/internal/record"
)

// members returns the declarations of each block.
func (v *version) members() [][]*decl {
	if v == nil {
		return nil
	}
	members := make([][]*decl, len(v.result.Blocks))
	for _, d := range v.decls {
		members[d.block] = append(members[d.block], d)
	}
	return members
}

// blocks reports the blocks that hold, or held, a declaration that was touched.
func (p *pair) blocks() []Block {
	before, after := p.before.members(), p.after.members()
	match := p.matchBlocks()
	lost := make([][]Declaration, len(after))
	var gone []Block
	for b, members := range before {
		var departures []Declaration
		for _, d := range members {
			if !d.stayed(p.after) {
				departures = append(departures, departure(d))
			}
		}
		if match.earlier[b] || 2*len(departures) <= len(members) {
			if len(departures) > 0 {
				successor := match.successor[b]
				lost[successor] = append(lost[successor], departures...)
			}
			continue
		}
		block := newBlock(&p.before.result.Blocks[b], Removed, departures)
		block.To = otherFile(members, p.after)
		if block.To != "" {
			block.Change = Moved
		}
		gone = append(gone, block)
	}

	blocks := []Block{}
	for b, members := range after {
		touched, gained := p.touched(members)
		if len(touched)+len(lost[b]) == 0 {
			continue
		}
		block := newBlock(&p.after.result.Blocks[b], Changed, append(touched, lost[b]...))
		switch {
		case !match.later[b] && 2*gained > len(members):
			block.Change = Added
			block.From = otherFile(members, p.before)
			if block.From != "" {
				block.Change = Moved
			}
		case gained > len(lost[b]):
			block.Change = Grown
		case gained < len(lost[b]):
			block.Change = Shrunk
		}
		blocks = append(blocks, block)
	}
	return append(blocks, gone...)
}

// A blockMatch relates the blocks of two versions of a file, by their indexes.
type blockMatch struct {
	// successor maps an earlier block to the later one with most of its members.
	successor map[int]int
	// earlier and later hold the blocks that could also be matched one to one.
	earlier, later map[int]bool
}

// matchBlocks matches the blocks that share the most declarations first.
func (p *pair) matchBlocks() blockMatch {
	type link struct{ earlier, later int }
	shared := map[link]int{}
	for _, d := range p.before.declarations() {
		if d.stayed(p.after) {
			shared[link{d.block, d.twin.block}]++
		}
	}
	links := slices.SortedFunc(maps.Keys(shared), func(x, y link) int {
		return cmp.Or(shared[y]-shared[x], x.earlier-y.earlier, x.later-y.later)
	})
	match := blockMatch{successor: map[int]int{}, earlier: map[int]bool{}, later: map[int]bool{}}
	for _, l := range links {
		if _, known := match.successor[l.earlier]; !known {
			match.successor[l.earlier] = l.later
		}
		if !match.earlier[l.earlier] && !match.later[l.later] {
			match.earlier[l.earlier] = true
			match.later[l.later] = true
		}
	}
	return match
}

// touched reports the members of a later block that are not as they were, and
// counts those that are new to the file.
func (p *pair) touched(members []*decl) (touched []Declaration, gained int) {
	for _, d := range members {
		report := d.report()
		switch {
		case d.twin == nil:
			report.Change = Added
			gained++
		case !d.stayed(p.before):
			report.Change = Moved
			report.From = d.twin.file.Path
			report.Edited = d.code != d.twin.code
			gained++
		case d.name != d.twin.name:
			report.Change = Renamed
			report.OldName = d.twin.name
		case d.code != d.twin.code:
			report.Change = Changed
		case d.comments != d.twin.comments:
			report.Change = Commented
		default:
			continue
		}
		touched = append(touched, report)
	}
	return touched, gained
}

func departure(d *decl) Declaration {
	report := d.report()
	report.Change = Removed
	if d.twin != nil {
		report.Change = Moved
		report.To = d.twin.file.Path
		report.Edited = d.code != d.twin.code
	}
	return report
}

// otherFile returns the path of the file, other than their own, that has the
// twins of more than half of the members. It is empty if there is none.
func otherFile(members []*decl, own *version) string {
	twins := map[*version]int{}
	for _, d := range members {
		if d.twin != nil && d.twin.file != own {
			twins[d.twin.file]++
			if 2*twins[d.twin.file] > len(members) {
				return d.twin.file.Path
			}
		}
	}
	return ""
}

func newBlock(b *record.Block, change Change, touched []Declaration) Block {
	return Block{ID: b.ID, Label: b.Label, Change: change, Ranges: b.Ranges, Declarations: touched}
}
