package report

import (
	"unicode/utf16"

	"irisd/internal/lex"
	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/stages/outline"
)

// A file is the detail behind a listing.
type file struct {
	Blocks   []record.Block  `json:"blocks"`
	Metadata record.Metadata `json:"metadata"`
	// Stale says why the result is of an earlier scan, if it is.
	Stale string `json:"stale,omitempty"`

	// Source is nil if it was left out or is damaged.
	Source     *string `json:"source"`
	Highlights []int   `json:"highlights,omitempty"`
	// Prompts are the ids of the requests behind the result, in order.
	Prompts []string `json:"prompts,omitempty"`
}

func (r *Report) file(path string) (*file, error) {
	entry := r.byPath[path]
	if entry == nil {
		return nil, notFound(FileKind, path)
	}
	results, err := r.db.Results([]record.FileKey{entry.ResultKey()})
	if err != nil {
		return nil, err
	} else if results[0] == nil {
		return nil, notFound(FileKind, path)
	}
	f := &file{Blocks: results[0].Blocks, Metadata: results[0].Metadata, Stale: entry.Failed}
	mask(&f.Stale, &f.Metadata.Notes)
	for i := range f.Blocks {
		mask(&f.Blocks[i].Label, &f.Blocks[i].Description)
	}
	if r.options.NoSource {
		return f, nil
	}
	text, found, err := r.source(entry.Hash)
	if err != nil {
		return nil, err
	} else if found {
		f.Source, f.Highlights = &text, highlights(entry.Path, text)
	}
	f.Prompts, err = r.promptsBehind(entry)
	return f, err
}

func (r *Report) promptsBehind(entry *record.Entry) ([]string, error) {
	if !entry.Paid || r.options.NoSource {
		return nil, nil
	}
	return provenance.Behind(r.db, *entry)
}

// styles numbers the tokens that have a colour, as source.js does.
var styles = map[lex.Kind]int{lex.Keyword: 0, lex.Number: 1, lex.String: 2, lex.Comment: 3}

// highlights returns three numbers for each coloured token: its distance from
// the last, its length and its style. They count UTF-16 units, as JavaScript does.
func highlights(path, text string) []int {
	language := outline.Detect(path, func() string { return text })
	if language == nil {
		return nil
	}
	var numbers []int
	var end int32
	for _, token := range language.Tokens(text) {
		if style, coloured := styles[token.Kind]; coloured {
			numbers = append(numbers, utf16Length(text[end:token.Start]), utf16Length(token.Text(text)), style)
			end = token.End
		}
	}
	return numbers
}

func utf16Length(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}
