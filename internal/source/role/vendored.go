package role

import "strings"

// Vendored says why the file at path, which is relative and has forward
// slashes, is beyond doubt not the project's own source, or returns "".
// Names that projects also use for their own code, such as "build", "env" and
// "third_party", do not count.
func Vendored(path string) (reason string) {
	names := strings.Split(path, "/")
	folders := names[:len(names)-1]
	base := strings.ToLower(names[len(names)-1])
	for i, folder := range folders {
		switch folder {
		case "node_modules", "bower_components", "jspm_packages", ".yarn",
			"vendor", "_vendor", "site-packages", "dist-packages", "__pypackages__", ".eggs":
			return "vendored code in " + folder
		case ".venv", ".tox", ".nox":
			return "virtual environment in " + folder
		case "venv", "virtualenv":
			// Python's own packages of these names are source.
			if i+1 < len(folders) && isEnvironmentFolder(folders[i+1]) {
				return "virtual environment in " + folder
			}
		}
	}
	for _, suffix := range []string{".min.js", ".min.mjs", ".min.cjs", ".min.css"} {
		if strings.HasSuffix(base, suffix) {
			return minified
		}
	}
	return ""
}

func isEnvironmentFolder(name string) bool {
	switch name {
	case "bin", "lib", "lib64", "include", "Lib", "Scripts", "Include":
		return true
	}
	return false
}
