package review

// This file compares the surfaces of the changed files.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/lazy"
)

// A Signature is a name that other files can use, and that is not as it was. Its place
// is in the earlier scan if it was removed.
type Signature struct {
	Place
	Name    string      `json:"name"`
	OldName string      `json:"old_name,omitempty"`
	OldPath string      `json:"old_path,omitempty"`
	Kind    record.Kind `json:"kind"`
	// Change is Added only for a field, an overload or a method of an interface.
	Change diff.Change `json:"change"`
	Before string      `json:"before,omitempty"`
	After  string      `json:"after,omitempty"`
	// Public is false for a name that is listed only because other files do use it.
	Public bool `json:"public"`
	// Untouched counts its entries among the review's callers, and Updated the
	// callers that the change edited or added.
	Untouched int `json:"untouched_callers"`
	Updated   int `json:"updated_callers"`

	// OldHash and Hash identify the sources that Before and After quote.
	OldHash record.Hash `json:"-"`
	Hash    record.Hash `json:"-"`
}

// A difference is a member in both scans. It is nil for a scan that lacks it.
type difference struct {
	before, after *member
	change        diff.Change
	usage
}

func (d *difference) latest() *member { return cmp.Or(d.after, d.before) }

func (c *change) addSignatures(ctx context.Context, r *Review) error {
	var listed []*difference
	search := &callerSearch{change: c, userEdits: maps.Clone(c.byPath)}
	for _, d := range c.differences() {
		if err := cmp.Or(ctx.Err(), search.findCallers(ctx, d)); err != nil {
			return err
		}
		if d.matters() {
			listed = append(listed, d)
		}
	}
	slices.SortStableFunc(listed, func(a, b *difference) int {
		return cmp.Or(
			trueFirst(a.isPressing(), b.isPressing()),
			trueFirst(role.Of(a.latest().file.Path) == role.Source, role.Of(b.latest().file.Path) == role.Source),
			trueFirst(a.breaksProduct(), b.breaksProduct()),
			trueFirst(a.isPublic(), b.isPublic()),
			cmp.Compare(a.rank(), b.rank()),
			cmp.Compare(b.sureCallers(), a.sureCallers()),
		)
	})
	for _, d := range listed {
		s := d.describe()
		r.Signatures = append(r.Signatures, s)
		for _, caller := range d.callers {
			caller.Uses = s.Name
			caller.DeclaredIn = s.Path
			r.Callers = append(r.Callers, caller)
		}
	}
	return nil
}

// matters reports whether a difference can bear on another file.
func (d *difference) matters() bool {
	if role.Of(d.latest().file.Path) == role.Test {
		return d.usedElsewhere
	}
	return d.isPublic() || d.usedElsewhere
}

// isPublic goes by what the name was, since one that only now became public had no users to break.
func (d *difference) isPublic() bool { return cmp.Or(d.before, d.after).public }

// isPressing reports whether code was surely left as it was, though what it uses is
// gone or is called otherwise.
func (d *difference) isPressing() bool {
	if d.sureCallers() == 0 || d.isRespelling() || d.addsOptions() {
		return false
	}
	return d.change != diff.Changed || d.latest().kind == record.Function
}

// breaksProduct reports whether a difference is pressing for more than tests and examples.
func (d *difference) breaksProduct() bool {
	isSureInProduct := func(c Caller) bool { return !c.Guess && role.Of(c.Path) == role.Source }
	return d.isPressing() && slices.ContainsFunc(d.callers, isSureInProduct)
}

func (d *difference) sureCallers() (count int) {
	for _, caller := range d.callers {
		if !caller.Guess {
			count++
		}
	}
	return count
}

// isRespelling reports whether a signature only took up Go's other name for the empty interface.
func (d *difference) isRespelling() bool {
	if d.change != diff.Changed || d.before.public != d.after.public {
		return false
	}
	return strings.ReplaceAll(d.before.signature, "interface{}", "any") == d.after.signature
}

