package links

// This file reads tsconfig.json and jsconfig.json.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"irisd/internal/record"
)

// A tsConfig holds the settings that say where modules are, with those that it extends.
// Its paths are from the root, and begin with "./" so that an empty one is unset.
type tsConfig struct {
	folder                   string
	baseURL, outDir, rootDir string
	paths                    gjson.Result
	// pathsFolder is that of the file that has set paths.
	pathsFolder      string
	include, exclude []string
	references       []string
}

// jsonManifest returns a manifest in JSON, which may have comments and trailing commas.
func (r *resolver) jsonManifest(filePath string) gjson.Result {
	return gjson.ParseBytes(pretty.Spec([]byte(r.manifest(filePath))))
}

func (r *resolver) tsConfigAt(filePath string) *tsConfig {
	return remember(r, "tsconfig", filePath, func() *tsConfig {
		folder := record.FolderOf(filePath)
		c := &tsConfig{folder: folder, include: []string{folder}}
		r.applyTSConfig(c, filePath, map[string]bool{})
		for _, reference := range r.jsonManifest(filePath).Get("references.#.path").Array() {
			target := join(folder, reference.Str)
			if !strings.HasSuffix(target, ".json") {
				target = join(target, "tsconfig.json")
			}
			c.references = append(c.references, target)
		}
		return c
	})
}

// applyTSConfig applies the settings of a file, after those that it extends.
func (r *resolver) applyTSConfig(c *tsConfig, filePath string, applied map[string]bool) {
	if filePath == "" || applied[filePath] {
		return
	}
	applied[filePath] = true
	folder := record.FolderOf(filePath)
	settings := r.jsonManifest(filePath)
	for _, base := range settings.Get("extends").Array() {
		r.applyTSConfig(c, r.extendedTSConfig(folder, base.Str), applied)
	}
	options := settings.Get("compilerOptions")
	for key, setting := range map[string]*string{"baseUrl": &c.baseURL, "outDir": &c.outDir, "rootDir": &c.rootDir} {
		if written := options.Get(key); written.Type == gjson.String {
			*setting = "./" + tsPath(folder, c.folder, written.Str)
		}
	}
	if paths := options.Get("paths"); paths.Exists() {
		c.paths = paths
		c.pathsFolder = folder
	}
	patterns := func(keys ...string) (list []string) {
		for _, key := range keys {
			for _, pattern := range settings.Get(key).Array() {
				list = append(list, tsPath(folder, c.folder, pattern.Str))
			}
		}
		return list
	}
	if settings.Get("include").Exists() || settings.Get("files").Exists() {
		c.include = patterns("include", "files")
	}
	if settings.Get("exclude").Exists() {
		c.exclude = patterns("exclude")
	}
}

// tsPath returns a path that is written in the settings in a folder.
func tsPath(folder, project, written string) string {
	if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
		return join(project, "."+rest)
	}
	return join(folder, written)
}

// extendedTSConfig returns the file that "extends" names, which may be in a package of the workspace.
func (r *resolver) extendedTSConfig(folder, specifier string) string {
	target := join(folder, specifier)
	if !strings.HasPrefix(specifier, ".") {
		name, subpath := splitJSPackage(specifier)
		p := r.workspacePackage(folder, name)
		if p == nil {
			return ""
		}
		target = join(p.folder, append(mappedTargets(p.exports, subpath), subpath)[0])
	}
	for _, candidate := range []string{target, target + ".json", join(target, "tsconfig.json")} {
		if r.hasFile(candidate) {
			return candidate
		}
	}
	return ""
}

// includes reports whether a file is part of the project.
func (c *tsConfig) includes(filePath string) bool {
	matches := func(pattern string) bool { return record.Within(filePath, pattern) || matchesGlob(pattern, filePath) }
	return slices.ContainsFunc(c.include, matches) && !slices.ContainsFunc(c.exclude, matches)
}

// tsConfigOf returns, as editors do, the nearest project that includes a file, or else the nearest of all.
func (r *resolver) tsConfigOf(f *file) *tsConfig {
	around := remember(r, "tsconfigs around", f.folder(), func() (configs []*tsConfig) {
		for folder := range record.Upward(f.folder()) {
			for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
				if !r.hasFile(join(folder, name)) {
					continue
				}
				c := r.tsConfigAt(join(folder, name))
				configs = append(configs, c)
				for _, referred := range c.references {
					configs = append(configs, r.tsConfigAt(referred))
				}
			}
		}
		return configs
	})
	return remember(r, "tsconfig of", f.Path, func() *tsConfig {
		if i := slices.IndexFunc(around, func(c *tsConfig) bool { return c.includes(f.Path) }); i >= 0 {
			return around[i]
		}
		return append(slices.Clip(around), &tsConfig{})[0]
	})
}

// configured returns the file that a specifier leads to by "paths" or "baseUrl", or "".
func (f jsFinder) configured(specifier string) string {
	c := f.tsConfigOf(f.importer)
	for _, target := range mappedTargets(c.paths, specifier) {
		if found := f.module(tsPath(cmp.Or(c.baseURL, c.pathsFolder), c.folder, target)); found != "" {
			return found
		}
	}
	if c.baseURL == "" {
		return ""
	}
	return f.module(join(c.baseURL, specifier))
}

// mappedTargets returns what a table such as "paths" or "exports" has for a key, under all
// conditions and in their order. An exact entry wins, and then the one with the longest prefix.
func mappedTargets(table gjson.Result, key string) []string {
	var best gjson.Result
	bestStar := ""
	longest := -1
	table.ForEach(func(pattern, entry gjson.Result) bool {
		star, ok := matchStar(pattern.Str, key)
		length := strings.Index(pattern.Str+"*", "*")
		if pattern.Str == key {
			length++
		}
		if ok && length > longest {
			best = entry
			bestStar = star
			longest = length
		}
		return true
	})
	targets := appendStrings(nil, best, 0)
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", bestStar)
	}
	return targets
}

// appendStrings appends the strings in a value of JSON, however they are nested.
func appendStrings(list []string, v gjson.Result, depth int) []string {
	const maxNesting = 8
	if v.Type == gjson.String {
		return append(list, v.Str)
	}
	if v.Type == gjson.JSON && depth < maxNesting {
		for _, inner := range v.ForEach {
			list = appendStrings(list, inner, depth+1)
		}
	}
	return list
}
