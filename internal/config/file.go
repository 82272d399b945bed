// Package config reads settings from the environment and from TOML files.
//
// A setting has one name in three spellings: the flag --base-url, the variable
// IRISD_BASE_URL and the key base_url. The flag parses the value in all three.
package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"irisd/internal/text/decode"
	"irisd/internal/text/suggest"
)

// MaxSize limits a configuration file.
const MaxSize = 1 << 20

// A File is the settings in a configuration file.
type File struct {
	Name string
	// Values holds each key's value as text: one item, or those of an array.
	Values map[string][]string
	// Tables holds the [[tables]] of each name. Their Names say which is which.
	Tables map[string][]*File
}

// Parse reads a file in any encoding. Each key must be a known one, and
// "repository.path" allows the key path in each [[repository]].
func Parse(name string, raw []byte, known []string) (*File, error) {
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB; is it the right file?", name, MaxSize>>20)
	}
	text, _, err := decode.Text(raw)
	if err != nil {
		return nil, fmt.Errorf("%s holds %w; save it as text", name, err)
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			name = fmt.Sprintf("%s:%d", name, line)
		}
		return nil, fmt.Errorf("%s: %w; write each setting as key = \"value\"", name, err)
	}
	return fileOf(name, table, known)
}

func fileOf(name string, table map[string]any, known []string) (*File, error) {
	f := &File{Name: name, Values: map[string][]string{}, Tables: map[string][]*File{}}
	plain, inner := splitKeys(known)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if keys, ok := inner[key]; ok {
			var err error
			if f.Tables[key], err = tablesOf(name, key, table[key], keys); err != nil {
				return nil, err
			}
			continue
		}
		if !slices.Contains(plain, key) {
			nearest, _ := suggest.Nearest(key, slices.Concat(plain, slices.Sorted(maps.Keys(inner))))
			return nil, &UnknownError{name, key, nearest}
		}
		items, isArray := table[key].([]any)
		if !isArray {
			items = []any{table[key]}
		}
		f.Values[key] = []string{}
		for _, item := range items {
			switch item := item.(type) {
			case float64:
				f.Values[key] = append(f.Values[key], strconv.FormatFloat(item, 'f', -1, 64))
			case string, int64, bool:
				f.Values[key] = append(f.Values[key], fmt.Sprint(item))
			default:
				return nil, fmt.Errorf("%s: %s holds a table, a date or nested arrays; give it a plain value, or an array of them", name, key)
			}
		}
	}
	return f, nil
}

// An UnknownError is a setting that does not exist.
type UnknownError struct{ Where, Name, Nearest string }

func (e *UnknownError) Error() string {
	return fmt.Sprintf("%s: there is no setting %s; the nearest is %s", e.Where, e.Name, e.Nearest)
}

// Key spells a flag's name as a key.
func Key(flag string) string { return strings.ReplaceAll(flag, "-", "_") }

func variable(key string) string { return "IRISD_" + strings.ToUpper(key) }
