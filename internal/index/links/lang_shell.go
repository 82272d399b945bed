package links

import (
	"path"
	"strings"

	"irisd/internal/record"
	"irisd/stages/xrefs"
)

var _ = register(&language{module: shellFile}, "bash")

// shellFile finds a file that a script sources or runs. Unless the path starts from the
// script's own, it is not known where it starts, and only one file may fit.
func shellFile(r *resolver, from symbol, written string) value {
	if rest, ok := strings.CutPrefix(written, xrefs.ShellScript); ok {
		return r.fileAt(join(from.file.Path + rest))
	}
	rest, isBelowVariable := strings.CutPrefix(written, xrefs.ShellUnknown+"/")
	rest = path.Clean(rest)
	var found value
	for folder := range record.Upward(from.file.folder()) {
		found = union(found, r.fileAt(join(folder, rest)))
	}
	// Elsewhere, only a script's name says enough: "$VENV/bin/activate" is not the repository's.
	if extension := path.Ext(rest); !found.isKnown() && isBelowVariable && (extension == ".sh" || extension == ".bash") {
		for _, filePath := range r.pathsNamed(path.Base(rest)) {
			if strings.HasSuffix(filePath, "/"+rest) {
				found = union(found, r.fileAt(filePath))
			}
		}
	}
	return found.unlessAmbiguous()
}
