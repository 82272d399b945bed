package role

import "strings"

// Vendored says why the file at path, which is relative and has forward
// slashes, is beyond doubt not the project's own source, or returns "".
// Names that projects also use for their own code, such as "build", "env" and
// "third_party", do not count.
func Vendored(path string) (reason string) {
	reason, _ = VendoredAt(strings.Split(path, "/"))
	return reason
}

// VendoredAt is Vendored for a path's names. It also says which of them tells.
func VendoredAt(names []string) (reason string, at int) {
	folders := names[:len(names)-1]
	base := strings.ToLower(names[len(names)-1])
	for i, folder := range folders {
		switch folder {
		case "node_modules", "bower_components", "jspm_packages", ".yarn",
			"vendor", "_vendor", "site-packages", "dist-packages", "__pypackages__", ".eggs":
			return "vendored code in " + folder, i
		case ".venv", ".tox", ".nox":
			return "virtual environment in " + folder, i
		case "venv", "virtualenv":
			// Python's own packages of these names are source.
			if i+1 < len(folders) && isEnvironmentFolder(folders[i+1]) {
				return "virtual environment in " + folder, i
			}
		}
	}
	for _, suffix := range []string{".min.js", ".min.mjs", ".min.cjs", ".min.css"} {
		if strings.HasSuffix(base, suffix) {
			return minified, len(folders)
		}
	}
	return "", 0
}

func isEnvironmentFolder(name string) bool {
	switch name {
	case "bin", "lib", "lib64", "include", "Lib", "Scripts", "Include":
		return true
	}
	return false
}
