package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"irisd/internal/text/suggest"
)

// listItem is one item of a list in a variable. Commas part them, except in a
// pattern's braces.
var listItem = regexp.MustCompile(`(?:\{[^}]*\}|[^,])+`)

// Apply gives each setting that is among the flags, but was not on the command
// line, its value from the environment, or else from the file. It leaves alone
// include and exclude, whose lists hold beside those of the flags.
func Apply(flags *pflag.FlagSet, keys []string, getenv func(string) string, file *File) error {
	for _, key := range keys {
		flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || flag.Changed || key == "include" || key == "exclude" {
			continue
		}
		list, isList := flag.Value.(pflag.SliceValue)
		values, where := file.Values[key], file.Name+": "+key
		if text := getenv(variable(key)); text != "" {
			if values, where = []string{text}, variable(key); isList {
				values = List(key, getenv)
			}
		}
		if len(values) > 1 && !isList {
			return fmt.Errorf("%s has %d values; give it one", where, len(values))
		}
		if isList && values != nil {
			_ = list.Replace(nil) // so that an empty array takes back a default; it parses nothing
		}
		for _, value := range values {
			if err := flag.Value.Set(strings.TrimSpace(value)); err != nil {
				return fmt.Errorf("%s cannot be %q; it takes %s", where, value, describe(flag.Value.Type()))
			}
		}
	}
	return nil
}

// List returns the items of a setting's variable, or nil if it is not set.
func List(key string, getenv func(string) string) []string {
	return listItem.FindAllString(getenv(variable(key)), -1)
}

func describe(flagType string) string {
	switch flagType {
	case "int":
		return "a whole number"
	case "float64", "func":
		return "a number"
	case "bool":
		return "true or false"
	case "duration":
		return `a time such as "90s" or "5m"`
	}
	return "a value of the form " + flagType
}

// CheckEnvironment refuses a variable that is a slip for a setting. Others may
// begin with IRISD_ too, such as those of a user's scripts, but a cap must
// never be lost to a wrong name.
func CheckEnvironment(environ, keys []string) error {
	keys, _ = splitKeys(keys)
	known := make([]string, len(keys))
	for i, key := range keys {
		known[i] = variable(key)
	}
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, "IRISD_") || slices.Contains(known, name) {
			continue
		}
		if nearest, edits := suggest.Nearest(name, known); strings.HasPrefix(name, "IRISD_MAX_") || edits <= min(2, (len(nearest)-len("IRISD_"))/2) {
			return &UnknownError{"the environment", name, nearest}
		}
	}
	return nil
}
