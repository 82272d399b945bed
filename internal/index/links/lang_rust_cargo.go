package links

// This file finds the crates that Cargo's manifests let a file name.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"irisd/internal/record"
)

type cargoManifest struct {
	Package struct{ Name string }
	Lib     struct{ Name, Path string }
	cargoDependencies
	Target    map[string]cargoDependencies
	Workspace cargoDependencies
	Patch     map[string]map[string]any
}

// In cargoDependencies, each value is a version or a table.
type cargoDependencies struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

// A cargoCrate is a library. Its root is empty if it is outside the snapshot.
type cargoCrate struct{ packageName, root string }

func rustCrateNamed(r *resolver, from *file, name string) value {
	switch name {
	case "std", "core", "alloc", "proc_macro":
		return outsideValue(name)
	}
	crates := remember(r, "cargo crates from", from.folder(), func() map[string]cargoCrate { return cargoCratesFrom(r, from.folder()) })
	crate, ok := crates[name]
	switch {
	case !ok:
		return value{}
	case crate.root == "":
		return outsideValue(crate.packageName)
	}
	return union(r.fileAt(crate.root), missingValue(name))
}

// cargoManifestIn returns a folder's manifest, which is empty if there is none. Of a broken one, it has what could be read.
func cargoManifestIn(r *resolver, folder string) *cargoManifest {
	return remember(r, "cargo manifest", folder, func() *cargoManifest {
		var m cargoManifest
		_ = toml.Unmarshal([]byte(r.manifest(join(folder, "Cargo.toml"))), &m)
		return &m
	})
}

// cargoCratesFrom returns the library and the dependencies of the package around a folder, by their names in code.
func cargoCratesFrom(r *resolver, folder string) map[string]cargoCrate {
	crates := map[string]cargoCrate{}
	for around := range record.Upward(folder) {
		m := cargoManifestIn(r, around)
		if m.Package.Name == "" {
			continue
		}
		tables := []cargoDependencies{m.cargoDependencies}
		for _, target := range slices.Sorted(maps.Keys(m.Target)) {
			tables = append(tables, m.Target[target])
		}
		for _, t := range tables {
			for _, dependencies := range []map[string]any{t.Build, t.Dev, t.Dependencies} {
				for _, key := range slices.Sorted(maps.Keys(dependencies)) {
					name, crate := cargoDependency(r, around, key, dependencies[key])
					crates[name] = crate
				}
			}
		}
		if name, own := cargoLibrary(r, around); r.hasFile(own.root) {
			crates[name] = own
		}
		break
	}
	return crates
}

func cargoLibrary(r *resolver, folder string) (name string, crate cargoCrate) {
	m := cargoManifestIn(r, folder)
	return rustCrateName(cmp.Or(m.Lib.Name, m.Package.Name)), cargoCrate{m.Package.Name, join(folder, cmp.Or(m.Lib.Path, "src/lib.rs"))}
}

func rustCrateName(packageName string) string { return strings.ReplaceAll(packageName, "-", "_") }

// cargoDependency resolves one entry of the manifest in a folder. The workspace above may hold the entry, or patch it.
func cargoDependency(r *resolver, folder, key string, entry any) (name string, crate cargoCrate) {
	table, _ := entry.(map[string]any)
	renamed, _ := table["package"].(string)
	for around := range record.Upward(folder) {
		if table["path"] != nil {
			break
		}
		m := cargoManifestIn(r, around)
		folder = around
		if inherited, ok := m.Workspace.Dependencies[key].(map[string]any); ok && table["workspace"] == true {
			table = inherited
			renamed, _ = table["package"].(string)
		}
		if patch, ok := m.Patch["crates-io"][cmp.Or(renamed, key)].(map[string]any); ok && table["path"] == nil {
			table = patch
		}
	}
	relative, isLocal := table["path"].(string)
	if isLocal {
		name, crate = cargoLibrary(r, join(folder, relative))
	}
	if name == "" {
		return rustCrateName(key), cargoCrate{packageName: cmp.Or(renamed, key)}
	}
	if renamed != "" {
		name = rustCrateName(key)
	}
	return name, crate
}
