package wording

import (
	"strings"

	"irisd/internal/record"
)

// baseOf returns the last word of the class that a class extends, or "".
func (s *source) baseOf(m *member) string {
	_, rest, _ := strings.Cut(m.Signature, "class "+m.Name)
	if !hasPrefix(rest, "(", " extends ") {
		return ""
	}
	rest = strings.TrimPrefix(rest[1:], "extends ")
	if end := strings.IndexAny(rest, " ,)<[{"); end >= 0 {
		rest = rest[:end]
	}
	if base := s.nounName(rest).object.tail(1); len(base) == 1 && base[0].role == noun && !hasInnerCapital(base[0].text) {
		return base[0].text
	}
	return ""
}

// declNoun returns the noun for a declaration, such as "Class".
func (s *source) declNoun(m *member) string {
	switch {
	case s.isComponent(m):
		return "Component"
	case isRoute(m):
		return "Route"
	case m.Kind == record.Function:
		return either(m.Owner != "" && (m.parent == nil || m.parent.Kind == record.Type), "Method", "Function")
	case m.Kind == record.Constant:
		return "Constant"
	case m.Kind != record.Type:
		return either(len(m.parts) > 0, "Object", "Variable")
	case isExtension(m.Decl):
		return "Extension"
	case m.Syntax == "mod_item":
		return "Module"
	}
	for _, keyword := range [...]string{"class", "interface", "enum", "namespace", "trait", "module", "protocol"} {
		if strings.Contains(m.Syntax, keyword) || strings.Contains(m.Signature, m.Name+" "+keyword) {
			return capitalise(keyword)
		}
	}
	return "Type"
}

// kindNoun returns the plural noun for what most of the members are.
func kindNoun(members []*member) string {
	switch {
	case mostly(members, ofKind(record.Type)):
		return "Types"
	case mostly(members, ofKind(record.Constant)):
		return "Constants"
	case mostly(members, func(m *member) bool { return m.Kind == record.State && len(m.parts) > 0 }):
		return "Definitions"
	case mostly(members, func(m *member) bool { return m.Kind == record.State || m.Kind == record.Constant }):
		return either(mostly(members, isField), "Fields", "Variables")
	default:
		return "Operations"
	}
}

// isExtension reports whether a declaration adds to a type declared elsewhere,
// whose name it bears.
func isExtension(d *record.Decl) bool {
	return d.Kind == record.Type && listed("impl_item extension_declaration", d.Syntax)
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
	switch {
	case m.Name == "" || m.Name[0] == '_' || m.Name[0] == '#' || hasPrefix(m.Signature, "private "):
		return false
	case s.Traits().PublicByCapital:
		return startsUpper(m.Name)
	default:
		return m.Depth > 0 || !s.exportsByKeyword || hasPrefix(m.Signature, "export ", "pub ")
	}
}

func isSpecial(name string) bool {
	return len(name) > 4 && hasPrefix(name, "__") && hasSuffix(name, "__")
}

func isConstructor(m *member) bool {
	return m.Kind == record.Function && m.Owner != "" && (strings.TrimPrefix(m.Name, "~") == m.Owner ||
		m.Syntax == "init_declaration" || listed("constructor __init__ __new__ __construct initialize", m.Name))
}

// onlyExports reports whether a statement only exports what is declared elsewhere.
func onlyExports(signature string) bool {
	return hasPrefix(signature, "module.exports", "exports.", "export ", "'use ", `"use `)
}

func isMain(m *member) bool {
	return m.Kind == record.Function && m.Depth == 0 && m.Owner == "" && m.Name == "main" ||
		m.Kind == record.Function && strings.EqualFold(m.Name, "main") && strings.Contains(m.Signature, "static ") ||
		m.Kind == record.Statement && (strings.Contains(m.Signature, "__main__") || strings.Contains(m.Signature, "require.main"))
}

func isAnonymous(m *member) bool {
	return !isCase(m) && (m.Name == "" || listed("module.exports exports default", m.Name))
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
