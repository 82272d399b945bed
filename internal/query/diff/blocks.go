package diff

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
	heir, continued, continues := p.succession()
	lost := make([][]Declaration, len(after))
	var gone []Block
	for b, members := range before {
		var departures []Declaration
		for _, d := range members {
			if !d.stayed(p.after) {
				departures = append(departures, departure(d))
			}
		}
		if continued[b] || 2*len(departures) <= len(members) {
			if len(departures) > 0 {
				lost[heir[b]] = append(lost[heir[b]], departures...)
			}
			continue
		}
		block := newBlock(&p.before.result.Blocks[b], Removed, departures)
		if block.To = otherFile(members, p.after); block.To != "" {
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
		case !continues[b] && 2*gained > len(members):
			block.Change = Added
			if block.From = otherFile(members, p.before); block.From != "" {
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

// succession matches earlier blocks with later ones by the members that they
// share. A block's heir has most of those that stayed. Matches are also made
// one to one: continued holds their earlier blocks, and continues their later.
func (p *pair) succession() (heir map[int]int, continued, continues map[int]bool) {
	shared := map[[2]int]int{}
	for _, d := range p.before.declarations() {
		if d.stayed(p.after) {
			shared[[2]int{d.block, d.twin.block}]++
		}
	}
	heir, continued, continues = map[int]int{}, map[int]bool{}, map[int]bool{}
	for _, link := range slices.SortedFunc(maps.Keys(shared), func(x, y [2]int) int {
		return cmp.Or(shared[y]-shared[x], slices.Compare(x[:], y[:]))
	}) {
		earlier, later := link[0], link[1]
		if _, known := heir[earlier]; !known {
			heir[earlier] = later
		}
		if !continued[earlier] && !continues[later] {
			continued[earlier], continues[later] = true, true
		}
	}
	return heir, continued, continues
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
			report.Change, report.From, report.Edited = Moved, d.twin.file.Path, d.code != d.twin.code
			gained++
		case d.name != d.twin.name:
			report.Change, report.OldName = Renamed, d.twin.name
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
	if report.Change = Removed; d.twin != nil {
		report.Change, report.To, report.Edited = Moved, d.twin.file.Path, d.code != d.twin.code
	}
	return report
}

// otherFile returns the path of the file, other than their own, that has the
// twins of more than half of the members. It is empty if there is none.
func otherFile(members []*decl, own *version) string {
	twins := map[*version]int{}
	for _, d := range members {
		if d.twin != nil && d.twin.file != own {
			if twins[d.twin.file]++; 2*twins[d.twin.file] > len(members) {
				return d.twin.file.Path
			}
		}
	}
	return ""
}

func newBlock(b *record.Block, change Change, touched []Declaration) Block {
	return Block{ID: b.ID, Label: b.Label, Change: change, Ranges: b.Ranges, Declarations: touched}
}
