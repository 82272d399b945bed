package wording

import (
	"slices"
	"strings"

	"irisd/internal/record"
)

// isDefaultExport reports whether m is the unnamed value that a module exports as a whole.
func isDefaultExport(m *member) bool {
	return m.Depth == 0 && m.Kind != record.Type && listed("default module.exports", m.Name) && onlyExports(m.Signature)
}

// wrapperOf returns the call that makes a default export, such as defineConfig, or "".
func wrapperOf(m *member) string {
	value := m.Signature
	for _, prefix := range [...]string{"export default ", "module.exports = ", "await ", "new "} {
		value = strings.TrimPrefix(value, prefix)
	}
	end := strings.IndexAny(value, "(< {[")
	if end <= 0 || !hasPrefix(value[end:], "(", "<") || listed("async function", value[:end]) {
		return ""
	}
	return value[:end]
}

// exportIntent describes a file that is mostly its default export, or returns "".
func (s *source) exportIntent() string {
	i := slices.IndexFunc(s.members, func(m member) bool { return isDefaultExport(&m) })
	if i < 0 || 2*(s.members[i].End-s.members[i].Start+1) < s.declLines {
		return ""
	}
	m := &s.members[i]
	if c := s.commentOf(m); c.does {
		return capitalise(c.text)
	}
	return s.describeExport(m)
}

// describeExport says what a default export is. One that is named by its wrapper,
// as with defineEventHandler, is "an event handler".
func (s *source) describeExport(m *member) string {
	wrapper := wrapperOf(m)
	what := either(m.Kind == record.Function, "a function", "a value")
	switch made := s.split(wrapper); {
	case len(made) > 1 && listed("Define Create Make", made[0].text):
		what = uncapitalise(made[1:].String())
		what = either(hasPrefix(what, "a", "e", "i", "o"), "an ", "a ") + what
	case m.Kind == record.Function && strings.HasSuffix(wrapper, "Handler"):
		what = "a handler"
	case m.Kind != record.Function && wrapper != "":
		what = "the result of " + wrapper
	case m.Kind != record.Function && !strings.Contains(m.Signature, " ["):
		what = "an object"
	}
	if about := s.aboutParts(functionsIn(m)); about != "" {
		return "Exports " + what + about + "."
	}
	calls := slices.DeleteFunc(s.calls(m), func(call string) bool { return call == wrapper })
	if m.Kind == record.Function && len(calls) > 0 {
		return "Exports " + what + " that calls " + series(take(calls, 3)) + "."
	}
	return "Exports " + what + "."
}

// functionsIn returns the parts of m, with those of an object, such as the
// "actions" of a store, in the object's place.
func functionsIn(m *member) []*member {
	var functions []*member
	for _, part := range m.parts {
		if part.Kind == record.State {
			functions = append(functions, functionsIn(part)...)
		} else {
			functions = append(functions, part)
		}
	}
	return functions
}
