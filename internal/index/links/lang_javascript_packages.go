package links

// This file reads package.json: the packages of a workspace, and their entry points.

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"irisd/internal/record"
	"irisd/internal/text/glob"
)

type jsPackage struct {
	folder, name      string
	manifest, exports gjson.Result
}

func (r *resolver) packageIn(folder string) *jsPackage {
	return remember(r, "js package", folder, func() *jsPackage {
		manifest := r.jsonManifest(join(folder, "package.json"))
		exports := manifest.Get("exports")
		// A table that has only the main entry may be written without its key.
		if exports.Exists() && !strings.HasPrefix(exports.Get("@keys.0").Str, ".") {
			exports = gjson.Parse(`{".":` + exports.Raw + "}")
		}
		return &jsPackage{folder: folder, name: manifest.Get("name").Str, manifest: manifest, exports: exports}
	})
}

// packageAround returns the nearest package. Without one, the root stands in.
func (r *resolver) packageAround(folder string) *jsPackage {
	for around := range record.Upward(folder) {
		if r.hasFile(join(around, "package.json")) {
			return r.packageIn(around)
		}
	}
	return r.packageIn("")
}

// workspacePackage returns the package of the snapshot that a name leads to from a folder,
// or nil. A package that no manifest makes visible, such as a fixture named "react", does not count.
func (r *resolver) workspacePackage(folder, name string) *jsPackage {
	if own := r.packageAround(folder); own.name == name && own.exports.Exists() {
		return own
	}
	for around := range record.Upward(folder) {
		if !r.hasFile(join(around, "package.json")) && !r.hasFile(join(around, "pnpm-workspace.yaml")) {
			continue
		}
		visible := remember(r, "js packages from", around, func() map[string]string { return r.visiblePackages(around) })
		if found, ok := visible[name]; ok {
			return r.packageIn(found)
		}
	}
	return nil
}

// visiblePackages returns the folders, by name, of the packages that the manifests in a folder make visible.
func (r *resolver) visiblePackages(folder string) map[string]string {
	p := r.packageIn(folder)
	visible := map[string]string{}
	if patterns := r.workspacePatterns(p); patterns != nil {
		for _, manifestPath := range r.pathsNamed("package.json") {
			member := record.FolderOf(manifestPath)
			if isInWorkspace(patterns, folder, member) {
				visible[r.packageIn(member).name] = member
			}
		}
	}
	for _, kind := range []string{"dependencies", "devDependencies"} {
		for name, version := range p.manifest.Get(kind).ForEach {
			if found, ok := r.linkedPackage(folder, name.Str, version.Str); ok {
				visible[name.Str] = found
			}
		}
	}
	delete(visible, "")
	return visible
}

// linkedPackage returns the folder of a dependency whose version says that it is not from a registry.
func (r *resolver) linkedPackage(from, name, version string) (folder string, ok bool) {
	switch protocol, target, _ := strings.Cut(version, ":"); protocol {
	case "file", "link":
		return join(from, target), r.hasFile(join(from, target, "package.json"))
	case "workspace": // The root of a workspace is part of it, though no pattern says so.
		for around := range record.Upward(from) {
			if r.packageIn(around).name == name {
				return around, true
			}
		}
	}
	return "", false
}

