package links

// A C# namespace is a space, named by its dotted name. All projects of the snapshot share it.

import (
	"encoding/xml"
	"iter"
	"path"
	"slices"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

const dotnet dottedSpaces = "dotnet "

var _ = register(&language{
	share:         shareCSharp,
	module:        csharpUsing,
	elsewhere:     inPartialClass,
	inSpace:       dotnet.member,
	global:        csharpGlobal,
	extension:     csharpExtension,
	outsideMethod: asDescribed,
	sees:          seesUnlessTest,
	implicitSelf:  true,
	guessAmong:    "csharp",
}, "csharp")

// outermost returns the declaration of the file that holds a symbol.
func outermost(s symbol) symbol {
	for !s.parent().isFile() {
		s = s.parent()
	}
	return s
}

// csharpNamespace returns the name of the namespace around a symbol.
func csharpNamespace(s symbol) string {
	if e := &s.file.refs.Exprs[outermost(s).info().Type]; e.Op == xrefs.Module {
		return e.Name
	}
	return ""
}

func shareCSharp(s symbol) (spaceName, owner string) {
	switch info := s.info(); {
	case info.Name == xrefs.GlobalUsings:
		return globalUsingsSpace(s.file.folder()), ""
	case info.Owner == xrefs.PackageOwner:
		return dotnet.marker(info.Name), ""
	case info.Kind == xrefs.Type:
		return dotnet.space(csharpNamespace(s)), info.Owner
	case isExtension(s):
		return csharpExtensionSpace(info.Name), ""
	}
	return "", ""
}

func globalUsingsSpace(folder string) string { return "dotnet global usings " + folder }

func csharpExtensionSpace(name string) string { return "dotnet extension " + name }

// namespacesAround yields the namespace of a symbol and each around it. The last is the global one.
func namespacesAround(s symbol) iter.Seq[string] {
	return func(yield func(string) bool) {
		name := csharpNamespace(s)
		for yield(name) && name != "" {
			name = qualifierOf(name)
		}
	}
}

func csharpUsing(r *resolver, from symbol, dotted string) value {
	for around := range namespacesAround(from) {
		if found := dotnet.follow(r, from.file, joinDotted(around, dotted)); found.isKnown() {
			return found
		}
	}
	return outsideValue(dotted)
}

// csharpGlobal finds a name in the namespaces around a scope, and then in what is imported.
func csharpGlobal(r *resolver, from symbol, name string) value {
	for around := range namespacesAround(from) {
		if found := dotnet.member(r, spaceValue(from.file, dotnet.space(around)), name); found.isKnown() {
			return found
		}
	}
	for _, holder := range globalUsings(r, from.file) {
		if aliased := r.written(holder, name); aliased.isKnown() {
			return aliased
		}
	}
	for _, imported := range csharpImports(r, from.file) {
		// A directive imports the types of a namespace, and not the namespaces in it.
		if found := r.member(imported, name); found.form == declared {
			return found
		}
	}
	return undeclared(name)
}

// csharpImports returns the namespaces and types of the snapshot that a file imports all names from, its own first.
func csharpImports(r *resolver, f *file) (imports []value) {
	r.noteName(f, xrefs.Usings)
	for _, holder := range slices.Concat(f.members[memberKey{xrefs.Top, xrefs.Usings}], globalUsings(r, f)) {
		r.noteSymbol(holder)
		for _, base := range holder.info().Bases {
			if imported := r.evaluate(holder.file, base); imported.form != outside {
				imports = append(imports, imported)
			}
		}
	}
	for _, name := range csharpProjectOf(r, f).usings {
		imports = append(imports, spaceValue(f, dotnet.space(name)))
	}
	return imports
}

// globalUsings returns the holders of the global directives of a file's project, as far
// as they stand in a folder above the file, or in Properties.
func globalUsings(r *resolver, f *file) (holders []symbol) {
	project := csharpProjectOf(r, f).folder
	add := func(folder string) {
		holders = append(holders, r.shared(globalUsingsSpace(folder), "", xrefs.GlobalUsings).symbols...)
	}
	add(join(project, "Properties"))
	for folder := range record.Upward(f.folder()) {
		add(folder)
		if folder == project {
			break
		}
	}
	return holders
}

type csharpProject struct {
	folder string
	// usings are the namespaces that the project file imports into all its files.
	usings []string
}

// csharpProjectOf finds a project by the convention that its file is named after its folder. The root is the last resort.
func csharpProjectOf(r *resolver, f *file) csharpProject {
	return remember(r, "C# project", f.folder(), func() csharpProject {
		for folder := range record.Upward(f.folder()) {
			if projectFile := join(folder, path.Base(folder)+".csproj"); r.hasFile(projectFile) {
				return csharpProject{folder: folder, usings: projectUsings(r.manifest(projectFile))}
			}
		}
		return csharpProject{}
	})
}

func projectUsings(text string) (usings []string) {
	var project struct {
		Usings []struct {
			Include string `xml:",attr"`
			Alias   string `xml:",attr"`
		} `xml:"ItemGroup>Using"`
	}
	if xml.Unmarshal([]byte(text), &project) != nil {
		return nil
	}
	for _, using := range project.Usings {
		if using.Include != "" && using.Alias == "" {
			usings = append(usings, using.Include)
		}
	}
	return usings
}

// inPartialClass finds a member in the other parts of a type, which are in the same project.
func inPartialClass(r *resolver, owner symbol, name string) value {
	info := owner.info()
	if info.Kind != xrefs.Type || info.Local {
		return value{}
	}
	parts := r.sharedTypes(dotnet.space(csharpNamespace(owner)), info.Owner, info.Name).where(func(part symbol) bool {
		return part != owner && part.info().Arity == info.Arity && outermost(part).info().Name == outermost(owner).info().Name &&
			csharpProjectOf(r, part.file).folder == csharpProjectOf(r, owner.file).folder
	})
	return r.inParts(owner, parts.symbols, name)
}

// csharpExtension finds an extension method whose namespace is in scope.
func csharpExtension(r *resolver, from symbol, receiver value, name string) value {
	candidates := r.shared(csharpExtensionSpace(name), "", name).where(func(s symbol) bool {
		home := csharpNamespace(s)
		isHome := func(imported value) bool {
			return imported.name == dotnet.space(home) || slices.Contains(imported.symbols, s.parent())
		}
		return slices.Contains(slices.Collect(namespacesAround(from)), home) || slices.ContainsFunc(csharpImports(r, from.file), isHome)
	})
	return nearest(from.file, r.applicable(candidates, receiver, r.bases))
}
