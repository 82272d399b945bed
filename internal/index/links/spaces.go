package links

// This file finds what files share in a space, and loads only those that may have the name in question.

import (
	"encoding/binary"
	"slices"
)

type sharedKey struct{ space, owner, name string }

// A mark is a short digest of a sharedKey. Two that collide only cost the loading of a file.
type mark uint16

const markSize = 2

func (k sharedKey) mark() mark { return mark(digestOf(k.space).with(k.owner).with(k.name)) }

// shares yields each space in which other files can find a symbol, with its owner there.
func (s symbol) shares(yield func(space, owner string) bool) {
	if s.info().Local || s.isFile() {
		return
	}
	if share := s.file.language.share; share != nil {
		if spaceName, owner := share(s); spaceName != "" && !yield(spaceName, owner) {
			return
		}
	}
	if s.canBeGuessed() {
		yield(guessSpace(s.file.language, s.info().Name), "")
	}
}

// sharedSymbols returns all that a loaded file shares.
func (f *file) sharedSymbols() map[sharedKey][]symbol {
	if f.shared == nil {
		f.shared = map[sharedKey][]symbol{}
		for _, s := range f.symbols {
			for spaceName, owner := range s.shares {
				addVariant(f.shared, sharedKey{spaceName, owner, s.info().Name}, s)
			}
		}
	}
	return f.shared
}

// state returns that of a loaded file.
func (f *file) state() state {
	var spaces []digest
	var marks []mark
	for _, s := range f.symbols {
		for spaceName, owner := range s.shares {
			spaces = append(spaces, digestOf(spaceName))
			marks = append(marks, sharedKey{spaceName, owner, s.info().Name}.mark())
		}
	}
	slices.Sort(spaces)
	slices.Sort(marks)
	var encoded []byte
	for _, m := range slices.Compact(marks) {
		encoded = binary.BigEndian.AppendUint16(encoded, uint16(m))
	}
	return state{key: f.OutlineKey(), language: f.Language, spaces: slices.Compact(spaces), marks: string(encoded)}
}

// A spaceIndex finds the members of a space that have a mark.
type spaceIndex struct {
	members []member
	// marked is sorted. Each has a mark in its upper half, and below it a place in members.
	marked []uint64
}

func newSpaceIndex(members []member) *spaceIndex {
	x := &spaceIndex{members: members}
	for place, m := range members {
		for encoded := range slices.Chunk(m.marks, markSize) {
			x.marked = append(x.marked, uint64(binary.BigEndian.Uint16(encoded))<<32|uint64(place))
		}
	}
	slices.Sort(x.marked)
	return x
}

// having returns the members that have a mark, by path.
func (x *spaceIndex) having(m mark) (members []member) {
	i, _ := slices.BinarySearch(x.marked, uint64(m)<<32)
	for ; i < len(x.marked) && mark(x.marked[i]>>32) == m; i++ {
		members = append(members, x.members[uint32(x.marked[i])])
	}
	return members
}

func (p *project) spaceNamed(name string) *spaceIndex {
	x := p.spaces[name]
	if x == nil {
		x = newSpaceIndex(p.members(digestOf(name)))
		p.spaces[name] = x
		p.loadedSize += 1 + len(x.marked)/marksPerSymbol
	}
	return x
}

// sharedUnder returns the first symbols that files share under a key.
func (p *project) sharedUnder(key sharedKey) []symbol {
	symbols, isKnown := p.sharedByKey[key]
	if isKnown {
		return symbols
	}
	for members := range slices.Chunk(p.spaceNamed(key.space).having(key.mark()), maxVariants) {
		files := make([]*file, len(members))
		for i, m := range members {
			files[i] = p.fileOf(m.Entry)
		}
		p.load(files...)
		for _, f := range files {
			symbols = append(symbols, f.sharedSymbols()[key]...)
		}
		if len(symbols) >= maxVariants {
			symbols = symbols[:maxVariants]
			break
		}
	}
	symbols = slices.Clip(symbols)
	p.sharedByKey[key] = symbols
	return symbols
}
