package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"irisd/internal/text/decode"
	"irisd/internal/text/suggest"
)

// FileName is the name of the file in which a folder keeps its own rules.
const FileName = ".irisd.toml"

// MaxFileSize limits that file.
const MaxFileSize = 1 << 20

// fileKeys are all that a repository may say about its own scan.
var fileKeys = []string{"include", "exclude", "clear_names", "unclear_names"}

// A ruleFile is the rules of one folder.
type ruleFile struct {
	Paths
	names Names
	depth int // of its folder
}

// readFromDisk does not follow a link, which could lead anywhere. Nor does it
// pass over one, since the exclusions behind it would then lapse.
func readFromDisk(name string) ([]byte, error) {
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return nil, fs.ErrNotExist // the folder is only in a revision
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file; put the rules themselves there")
	case info.Size() > MaxFileSize:
		return nil, errTooLarge
	}
	return os.ReadFile(name)
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB; shorten it", MaxFileSize>>20)

func parseFile(raw []byte) (*ruleFile, error) {
	lists, err := parseLists(raw)
	if err != nil {
		return nil, err
	}
	paths, err := ParsePaths(lists["include"], lists["exclude"])
	if err != nil {
		return nil, err
	}
	names := Names{Clear: lists["clear_names"], Unclear: lists["unclear_names"]}
	return &ruleFile{Paths: paths, names: names}, names.Check()
}

func parseLists(raw []byte) (map[string][]string, error) {
	if len(raw) > MaxFileSize {
		return nil, errTooLarge
	}
	text, _, err := decode.Text(raw)
	if err != nil {
		return nil, fmt.Errorf("it holds %w; save it as text", err)
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, fmt.Errorf(`%w; write each setting as key = ["pattern"]`, err)
	}
	lists := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(fileKeys, key) {
			nearest, _ := suggest.Nearest(key, fileKeys)
			return nil, fmt.Errorf("there is no setting %s; the nearest is %s. A repository may set only include, exclude, clear_names and unclear_names", key, nearest)
		}
		items, isArray := table[key].([]any)
		if !isArray {
			items = []any{table[key]}
		}
		if len(items) > maxPatterns {
			return nil, errTooMany
		}
		for _, item := range items {
			switch item.(type) {
			case string, int64:
				lists[key] = append(lists[key], fmt.Sprint(item))
			default:
				return nil, fmt.Errorf("%s takes patterns; put each in quotes", key)
			}
		}
	}
	return lists, nil
}
