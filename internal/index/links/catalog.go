package links

// This file tells a project which files there are. An update has them all in memory, in
// a compact form, and a query reads the few that it needs from the stored tables.

import (
	"cmp"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// A catalog knows the files of a snapshot that have an outline. A group is the files
// that share in one space, or that have one base name, and is known by a digest.
type catalog interface {
	// entry returns nil if there is no such file.
	entry(path string) *record.Entry
	hasFolder(folder string) bool
	hasGroup(group digest) bool
	// members returns the files of a group, by path.
	members(group digest) []member
}

// A member is a file of a group.
type member struct {
	*record.Entry
	// marks are those of its state.
	marks []byte
}

func baseNameGroup(baseName string) digest { return digestOf(amongBaseNames).with(baseName) }

// A listing is the catalog of an update. It knows a file by its number, in the order of the paths.
type listing struct {
	entries     []*record.Entry
	memberships []membership // sorted, once every file has been added
	// marks holds those of each file as a text, which begins at its place in marksAt.
	marks   []byte
	marksAt []uint32
}

// A membership has its digest in halves, which spares it four bytes of padding.
type membership struct{ high, low, file uint32 }

func membershipOf(group digest, number int) membership {
	return membership{high: uint32(group >> 32), low: uint32(group), file: uint32(number)}
}

func (m membership) group() digest { return digest(m.high)<<32 | digest(m.low) }

func newListing(entries []record.Entry) *listing {
	l := &listing{entries: make([]*record.Entry, 0, len(entries))}
	for i := range entries {
		if hasOutline(&entries[i]) {
			l.entries = append(l.entries, &entries[i])
		}
	}
	l.marksAt = make([]uint32, len(l.entries))
	return l
}

func hasOutline(e *record.Entry) bool { return !e.Outline.IsZero() }

// add puts a file in its groups.
func (l *listing) add(number int, s *state) {
	l.memberships = append(l.memberships, membershipOf(baseNameGroup(path.Base(l.entries[number].Path)), number))
	for _, space := range s.spaces {
		l.memberships = append(l.memberships, membershipOf(space, number))
	}
	l.marksAt[number] = uint32(len(l.marks))
	l.marks = varint.AppendTexts(l.marks, s.marks)
}

func (l *listing) sort() {
	slices.SortFunc(l.memberships, func(a, b membership) int {
		return cmp.Or(cmp.Compare(a.group(), b.group()), cmp.Compare(a.file, b.file))
	})
}

// find returns the number of a file, or else that of the first after its path.
func (l *listing) find(filePath string) (number int, found bool) {
	return slices.BinarySearchFunc(l.entries, filePath, func(e *record.Entry, p string) int { return strings.Compare(e.Path, p) })
}

func (l *listing) entry(filePath string) *record.Entry {
	if number, found := l.find(filePath); found {
		return l.entries[number]
	}
	return nil
}

func (l *listing) filesBelow(folder string) int {
	if folder == "" {
		return len(l.entries)
	}
	first, _ := l.find(folder + "/")
	end, _ := l.find(folder + afterSlash)
	return end - first
}

// afterSlash is the next byte, so a folder with it sorts after all that the folder holds.
const afterSlash = "0"

func (l *listing) hasFolder(folder string) bool { return l.filesBelow(folder) > 0 }

// seek returns where a group's memberships begin, if it has any.
func (l *listing) seek(group digest) (int, bool) {
	return slices.BinarySearchFunc(l.memberships, group, func(m membership, d digest) int { return cmp.Compare(m.group(), d) })
}

func (l *listing) hasGroup(group digest) bool {
	_, found := l.seek(group)
	return found
}

func (l *listing) membershipsOf(group digest) []membership {
	first, _ := l.seek(group)
	end := first
	for end < len(l.memberships) && l.memberships[end].group() == group {
		end++
	}
	return l.memberships[first:end]
}

func (l *listing) members(group digest) []member {
	memberships := l.membershipsOf(group)
	members := make([]member, len(memberships))
	for i, m := range memberships {
		r := varint.Reader[[]byte]{Rest: l.marks[l.marksAt[m.file]:]}
		members[i] = member{l.entries[m.file], r.Text()}
	}
	return members
}

// writeGroups returns the stored form of the memberships.
func (l *listing) writeGroups(p *pager) table {
	w := p.newTable()
	for _, m := range l.memberships {
		w.add(row{key: groupPrefix(m.group()) + l.entries[m.file].Path})
	}
	return w.finish()
}

func groupPrefix(group digest) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(group)))
}

// A storedCatalog is the catalog of a query.
type storedCatalog struct{ *tables }

func (c storedCatalog) entry(filePath string) *record.Entry {
	encoded := c.states.get(filePath)
	if encoded == "" {
		return nil
	}
	s := decodeState(encoded)
	return s.entry(filePath)
}

func (c storedCatalog) hasFolder(folder string) bool {
	if folder == "" {
		return len(c.states.pages) > 0
	}
	return strings.HasPrefix(c.states.seek(folder+"/").key, folder+"/")
}

func (c storedCatalog) hasGroup(group digest) bool {
	prefix := groupPrefix(group)
	return strings.HasPrefix(c.groups.seek(prefix).key, prefix)
}

func (c storedCatalog) members(group digest) (members []member) {
	for filePath := range c.groups.withPrefix(groupPrefix(group)) {
		s := decodeState(c.states.get(filePath))
		members = append(members, member{s.entry(filePath), []byte(s.marks)})
	}
	return members
}
