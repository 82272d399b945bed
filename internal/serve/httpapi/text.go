package httpapi

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/stages/outline"
)

const maxNameBytes = 255

// extensions maps the language that a request names to a file extension.
var extensions = outline.ExtensionsByName()

// A text is source to analyse, under a name that tells its language.
type text struct {
	name, source string
	language     *outline.Language
}

// newText keeps only the last part of a file's name. The name decides the language
// if it can, because clients send "javascript" for any language that they do not know.
func newText(filename, language, source string) (*text, error) {
	t := &text{name: filename[strings.LastIndexAny(filename, `/\`)+1:], source: withoutLineNumbers(source)}
	if t.name == "" || len(t.name) > maxNameBytes || strings.ContainsFunc(t.name, unicode.IsControl) {
		return nil, refuse(http.StatusBadRequest, "filename must end in a name of 1 to %d bytes without control characters", maxNameBytes)
	}
	head := func() string { return t.source[:min(len(t.source), 16<<10)] }
	t.language = outline.Detect(t.name, head)
	// An editor sends one cell of a notebook under the notebook's name.
	isCell := t.language != nil && t.language.Notebook && !strings.HasPrefix(strings.TrimLeft(t.source, "\ufeff \t\r\n"), "{")
	if t.language != nil && !isCell {
		return t, nil
	}
	extension, known := extensions[strings.ToLower(language)]
	if !known {
		return nil, refuse(http.StatusBadRequest, "neither the filename %q nor the language %.40q is of a known language; give one of %s",
			t.name, language, strings.Join(slices.Sorted(maps.Keys(extensions)), ", "))
	}
	t.name += extension
	t.language = outline.Detect(t.name, head)
	return t, nil
}

// key is equal for texts that can share one analysis.
func (t *text) key() record.Key {
	return record.KeyOf(t.language.Key().String(), role.Vendored(t.name), t.source)
}

// withoutLineNumbers undoes the "N | " that the VS Code extension puts before
// each line. Unless every line has its own number, nothing is changed.
func withoutLineNumbers(source string) string {
	var plain strings.Builder
	number := 0
	for line := range strings.Lines(source) {
		number++
		rest, numbered := strings.CutPrefix(strings.TrimLeft(line, " "), strconv.Itoa(number)+" |")
		rest, spaced := strings.CutPrefix(rest, " ")
		if !numbered || !spaced && strings.TrimRight(rest, "\r\n") != "" {
			return source
		}
		plain.WriteString(rest)
	}
	return plain.String()
}

// whole returns one block from the first line that is not blank to the last.
func (t *text) whole(label, description string) record.Block {
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(t.source)
	if converted, err := t.language.Convert(lines); err == nil && !isBlank(converted) {
		lines = converted
	}
	lineAt := func(offset int) int { return 1 + strings.Count(lines[:offset], "\n") }
	notSpace := func(r rune) bool { return !unicode.IsSpace(r) }
	first := lineAt(strings.IndexFunc(lines, notSpace))
	last := lineAt(strings.LastIndexFunc(lines, notSpace))
	none := []string{}
	return record.Block{
		ID: strings.ToLower(strings.ReplaceAll(label, " ", "-")), Label: label, Description: description,
		Elements: record.Elements{Functions: none, State: none, Imports: none, Types: none, Constants: none},
		Ranges:   []record.Range{{first, last}},
	}
}
