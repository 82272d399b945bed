package review

// This file finds the uses of a changed name whose lines the change left as they were.

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"irisd/internal/index/links"
	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/lex"
	"irisd/internal/text/linediff"
)

// A Caller is a use that the change did not touch. Its place is in the later scan.
type Caller struct {
	Place
	// Name is that of the declaration around the use, and is empty outside any.
	Name string `json:"name"`
	// Uses and DeclaredIn are the name and the path of the signature.
	Uses       string `json:"uses"`
	DeclaredIn string `json:"declared_in"`
	// Guess says that only the name of a method ties the two.
	Guess bool `json:"guess,omitempty"`
}

// A usage is what is known of the users of one name.
type usage struct {
	callers       []Caller
	updated       int
	usedElsewhere bool
}

// A callerSearch finds the callers of one change's signatures.
type callerSearch struct {
	*change
	// userEdits is byPath, and what has been learnt of the files outside the diff's path.
	userEdits map[string]*edit
}

// learnEdit finds out whether a file that the diff does not cover was edited or added.
// It was not if it may have been renamed, so that no caller is hidden.
func (c *callerSearch) learnEdit(later string) error {
	if _, isKnown := c.userEdits[later]; isKnown || record.Within(later, c.diff.Path) {
		return nil
	}
	c.userEdits[later] = nil
	e := &edit{before: c.before.version(later), after: c.after.version(later)}
	switch {
	case e.after == nil:
	case e.before == nil:
		if !c.mayBeRenamed(e.after.Entry) {
			c.userEdits[later] = e
		}
	case e.before.Hash != e.after.Hash && e.before.HasResult() && e.after.HasResult():
		if err := load(c.db, e.before, e.after); err != nil {
			return err
		}
		if e.before.outline != nil && e.after.outline != nil {
			c.userEdits[later] = e
		}
	}
	return nil
}

// mayBeRenamed reports whether a file that is gone had the content or the name of a new one.
func (c *callerSearch) mayBeRenamed(added *record.Entry) bool {
	return slices.ContainsFunc(c.before.entries, func(e record.Entry) bool {
		return c.after.visible[e.Path] == nil && (e.Hash == added.Hash || path.Base(e.Path) == path.Base(added.Path))
	})
}

// findCallers asks the later scan about a name that is still there, and the earlier
// about one that is not.
func (c *callerSearch) findCallers(ctx context.Context, d *difference) error {
	if d.change == diff.Added {
		return nil
	}
	s, m := c.before, d.before
	if d.change == diff.Changed {
		s, m = c.after, d.after
	}
	if err := c.openGraph(ctx, s); err != nil {
		return err
	}
	users := []string{m.file.Path}
	for _, link := range s.graph.To(m.file.Path) {
		if s.visible[link.From] != nil {
			users = append(users, link.From)
		}
	}
	if m.kind == Export {
		users = users[1:]
	}
	for _, user := range slices.Compact(users) {
		if err := c.addUses(d, s, m, user); err != nil {
			return err
		}
	}
	slices.SortStableFunc(d.callers, func(a, b Caller) int {
		return cmp.Or(trueFirst(!a.Guess, !b.Guess), trueFirst(role.Of(a.Path) == role.Source, role.Of(b.Path) == role.Source))
	})
	return nil
}

func isConstructor(name string) bool {
	return slices.Contains(record.Constructors, record.MemberOf(name)) && record.OwnerOf(name) != "" || record.OwnerOf(name) == record.MemberOf(name)
}

// isUsedBy reports whether a reference leads to the member, or may.
func (m *member) isUsedBy(r links.Reference) bool {
	switch {
	case m.kind == Export:
		return r.Name == m.name && r.File != ""
	case r.File == "":
		return m.kind == record.Function && r.Name == record.MemberOf(m.name) && record.OwnerOf(m.name) != "" && !isConstructor(m.name)
	case r.File != m.file.Path:
		return false
	}
	return r.Name == m.name || r.Call && r.Name == record.OwnerOf(m.name) && isConstructor(m.name)
}

// addUses adds a file's untouched uses of a member of one side, one for each declaration.
func (c *callerSearch) addUses(d *difference, s *side, m *member, user string) error {
	later := user
	if s == c.before {
		later = c.laterPath(user)
	}
	if err := c.learnEdit(later); err != nil {
		return err
	}
	edited := c.userEdits[later]
	uses, err := c.usesIn(s, m, user, edited)
	if err != nil {
		return err
	}
	isStillThere := c.after.visible[later] != nil && c.after.visible[later].HasResult()
	listed, updated := map[string]bool{}, map[string]bool{}
	for _, r := range uses {
		isGuess := r.Guess || r.File == ""
		d.usedElsewhere = d.usedElsewhere || user != m.file.Path && !isGuess
		line := r.Line
		if edited != nil {
			line = edited.untouchedLine(r, s == c.before)
		}
		switch {
		case !isStillThere || listed[r.From]:
		case line == 0:
			updated[r.From] = updated[r.From] || !isGuess
		case s == c.before && c.stillResolves(d, later, r):
		default:
			listed[r.From] = true
			d.callers = append(d.callers, Caller{Place: Place{Path: later, Line: line}, Name: r.From, Guess: isGuess})
		}
	}
	for holder, isSure := range updated {
		if isSure && !listed[holder] {
			d.updated++
		}
	}
	return nil
}

