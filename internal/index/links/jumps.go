package links

// This file finds where the names in a file's source lead, for a reader to follow.
// Places are not stored, so each file that is involved is read again.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
	"irisd/stages/xrefs"
	"irisd/store"
)

// A Jump leads from a name, or from the path of an import, to what that stands for.
type Jump struct {
	// Start and End are offsets in the stored source.
	Start, End int
	// Path is a file's, or the folder's of a package.
	Path string
	// Line holds the name of the declaration. It is 0 for a whole file or folder.
	Line int
}

// A lead is a jump whose line is still to be found.
type lead struct {
	Jump
	fromLine int
	to       symbol // has no file for a folder
}

// Jumps returns the jumps from a file, in order and without overlaps. A wrong jump is
// worse than none, so a guess has none, nor has a name that may mean several things.
func (g *Graph) Jumps(path string) ([]Jump, error) {
	f, err := g.loaded(path)
	if f == nil {
		return nil, err
	}
	text, full, err := g.reread(f)
	if full == nil {
		return nil, err
	}
	leads, err := g.leads(path, text, full.Refs)
	if err != nil {
		return nil, err
	}
	jumps := make([]Jump, 0, len(leads))
	for _, l := range leads {
		if l.to.file != nil && !l.to.isFile() {
			if l.Line, err = g.lineOf(l.to); err != nil {
				return nil, err
			}
			if l.Line == 0 || l.Path == path && l.Line == l.fromLine {
				continue
			}
		}
		jumps = append(jumps, l.Jump)
	}
	return jumps, nil
}

// Line returns the line of a file's first declaration with a Reference's Name, or 0 if that is not known.
func (g *Graph) Line(path, name string) (int, error) {
	f, err := g.loaded(path)
	if f == nil {
		return 0, err
	}
	for _, s := range f.symbols {
		if info := s.info(); strings.HasSuffix(name, info.Name) && info.FullName() == name && !info.Local && info.Kind != xrefs.Alias {
			return g.lineOf(s)
		}
	}
	return 0, nil
}

// loaded returns a file with its symbols, or nil if it is not linked.
func (g *Graph) loaded(path string) (*file, error) {
	return askFile(g, path, func(_ *resolver, f *file) *file { return f })
}

// reread extracts every mention of a loaded file, and notes the lines of its symbols. It
// is the slow step, so it takes no lock. The result is nil if the file's records are damaged.
func (g *Graph) reread(f *file) (string, *xrefs.File, error) {
	text, sourceErr := g.db.Source(f.Hash)
	stored, outlineErr := g.db.Outline(f.OutlineKey())
	if err := cmp.Or(sourceErr, outlineErr); errors.Is(err, store.ErrNotFound) {
		return "", nil, nil
	} else if err != nil {
		return "", nil, err
	}
	full := xrefs.ExtractStored(outline.Lookup(f.Outline, f.Language), text, stored, true)
	if !f.matches(full) {
		return "", nil, nil
	}
	lines := make([]int32, len(full.Symbols))
	for id := range lines {
		lines[id] = full.Symbols[id].Line
	}
	f.lines.Store(&lines)
	return text, full, nil
}

// matches reports whether what was extracted with every mention fits the stored
// cross-references. Keeping equal mentions changes neither the symbols nor the expressions.
func (f *file) matches(full *xrefs.File) bool {
	return len(full.Symbols) == len(f.refs.Symbols) && slices.Equal(full.Exprs, f.refs.Exprs)
}

func (g *Graph) lineOf(s symbol) (int, error) {
	if s.file.lines.Load() == nil {
		_, full, err := g.reread(s.file)
		if err != nil {
			return 0, err
		}
		if full == nil {
			s.file.lines.Store(new(make([]int32, len(s.file.symbols))))
		}
	}
	return int((*s.file.lines.Load())[s.id]), nil
}

// leads resolves a file's references. As in a scan, a bug that the file brings out costs only its own.
func (g *Graph) leads(path, text string, refs []xrefs.Ref) ([]lead, error) {
	// Where a token is both used and imported, the use says more.
	slices.SortStableFunc(refs, func(x, y xrefs.Ref) int { return cmp.Or(cmp.Compare(x.Offset, y.Offset), cmp.Compare(x.Kind, y.Kind)) })
	return askFile(g, path, func(r *resolver, _ *file) (leads []lead) {
		defer func() {
			// A resolver that has failed to read is kept for ask, which reports that and drops it.
			if recover() != nil && r.err == nil {
				g.resolver = nil
			}
		}()
		end := 0
		for _, ref := range refs {
			if int(ref.Offset) < end || ref.End == 0 {
				continue
			}
			l := lead{Jump: Jump{Start: int(ref.Offset), End: int(ref.End)}, fromLine: int(ref.Line)}
			var found bool
			if ref.Kind == xrefs.Imported {
				found = r.leadImport(&l, ref, text)
			} else {
				found = r.leadName(&l, ref, text[ref.Offset:ref.End])
			}
			if found {
				leads = append(leads, l)
			}
			end = l.End
		}
		return leads
	})
}

// leadName reports whether a mention leads to one place, and gives the lead that place.
func (r *resolver) leadName(l *lead, ref xrefs.Ref, word string) bool {
	if !l.aimAt(r.meaning(ref).preferring(isDefinition)) {
		return false
	}
	// Some mentions are only implied by their token, as that of a constructor or of a type in a string.
	written := r.current.refs.Exprs[ref.Expr].Name
	return word == written || word == l.to.info().Name || written == xrefs.JSDefault
}

// leadImport is leadName for an import, whose path may span several tokens.
func (r *resolver) leadImport(l *lead, ref xrefs.Ref, text string) bool {
	exprs := r.current.refs.Exprs
	e := &exprs[ref.Expr]
	if e.Op == xrefs.Module && e.Name != "" {
		// The path follows at most a quote or a bracket.
		if at := strings.Index(text[l.Start:min(l.Start+1+len(e.Name), len(text))], e.Name); at >= 0 {
			l.Start += at
			l.End = l.Start + len(e.Name)
		}
	}
	v := r.evaluate(r.current, ref.Expr)
	if e.Op == xrefs.Member && v.form != declared && exprs[e.Of].Name == text[l.Start:l.End] {
		v = r.imported(ref.Expr)
	}
	if v.form != space {
		return l.aimAt(v)
	}
	members := r.spaceNamed(v.name).members
	if len(members) == 0 {
		return false
	}
	l.Path = record.FolderOf(members[0].Path)
	return !slices.ContainsFunc(members, func(m member) bool { return record.FolderOf(m.Path) != l.Path })
}

// aimAt reports whether a value is one declaration or one file, and leads to that.
func (l *lead) aimAt(v value) bool {
	if len(v.symbols) == 0 {
		return false
	}
	first := v.symbols[0]
	if first.info().Local || slices.ContainsFunc(v.symbols[1:], func(s symbol) bool { return !isSameFunction(first, s) }) {
		return false
	}
	l.to = first
	l.Path = first.file.Path
	return true
}

// isSameFunction reports whether two symbols are signatures of one function.
func isSameFunction(a, b symbol) bool {
	return a.file.language.overloadsShareBody && isFunction(a) && isFunction(b) && a.parent() == b.parent() && a.info().Name == b.info().Name
}

func isDefinition(s symbol) bool { return !isForward(s) }
