package links

// A Go package is a space, named by its folder.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

var _ = register(&language{
	share:           shareGo,
	module:          goImport,
	elsewhere:       elsewhereInGo,
	global:          goPackageNamed,
	sees:            seesGo,
	bracketGenerics: true,
}, "go")

// goSpace returns the space of a file's package. A folder may also hold external tests,
// and programs that are run by hand, which no import leads to.
func goSpace(f *file) string {
	if name := f.refs.Package; name == "main" || strings.HasSuffix(name, "_test") {
		return importableGoSpace(f.folder()) + "\x00" + name
	}
	return importableGoSpace(f.folder())
}

func importableGoSpace(folder string) string { return "go " + folder }

func shareGo(s symbol) (spaceName, owner string) {
	if info := s.info(); info.Parent != xrefs.Top || info.Kind == xrefs.Alias {
		return "", ""
	}
	return s.file.space(goSpace), s.info().Owner
}

// elsewhereInGo finds a name of the package, or a method of a type, in any file of the package.
func elsewhereInGo(r *resolver, owner symbol, name string) value {
	if owner.info().Local {
		return value{}
	}
	return r.shared(owner.file.space(goSpace), owner.info().Name, name)
}

// goPackageNamed finds an imported package whose name is not the one that its path suggests.
func goPackageNamed(r *resolver, from symbol, name string) value {
	for _, s := range from.file.symbols {
		if s.info().Kind != xrefs.Alias {
			continue
		}
		if imported := r.typeExpr(s); imported.form == space && r.shared(imported.name, xrefs.GoPackageOwner, name).isKnown() {
			return imported
		}
	}
	return value{}
}

func goImport(r *resolver, from symbol, importPath string) value {
	folder := from.file.folder()
	if strings.HasPrefix(importPath, ".") {
		return goPackageIn(r, from.file, importPath, join(folder, importPath))
	}
	modules := remember(r, "go modules from", folder, func() []goModule { return goModulesFrom(r, folder) })
	for _, m := range modules {
		rest, ok := strings.CutPrefix(importPath, m.path)
		switch {
		case m.path == "" && r.hasSpace(importableGoSpace(join(m.folder, importPath))):
			return goPackageIn(r, from.file, importPath, join(m.folder, importPath))
		case m.path != "" && ok && (rest == "" || rest[0] == '/'):
			return goPackageIn(r, from.file, importPath, join(m.folder, "."+rest))
		}
	}
	// If a module's subfolder was scanned, only the folder's name tells which imports lead into it.
	if _, rest, ok := strings.Cut("/"+importPath+"/", "/"+r.rootName+"/"); ok && !r.hasFile("go.mod") {
		if found := goPackageIn(r, from.file, importPath, join(rest)); found.form == space {
			return found
		}
	}
	return outsideValue(importPath)
}

func goPackageIn(r *resolver, from *file, importPath, folder string) value {
	if name := importableGoSpace(folder); r.hasSpace(name) {
		return spaceValue(from, name)
	}
	return missingValue(importPath)
}

// A goModule says that the import paths below one are found below a folder. With an
// empty path, any may be, as in the standard library and in a vendor folder.
type goModule struct{ path, folder string }

// goModulesFrom returns the modules that a folder can import from, the longest path
// first. Every module of the snapshot counts, as in a workspace. Of two with one path,
// the one around the folder is first.
func goModulesFrom(r *resolver, folder string) []goModule {
	all := remember(r, "go modules", "", func() map[string][]goModule {
		byFolder := map[string][]goModule{}
		for moduleFolder, text := range r.manifests("go.mod") {
			byFolder[moduleFolder] = parseGoMod(moduleFolder, text)
		}
		return byFolder
	})
	var modules []goModule
	for around := range record.Upward(folder) {
		if own := all[around]; own != nil {
			modules = append(slices.Clone(own), goModule{folder: join(around, "vendor")})
			break
		}
	}
	for _, manifestPath := range r.pathsNamed("go.mod") {
		if other := all[join(manifestPath, "..")]; other != nil {
			modules = append(modules, other[0])
		}
	}
	slices.SortStableFunc(modules, func(a, b goModule) int { return cmp.Compare(len(b.path), len(a.path)) })
	return modules
}

// parseGoMod returns the module that a go.mod declares, and then those that it replaces by folders.
func parseGoMod(folder, text string) (modules []goModule) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		fields := strings.Fields(strings.ReplaceAll(line, `"`, ""))
		if len(fields) > 0 && fields[0] == "replace" {
			fields = fields[1:]
		}
		last := len(fields) - 1
		switch {
		case last == 1 && fields[0] == "module" && fields[1] == "std":
			modules = slices.Insert(modules, 0, goModule{"", folder})
		case last == 1 && fields[0] == "module":
			modules = slices.Insert(modules, 0, goModule{fields[1], folder})
		case last >= 2 && fields[last-1] == "=>" && strings.HasPrefix(fields[last], "."):
			if target := join(folder, fields[last]); !strings.HasPrefix(target, "..") {
				modules = append(modules, goModule{fields[0], target})
			}
		}
	}
	return modules
}
