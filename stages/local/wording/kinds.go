package wording

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// baseName returns the first type that a type extends or implements, or "".
func (s *source) baseName(m *member) string {
	_, rest, _ := strings.Cut(m.Signature, "class "+m.Name)
	if strings.HasPrefix(rest, "<") {
		rest = rest[strings.IndexByte(rest, '>')+1:]
	}
	for _, opener := range [...]string{"(", " extends ", " implements ", " : public ", " : ", " < "} {
		if base, ok := strings.CutPrefix(rest, opener); ok && (opener != "(" || s.Language == "python") {
			base = base[:strings.IndexAny(base+" ", " ,)<[{(")]
			return either(listed("object ABC Generic t.Generic IDisposable Serializable", base) || strings.Contains(base, "="), "", base)
		}
	}
	return ""
}

// isNamedType reports whether a member, which may be nil, declares a type of its own.
func isNamedType(m *member) bool {
	return m != nil && m.Kind == record.Type && len(m.Name) > 1 && !isAnonymous(m) && !isExtension(m.Decl)
}

// kindNoun returns the plural noun for what most of the members are.
func kindNoun(members []*member) string {
	switch {
	case mostly(members, ofKind(record.Type)):
		return "types"
	case mostly(members, ofKind(record.Constant)):
		return "constants"
	case mostly(members, isField):
		return "fields"
	case mostly(members, (*member).isValue):
		return "values"
	case mostly(members, ofKind(record.Function)):
		return "functions"
	default:
		return "names"
	}
}

func (m *member) isValue() bool {
	return (m.Kind == record.State || m.Kind == record.Constant) && !isAnonymous(m) && m.Name != "_"
}

// isPartOf reports whether a member lies in another, at any depth.
func (m *member) isPartOf(container *member) bool {
	for outer := m.parent; outer != nil; outer = outer.parent {
		if outer.index == container.index {
			return true
		}
	}
	return false
}

// isNamespace reports whether a member only holds others, and says nothing of them.
func (m *member) isNamespace() bool {
	if m.Kind != record.Type {
		return false
	}
	onlyWraps := listed("module class", m.Syntax) && len(m.parts) == 1 && m.parts[0].Kind == record.Type
	return onlyWraps || strings.Contains(m.Syntax, "namespace") || isTestModule(m.Decl)
}

// routineMethods are those that every type of some language may have.
var routineMethods = words.Set(`
	String Error Unwrap GoString Len Less Swap toString ToString equals Equals hashCode GetHashCode compareTo clone fmt eq ne cmp
	partial_cmp hash default deref deref_mut as_ref borrow drop from into to_s inspect Dispose description`)

// isRoutine reports whether a method is there for the sake of the language or of an interface, and tells nothing of its type.
func (m *member) isRoutine() bool {
	if m.Kind != record.Function || isConstructor(m) {
		return false
	}
	if isSpecial(m.Name) || m.isRepeated {
		return true
	}
	return m.Owner != "" && (hasPrefix(m.Name, "operator") || m.lines < 40 && routineMethods[m.Name])
}

// isHook reports whether a function is named as the hooks of React and Vue are.
func isHook(m *member) bool {
	rest, ok := strings.CutPrefix(m.Name, "use")
	return ok && m.Kind == record.Function && m.Owner == "" && startsUpper(rest)
}

// isExtension reports whether a declaration adds to a type declared elsewhere,
// whose name it bears.
func isExtension(d *record.Decl) bool {
	return d.Kind == record.Type && (d.Syntax == "impl_item" || d.Syntax == "extension_declaration")
}

// isTestModule reports whether d is the module in which a Rust file keeps its own tests.
func isTestModule(d *record.Decl) bool {
	return d.Syntax == "mod_item" && d.Depth == 0 && listed("test tests", d.Name)
}

func isField(m *member) bool {
	return m.Kind == record.State && m.parent != nil && m.parent.Kind == record.Type
}

