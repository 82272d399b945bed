package links

// This file finds Rust's modules. A file's parent is the module that
// declares it, and a crate's root is a file that none declares.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

var _ = register(&language{
	share:            shareRust,
	module:           rustPath,
	elsewhere:        elsewhereInRust,
	global:           func(r *resolver, from symbol, name string) value { return rustCrateNamed(r, from.file, name) },
	outsideMethod:    rustStandardMethod,
	extension:        rustExtension,
	closedNamespaces: true,
	guessAmong:       "rust",
}, "rust")

// shareRust shares the declarations of modules, macros and impl blocks.
func shareRust(s symbol) (spaceName, owner string) {
	switch info := s.info(); {
	case !info.Detached:
		return "", ""
	case info.Kind == xrefs.Type:
		return rustImplSpace(s.file, info.Name), ""
	case info.Kind != xrefs.Value:
		return rustMacroSpace(info.Name), ""
	}
	folder := s.file.folder()
	if file, ok := strings.CutPrefix(s.file.refs.Exprs[s.info().Type].Name, xrefs.RustModuleAt); ok {
		folder = join(folder, file, "..")
	}
	return rustModuleSpace(folder), ""
}

// rustModuleSpace has the modules that are declared in a folder, or whose path attribute leads into it.
func rustModuleSpace(folder string) string { return "rust modules " + folder }

func elsewhereInRust(r *resolver, owner symbol, name string) value {
	if owner.info().Kind == xrefs.Type {
		return rustImplemented(r, owner, name)
	}
	if module := rustSubmodule(r, owner, name); module.isKnown() || owner.info().Kind != xrefs.Namespace {
		return module
	}
	// A macro can be imported from its own module, and if it is exported, from the root.
	return r.shared(rustMacroSpace(name), "", name).where(func(macro symbol) bool {
		return macro.parent() == owner || !macro.info().Private && rustRoot(r, macro) == owner
	})
}

// rustSubmodule returns the file that "mod name;" leads to in a module.
func rustSubmodule(r *resolver, owner symbol, name string) value {
	module := r.written(owner, xrefs.RustModule+name)
	if module.isKnown() || !r.written(owner, xrefs.RustAnyModule).isKnown() {
		return module
	}
	return symbolsValue(rustModuleFile(r, owner.file, name).symbols)
}

// rustParent returns the module around another. A crate's root has none.
func rustParent(r *resolver, module symbol) (parent symbol, ok bool) {
	if !module.isFile() {
		return module.parent(), true
	}
	name := xrefs.RustModuleName(module.file.Path)
	for folder := range record.Upward(module.file.folder()) {
		for _, declaration := range r.shared(rustModuleSpace(folder), "", name).symbols {
			if slices.Contains(r.typeExpr(declaration).symbols, module) {
				return declaration.parent(), true
			}
		}
	}
	for _, base := range []string{"mod.rs", "lib.rs", "main.rs"} {
		for _, beside := range r.fileAt(join(module.file.folder(), base)).symbols {
			if beside != module && r.written(beside, xrefs.RustAnyModule).isKnown() {
				return beside, true
			}
		}
	}
	return module, false
}

// rustAncestors returns a module and those around it. The last is the crate's root.
func rustAncestors(r *resolver, module symbol) (modules []symbol) {
	const maxNesting = 32 // Modules may declare each other.
	for ok := true; ok && len(modules) < maxNesting; module, ok = rustParent(r, module) {
		modules = append(modules, module)
	}
	return modules
}

func rustRoot(r *resolver, s symbol) symbol {
	modules := rustAncestors(r, s.file.top())
	return modules[len(modules)-1]
}

// rustPath evaluates a Module expression; see xrefs/lang_rust_paths.go.
func rustPath(r *resolver, from symbol, modulePath string) value {
	if stem, ok := strings.CutPrefix(modulePath, xrefs.RustModule); ok {
		return rustModuleFile(r, from.file, stem)
	}
	if file, ok := strings.CutPrefix(modulePath, xrefs.RustModuleAt); ok {
		return union(r.fileAt(join(from.file.folder(), file)), missingValue(file))
	}
	if traitPath, ok := strings.CutPrefix(modulePath, xrefs.RustDerive); ok {
		return rustDeriveMacro(r, from, traitPath)
	}
	if macroPath, ok := strings.CutSuffix(modulePath, "!"); ok {
		return rustMacro(r, from, macroPath)
	}
	return rustModules(r, from, modulePath)
}

// rustModuleFile finds the file of "mod name;". It is in the folder that is named after
// the declaring file, unless that is a mod.rs or a crate's root, which has it beside it.
func rustModuleFile(r *resolver, declarer *file, stem string) value {
	folders := []string{strings.TrimSuffix(declarer.Path, ".rs"), declarer.folder()}
	if base := path.Base(declarer.Path); base == "mod.rs" || base == "lib.rs" || base == "main.rs" {
		slices.Reverse(folders)
	}
	for _, folder := range folders {
		for _, suffix := range []string{".rs", "/mod.rs"} {
			if found := r.fileAt(join(folder, stem+suffix)); found.isKnown() {
				return found
			}
		}
	}
	return missingValue(stem)
}

// rustModules follows a path of modules.
func rustModules(r *resolver, from symbol, modulePath string) value {
	modulePath, isAbsolute := strings.CutPrefix(modulePath, "::")
	names := strings.Split(modulePath, "::")
	var module value
	switch first := names[0]; {
	case first == "crate", first == "self" && isAbsolute:
		module = rustRoot(r, from).value()
	case first == "self", first == "super":
		module = rustModuleIn(r, from, first)
	default:
		module = rustFirstModule(r, from, first, isAbsolute)
	}
	for _, name := range names[1:] {
		if module.form != declared {
			break
		}
		var inner value
		for _, outer := range module.symbols {
			inner = union(inner, rustModuleIn(r, outer, name))
		}
		module = inner
	}
	return module
}

// rustFirstModule finds the name that a path begins with. Before the edition of 2018, that is the root's.
func rustFirstModule(r *resolver, from symbol, name string, isAbsolute bool) value {
	if !isAbsolute {
		if own := rustOwnModule(r, from, name); own.isKnown() {
			return own
		}
	}
	if crate := rustCrateNamed(r, from.file, name); crate.isKnown() {
		return crate
	}
	if inherited := r.inheritedMember(from, name).where(isNoFunction); inherited.form == declared || inherited.form == outside {
		return inherited
	}
	return rustOwnModule(r, rustRoot(r, from), name)
}

func rustModuleIn(r *resolver, outer symbol, name string) value {
	switch name {
	case "self":
		return outer.value()
	case "super":
		if parent, ok := rustParent(r, outer); ok {
			return parent.value()
		}
		return value{}
	}
	if own := rustOwnModule(r, outer, name); own.isKnown() {
		return own
	}
	return r.inheritedMember(outer, name).where(isNoFunction)
}

// rustOwnModule returns a module that another declares, or imports by name.
func rustOwnModule(r *resolver, outer symbol, name string) value {
	if module := rustSubmodule(r, outer, name); module.isKnown() {
		return module
	}
	return r.written(outer, name).where(isNoFunction)
}

// inOneFile returns a value unless its symbols are in several files, of which only one can be meant.
func inOneFile(v value) value {
	if slices.ContainsFunc(v.symbols, func(s symbol) bool { return s.file != v.symbols[0].file }) {
		return value{}
	}
	return v
}
