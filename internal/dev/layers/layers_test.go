// Package layers checks that imports run one way through the layers of
// docs/dev/architecture.md.
package layers

import (
	"go/build"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// layers lists each layer's packages from the bottom up. A name stands for all
// the packages below it too.
var layers = []string{
	"internal/record internal/text internal/atomicfile internal/heaplimit internal/version",
	"llm irindex concordance internal/source",
	"stages internal/index store migrations",
	"pipeline internal/dispatch internal/query internal/prune",
	"internal/render",
	"internal/serve internal/config",
	"cmd",
	"internal/dev", // above all, so that the product never imports it
}

// apart lists what a package must not import, although its layer would allow it.
var apart = map[string]string{
	"stages":      "store internal/index migrations",
	"concordance": "internal/source internal/record",
	"irindex":     "internal/source internal/record",
	"llm":         "internal/source/walk internal/source/git internal/source/rules internal/record",
}

func isAmong(pkg, list string) bool {
	for top := range strings.FieldsSeq(list) {
		if strings.HasPrefix(pkg+"/", top+"/") {
			return true
		}
	}
	return false
}

func layerOf(t *testing.T, pkg string) int {
	for layer, list := range layers {
		if isAmong(pkg, list) {
			return layer
		}
	}
	t.Fatalf("%s is in no layer; add it here and to the architecture page", pkg)
	return 0
}

// imports returns what each package of the module imports from it, tests aside.
func imports(t *testing.T) map[string][]string {
	const top = "../../.."
	found := map[string][]string{}
	err := filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == top {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder without Go has no imports
		name := strings.TrimPrefix(dir, top+"/")
		for _, path := range pkg.Imports {
			if own, ok := strings.CutPrefix(path, "irisd/"); ok {
				found[name] = append(found[name], own)
			}
		}
		return nil
	})
	if err != nil || len(found["cmd/irisd"]) == 0 {
		t.Fatalf("found %d packages: %v", len(found), err)
	}
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, imported := range imports(t) {
		for _, other := range imported {
			if layerOf(t, other) > layerOf(t, pkg) {
				t.Errorf("%s imports %s, which is in a higher layer", pkg, other)
			}
			for top, forbidden := range apart {
				if isAmong(pkg, top) && isAmong(other, forbidden) {
					t.Errorf("%s imports %s, of which it must know nothing", pkg, other)
				}
			}
		}
	}
}

// One machine must not pay for a fleet's libraries, in its first build or at each start.
func TestOnlyTheFleetLinksTemporalAndS3(t *testing.T) {
	linked := func(command string) string {
		packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", command).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(packages)
	}
	single, fleet := linked("irisd/cmd/irisd"), linked("irisd/cmd/irisd-fleet")
	for _, library := range []string{"go.temporal.io/", "google.golang.org/grpc", "github.com/minio/", "irisd/internal/serve/fleet"} {
		if strings.Contains(single, library) || !strings.Contains(fleet, library) {
			t.Errorf("%s must be linked into irisd-fleet, and not into irisd", library)
		}
	}
}
