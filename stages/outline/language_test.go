package outline

import "testing"

func TestEachLanguageHasKeysOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, l := range languages {
		if l.version == "" {
			t.Errorf("%s %s has no version", l.name, l.dialect)
		}
		raised := &Language{name: l.name, dialect: l.dialect, version: l.version + "0"}
		if raised.Key() == l.Key() || raised.ModelKey() != l.ModelKey() {
			t.Errorf("the version of %s %s must change its outlines' key, and not that of paid results", l.name, l.dialect)
		}
		if seen[l.Key().String()] {
			t.Errorf("%s %s is registered twice", l.name, l.dialect)
		}
		seen[l.Key().String()] = true
	}
}

func TestExtensionsByName(t *testing.T) {
	extensions := ExtensionsByName()
	for name, want := range map[string]string{"typescript": ".ts", "typescriptreact": ".tsx", "cpp": ".cpp", "c++": ".cpp", "bash": ".sh"} {
		if extensions[name] != want {
			t.Errorf("%s has the extension %q, want %q", name, extensions[name], want)
		}
	}
}
