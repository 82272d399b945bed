package config

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"irisd/internal/text/lazy"
	"irisd/internal/text/suggest"
)

const variablePrefix = "IRISD_"

// An Environment is a list of "NAME=value" entries, as from os.Environ.
type Environment []string

// Get returns a variable's value, or "".
func (e Environment) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func variableOf(key string) string { return variablePrefix + strings.ToUpper(key) }

func (e Environment) setting(key string) string { return e.Get(variableOf(key)) }

// listItem matches one item of a list in a variable. Commas separate the items,
// except within a pattern's braces.
var listItem = lazy.Regexp(`(?:\{[^}]*\}|[^,])+`)

// list returns the items of a setting's variable, or nil if it is not set.
func (e Environment) list(key string) []string { return listItem().FindAllString(e.setting(key), -1) }

// checkNames refuses a variable that looks like a misspelt setting, so that a typo
// cannot silently remove a cap. Other IRISD_ variables may belong to the user's scripts.
func (e Environment) checkNames() error {
	var known []string
	for _, key := range slices.Concat(fileSchema().keys, []string{"config"}) {
		known = append(known, variableOf(key))
	}
	for _, entry := range e {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, variablePrefix) || slices.Contains(known, name) {
			continue
		}
		nearest, edits := suggest.Nearest(name, known)
		isTypo := edits <= min(2, (len(nearest)-len(variablePrefix))/2)
		if isTypo || strings.HasPrefix(name, "IRISD_MAX_") {
			return unknownSetting("the environment", name, nearest)
		}
	}
	return nil
}

// DataFolder holds the database and the reports. It is "" without a home folder.
func (e Environment) DataFolder() string {
	return e.userPath("XDG_DATA_HOME", ".local/share", "Library/Application Support", "irisd")
}

// CacheFolder holds the mirrors of git URLs. It is "" without a home folder.
func (e Environment) CacheFolder() string {
	return e.userPath("XDG_CACHE_HOME", ".cache", "Library/Caches", "irisd")
}

func (e Environment) defaultFile() string {
	return e.userPath("XDG_CONFIG_HOME", ".config", ".config", "irisd/config.toml")
}

// userPath returns the path of name below the folder that an XDG variable
// names, or else below the system's usual folder in the user's home.
func (e Environment) userPath(variable, usual, onMac, name string) string {
	base := e.Get(variable)
	home := e.Get("HOME")
	switch {
	case filepath.IsAbs(base):
		return filepath.Join(base, name)
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, onMac, name)
	}
	return filepath.Join(home, usual, name)
}
