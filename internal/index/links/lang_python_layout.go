package links

// This file works out what sys.path would be, were the snapshot's projects installed.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
)

// A pythonLayout says where a snapshot's packages and projects are.
type pythonLayout struct {
	// packages are the folders with __init__.py, and conftests those with conftest.py.
	packages, conftests map[string]bool
	projects            map[string]*pythonProject
	// roots holds the roots of all projects, and installed those that other projects can import from.
	roots, installed map[string]bool
	// providers gives the installed roots that hold an outermost package, such as "google/cloud/storage".
	providers map[string][]string
	// namespaces holds the paths above those packages, such as "google/cloud".
	namespaces map[string]bool
	// standardLibraries are the folders that hold Python's own modules.
	standardLibraries []string
}

func pythonLayoutOf(r *resolver) *pythonLayout {
	return remember(r, "python layout", "", func() *pythonLayout {
		l := &pythonLayout{
			packages:   foldersWith(r, "__init__.py", "__init__.pyi"),
			conftests:  foldersWith(r, "conftest.py"),
			roots:      map[string]bool{},
			installed:  map[string]bool{},
			providers:  map[string][]string{},
			namespaces: map[string]bool{},
		}
		l.findProjects(r)
		for folder := range l.packages {
			l.addProvider(folder)
		}
		for _, runpy := range r.pathsNamed("runpy.py") {
			if folder := record.FolderOf(runpy); r.hasFile(join(folder, "os.py")) {
				l.standardLibraries = append(l.standardLibraries, folder)
			}
		}
		return l
	})
}

// foldersWith returns the folders that hold a file with one of some names.
func foldersWith(r *resolver, baseNames ...string) map[string]bool {
	folders := map[string]bool{}
	for _, baseName := range baseNames {
		for _, filePath := range r.pathsNamed(baseName) {
			folders[record.FolderOf(filePath)] = true
		}
	}
	return folders
}

func (l *pythonLayout) findProjects(r *resolver) {
	installable := foldersWith(r, "pyproject.toml", "setup.py", "setup.cfg")
	folders := foldersWith(r, "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "manage.py")
	// The top of a repository is a root even if it has a stray __init__.py.
	isRepository := !l.packages[""] || folders[""] || r.hasFile("README.md")
	folders[""] = true
	installable[""] = true
	l.projects = map[string]*pythonProject{}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if l.packages[folder] && (folder != "" || !isRepository) {
			continue
		}
		project := readPythonProject(r, folder, l.packages)
		l.projects[folder] = project
		for _, root := range project.roots {
			l.roots[root] = true
			if installable[folder] && !isAmongTests(folder) {
				l.installed[root] = true
			}
		}
	}
}

// addProvider notes the root that a package is installed from, unless it is inside another package.
func (l *pythonLayout) addProvider(folder string) {
	if folder == "" {
		return
	}
	for root := range record.Upward(record.FolderOf(folder)) {
		if l.installed[root] {
			relative := strings.TrimPrefix(folder[len(root):], "/")
			l.providers[relative] = append(l.providers[relative], root)
			for namespace := range record.Upward(record.FolderOf(relative)) {
				l.namespaces[namespace] = true
			}
		}
		if l.roots[root] || l.packages[root] {
			return
		}
	}
}

// searchPath returns the folders in which a file's import of a top-level name is looked for.
func (l *pythonLayout) searchPath(folder, top string) []string {
	var own, projects, above []string
	isDependency := false
	isInstalled := false
	start := folder // where a script or a test starts: its folder, or the one above its outermost package
	for around := range record.Upward(folder) {
		if project := l.projects[around]; project != nil {
			projects = append(projects, project.roots...)
			isDependency = isDependency || project.dependencies[strings.ToLower(top)]
		}
		if projects == nil && l.roots[around] && around != folder {
			isInstalled = true
		}
		if l.packages[around] && projects == nil {
			start = record.FolderOf(around)
		}
		// pytest adds the folder of each conftest.py, and a file may name a folder around it.
		if !l.packages[around] && (l.conftests[around] || record.Within(folder, join(around, top))) {
			above = append(above, around)
		}
	}
	if isDependency {
		return projects
	}
	if !isInstalled && !l.packages[start] {
		own = append(own, start)
	}
	return slices.Concat(own, projects, above, l.standardLibrariesFor(folder))
}

// standardLibrariesFor returns the standard library that a folder lies in, or that the repository is built around.
func (l *pythonLayout) standardLibrariesFor(folder string) []string {
	for _, library := range l.standardLibraries {
		if record.Within(folder, library) || library == "Lib" {
			return []string{library}
		}
	}
	return nil
}

func (l *pythonLayout) inStandardLibrary(r *resolver, from *file, relative string) value {
	for _, library := range l.standardLibrariesFor(from.folder()) {
		return pythonModuleAt(r, join(library, relative))
	}
	return value{}
}

// inScannedPackage finds a module when the scanned folder is itself a package, or part of one.
func (l *pythonLayout) inScannedPackage(r *resolver, relative string) value {
	outer, inner, ok := strings.Cut("/"+relative+"/", "/"+r.rootName+"/")
	switch {
	case !ok || !l.packages[""]:
		return value{}
	case inner != "":
		return pythonModuleAt(r, join(inner))
	case outer == "":
		return pythonFile(r, "__init__")
	}
	return value{}
}

// inOtherProject finds a module that exactly one project of the snapshot installs.
func (l *pythonLayout) inOtherProject(r *resolver, relative string) value {
	var roots []string
	for prefix := range record.Upward(relative) {
		roots = append(roots, l.providers[prefix]...)
	}
	for _, filePath := range r.pathsNamed(path.Base(relative) + ".py") {
		if root, ok := strings.CutSuffix(filePath, "/"+relative+".py"); ok && l.installed[root] {
			roots = append(roots, root)
		}
	}
	var found value
	for _, root := range roots {
		found = union(found, pythonModuleAt(r, join(root, relative)))
	}
	return found.unlessAmbiguous()
}
