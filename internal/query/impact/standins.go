package impact

// This file finds the declarations through which a target is called without
// being named: its prototype in a header, and the method of an interface or a
// base class that it implements. It also finds the methods that override a target,
// and the types that inherit a constructor.

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/index/links"
	"irisd/internal/record"
)

func isHeader(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, path.Ext(file))
}

func (w *walk) addStandIns(first frontier) error {
	if len(w.changed) > mostImplementers {
		return nil
	}
	for _, file := range slices.Sorted(maps.Keys(w.changed)) {
		outline, err := w.outline(file)
		if err != nil {
			return err
		}
		functions := w.changedFunctions(file, outline, first)
		if len(functions) == 0 {
			continue
		}
		switch outline.Language {
		case "go":
			err = w.addGoInterfaces(file, functions, first)
		case "c", "cpp":
			err = w.addPrototypes(file, functions, first)
		}
		if err != nil {
			return err
		}
		for _, owner := range ownersOf(functions) {
			if err := w.addInherited(match{file, owner}, owner, functions, first, mostAncestors); err != nil {
				return err
			}
		}
	}
	return nil
}

// changedFunctions returns the node of each function of a file that the change reaches.
func (w *walk) changedFunctions(file string, outline *record.Outline, first frontier) map[string]*node {
	functions := map[string]*node{}
	for i := range outline.Decls {
		d := &outline.Decls[i]
		if d.Kind != record.Function {
			continue
		}
		if n := w.nodeOf(first, file, d.FullName()); n != nil {
			functions[d.FullName()] = n
		}
	}
	return functions
}

func ownersOf(functions map[string]*node) []string {
	owners := map[string]bool{}
	for name := range functions {
		owners[record.OwnerOf(name)] = true
	}
	delete(owners, "")
	return slices.Sorted(maps.Keys(owners))
}

// addPrototypes adds the functions that a file's headers declare for it.
func (w *walk) addPrototypes(file string, functions map[string]*node, first frontier) error {
	for _, link := range w.graph.From(file) {
		if !isHeader(link.To) || w.isWhole(link.To) {
			continue
		}
		header, err := w.outline(link.To)
		if err != nil {
			return err
		}
		for i := range header.Decls {
			d := &header.Decls[i]
			if defined := functions[d.FullName()]; defined != nil {
				w.reach(first, &node{Step: Step{Path: link.To, Name: d.FullName(), Line: d.Line}, next: defined})
			}
		}
	}
	return nil
}

// addInherited adds the methods that an owner's changed ones override, in the
// types that the head of a derived type names, and in so many levels above.
func (w *walk) addInherited(derived match, owner string, functions map[string]*node, first frontier, levels int) error {
	bases, err := w.basesOf(derived)
	if err != nil {
		return err
	}
	if levels == 0 && len(bases) > 0 {
		w.cut[ancestorsLimit] = append(w.cut[ancestorsLimit], derived.path)
		return nil
	}
	for _, base := range bases {
		outline, err := w.outline(base.path)
		if err != nil {
			return err
		}
		w.addOverridden(base.path, methodsOf(outline, base.name), owner, functions, first)
		if err := w.addInherited(base, owner, functions, first, levels-1); err != nil {
			return err
		}
	}
	return nil
}

// basesOf lists the types that a type extends or implements.
func (w *walk) basesOf(derived match) ([]match, error) {
	outline, err := w.outline(derived.path)
	if err != nil || outline.Language == "go" {
		return nil, err
	}
	references, err := w.referencesOf(derived.path)
	if err != nil {
		return nil, err
	}
	var bases []match
	for i := range outline.Decls {
		d := &outline.Decls[i]
		if d.Kind != record.Type || d.Name != derived.name {
			continue
		}
		named := namesInHead(d.Signature, outline.Language)
		for _, r := range references {
			base := match{r.File, record.MemberOf(r.Name)}
			// A base that was imported under another name is mentioned in the head, but not written there.
			isAliased := r.Line == d.Line && d.End > d.Line && !r.Call && !strings.Contains(d.Signature, base.name)
			isBase := r.From == d.FullName() && (slices.Contains(named, base.name) || isAliased) && base != derived
			if isBase && r.File != "" && w.holds(r.File) && !slices.Contains(bases, base) {
				bases = append(bases, base)
			}
		}
	}
	return bases, nil
}

// namesInHead returns the words of a type's signature, without those of its type
// arguments, its fields and its constructor.
func namesInHead(signature, language string) []string {
	opening, closing := "<[{(", ">]})"
	if language == "python" {
		opening, closing = "[", "]" // Its bases are in parentheses.
	}
	signature, _, _ = strings.Cut(signature, " where ")
	depth := 0
	return strings.Fields(strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune(opening, c):
			depth++
		case strings.ContainsRune(closing, c):
			depth = max(0, depth-1)
		case depth == 0 && (c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)):
			return c
		}
		return ' '
	}, signature))
}

