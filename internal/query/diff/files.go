package diff

// This file pairs the files of two scans, renamed ones too, and describes each pair.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/words"
	"irisd/stages/outline"
	"irisd/store"
)

// A pair is one file in both scans. Its version is nil for a scan that lacks it.
type pair struct {
	before, after *version
	// listed says that git, or the disk, shows the file to differ, whatever the scans saw of it.
	listed bool
	// committed says that git has looked for the file's other name already.
	committed bool
	// note says what differs, if the scans cannot.
	note string
}

func (p *pair) latest() *version { return cmp.Or(p.after, p.before) }

// isOther reports whether the file came, went or changed without ever being stored.
func (p *pair) isOther() bool {
	if p.before == nil || p.after == nil {
		return p.latest().Skipped != ""
	}
	return p.listed && p.before.Skipped != "" && p.after.Skipped != "" && !p.hashDiffers()
}

// isUpgrade reports whether a change comes of a new version of irisd, and not of
// anyone's work: it reads more kinds of file, or words the same source otherwise.
func (p *pair) isUpgrade(change Change) bool {
	switch change {
	case Analysed:
		return p.before.IsUnsupported()
	case Reanalysed:
		return p.isLocalRewording()
	case Skipped:
		return p.after.isHashOnly() && p.before.Hash == p.after.Hash
	}
	return false
}

// isLocalRewording reports whether both scans have the local analyst's result for the same source.
func (p *pair) isLocalRewording() bool {
	return p.before.isByLocalAnalyst() && p.after.isByLocalAnalyst() && p.before.Hash == p.after.Hash
}

// hashDiffers reports whether the content is known to differ in a file that at least
// one of the scans noted by its hash alone.
func (p *pair) hashDiffers() bool {
	isKnown := func(v *version) bool { return v.HasResult() || v.isHashOnly() }
	return (p.before.isHashOnly() || p.after.isHashOnly()) && isKnown(p.before) && isKnown(p.after) && p.before.Hash != p.after.Hash
}

// isEdit reports whether there are declarations to compare: the file has a
// result wherever it exists, and its content differs.
func (p *pair) isEdit() bool {
	if p.before == nil || p.after == nil {
		return p.latest().HasResult()
	}
	return p.before.HasResult() && p.after.HasResult() && p.before.Hash != p.after.Hash
}

func (p *pair) isDamaged() bool {
	return p.before != nil && p.before.damaged || p.after != nil && p.after.damaged
}

// compare joins the files that were renamed, sorts all by path, and links each
// declaration to its twin in the other scan.
func compare(db *store.DB, pairs []*pair) ([]*pair, error) {
	pairs = joinIdentical(pairs)
	if err := loadResults(db, pairs); err != nil {
		return nil, err
	}
	for _, p := range pairs {
		if p.isEdit() {
			if err := cmp.Or(p.before.loadDecls(db), p.after.loadDecls(db)); err != nil {
				return nil, err
			}
		}
	}
	pairs = joinSimilar(pairs)
	slices.SortFunc(pairs, byPath)
	var left, arrived []*decl
	for _, p := range pairs {
		if !p.isDamaged() {
			matchWithin(p.before.declarations(), p.after.declarations())
			left = append(left, p.before.declarations()...)
			arrived = append(arrived, p.after.declarations()...)
		}
	}
	matchAcross(left, arrived)
	return pairs, nil
}

// pairByContent merges two sorted lists, and leaves out what is the same in both.
func pairByContent(before, after []record.Entry) []*pair {
	var pairs []*pair
	for len(before)+len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			pairs = append(pairs, &pair{before: &version{Entry: &before[0]}})
			before = before[1:]
		case len(before) == 0 || after[0].Path < before[0].Path:
			pairs = append(pairs, &pair{after: &version{Entry: &after[0]}})
			after = after[1:]
		default:
			if before[0] != after[0] {
				pairs = append(pairs, &pair{before: &version{Entry: &before[0]}, after: &version{Entry: &after[0]}})
			}
			before = before[1:]
			after = after[1:]
		}
	}
	return pairs
}

// oneSided returns the files with a result that were removed, and added, and may yet be joined.
func oneSided(pairs []*pair) (removed, added []*pair) {
	for _, p := range pairs {
		switch {
		case p.committed:
		case p.after == nil && p.before.HasResult():
			removed = append(removed, p)
		case p.before == nil && p.after.HasResult():
			added = append(added, p)
		}
	}
	return removed, added
}

// join makes one renamed file of a removed and an added one, unless either has
// been joined already. It leaves the removed pair empty.
func join(removed, added *pair) {
	if removed.before != nil && added.before == nil {
		added.before = removed.before
		removed.before = nil
	}
}

func byPath(a, b *pair) int { return strings.Compare(a.latest().Path, b.latest().Path) }

func isEmpty(p *pair) bool { return p.latest() == nil }