// optionalParameters matches parameters that a call may leave out, such as ", *, a: int = 1" and ", b?: B".
var optionalParameters = lazy.Regexp(`^(?:(?:^|, )(?:\*[^,]*|[^,]*(?:=|\?:|\.\.\.)[^,]*))+$`)

// addsOptions reports whether a function only gained optional parameters at its end.
func (d *difference) addsOptions() bool {
	if d.change != diff.Changed || d.after.kind != record.Function {
		return false
	}
	before, after := d.before.signature, d.after.signature
	for i := range len(before) {
		rest, sameStart := strings.CutPrefix(after, before[:i])
		added, sameEnd := strings.CutSuffix(rest, before[i:])
		if before[i] == ')' && sameStart && sameEnd && optionalParameters().MatchString(added) {
			return true
		}
	}
	return false
}

// rank puts first the kinds of difference that break most.
func (d *difference) rank() int {
	switch {
	case d.isRespelling():
		return 5
	case d.addsOptions():
		return 3
	case d.change == diff.Removed || d.change == diff.Renamed:
		return 0
	case d.change == diff.Added && !d.after.required:
		return 4
	case d.change == diff.Moved:
		return 3
	case hasValue(d.latest().kind):
		return 2
	}
	return 1
}

func (d *difference) describe() Signature {
	m := d.latest()
	s := Signature{
		Place: Place{Path: m.file.Path, Line: m.line}, Name: m.name, Kind: m.kind, Change: d.change,
		Public: d.isPublic(), Untouched: len(d.callers), Updated: d.updated,
	}
	if d.after != nil {
		s.After = d.after.signature
		s.Hash = d.after.file.Hash
	}
	if d.before == nil {
		return s
	}
	s.Before = d.before.signature
	s.OldHash = d.before.file.Hash
	if d.before.name != s.Name {
		s.OldName = d.before.name
	}
	if d.before.file.Path != s.Path {
		s.OldPath = d.before.file.Path
	}
	return s
}

// differences matches members within each file, and then what is left across files.
func (c *change) differences() (found []*difference) {
	var lost, gained []*member
	// kept holds the names that a file has in both scans, by its later version.
	kept := map[*version]map[string]bool{}
	for _, e := range c.codeEdits() {
		before, after := surfaceOf(e.before, e.after), surfaceOf(e.after, e.before)
		kept[e.after] = map[string]bool{}
		later := groupBy(after, func(m *member) string { return m.key })
		earlier := groupBy(before, func(m *member) string { return m.key })
		for _, m := range before {
			switch group := earlier[m.key]; {
			case later[m.key] == nil:
				lost = append(lost, m)
			case m == group[0]:
				kept[e.after][m.key] = true
				found = append(found, compareOverloads(group, later[m.key])...)
			}
		}
		gained = append(gained, slices.DeleteFunc(after, func(m *member) bool { return earlier[m.key] != nil })...)
	}
	followed, gained := c.follow(lost, gained, kept)
	found = append(found, followed...)
	for _, m := range gained {
		isPartOfType := m.kind == Field || m.kind == record.State || m.required
		if isPartOfType && kept[m.file][m.ownerKey] {
			found = append(found, &difference{after: m, change: diff.Added})
		}
	}
	return found
}

func groupBy(members []*member, key func(*member) string) map[string][]*member {
	groups := map[string][]*member{}
	for _, m := range members {
		groups[key(m)] = append(groups[key(m)], m)
	}
	return groups
}

