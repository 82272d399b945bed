package review

// This file holds the two scans, and reads of them only what the changed files need.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/internal/source/git"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
	"irisd/store"
)

// A change is all that lies between two scans.
type change struct {
	Options
	db            *store.DB
	diff          *diff.Diff
	before, after *side
	// edits holds the files of the diff, and byPath the same by their later paths.
	edits  []*edit
	byPath map[string]*edit
	// renamed maps the earlier path of a file to its later one.
	renamed map[string]string
	// history returns the commits that rank the tests. It asks git once.
	history func() (*git.History, string)
}

// A side is one of the scans. Its paths start from the later scan's root.
type side struct {
	scan    *record.Scan
	entries []record.Entry
	// visible holds the entries that a review may speak of.
	visible    map[string]*record.Entry
	graph      *links.Graph
	references map[string][]links.Reference
	// product remembers which files are source, and neither tests nor examples.
	product map[string]bool
}

// An edit is a file of the diff. Its version is nil on a side that lacks it.
type edit struct {
	*diff.File
	before, after *version
}

// A version is a file as one scan stored it.
type version struct {
	*record.Entry
	source  string
	lines   lex.Lines
	outline *record.Outline

	// These are made on first use. Twins has the number of each line in the other version, or 0.
	tokens   []lex.Token
	mentions []links.Mention
	twins    []int
}

func (e *edit) latest() *version { return cmp.Or(e.after, e.before) }

func openChange(ctx context.Context, db *store.DB, d *diff.Diff, options Options) (*change, error) {
	c := &change{Options: options, db: db, diff: d, byPath: map[string]*edit{}, renamed: map[string]string{}}
	var err error
	if c.before, err = c.openSide(d.From.Record); err != nil {
		return nil, err
	}
	if c.after, err = c.openSide(d.To.Record); err != nil {
		return nil, err
	}
	var edits []*edit
	var versions []*version
	for i := range d.Files {
		f := &d.Files[i]
		e := &edit{File: f}
		if f.Change != diff.Added {
			e.before = c.before.version(f.EarlierPath())
		}
		if f.Change != diff.Removed {
			e.after = c.after.version(f.Path)
		}
		if e.isComparable() {
			edits = append(edits, e)
			versions = append(versions, e.before, e.after)
		}
	}
	if err := load(db, versions...); err != nil {
		return nil, err
	}
	for _, e := range edits {
		if e.before != nil && e.before.outline == nil || e.after != nil && e.after.outline == nil {
			continue // It is damaged, which the diff says.
		}
		c.edits = append(c.edits, e)
		c.byPath[e.latest().Path] = e
		if e.before != nil && e.after != nil {
			c.renamed[e.before.Path] = e.after.Path
		}
	}
	return c, ctx.Err()
}

// isComparable reports whether someone changed the file, and it was read wherever it exists.
func (e *edit) isComparable() bool {
	isRead := func(v *version) bool { return v == nil || v.HasResult() && v.Failed == "" }
	isWork := slices.Contains([]diff.Change{diff.Added, diff.Removed, diff.Changed, diff.Renamed}, e.Change)
	return isWork && e.latest() != nil && isRead(e.before) && isRead(e.after)
}

func (c *change) openSide(scan *record.Scan) (*side, error) {
	entries, err := c.db.Entries(scan.Snapshot, "")
	if err != nil {
		return nil, err
	}
	s := &side{scan: scan, visible: map[string]*record.Entry{}, references: map[string][]links.Reference{}, product: map[string]bool{}}
	s.entries = rebased(entries, query.BaseOf(scan), query.BaseOf(c.diff.To.Record))
	for i := range s.entries {
		if e := &s.entries[i]; record.Within(e.Path, c.Within) {
			s.visible[e.Path] = e
		}
	}
	return s, nil
}

// rebased makes paths that start from one folder start from another that holds it, or
// lies in it. Folders that are apart are two checkouts of the same tree.
func rebased(entries []record.Entry, from, to string) []record.Entry {
	if from == to || !record.Within(from, to) && !record.Within(to, from) {
		return entries
	}
	var kept []record.Entry
	for _, e := range entries {
		if path, inside := record.RelativeTo(to, strings.TrimSuffix(from, "/")+"/"+e.Path); inside {
			e.Path = path
			kept = append(kept, e)
		}
	}
	return kept
}

// version returns a file that is yet to be loaded, or nil.
func (s *side) version(path string) *version {
	if e := s.visible[path]; e != nil {
		return &version{Entry: e}
	}
	return nil
}

// load reads the source and the outline of each version that is not nil. One that is
// damaged is left without an outline.
func load(db *store.DB, versions ...*version) error {
	versions = slices.DeleteFunc(slices.Clone(versions), func(v *version) bool { return v == nil })
	var hashes []record.Hash
	var keys []record.FileKey
	for _, v := range versions {
		hashes = append(hashes, v.Hash)
		keys = append(keys, v.OutlineKey())
	}
	sources, err := db.Sources(hashes)
	if err != nil {
		return err
	}
	outlines, err := db.Outlines(keys)
	if err != nil {
		return err
	}
	for i, v := range versions {
		if sources[i] != nil {
			v.source = *sources[i]
			v.lines = lex.SplitLines(v.source)
			v.outline = outlines[i]
		}
	}
	return nil
}

// openGraph resolves what the stored graph lacks of a side, which is the changed files
// and those that see them.
func (c *change) openGraph(ctx context.Context, s *side) (err error) {
	if s.graph != nil {
		return nil
	}
	scan := s.scan
	if scan.Root != c.after.scan.Root {
		scan = c.after.scan // Its paths have been made the later root's.
	}
	s.graph, err = links.ResolveScan(ctx, c.db, scan, s.entries)
	if err == nil && scan == s.scan && scan.Comparison {
		// The stored graph may be of a comparison that was made in between.
		_ = s.graph.Save(scan) // It only saves the next review the work.
	}
	return err
}

// graphErr returns any failure to read the graph, if that was opened.
func (s *side) graphErr() error {
	if s.graph == nil {
		return nil
	}
	return s.graph.Err()
}

func (s *side) referencesOf(path string) ([]links.Reference, error) {
	if known, ok := s.references[path]; ok || !s.graph.Has(path) {
		return known, nil
	}
	found, err := s.graph.References(path)
	s.references[path] = found
	return found, err
}

// isCode leaves out schemas, which a review lists with the settings.
func isCode(e *record.Entry) bool {
	return e.Language != "" && outline.TraitsOf(e.Language).Class == outline.Code && query.IsCode(e.Path, e.Language)
}

func (c *change) codeEdits() (edits []*edit) {
	for _, e := range c.edits {
		if isCode(e.latest().Entry) {
			edits = append(edits, e)
		}
	}
	return edits
}

// laterPath returns where a file of the earlier scan is now.
func (c *change) laterPath(path string) string { return cmp.Or(c.renamed[path], path) }

func (c *change) wordedLocally() map[string]bool {
	local := map[string]bool{}
	for i := range c.diff.Files {
		f := &c.diff.Files[i]
		entry := cmp.Or(c.after.visible[f.Path], c.before.visible[f.Path])
		local[f.Path] = entry != nil && !entry.FromModel
	}
	return local
}

// trueFirst orders by a condition.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
