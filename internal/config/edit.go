package config

// This file adds naming rules to the user's file, and leaves the rest as they wrote it.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"irisd/internal/atomicfile"
	"irisd/internal/source/rules"
	"irisd/internal/text/decode"
	"irisd/internal/text/glob"
	"irisd/internal/text/lazy"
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
func (c *Config) MissingRules(clearNames, unclearNames []string) NameRules {
	unclear := c.file.values["unclear_names"]
	return NameRules{
		Clear:   uncovered(clearNames, slices.Concat(c.file.values["clear_names"], unclear)),
		Unclear: uncovered(unclearNames, unclear),
	}
}

// special matches the characters that a name pattern does not take literally.
var special = lazy.Regexp(`[\\*?\[\]]`)

func uncovered(names, patterns []string) []string {
	missing := []string{}
	for _, name := range names {
		covers := func(pattern string) bool { return glob.MatchName(pattern, name) }
		if !slices.ContainsFunc(patterns, covers) {
			missing = append(missing, special().ReplaceAllString(name, `\$0`))
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// These errors from SaveRules mean that the user must name another file.
var (
	ErrNoHome          = errors.New("there is no folder for the configuration, since HOME is not set")
	ErrNotWritable     = errors.New("is not an ordinary, writable file")
	ErrRepositoryRules = errors.New("is a repository's file, which irisd never writes")
)

// SaveRules adds rules to the user's file, or creates it. Settings, comments,
// permissions and links to it stay, but the encoding becomes UTF-8.
func (c *Config) SaveRules(added NameRules) error {
	if c.Path == "" {
		return ErrNoHome
	}
	target, mode, err := destination(c.Path)
	if err != nil {
		return err
	}
	if strings.EqualFold(filepath.Base(target), rules.FileName) {
		return fmt.Errorf("%s %w", target, ErrRepositoryRules)
	}
	raw, err := readFile(c.Path, false)
	if err != nil {
		return err
	}
	edited, err := withRules(c.Path, raw, added)
	if err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Dir(target), 0o700)
	if err == nil {
		err = atomicfile.Write(target, mode, func(w io.Writer) error {
			_, err := io.WriteString(w, edited)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("%s is unchanged: %w; check that you can write in its folder", c.Path, err)
	}
	return nil
}

// destination follows links to the file to write, and returns its permissions.
func destination(name string) (string, fs.FileMode, error) {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return name, 0o600, nil
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 {
		return "", 0, fmt.Errorf("%s %w", name, ErrNotWritable)
	}
	target, err := filepath.EvalSymlinks(name)
	return target, info.Mode().Perm(), err
}

// withRules returns the text of a file with the rules added.
func withRules(name string, raw []byte, added NameRules) (string, error) {
	want, err := parse(name, raw, fileSchema())
	if err != nil {
		return "", err
	}
	text, _, _ := decode.Text(raw) // It was decoded without error in parse.
	add := func(key string, items []string) {
		if len(items) > 0 {
			text = appendItems(text, key, items)
			want.values[key] = append(want.values[key], items...)
		}
	}
	add("clear_names", added.Clear)
	add("unclear_names", added.Unclear)
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	// A broken file would stop every command, so the edit is checked first.
	got, err := parse(name, []byte(text), fileSchema())
	if err != nil || !maps.EqualFunc(got.values, want.values, slices.Equal) {
		return "", fmt.Errorf("%s is unchanged, since it would not read back the same with the rules in it; add them by hand", name)
	}
	return text, nil
}

var comment = lazy.Regexp(`#.*`)

// appendItems adds items, one on each line, to a top-level key's array in text,
// which must be valid TOML. A single value becomes an array, and a missing key is added.
func appendItems(text, key string, items []string) string {
	var added strings.Builder
	for _, item := range items {
		fmt.Fprintf(&added, "\n  %s,", Quote(item))
	}
	added.WriteString("\n]")

	var parser unstable.Parser
	settingsEnd := 0
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		setting := parser.Expression()
		if setting.Kind != unstable.KeyValue {
			// The key goes above the first table, and above any comment on it.
			if settingsEnd > 0 {
				settingsEnd += strings.IndexByte(text[settingsEnd:], '\n') + 1
			}
			return text[:settingsEnd] + key + " = [" + added.String() + "\n" + text[settingsEnd:]
		}
		settingsEnd = endOf(setting)
		name := setting.Key()
		if !name.Next() || string(name.Node().Data) != key {
			continue
		}
		value := setting.Value()
		end := endOf(setting)
		if value.Kind != unstable.Array {
			start := value.Raw.Offset
			return text[:start] + "[" + text[start:end] + "," + added.String() + text[end:]
		}
		lastItem := 0
		for old := value.Children(); old.Next(); {
			lastItem = endOf(old.Node())
		}
		head := strings.TrimRight(text[:end-len("]")], " \t\n")
		endsInComma := strings.Contains(comment().ReplaceAllString(head[lastItem:], ""), ",")
		if lastItem > 0 && !endsInComma {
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
