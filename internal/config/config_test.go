package config

import (
	"os"
	"path/filepath"
	"testing"

	"irisd/internal/prune"
)

func TestRepositoriesNeedNoCommandLine(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.toml")
	text := "jobs = 3\n[[repository]]\nurl = 'https://example.test/shop.git'\nkeep = '2'"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var top Settings
	flags := newFlagSet()
	top.Bind(flags)
	c, err := Load(Source{File: file, Env: Environment{"IRISD_KEEP=5"}}, flags)
	if err != nil {
		t.Fatal(err)
	}
	got, err := c.Repositories(top, nil)
	if err != nil || len(got) != 1 || got[0].Name != "shop" || got[0].Options.Jobs != 3 || got[0].Keep != (prune.Rule{Count: 5}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
