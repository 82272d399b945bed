package config

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

func TestRulesJoinWhatIsThere(t *testing.T) {
	const added = "\n  \"x\",\n]"
	for before, want := range map[string]string{
		"":                                       "clear_names = [" + added + "\n",
		"# clear_names = []":                     "# clear_names = []\nclear_names = [" + added + "\n",
		"clear_names = [] # no\nmodel = 'm'":     "clear_names = [" + added + " # no\nmodel = 'm'",
		"'clear_names' = 'a' # one":              "'clear_names' = ['a'," + added + " # one",
		"clear_names = ['a', \"]#\" ]":           "clear_names = ['a', \"]#\"," + added,
		"clear_names = [\n  'a' # b, c]\n]":      "clear_names = [\n  'a', # b, c]" + added,
		"clear_names = [\n  'a', # b\n]\n":       "clear_names = [\n  'a', # b" + added + "\n",
		"clear_names = [ # none\n]":              "clear_names = [ # none" + added,
		"model = '''\nclear_names = []'''\n":     "model = '''\nclear_names = []'''\nclear_names = [" + added + "\n",
		"[[repository]]\nclear_names = ['a']":    "clear_names = [" + added + "\n[[repository]]\nclear_names = ['a']",
		"model = 'm' # a\n\n# b\n[[repository]]": "model = 'm' # a\nclear_names = [" + added + "\n\n# b\n[[repository]]",
		"# Windows\r\n":                          "# Windows\r\nclear_names = [\r\n  \"x\",\r\n]\r\n",
		"\xff\xfe#\x00\xe9\x00":                  "#é\nclear_names = [" + added + "\n",
	} {
		if got, err := withRules("f", []byte(before), NameRules{Clear: []string{"x"}}); err != nil || got != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestARuleMatchesOnlyItsName(t *testing.T) {
	names := []string{"empty?", "emptyx", "*", "[]=", `a\b`, `"q"`, "\x1b[2J", "größe", "$0"}
	for _, name := range names {
		raw, err := withRules("f", nil, (&Config{file: &table{}}).MissingRules(nil, []string{name, name}))
		if err != nil {
			t.Fatal(err)
		}
		f, err := parse("f", []byte(raw), fileSchema())
		if err != nil || len(f.values["unclear_names"]) != 1 {
			t.Fatalf("%q gave %q, %v", name, raw, err)
		}
		for _, other := range names {
			if matched, err := path.Match(f.values["unclear_names"][0], other); err != nil || matched != (other == name) {
				t.Errorf("%q matches %q: %v, %v", raw, other, matched, err)
			}
		}
	}
}

func TestCoveredNamesNeedNoRule(t *testing.T) {
	c := &Config{file: &table{values: map[string][]string{"clear_names": {"get*"}, "unclear_names": {"do*"}}}}
	got := c.MissingRules([]string{"getA", "doA", "a"}, []string{"getB", "doB"})
	if !slices.Equal(got.Clear, []string{"a"}) || !slices.Equal(got.Unclear, []string{"getB"}) {
		t.Errorf("got %v", got)
	}
}

func TestSaveRulesKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, err := range []error{
		os.WriteFile("real", nil, 0o600), os.Chmod("real", 0o640), os.Symlink("real", "link"),
		os.WriteFile(".irisd.toml", nil, 0o600), os.Symlink(".irisd.toml", "to-repository"),
		os.WriteFile("read-only", nil, 0o400), os.Symlink("absent", "dangling"), os.Mkdir("folder", 0o700),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, ok := range map[string]bool{"link": true, "to-repository": false, "read-only": false, "dangling": false, "folder": false} {
		c := &Config{Path: name}
		if err := c.SaveRules(NameRules{Clear: []string{"x"}}); (err == nil) != ok {
			t.Errorf("saving to %s: %v", name, err)
		}
	}
	if info, err := os.Stat("real"); err != nil || info.Size() == 0 || info.Mode() != 0o640 {
		t.Errorf("the linked file is %v, %v", info, err)
	}
	if drafts, _ := filepath.Glob("*.new-*"); len(drafts) > 0 {
		t.Errorf("%v left behind", drafts)
	}
}