// compareOverloads compares the declarations of one name, which is mostly a single one.
func compareOverloads(before, after []*member) (found []*difference) {
	// A name that is both declared and exported by name is compared as it is declared.
	isExport := func(m *member) bool { return m.kind == Export }
	if isExport(before[0]) || isExport(after[0]) {
		return nil
	}
	before = slices.DeleteFunc(slices.Clone(before), isExport)
	after = slices.DeleteFunc(slices.Clone(after), isExport)
	var gone []*member
	for _, m := range before {
		i := slices.IndexFunc(after, func(other *member) bool { return sameSignature(m, other) })
		if i < 0 {
			gone = append(gone, m)
			continue
		}
		// In a renamed file, a type speaks for the members that moved with it.
		if d := between(m, after[i]); d != nil && (d.change != diff.Moved || m.ownerKey == "") {
			found = append(found, d)
		}
		after = slices.Delete(after, i, i+1)
	}
	for i, m := range gone {
		if i < len(after) {
			found = append(found, between(m, after[i]))
		} else if m.kind != record.Type {
			found = append(found, &difference{before: m, change: diff.Removed})
		}
	}
	for _, m := range after[min(len(gone), len(after)):] {
		if m.kind == record.Function {
			found = append(found, &difference{after: m, change: diff.Added})
		}
	}
	return found
}

// between says how one member became another, or returns nil if its users see no difference.
func between(before, after *member) *difference {
	d := &difference{before: before, after: after}
	switch {
	case before.name != after.name:
		d.change = diff.Renamed
	case !sameSignature(before, after):
		d.change = diff.Changed
	case moduleOf(before) != moduleOf(after):
		d.change = diff.Moved
	case before.public && !after.public:
		d.change = diff.Changed
	default:
		return nil
	}
	return d
}

// moduleOf returns what other files must name to use a member.
func moduleOf(m *member) string {
	switch m.file.Language {
	case "go":
		return record.FolderOf(m.file.Path)
	case "java", "kotlin", "scala", "csharp", "php", "swift", "ruby":
		return m.file.outline.Package
	}
	return m.file.Path
}

// follow finds what became of the members that left their files, and returns the gained
// ones that are none of them.
func (c *change) follow(lost, gained []*member, kept map[*version]map[string]bool) (found []*difference, fresh []*member) {
	arrivals := groupBy(gained, func(m *member) string { return m.name })
	taken := map[*member]bool{}
	// successors holds what became of each lost type, which is nil if it was removed.
	type typeIn struct {
		file *version
		key  string
	}
	successors := map[typeIn]*member{}
	fates := c.fates()
	for _, m := range lost {
		owner, ownerIsLost := successors[typeIn{m.file, m.ownerKey}]
		fate := fates[symbol{m.file.Path, m.name}]
		if owner != nil {
			fate = symbol{path: owner.file.Path, name: owner.name + "." + record.MemberOf(m.name)}
		}
		candidates := slices.DeleteFunc(slices.Clone(arrivals[cmp.Or(fate.name, m.name)]), func(other *member) bool {
			isThere := other.file.Path == fate.path || fate.path == "" && moduleOf(other) == moduleOf(m) && other.file.Language == m.file.Language
			return taken[other] || !isThere
		})
		if len(candidates) == 0 {
			successors[typeIn{m.file, m.key}] = nil
			if !ownerIsLost || owner != nil {
				found = append(found, &difference{before: m, change: diff.Removed})
			}
			continue
		}
		next := candidates[max(0, slices.IndexFunc(candidates, func(other *member) bool { return sameSignature(m, other) }))]
		taken[next] = true
		successors[typeIn{m.file, m.key}] = next
		kept[next.file][next.key] = true
		// The members of a renamed type are listed only if they changed too.
		if d := between(m, next); d != nil && (owner == nil || !sameSignature(m, next)) {
			found = append(found, d)
		}
	}
	return found, slices.DeleteFunc(gained, func(m *member) bool { return taken[m] })
}

// fates returns what the diff saw each renamed or moved declaration become.
func (c *change) fates() map[symbol]symbol {
	fates := map[symbol]symbol{}
	for _, e := range c.edits {
		for _, block := range e.Blocks {
			for _, d := range block.Declarations {
				if d.OldName != "" {
					fates[symbol{e.EarlierPath(), d.OldName}] = symbol{e.Path, d.Name}
				} else if d.To != "" {
					fates[symbol{e.EarlierPath(), d.Name}] = symbol{d.To, d.Name}
				}
			}
		}
	}
	return fates
}
