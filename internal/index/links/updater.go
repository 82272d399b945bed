package links

// This file changes the tables of one snapshot into those of another. It goes through
// the files in the order of their paths, and holds little for each.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/store"
)

type updater struct {
	*project
	listing *listing
	tables  *tables
	// changes is nil if every file is to be resolved.
	changes *changes
	// edited lists the paths that have come, gone or changed.
	edited []string
	// isRegrouped says that some file has joined or left a group.
	isRegrouped bool
}

func newUpdater(root string, t *tables, entries []record.Entry) *updater {
	l := newListing(entries)
	return &updater{project: newProject(t.pager.db, root, l), listing: l, tables: t}
}

// A fileVersions holds what the stored graph and the new snapshot have at one path.
type fileVersions struct {
	path string
	// before and after are nil where there is no such file. Number is that of after.
	before *state
	after  *record.Entry
	number int
}

func (v *fileVersions) isEdited() bool {
	return v.before == nil || v.after == nil || v.before.key != v.after.OutlineKey()
}

// versions yields those of each path in either snapshot, in order.
func (u *updater) versions(yield func(fileVersions) bool) {
	entries := u.listing.entries
	next := 0
	for path, encoded := range u.tables.states.all {
		for ; next < len(entries) && entries[next].Path < path; next++ {
			if !yield(fileVersions{path: entries[next].Path, after: entries[next], number: next}) {
				return
			}
		}
		v := fileVersions{before: new(decodeState(encoded))}
		if next < len(entries) && entries[next].Path == path {
			v.path = entries[next].Path
			v.after = entries[next]
			v.number = next
			next++
		} else {
			v.path = strings.Clone(path)
		}
		if !yield(v) {
			return
		}
	}
	for ; next < len(entries); next++ {
		if !yield(fileVersions{path: entries[next].Path, after: entries[next], number: next}) {
			return
		}
	}
}

// hasFewEdits reports whether at most half of the files are new or changed. Comparing more
// with their old versions would take longer than it saves.
func (u *updater) hasFewEdits() bool {
	edited := 0
	for v := range u.versions {
		if v.after != nil && v.isEdited() {
			edited++
		}
	}
	return 2*edited <= len(u.listing.entries)
}

// list fills the listing, and brings up to date the tables that need nothing resolved.
func (u *updater) list(ctx context.Context) error {
	if u.hasFewEdits() {
		u.changes = newChanges()
	}
	states := u.tables.states.edit()
	tests := u.tables.tests.edit()
	var batch []fileVersions
	for v := range u.versions {
		if !v.isEdited() {
			u.listing.add(v.number, v.before)
			continue
		}
		batch = append(batch, v)
		if len(batch) == batchFiles {
			u.listEdits(batch, states, tests)
			batch = batch[:0]
		}
		if err := u.failure(ctx); err != nil {
			return err
		}
	}
	u.listEdits(batch, states, tests)
	u.tables.states = states.finish()
	u.tables.tests = tests.finish()
	u.listing.sort()
	if u.isRegrouped {
		u.tables.groups = u.listing.writeGroups(u.tables.pager)
	}
	return u.failure(ctx)
}

func (u *updater) failure(ctx context.Context) error {
	return cmp.Or(ctx.Err(), u.err, u.tables.pager.err)
}

func (u *updater) listEdits(batch []fileVersions, states, tests *tableWriter) {
	u.beginBatch()
	var files []*file
	for _, v := range batch {
		if v.after != nil {
			files = append(files, u.fileOf(v.after))
		}
	}
	u.load(files...)
	for _, v := range batch {
		u.edited = append(u.edited, v.path)
		if v.after == nil {
			u.isRegrouped = true
			states.set(v.path, "")
			tests.set(v.path, "")
			continue
		}
		s := u.fileOf(v.after).state()
		u.listing.add(v.number, &s)
		u.isRegrouped = u.isRegrouped || v.before == nil || !slices.Equal(v.before.spaces, s.spaces)
		states.set(v.path, s.encode())
		if role.Of(v.path) == role.Test {
			tests.set(v.path, s.language)
		}
	}
	if u.changes != nil {
		u.compare(batch)
	}
}

// beginBatch bounds what is in memory.
func (u *updater) beginBatch() {
	u.makeRoom()
	if u.tables.pager.writesAhead && u.extracted.Size() >= store.CommitSize && u.db.Commit(&u.extracted) == nil {
		u.extracted = store.Batch{}
	}
}

// compare adds some edits to the changes, or gives those up if a sweep has taken an old version.
func (u *updater) compare(batch []fileVersions) {
	edits := make([]edit, len(batch))
	var old []*file
	for i, v := range batch {
		if v.before != nil {
			edits[i].before = newFile(v.before.entry(v.path))
			old = append(old, edits[i].before)
		}
		if v.after != nil {
			edits[i].after = u.fileOf(v.after)
		}
	}
	for i, refs := range u.storedRefs(old) {
		if refs == nil && old[i].isLinked() {
			u.changes = nil
			return
		}
		old[i].setRefs(refs)
	}
	for _, e := range edits {
		u.changes.add(e)
	}
}

// affected returns, sorted, the edited paths and those that looked up something that has changed.
func (u *updater) affected() []string {
	paths := u.edited
	u.edited = nil
	if u.changes != nil {
		stale := u.changes.finish(u.listing)
		for path, lookups := range u.tables.lookups.all {
			if stale.hasAny(lookups) {
				paths = append(paths, strings.Clone(path))
			}
		}
	} else {
		paths = slices.DeleteFunc(paths, func(path string) bool { return u.listing.entry(path) != nil })
		for _, e := range u.listing.entries {
			paths = append(paths, e.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// resolve replaces the rows of some paths, which are sorted, and deletes those of any that is no linked file.
func (u *updater) resolve(ctx context.Context, paths []string) error {
	t := u.tables
	lookups, links, references, missing := t.lookups.edit(), t.links.edit(), t.references.edit(), t.missing.edit()
	r := &resolver{project: u.project}
	for batch := range slices.Chunk(paths, batchFiles) {
		u.beginBatch()
		files := make([]*file, len(batch))
		for i, path := range batch {
			files[i] = u.file(path)
		}
		u.load(slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f == nil })...)
		for i, path := range batch {
			if err := u.failure(ctx); err != nil {
				return err
			}
			if files[i] == nil || !files[i].isLinked() {
				for _, w := range []*tableWriter{lookups, links, references, missing} {
					w.set(path, "")
				}
				continue
			}
			n := r.resolveOrExplain(files[i])
			lookups.set(path, r.lookups.encode())
			links.set(path, n.encodeLinks())
			references.set(path, n.encodeReferences(path))
			missing.set(path, encodeTexts(n.missing))
			u.resolved++
		}
	}
	t.lookups = lookups.finish()
	t.links = links.finish()
	t.references = references.finish()
	t.missing = missing.finish()
	return u.failure(ctx)
}
