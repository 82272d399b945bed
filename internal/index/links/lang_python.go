package links

// A Python module is a file. A package without __init__.py is a space, named by the
// import path that led to it, because its parts may lie under several roots.

import (
	"path"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

var _ = register(&language{
	module:             pythonImport,
	elsewhere:          pythonSubmodule,
	inSpace:            inPythonNamespace,
	global:             func(*resolver, symbol, string) value { return outsideValue("") },
	overloadsShareBody: true,
	guessAmong:         "python",
}, "python")

func pythonImport(r *resolver, from symbol, dotted string) value {
	if name, ok := strings.CutPrefix(dotted, xrefs.PythonFixture); ok {
		return pytestFixture(r, from, name)
	}
	if strings.HasPrefix(dotted, ".") {
		return relativePythonImport(r, from.file, dotted)
	}
	return absolutePythonImport(r, from.file, dotted)
}

func relativePythonImport(r *resolver, from *file, dotted string) value {
	name := strings.TrimLeft(dotted, ".")
	up := strings.Repeat("../", len(dotted)-len(name)-1)
	location := join(from.folder(), up, strings.ReplaceAll(name, ".", "/"))
	found := pythonFile(r, join(location, "__init__"))
	if name != "" {
		found = pythonModuleAt(r, location)
	}
	switch {
	case found.isKnown():
		return found
	case r.hasFolder(location):
		return spaceValue(from, dotted)
	}
	return missingValue(dotted)
}

func absolutePythonImport(r *resolver, from *file, dotted string) value {
	top, _, _ := strings.Cut(dotted, ".")
	relative := strings.ReplaceAll(dotted, ".", "/")
	layout := pythonLayoutOf(r)
	if pythonStandardLibrary[top] {
		return union(outsideValue(top), layout.inStandardLibrary(r, from, relative))
	}
	notFound := outsideValue(top)
	isNamespace := false
	for _, root := range layout.searchPath(from.folder(), top) {
		found := pythonModuleAt(r, join(root, relative))
		switch {
		case found.isKnown() && found.symbols[0].file == from && !layout.roots[root] && dotted == top:
			// A file such as celery.py that imports its own name means the dependency.
		case found.isKnown():
			return found
		case r.hasFolder(join(root, relative)):
			isNamespace = true
		case layout.packages[join(root, top)]:
			notFound = missingValue(dotted)
		}
	}
	found := layout.inScannedPackage(r, relative)
	if !found.isKnown() {
		found = layout.inOtherProject(r, relative)
	}
	switch {
	case found.form == declared:
		return found
	case isNamespace || layout.namespaces[relative]:
		return spaceValue(from, dotted)
	}
	return union(found, notFound)
}

// pythonModuleAt returns the package or the module at a path without an extension.
func pythonModuleAt(r *resolver, location string) value {
	if r.hasFolder(location) {
		if found := pythonFile(r, join(location, "__init__")); found.isKnown() {
			return found
		}
	}
	return pythonFile(r, location)
}

// pythonFile returns a source file or, where there is none, its stub.
func pythonFile(r *resolver, stem string) value {
	if found := r.fileAt(stem + ".py"); found.isKnown() {
		return found
	}
	return r.fileAt(stem + ".pyi")
}

func pythonSubmodule(r *resolver, owner symbol, name string) value {
	if !owner.isFile() || !strings.HasPrefix(path.Base(owner.file.Path), "__init__.") {
		return value{}
	}
	found := relativePythonImport(r, owner.file, "."+name)
	// A bare folder may hold only data, so it hides no name that a star import gives.
	if found.form == declared || found.form == space && r.inheritedMember(owner, name).form != declared {
		return found
	}
	return value{}
}

func inPythonNamespace(r *resolver, namespace value, name string) value {
	if !strings.HasSuffix(namespace.name, ".") {
		name = "." + name
	}
	return pythonImport(r, namespace.file.top(), namespace.name+name)
}

// pytestFixture finds a fixture in a test's class, in its file, or in the nearest conftest.py that has it.
func pytestFixture(r *resolver, from symbol, name string) value {
	if found := fixtureIn(r, from, name); found.isKnown() {
		return found
	}
	if found := fixtureIn(r, from.file.top(), name); found.isKnown() {
		return found
	}
	for folder := range record.Upward(from.file.folder()) {
		for _, conftest := range r.fileAt(join(folder, "conftest.py")).symbols {
			if found := fixtureIn(r, conftest, name); found.isKnown() {
				return found
			}
		}
	}
	return outsideValue("") // It is pytest's own, or a plugin's.
}

// fixtureIn returns a fixture that a class or a file declares, inherits or imports.
func fixtureIn(r *resolver, scope symbol, name string) value {
	if found := r.memberOf(scope, xrefs.PythonFixture+name); found.form == declared {
		return found
	}
	for _, imported := range r.written(scope, name).symbols {
		if found := r.written(imported.file.top(), xrefs.PythonFixture+name); found.isKnown() {
			return found
		}
	}
	return value{}
}
