package rules

import (
	"slices"
	"strings"
	"testing"

	"irisd/internal/source/walk"
)

func kept(t *testing.T, root string, settings Settings, flags Paths, files ...string) string {
	filter := NewFilter(&walk.Tree{Root: root}, settings, flags)
	return strings.Join(slices.DeleteFunc(files, func(file string) bool {
		verdict, err := filter.Check(t.Context(), file)
		if err != nil {
			t.Fatal(err)
		}
		return verdict.Excluded != ""
	}), " ")
}

func mustParse(t *testing.T, include, exclude string) Paths {
	paths, err := ParsePaths(strings.Fields(include), strings.Fields(exclude))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ include, exclude, want string }{
		{"", "*_test.go *.py", "a.go src/lib/b.go lib/c.go lib.go"},
		{"", "lib", "a.go a_test.go src/a.py lib.go"},
		{"/lib", "", "lib/c.go"},
		{"./lib/", "", "lib/c.go"},
		{"lib*/", "", "src/lib/b.go lib/c.go"},
		{"src/*.py lib.go", "", "src/a.py lib.go"},
		{"src/**", "*.{go,js}", "src/a.py"},
		{"{a{,_test},lib}.go", "", "a.go a_test.go lib.go"},
		{"src/**/*.{go,py}", "", "src/a.py src/lib/b.go"},
		{"", "shop/src /work/shop/lib", "a.go a_test.go lib.go"},
	} {
		got := kept(t, "/work/shop", Settings{}, mustParse(t, c.include, c.exclude), "a.go", "a_test.go", "src/a.py", "src/lib/b.go", "lib/c.go", "lib.go")
		if got != c.want {
			t.Errorf("include %q, exclude %q keeps %q, want %q", c.include, c.exclude, got, c.want)
		}
	}
}

func TestSettingsAreNotAboutTheFoldersThatHoldAProject(t *testing.T) {
	settings := Settings{Paths: mustParse(t, "", "build src/** /home app/private")}
	if got := kept(t, "/home/build/src/shop", settings, Paths{}, "a.go", "build/b.go", "src/c.go", "lib/app/private/d.go"); got != "a.go" {
		t.Errorf("kept %q", got)
	}
}

func TestAccentsMatchHoweverTheyAreComposed(t *testing.T) {
	if got := kept(t, "/shop", Settings{}, mustParse(t, "", "donn\u00e9es"), "donne\u0301es/a.go", "b.go"); got != "b.go" {
		t.Errorf("kept %q", got)
	}
}
