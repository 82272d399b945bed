package outline

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// The functions inside a function are listed only if it is a factory. That is a
// function of factoryLines or more that is mostly made of others, or one of
// longLines or more that has several.
const (
	factoryLines  = 20
	longLines     = 80
	fewestMembers = 2
)

// A walker collects declarations as a language visits the tree.
type walker struct {
	language *Language
	root     node
	gaps     gaps
	file     rawFile
	decls    []*rawDecl
	around   []*rawDecl // the containers being visited, outermost first

	// maxVisits, if set, bounds the work of a walk that no parent process watches.
	visits, maxVisits int

	jsBindings map[string]jsBinding // nil until a route needs them
}

// each visits the children of n.
func (w *walker) each(n node) {
	if !w.withinLimits() {
		return
	}
	for _, child := range n.children() {
		switch {
		case !w.withinLimits():
			return
		case child.is("ERROR"):
			w.each(child)
		default:
			w.language.visit(w, child)
		}
	}
}

// add records n as a declaration. Its signature ends where body begins; with
// no body, the whole of n is shown as far as it fits.
func (w *walker) add(kind record.Kind, n, name, body node) *rawDecl {
	d := &rawDecl{Kind: kind, Syntax: n.kind(), Name: name.text(), Depth: len(w.around), Whole: n.span()}
	d.Head = d.Whole
	d.NameAt = d.Whole.Start
	if name.exists() {
		d.NameAt = name.span().Start
	}
	if body.exists() {
		d.Head.End = body.span().Start
	}
	if parent := w.parent(); parent != nil {
		d.Owner = parent.Name
	}
	w.decls = append(w.decls, d)
	return d
}

// addNamed is add for a node that has the fields "name" and "body".
func (w *walker) addNamed(kind record.Kind, n node) *rawDecl {
	return w.add(kind, n, n.field("name"), n.field("body"))
}

// addField adds to the fields in the signature of the innermost container.
func (w *walker) addField(names ...string) {
	if parent := w.parent(); parent != nil {
		parent.Fields = append(parent.Fields, names...)
	}
}

// addImport records n as an import of module that binds the given names.
func (w *walker) addImport(n node, module string, binds ...string) *rawDecl {
	s := n.span()
	d := &rawDecl{Kind: record.Import, Syntax: n.kind(), Name: module, Binds: binds, Depth: len(w.around), Whole: s, Head: s, NameAt: s.Start}
	w.decls = append(w.decls, d)
	return d
}

// addStatement records n as code that declares nothing.
func (w *walker) addStatement(n node) *rawDecl {
	return w.add(record.Statement, n, none, none)
}

// setPackage records the file's package or namespace. The first one counts.
func (w *walker) setPackage(name node) { w.file.Package = cmp.Or(w.file.Package, name.text()) }

// parent returns the innermost container being visited, or nil.
func (w *walker) parent() *rawDecl {
	if len(w.around) == 0 {
		return nil
	}
	return w.around[len(w.around)-1]
}

// parentSyntax returns the kind of syntax node of the innermost container, or "".
func (w *walker) parentSyntax() string {
	if parent := w.parent(); parent != nil {
		return parent.Syntax
	}
	return ""
}

// inside reports whether the innermost container is of one of the kinds.
func (w *walker) inside(kinds ...record.Kind) bool {
	return w.parent() != nil && slices.Contains(kinds, w.parent().Kind)
}

// members visits the children of body as members of d, and returns what it found.
func (w *walker) members(d *rawDecl, body node) []*rawDecl {
	before := len(w.decls)
	w.within(d, func() { w.each(body) })
	return w.decls[before:]
}

// within runs visit, and makes what it finds members of d.
func (w *walker) within(d *rawDecl, visit func()) {
	w.around = append(w.around, d)
	visit()
	w.around = w.around[:len(w.around)-1]
}

// factoryMembers records the members of function d if it is a factory.
func (w *walker) factoryMembers(d *rawDecl, body node) {
	if body.lines() >= factoryLines {
		w.keepIfFactory(d, w.members(d, body), body.lines(), w.gaps.size(body.span()))
	}
}

// keepIfFactory takes back the members just found in function d, unless it is a
// factory. Its body has the given lines and bytes.
func (w *walker) keepIfFactory(d *rawDecl, found []*rawDecl, lines, size int) {
	isData := func(m *rawDecl) bool { return m.Kind == record.State || m.Kind == record.Constant }
	var inner, covered int
	for _, m := range found {
		if m.Depth == d.Depth+1 && !isData(m) && m.Kind != record.Import {
			inner++
			covered += w.gaps.size(m.Whole)
		}
	}
	if inner < fewestMembers || lines < factoryLines || lines < longLines && 2*covered < size {
		w.discard(found)
	} else if d.Depth > 0 || d.Kind == record.Statement {
		// The plain variables of a nested function or a callback are too local to list.
		w.discard(found)
		for i, m := range found {
			hasMembers := i+1 < len(found) && found[i+1].Depth > m.Depth
			if hasMembers || m.Depth > d.Depth+1 || !isData(m) {
				w.decls = append(w.decls, m)
			}
		}
	}
}

// declarations returns all that was found.
func (w *walker) declarations() []rawDecl {
	decls := make([]rawDecl, len(w.decls))
	for i, d := range w.decls {
		decls[i] = *d
	}
	return decls
}

// during runs visit and returns the declarations that it added.
func (w *walker) during(visit func()) []*rawDecl {
	before := len(w.decls)
	visit()
	return w.decls[before:]
}

// discard takes back the last declarations, as returned by during.
func (w *walker) discard(last []*rawDecl) { w.decls = w.decls[:len(w.decls)-len(last)] }

// wrap visits inner, and stretches what it declares over outer, such as an
// export statement. It returns those declarations, without their members.
func (w *walker) wrap(outer, inner node) []*rawDecl {
	found := w.outermost(w.during(func() { w.language.visit(w, inner) }))
	stretch(found, outer)
	return found
}

// stretch makes a run of declarations cover all of outer.
func stretch(found []*rawDecl, outer node) {
	if len(found) == 0 {
		return
	}
	first, last := found[0], found[len(found)-1]
	first.Whole.Start = min(first.Whole.Start, outer.span().Start)
	last.Whole.End = max(last.Whole.End, outer.span().End)
}

// outermost drops the members from declarations that were just found.
func (w *walker) outermost(found []*rawDecl) []*rawDecl {
	return slices.DeleteFunc(slices.Clone(found), func(d *rawDecl) bool { return d.Depth != len(w.around) })
}

func count(decls []*rawDecl, kinds ...record.Kind) int {
	n := 0
	for _, d := range decls {
		if slices.Contains(kinds, d.Kind) {
			n++
		}
	}
	return n
}

// hasDefinition reports whether one of the declarations is a function or a type.
func hasDefinition(decls []*rawDecl) bool { return count(decls, record.Function, record.Type) > 0 }

// dataKind tells constants from state by the convention of capital letters.
func dataKind(name string) record.Kind {
	if name == strings.ToUpper(name) && name != strings.ToLower(name) {
		return record.Constant
	}
	return record.State
}