// workspacePatterns returns those of npm, Yarn, Lerna and pnpm.
func (r *resolver) workspacePatterns(p *jsPackage) []string {
	workspaces := p.manifest.Get("workspaces")
	if workspaces.IsObject() {
		workspaces = workspaces.Get("packages")
	}
	patterns := appendStrings(nil, workspaces, 0)
	patterns = appendStrings(patterns, r.jsonManifest(join(p.folder, "lerna.json")).Get("packages"), 0)
	patterns = appendStrings(patterns, r.jsonManifest(join(p.folder, "rush.json")).Get("projects.#.projectFolder"), 0)
	key := ""
	for line := range strings.Lines(r.manifest(join(p.folder, "pnpm-workspace.yaml"))) {
		line, _, _ = strings.Cut(line, "#")
		if first, rest, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(line, " ") {
			key = first
			line = rest
		}
		for item := range strings.SplitSeq(line, ",") {
			if pattern := strings.Trim(item, "-[]'\" \t\n"); key == "packages" && pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

func isInWorkspace(patterns []string, root, member string) bool {
	isIn := false
	for _, pattern := range patterns {
		pattern, isExcluded := strings.CutPrefix(pattern, "!")
		if matchesGlob(join(root, pattern, "package.json"), join(member, "package.json")) {
			isIn = !isExcluded
		}
	}
	return isIn
}

func matchesGlob(pattern, filePath string) bool {
	g, ok := glob.Parse(pattern, false)
	return ok && g.Matches(strings.Split(filePath, "/"))
}

// packageImport resolves a specifier such as "#db" by the "imports" of the package around
// the importer. It returns the file, or else the package that the specifier stands for.
func (f jsFinder) packageImport(specifier string) (found, dependency string) {
	p := f.packageAround(f.importer.folder())
	targets := mappedTargets(p.manifest.Get("imports"), specifier)
	if len(targets) > 0 && !strings.HasPrefix(targets[0], "./") {
		return f.inPackage(targets[0])
	}
	if len(targets) == 0 {
		return "", specifier // A framework may define it.
	}
	return f.firstEntry(p, targets), ""
}

// inPackage returns the file of the workspace that a specifier leads to, or else the name of the dependency.
func (f jsFinder) inPackage(specifier string) (found, dependency string) {
	name, subpath := splitJSPackage(specifier)
	if p := f.workspacePackage(f.importer.folder(), name); p != nil {
		return f.packageEntry(p, subpath), ""
	}
	return "", name
}

// packageEntry returns the file that a subpath of a package, such as "." or "./http", leads to.
func (f jsFinder) packageEntry(p *jsPackage, subpath string) string {
	if found := f.firstEntry(p, mappedTargets(p.exports, subpath)); found != "" {
		return found
	}
	if subpath != "." {
		return f.firstEntry(p, []string{subpath, join("src", subpath)})
	}
	if found := f.mainEntry(p); found != "" {
		return found
	}
	return f.firstEntry(p, []string{"index", "src/index"})
}

func (f jsFinder) mainEntry(p *jsPackage) string {
	var targets []string
	for _, key := range []string{"types", "typings", "module", "main", "source"} {
		targets = appendStrings(targets, p.manifest.Get(key), 0)
	}
	if f.importer.Language == "javascript" {
		slices.Reverse(targets)
	}
	return f.firstEntry(p, targets)
}

// firstEntry returns the first of a package's targets that is in the snapshot, or whose source is.
func (f jsFinder) firstEntry(p *jsPackage, targets []string) string {
	for _, target := range targets {
		target = join(p.folder, target)
		if found := f.fileOrIndex(target); found != "" {
			return found
		}
		if found := f.sourceOfBuilt(p, target); found != "" {
			return found
		}
	}
	return ""
}

func (f jsFinder) fileOrIndex(target string) string {
	if found := f.fileModule(target); found != "" {
		return found
	}
	return f.fileModule(join(target, "index"))
}

// jsOutputFolders are the usual names of the folders that builds write to.
var jsOutputFolders = strings.Fields("dist build lib out output esm cjs es umd mjs commonjs types typings dts src")

// sourceOfBuilt returns the file that a build makes a target from, or "".
func (f jsFinder) sourceOfBuilt(p *jsPackage, target string) string {
	if extension := path.Ext(target); extension != ".json" && extension != ".css" {
		target = strings.TrimSuffix(strings.TrimSuffix(target, extension), ".d")
	}
	c := f.tsConfigAt(join(p.folder, "tsconfig.json"))
	rest, isBuilt := strings.CutPrefix("./"+target, c.outDir+"/")
	if !isBuilt || c.outDir == "" {
		rest = strings.TrimPrefix(target, p.folder+"/")
		isBuilt = false
	}
	for {
		if isBuilt {
			for _, root := range []string{c.rootDir, join(p.folder, "src"), p.folder} {
				if found := f.fileOrIndex(join(root, rest)); found != "" && record.Within(found, p.folder) {
					return found
				}
			}
		}
		var first string
		first, rest, isBuilt = strings.Cut(rest, "/")
		if !isBuilt || !slices.Contains(jsOutputFolders, first) {
			return ""
		}
	}
}