// joinIdentical finds the files that were only renamed. Among copies, one that
// kept its name is preferred.
func joinIdentical(pairs []*pair) []*pair {
	for _, key := range []func(*version) string{
		func(v *version) string { return v.Hash.String() + path.Base(v.Path) },
		func(v *version) string { return v.Hash.String() },
	} {
		removed, added := oneSided(pairs)
		copies := map[string][]*pair{}
		for _, p := range added {
			copies[key(p.after)] = append(copies[key(p.after)], p)
		}
		for _, p := range removed {
			if k := key(p.before); len(copies[k]) > 0 {
				join(p, copies[k][0])
				copies[k] = copies[k][1:]
			}
		}
		pairs = slices.DeleteFunc(pairs, isEmpty)
	}
	return pairs
}

// joinSimilar finds the files that were renamed and edited: those that share
// more than half of their declarations.
func joinSimilar(pairs []*pair) []*pair {
	type rename struct {
		removed, added *pair
		share          float64
	}
	removed, added := oneSided(pairs)
	byName := map[string][]*decl{}
	for _, p := range added {
		for _, d := range p.after.decls {
			byName[d.name] = append(byName[d.name], d)
		}
	}
	var renames []rename
	for _, r := range removed {
		shared := sharedWith(r.before, byName)
		for _, a := range added {
			total := max(1, len(r.before.decls)+len(a.after.decls))
			if share := 2 * shared[a.after] / float64(total); share > 0.5 {
				renames = append(renames, rename{removed: r, added: a, share: share})
			}
		}
	}
	slices.SortStableFunc(renames, func(a, b rename) int { return cmp.Compare(b.share, a.share) })
	for _, r := range renames {
		join(r.removed, r.added)
	}
	return slices.DeleteFunc(pairs, isEmpty)
}

// sharedWith counts the declarations of v that each other file has too. An equal
// name counts for a half. If the code is alike too, it adds up to another half.
func sharedWith(v *version, byName map[string][]*decl) map[*version]float64 {
	shared := map[*version]float64{}
	for _, d := range v.decls {
		best := map[*version]float64{}
		for _, other := range byName[d.name][:min(len(byName[d.name]), maxNamesakes)] {
			if score := similarity(d, other); score >= alike {
				best[other.file] = max(best[other.file], (1+score)/2)
			} else if d.name != "" {
				best[other.file] = max(best[other.file], 0.5)
			}
		}
		for file, score := range best {
			shared[file] += score
		}
	}
	return shared
}

// describe returns what happened to the file. Its Change is empty if nothing did.
func (p *pair) describe(rootsDiffer bool) File {
	f := File{Path: p.latest().Path, Role: role.Of(p.latest().Path).String(), Change: p.change(), Blocks: []Block{}}
	if p.before != nil {
		f.OldHash = p.before.Hash
		if p.before.Path != f.Path {
			f.OldPath = p.before.Path
		}
	}
	if p.after != nil {
		f.Hash = p.after.Hash
	}
	f.OldIntent, f.Intent = p.intents()
	// The local analyst words code by its path from the root, so a new path alone rewords it.
	if f.OldIntent != "" && p.isLocalRewording() && (f.OldPath != "" || rootsDiffer) {
		f.OldIntent = ""
	}
	if f.Change == Reanalysed && f.OldIntent == "" {
		f.Change = ""
	}
	if f.Change == Skipped {
		f.Intent = "" // The file may have been excluded to keep it private.
	}
	if p.isEdit() && !p.isDamaged() {
		// Plain text is one unnamed statement, which says nothing of what changed.
		if p.latest().class() != outline.Plain {
			f.Blocks = p.blocks()
			f.Imports = p.imports()
		}
		if p.before != nil && p.after != nil && p.after.class() != outline.Code {
			f.Lines, f.MoreLines = changedLines(p.before.source, p.after.source)
		}
	}
	f.Note = cmp.Or(p.note, p.latest().Skipped, p.latest().Failed)
	switch {
	case f.Note != "":
	case p.isDamaged():
		f.Note = "its stored analysis is damaged or lost, so its declarations were not compared; " +
			"irisd db repair and a scan of that version restore it, if the version still exists"
	case p.isEdit() && p.before != nil && p.after != nil && len(f.Blocks)+len(f.Lines) == 0:
		f.Note = "only outside its declarations, or in their order"
	}
	return f
}

// intents returns the latest known intent, and the earlier one if it differs.
func (p *pair) intents() (old, latest string) {
	for _, v := range []*version{p.before, p.after} {
		if v != nil && v.result != nil && v.result.Intent != latest {
			old = latest
			latest = v.result.Intent
		}
	}
	// The local analyst lists topics by size, so a new order alone says little.
	if old != "" && p.after.isByLocalAnalyst() && sameWords(old, latest) {
		old = ""
	}
	return old, latest
}

func sameWords(a, b string) bool {
	sorted := func(text string) []string { return slices.Sorted(words.All(strings.ToLower(text))) }
	return slices.Equal(sorted(a), sorted(b))
}

func (p *pair) change() Change {
	before, after := p.before, p.after
	switch {
	case after == nil:
		return Removed
	case before == nil:
		return Added
	case before.Path != after.Path:
		return Renamed
	case p.hashDiffers():
		return Changed
	case after.Skipped != "" && before.Skipped == "":
		return Skipped
	case after.Failed != "" && before.Failed == "":
		return Failed
	case p.listed:
		return Changed
	case !after.HasResult():
		return ""
	case !before.HasResult():
		return Analysed
	case before.Hash != after.Hash:
		return Changed
	default:
		return Reanalysed
	}
}
