package config

import (
	"fmt"
	"strings"

	"irisd/internal/source/walk"
)

// splitKeys parts the top-level keys from those of each table.
func splitKeys(known []string) (plain []string, inner map[string][]string) {
	inner = map[string][]string{}
	for _, key := range known {
		if table, rest, dotted := strings.Cut(key, "."); dotted {
			inner[table] = append(inner[table], rest)
		} else {
			plain = append(plain, key)
		}
	}
	return plain, inner
}

func tablesOf(file, key string, value any, known []string) ([]*File, error) {
	misshapen := fmt.Errorf("%s: %s is a list of tables; begin each with the line [[%[2]s]]", file, key)
	items, ok := value.([]any)
	if !ok {
		return nil, misshapen
	}
	tables := make([]*File, len(items))
	for i, item := range items {
		table, ok := item.(map[string]any)
		if !ok {
			return nil, misshapen
		}
		var err error
		if tables[i], err = fileOf(fmt.Sprintf("%s: %s %d%s", file, key, i+1, labelOf(table)), table, known); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// labelOf finds what a person would know a table by.
func labelOf(table map[string]any) string {
	for _, key := range []string{"name", "path", "url", "model"} {
		if label, _ := table[key].(string); label != "" {
			return " (" + walk.RootOf(label) + ")" // without credentials
		}
	}
	return ""
}