// usesIn returns a file's references to a member. The graph has only the first in each
// declaration, so an edited file is resolved again: its second call may have been forgotten.
func (c *change) usesIn(s *side, m *member, user string, edited *edit) ([]links.Reference, error) {
	references, err := s.referencesOf(user)
	if err != nil {
		return nil, err
	}
	isWanted := func(r links.Reference) bool {
		isOwn := user == m.file.Path && (r.From == m.name || record.OwnerOf(r.From) == m.name)
		// An import survives a new signature, but not the loss of the name.
		isImport := r.From == "" && !r.Call && s == c.after
		return m.isUsedBy(r) && !isOwn && !isImport
	}
	var uses []links.Reference
	for _, r := range references {
		if isWanted(r) {
			uses = append(uses, r)
		}
	}
	v := edited.matchedVersion(s == c.before)
	if v == nil || len(uses) == 0 || !v.keepsMention(record.MemberOf(uses[0].Name), uses) {
		return uses, nil
	}
	if v.mentions == nil {
		if v.mentions, err = s.graph.Mentions(user); err != nil {
			return nil, err
		}
	}
	for _, mention := range v.mentions {
		mention.Line = v.lines.At(mention.Offset)
		if isWanted(mention.Reference) {
			uses = append(uses, mention.Reference)
		}
	}
	return uses, nil
}

// keepsMention reports whether a name stands on a line that stayed, other than those of some known uses.
func (v *version) keepsMention(name string, known []links.Reference) bool {
	for n, twin := range v.twins {
		isKnown := func(r links.Reference) bool { return r.Line == n }
		if twin != 0 && n <= v.lines.Count() && hasWord(v.lines.Text(n, n), name) && !slices.ContainsFunc(known, isKnown) {
			// A comment is no use, and neither is a declaration's own head.
			isName := func(t lex.Token) bool { return t.Text(v.source) == name }
			declares := func(d record.Decl) bool { return d.Line == n && d.Name == name }
			if slices.ContainsFunc(v.code(n, n), isName) && !slices.ContainsFunc(v.outline.Decls, declares) {
				return true
			}
		}
	}
	return false
}

// matchedVersion returns one version of an edit with its lines matched, or nil unless it has both.
func (e *edit) matchedVersion(isEarlier bool) *version {
	if e == nil || e.before == nil || e.after == nil {
		return nil
	}
	e.matchLines()
	if isEarlier {
		return e.before
	}
	return e.after
}

// stillResolves reports whether a use of a name that left its file now leads to another
// of that name, as it does through an index file or a base class.
func (c *change) stillResolves(d *difference, user string, use links.Reference) bool {
	references, _ := c.after.referencesOf(user) // They are decoded from memory.
	return slices.ContainsFunc(references, func(r links.Reference) bool {
		// What is left of a set of overloads says nothing of the one that is gone.
		isOverload := r.File == use.File && r.Name == use.Name && d.before.kind == record.Function
		return r.From == use.From && r.File != "" && !r.Guess && !isOverload && record.MemberOf(r.Name) == record.MemberOf(use.Name)
	})
}

// longestCall is how many lines the arguments of a call are followed for.
const longestCall = 60

// untouchedLine returns the later line of a reference, or 0 if the edit touched it or
// the arguments of its call.
func (e *edit) untouchedLine(r links.Reference, isEarlier bool) int {
	v := e.matchedVersion(isEarlier)
	if v == nil {
		return 0
	}
	last := r.Line
	if r.Call && !isEarlier {
		last = v.endOfCall(r.Line)
	}
	for n := r.Line; n <= last; n++ {
		if n >= len(v.twins) || v.twins[n] == 0 || v.twins[n]-n != v.twins[r.Line]-r.Line {
			return 0
		}
	}
	if isEarlier {
		return v.twins[r.Line]
	}
	return r.Line
}

// endOfCall returns the line that closes the parentheses which a line opens.
func (v *version) endOfCall(line int) int {
	depth := 0
	for n := line; n < line+longestCall && n <= v.lines.Count(); n++ {
		for _, t := range v.code(n, n) {
			switch t.Text(v.source) {
			case "(":
				depth++
			case ")":
				depth = max(0, depth-1)
			}
		}
		if depth == 0 {
			return n
		}
	}
	return line
}

// matchLines gives each line that stayed its number in the other version. Indentation does not count.
func (e *edit) matchLines() {
	before, after := e.before, e.after
	if before.twins != nil {
		return
	}
	trimmed := func(v *version) []string {
		lines := strings.Split(v.source, "\n")
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		v.twins = make([]int, len(lines)+1)
		return lines
	}
	earlier, later := trimmed(before), trimmed(after)
	end := lcs.Diff{Start: len(earlier), End: len(earlier), ReplStart: len(later), ReplEnd: len(later)}
	i, j := 0, 0
	for _, edit := range append(linediff.Edits(earlier, later), end) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			before.twins[i+1] = j + 1
			after.twins[j+1] = i + 1
		}
		i, j = edit.End, edit.ReplEnd
	}
}
