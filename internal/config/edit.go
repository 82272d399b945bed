package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"irisd/internal/source/rules"
	"irisd/internal/text/decode"
)

// NameRules are patterns for the keys clear_names and unclear_names.
type NameRules struct {
	Clear   []string `json:"clear_names"`
	Unclear []string `json:"unclear_names"`
}

// IsEmpty reports whether there is no rule.
func (r NameRules) IsEmpty() bool { return len(r.Clear)+len(r.Unclear) == 0 }

// MissingRules returns a pattern for each name that the file does not cover
// yet. Since unclear_names wins, a name that it matches is never made clear.
func (f *File) MissingRules(clearNames, unclearNames []string) NameRules {
	unclear := f.Values["unclear_names"]
	return NameRules{uncovered(clearNames, slices.Concat(f.Values["clear_names"], unclear)), uncovered(unclearNames, unclear)}
}

// special is what a name pattern does not take literally.
var special = regexp.MustCompile(`[\\*?\[\]]`)

func uncovered(names, patterns []string) []string {
	missing := []string{}
	for _, name := range names {
		covers := func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		}
		if !slices.ContainsFunc(patterns, covers) {
			missing = append(missing, special.ReplaceAllString(name, `\$0`))
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// SaveRules adds rules to the user's file, whose content was raw, or creates
// it. Settings, comments, permissions and links to it stay, but the encoding
// becomes UTF-8. A reader sees the old file or the new one, never a mixture.
func SaveRules(name string, raw []byte, known []string, added NameRules) error {
	target, mode, err := destination(name)
	if err != nil {
		return err
	}
	edited, err := withRules(name, raw, known, added)
	if err != nil {
		return err
	}
	if err := replace(target, edited, mode); err != nil {
		return fmt.Errorf("%s is unchanged: %w; check that you can write in its folder", name, err)
	}
	return nil
}

// destination follows links to the file to write, and returns its permissions.
func destination(name string) (target string, mode fs.FileMode, err error) {
	target, mode = name, 0o600
	if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		info, err := os.Stat(name)
		if err == nil {
			target, err = filepath.EvalSymlinks(name)
		}
		if err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 {
			return "", 0, fmt.Errorf("%s is not an ordinary, writable file; name another with --config", name)
		}
		mode = info.Mode().Perm()
	}
	if strings.EqualFold(filepath.Base(target), rules.FileName) {
		return "", 0, fmt.Errorf("%s is a repository's file, which irisd never writes; name your own with --config", target)
	}
	return target, mode, nil
}

func withRules(name string, raw []byte, known []string, added NameRules) ([]byte, error) {
	want, err := Parse(name, raw, known)
	if err != nil {
		return nil, err
	}
	text, _, _ := decode.Text(raw) // Parse has done this without error
	add := func(key string, items []string) {
		if len(items) > 0 {
			text, want.Values[key] = appendItems(text, key, items), append(want.Values[key], items...)
		}
	}
	add("clear_names", added.Clear)
	add("unclear_names", added.Unclear)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	// A file that no longer parsed would stop every command.
	if got, err := Parse(name, []byte(text), known); err != nil || !maps.EqualFunc(got.Values, want.Values, slices.Equal) {
		return nil, fmt.Errorf("%s is unchanged, since it would not read back the same with the rules in it; add them by hand", name)
	}
	return []byte(text), nil
}

var comment = regexp.MustCompile(`#.*`)

// appendItems adds to a top-level key's array in valid TOML, an item to a line.
// It makes an array of a single value, and adds the key if need be.
func appendItems(text, key string, items []string) string {
	var added strings.Builder
	for _, item := range items {
		fmt.Fprintf(&added, "\n  %s,", Quote(item))
	}
	added.WriteString("\n]")

	var parser unstable.Parser
	settingsEnd := 0
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		setting := parser.Expression()
		if setting.Kind != unstable.KeyValue {
			// The key goes above the first table, and above any comment on it.
			if settingsEnd > 0 {
				settingsEnd += strings.IndexByte(text[settingsEnd:], '\n') + 1
			}
			return text[:settingsEnd] + key + " = [" + added.String() + "\n" + text[settingsEnd:]
		}
		settingsEnd = endOf(setting)
		if name := setting.Key(); !name.Next() || string(name.Node().Data) != key {
			continue
		}
		value, end := setting.Value(), endOf(setting)
		if value.Kind != unstable.Array {
			start := value.Raw.Offset
			return text[:start] + "[" + text[start:end] + "," + added.String() + text[end:]
		}
		lastItem := 0
		for old := value.Children(); old.Next(); {
			lastItem = endOf(old.Node())
		}
		head := strings.TrimRight(text[:end-len("]")], " \t\n")
		if lastItem > 0 && !strings.Contains(comment.ReplaceAllString(head[lastItem:], ""), ",") {
			head = head[:lastItem] + "," + head[lastItem:]
		}
		return head + added.String() + text[end:]
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + key + " = [" + added.String() + "\n"
}

func endOf(n *unstable.Node) int { return int(n.Raw.Offset + n.Raw.Length) }

// Quote writes text as a TOML string, whose escapes are not quite Go's.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case !unicode.IsPrint(r):
			fmt.Fprintf(&quoted, `\U%08X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func replace(name string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