// addOverriders adds the files in which a direct subtype overrides a method that
// the targets name. They need not call it, yet must keep to its signature.
func (w *walk) addOverriders(users []string) error {
	for _, user := range users {
		if isGo(user) {
			continue
		}
		for _, r := range w.references[user] {
			if r.Guess || !mayBeType(r.From) {
				continue
			}
			for _, name := range w.changed[r.File] {
				if record.OwnerOf(name) != record.MemberOf(r.Name) {
					continue
				}
				if err := w.addOverrider(match{user, record.MemberOf(r.From)}, match{r.File, name}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// extends reports whether one type is a direct subtype of another, unless too many
// outlines have been read to tell.
func (w *walk) extends(subtype, base match) (bool, error) {
	if _, isRead := w.outlines[subtype.path]; !isRead {
		if w.typeOutlines == mostOutlines {
			w.cut[subtypesLimit] = append(w.cut[subtypesLimit], subtype.path)
			return false, nil
		}
		w.typeOutlines++
	}
	bases, err := w.basesOf(subtype)
	return slices.Contains(bases, base), err
}

// mayBeType spares the outline of a file in which only methods mention a type. A type
// inside another is taken to have a capital letter.
func mayBeType(name string) bool {
	initial, _ := utf8.DecodeRuneInString(record.MemberOf(name))
	return name != "" && (record.OwnerOf(name) == "" || unicode.IsUpper(initial))
}

// inheritedConstructor returns a node for the constructor of a subtype, if a reference
// names its base, whose constructor is in a frontier and runs for the subtype too.
func (w *walk) inheritedConstructor(f frontier, file string, r *links.Reference) (*node, error) {
	base := match{r.File, record.MemberOf(r.Name)}
	constructor := constructorIn(f[r.File], base.name)
	if constructor == nil || !mayBeType(r.From) || isGo(file) {
		return nil, nil
	}
	subtype := match{file, record.MemberOf(r.From)}
	if isSubtype, err := w.extends(subtype, base); err != nil || !isSubtype {
		return nil, err
	}
	name := record.MemberOf(constructor.Name)
	if name == base.name {
		// Where a constructor has its type's name, that of a subtype always runs the base's.
		name = subtype.name
	} else if slices.ContainsFunc(methodsOf(w.outlines[file], subtype.name), func(d *record.Decl) bool { return d.Name == name }) {
		return nil, nil
	}
	return &node{Step: Step{Path: file, Name: subtype.name + "." + name, Line: r.Line}, next: constructor, guess: constructor.guess}, nil
}

func (w *walk) addOverrider(subtype, method match) error {
	if isSubtype, err := w.extends(subtype, match{method.path, record.OwnerOf(method.name)}); err != nil || !isSubtype {
		return err
	}
	for _, d := range methodsOf(w.outlines[subtype.path], subtype.name) {
		if d.Name == record.MemberOf(method.name) {
			w.note(&node{Step: Step{Path: subtype.path, Name: d.FullName(), Line: d.Line}, next: w.reached[method]}, 1, false)
		}
	}
	return nil
}

func methodsOf(outline *record.Outline, owner string) []*record.Decl {
	var methods []*record.Decl
	for i := range outline.Decls {
		if d := &outline.Decls[i]; d.Kind == record.Function && d.Owner == owner {
			methods = append(methods, d)
		}
	}
	return methods
}

func (w *walk) addOverridden(file string, methods []*record.Decl, owner string, functions map[string]*node, first frontier) {
	for _, method := range methods {
		override := functions[owner+"."+method.Name]
		if override != nil && !slices.Contains(record.Constructors, method.Name) && !w.isWhole(file) {
			w.reach(first, &node{Step: Step{Path: file, Name: method.FullName(), Line: method.Line}, next: override, guess: true})
		}
	}
}

// addGoInterfaces adds the methods of each interface near a file whose names a
// type there has too. Go does not write down which interfaces a type implements.
func (w *walk) addGoInterfaces(file string, functions map[string]*node, first frontier) error {
	owners := ownersOf(functions)
	if len(owners) == 0 {
		return nil
	}
	changed := map[string]bool{}
	for name := range functions {
		changed[record.MemberOf(name)] = true
	}
	for _, neighbour := range w.neighboursOf(file) {
		// Names cost far less than an outline, and rule out most neighbours.
		declared, err := w.graph.DeclaredNames(neighbour)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(declared, func(name string) bool { return changed[name] }) {
			continue
		}
		outline, err := w.outline(neighbour)
		if err != nil {
			return err
		}
		for i := range outline.Decls {
			d := &outline.Decls[i]
			if d.Kind != record.Type || !strings.HasSuffix(d.Signature, " interface") {
				continue
			}
			methods := methodsOf(outline, d.Name)
			for _, owner := range owners {
				if !slices.ContainsFunc(methods, func(m *record.Decl) bool { return functions[owner+"."+m.Name] != nil }) {
					continue
				}
				implements, err := w.hasMethods(match{file, owner}, methods, functions)
				if err != nil {
					return err
				}
				if implements {
					w.addOverridden(neighbour, methods, owner, functions, first)
				}
			}
		}
	}
	return nil
}

// hasMethods reports whether a Go type has methods of all the names. They may be in any
// file of its package, or come from an embedded type.
func (w *walk) hasMethods(owner match, methods []*record.Decl, known map[string]*node) (bool, error) {
	for _, method := range methods {
		if known[owner.name+"."+method.Name] != nil {
			continue
		}
		found, err := w.graph.Member(owner.path, owner.name, method.Name)
		if err != nil || len(found) == 0 {
			return false, err
		}
	}
	return true, nil
}

// neighboursOf lists a file, those that it uses, those beside it and those that use it.
func (w *walk) neighboursOf(file string) []string {
	neighbours := []string{file}
	add := func(other string) {
		switch {
		case strings.HasSuffix(other, "_test.go") || slices.Contains(neighbours, other):
		case len(neighbours) < mostNeighbours:
			neighbours = append(neighbours, other)
		default:
			w.cut[neighboursLimit] = append(w.cut[neighboursLimit], other)
		}
	}
	for _, link := range w.graph.From(file) {
		add(link.To)
	}
	for _, other := range w.graph.FilesBeside(file) {
		add(other)
	}
	for _, link := range w.graph.To(file) {
		add(link.From)
	}
	return neighbours
}