func isError(m *member) bool {
	if m.Kind == record.Type {
		return hasSuffix(m.Name, "Error", "Exception") || hasSuffix(m.Signature, "Error)", "Exception)", " Error", "Exception")
	}
	return m.Kind != record.Function && len(m.Name) > 3 && hasPrefix(m.Name, "Err", "err") && startsUpper(m.Name[3:])
}

// isPublic reports whether other files are meant to use a declaration.
func (s *source) isPublic(m *member) bool {
	isMarkedPrivate := hasPrefix(m.Signature, "private ") || m.Depth == 0 && hasPrefix(m.Signature, "static ")
	switch {
	case m.Name == "", hasPrefix(m.Name, "_", "#"), isMarkedPrivate:
		return false
	case s.Traits().PublicByCapital:
		return startsUpper(m.Name)
	default:
		isMethod := m.Depth > 0 && (m.parent == nil || m.parent.Kind != record.Function)
		return isMethod || !s.exportsByKeyword || hasPrefix(m.Signature, "export ", "pub ", "pub(")
	}
}

func isSpecial(name string) bool {
	return len(name) > 4 && hasPrefix(name, "__") && hasSuffix(name, "__")
}

var constructors = []string{"constructor", "__init__", "__new__", "__construct", "initialize", "new"}

func isConstructor(m *member) bool {
	return m.Kind == record.Function && m.Owner != "" && (strings.TrimPrefix(m.Name, "~") == m.Owner ||
		m.Syntax == "init_declaration" || slices.Contains(constructors, m.Name))
}

// onlyExports reports whether a statement only exports what is declared elsewhere.
func onlyExports(signature string) bool {
	return hasPrefix(signature, "module.exports", "exports.", "export ", "'use ", `"use `)
}

func isMain(m *member) bool {
	if m.Kind == record.Statement {
		return strings.Contains(m.Signature, "__main__") || strings.Contains(m.Signature, "require.main")
	}
	if m.Kind != record.Function || !strings.EqualFold(m.Name, "main") {
		return false
	}
	isTopLevel := m.Depth == 0 && m.Owner == "" && m.Name == "main"
	return isTopLevel || strings.Contains(m.Signature, "static ")
}

func isAnonymous(m *member) bool {
	return !isCase(m) && (m.Name == "" || m.Name == "module.exports" || m.Name == "exports" || m.Name == "default")
}

// isComponent reports whether a function is named like a component and holds
// markup.
func (s *source) isComponent(m *member) bool {
	if m.Depth > 0 || m.Owner != "" || !startsUpper(m.Name) || !hasSuffix(s.Language, "script", "sx") ||
		strings.ToUpper(m.Name) == m.Name {
		return false
	}
	body := s.Index.Text(m.Start, m.End)
	return strings.Contains(body, "/>") || strings.Contains(body, "</")
}

// isFactory reports whether a function only makes one of the file's types, as Go's NewReader does.
func (s *source) isFactory(m *member) bool {
	const maxLines = 30
	if m.Kind != record.Function || !hasPrefix(m.Name, "New", "new") || m.lines > maxLines {
		return false
	}
	return slices.ContainsFunc(m.Uses, func(used int) bool { return s.Decls[used].Kind == record.Type })
}

// isProperty reports whether a function is named and used as a value is.
func (s *source) isProperty(m *member) bool {
	return strings.Contains(m.Syntax, "property") || hasPrefix(m.Signature, "get ") || strings.Contains(s.marksOf(m), "property")
}

// runsItself reports whether a function is called by the language, as main and Go's init are.
func (m *member) runsItself() bool {
	return isMain(m) || m.Kind == record.Function && m.Name == "init" && m.Owner == ""
}

// marksOf returns the decorators or attributes on the lines above a member's name.
func (s *source) marksOf(m *member) string {
	if m.Start >= m.Line {
		return ""
	}
	return s.Index.Text(m.Start, m.Line-1)
}

// isBuiltForTests reports whether Rust leaves a declaration out of the product that its file belongs to.
func (s *source) isBuiltForTests(m *member) bool {
	if s.Language != "rust" {
		return false
	}
	marks := s.marksOf(m)
	return strings.Contains(marks, "#[cfg(test)]") || !s.place.isTest && strings.Contains(marks, "test]")
}
