package links

// This file finds the names of C and C++. Each name has a space of its own, in which the
// owner is the namespace. A file sees what the headers that it includes have shared there.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

var _ = register(&language{
	share:         shareC,
	module:        cHeader,
	elsewhere:     elsewhereInC,
	inSpace:       inCNamespace,
	outsideMethod: cStandardMethod,
	implicitSelf:  true,
}, "c", "cpp", "objective-c")

func cNameSpace(name string) string { return "c name " + name }

const cNamespacePrefix = "c namespace "

// cQualifier returns the full name of a namespace, with "::" after each part.
func cQualifier(namespace symbol) string {
	if namespace.isFile() {
		return ""
	}
	return cQualifier(namespace.parent()) + namespace.info().Name + "::"
}

// cDefinedFor is the owner of what is defined outside its class or namespace.
func cDefinedFor(owner string) string { return "for " + owner }

func shareC(s symbol) (spaceName, owner string) {
	switch info := s.info(); {
	case info.Kind == xrefs.Namespace:
		return cNamespacePrefix + cQualifier(s), ""
	case info.Detached:
		return cNameSpace(info.Name), cDefinedFor(info.Owner)
	case s.parent().info().Kind != xrefs.Namespace, info.Private && isCSource(s.file):
		return "", ""
	}
	return cNameSpace(s.info().Name), cQualifier(s.parent())
}

func isCSource(f *file) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".m", ".mm"}, path.Ext(f.Path))
}

func elsewhereInC(r *resolver, owner symbol, name string) value {
	if owner.info().Kind == xrefs.Namespace {
		return cMember(r, cQualifier(owner), name, r.written(owner, name))
	}
	return withCDefinitions(r, r.written(owner, name))
}

// inCNamespace looks in the global namespace last, which has the names of those that a macro opens.
func inCNamespace(r *resolver, namespace value, name string) value {
	if found := cMember(r, strings.TrimPrefix(namespace.name, cNamespacePrefix), name, value{}); found.isKnown() {
		return found
	}
	return cMember(r, "", name, value{})
}

// cMember returns what the current file sees of a name in a namespace, along with what is known of it.
func cMember(r *resolver, qualifier, name string, known value) value {
	found := r.shared(cNameSpace(name), qualifier, name).where(func(s symbol) bool { return cIncluded(r, r.current)[s.file] })
	if found = union(known, found); found.isKnown() {
		return withCDefinitions(r, inFewFiles(r, found))
	}
	if inner := cNamespacePrefix + qualifier + name + "::"; r.hasSpace(inner) {
		return spaceValue(r.current, inner)
	}
	return value{}
}

// inFewFiles declines overloads in many headers, of which the types of the arguments would choose one.
func inFewFiles(r *resolver, v value) value {
	const maxFiles = 2
	var files []*file
	for _, s := range v.symbols {
		if !slices.Contains(files, s.file) {
			files = append(files, s.file)
		}
	}
	if len(files) > maxFiles {
		return v.where(func(s symbol) bool { return s.file == r.current })
	}
	return v
}

// withCDefinitions adds to prototypes the definitions that they stand for.
func withCDefinitions(r *resolver, v value) value {
	for _, s := range v.symbols {
		if isForward(s) && !s.info().Private {
			return union(v, cDefinitions(r, s))
		}
	}
	return v
}

// cDefinitions returns those in the files that include a prototype, as each platform's
// may. Failing that, it returns the only one that there is.
func cDefinitions(r *resolver, prototype symbol) value {
	name, scope := prototype.info().Name, prototype.parent()
	// A definition does not repeat the default values, so it may seem to take other arguments.
	defer r.setUsage(r.setUsage(xrefs.Usage{}))
	found := r.shared(cNameSpace(name), cDefinedFor(scope.info().Name), name)
	if scope.info().Kind == xrefs.Namespace {
		found = union(found, r.shared(cNameSpace(name), cQualifier(scope), name))
	}
	found = found.where(func(s symbol) bool {
		return s.info().Kind == prototype.info().Kind && !isForward(s) && !s.info().Private && isCSource(s.file)
	})
	found = found.preferring(func(s symbol) bool { return s.info().Arity.Max == prototype.info().Arity.Max })
	if including := found.where(func(s symbol) bool { return cIncluded(r, s.file)[prototype.file] }); including.isKnown() {
		return nearestTo(prototype.file, including)
	}
	if scope.info().Kind == xrefs.Type {
		return value{}
	}
	return inOneFile(found)
}

// nearestTo returns the definitions in the file that is named after a header, or else
// in the nearest folder around it that has any. Others are stubs, as tests and examples have.
func nearestTo(header *file, definitions value) value {
	definitions = definitions.preferring(func(s symbol) bool { return stemOf(s.file.Path) == stemOf(header.Path) })
	for folder := range record.Upward(header.folder()) {
		definitions = definitions.preferring(func(s symbol) bool { return record.Within(s.file.Path, folder) })
	}
	return definitions
}

func stemOf(filePath string) string {
	return strings.TrimSuffix(path.Base(filePath), path.Ext(filePath))
}

// cStandardMethod returns what the methods of containers and smart pointers give. An iterator counts as its container.
func cStandardMethod(r *resolver, receiver value, name string, _ value) value {
	f, container := r.compositeOf(receiver, xrefs.ContainerOf)
	if container == nil {
		return value{}
	}
	switch name {
	case "get", "at", "front", "back", "value", "first", "last", "data":
		return r.evaluate(f, container.Of)
	case "begin", "cbegin", "rbegin", "find":
		return receiver
	}
	return value{}
}
