package report

import (
	"errors"
	"unicode/utf16"

	"irisd/internal/query/outbound"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
	"irisd/store"
)

// A file is the detail behind a listing.
type file struct {
	Blocks   []record.Block  `json:"blocks"`
	Metadata record.Metadata `json:"metadata"`
	// Stale says why the result is of an earlier scan, if it is.
	Stale string `json:"stale,omitempty"`
	related

	// Source is nil if it was left out or is damaged.
	Source     *string `json:"source"`
	Highlights []int   `json:"highlights,omitempty"`
	Jumps      jumps   `json:"jumps,omitzero"`
	// Declared says where each name of the blocks stands in the source.
	Declared []declared `json:"declared,omitempty"`
	// Prompts are the ids of the requests behind the result, in order.
	Prompts []string `json:"prompts,omitempty"`
}

type declared struct {
	Name string `json:"name"`
	Line int    `json:"line"`
}

func (r *Report) file(path string) (*file, error) {
	entry := r.byPath[path]
	if entry == nil {
		return nil, notFound(FileKind, path)
	}
	stored, err := r.place.File(entry)
	if err != nil {
		return nil, err
	}
	if stored.Result == nil {
		return nil, notFound(FileKind, path)
	}
	outbound.File(r.place, stored)
	f := &file{Blocks: stored.Blocks, Metadata: stored.Metadata, Stale: stored.StaleReason}
	if f.related, err = r.relatedTo(entry); err != nil {
		return nil, err
	}
	if r.options.NoSource {
		return f, nil
	}
	// A damaged source spoils only its own page.
	text, err := outbound.Source(r.place, stored)
	if err == nil {
		f.Source = &text
		f.Highlights = highlights(entry, text)
		if f.Jumps, err = r.jumpsIn(entry, text); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if f.Declared, err = r.declaredIn(entry); err != nil {
		return nil, err
	}
	f.Prompts, err = r.promptsBehind(entry)
	return f, err
}

// declaredIn returns nothing for a damaged outline. A name then leads to its block.
func (r *Report) declaredIn(entry *record.Entry) ([]declared, error) {
	o, err := r.db.Outline(entry.OutlineKey())
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var names []declared
	for i := range o.Decls {
		if d := &o.Decls[i]; d.Name != "" && d.Kind != record.Import {
			names = append(names, declared{Name: secret.MaskName(d.FullName()), Line: d.Line})
		}
	}
	return names, nil
}

// promptsBehind returns the ids of the requests that led to a file's result,
// without those that the report may not show.
func (r *Report) promptsBehind(entry *record.Entry) ([]string, error) {
	if !entry.FromModel || r.options.NoSource {
		return nil, nil
	}
	ids, err := prompts.Behind(r.db, *entry)
	if err != nil {
		return nil, err
	}
	var visible []string
	for _, id := range ids {
		if _, err := r.scope.Lookup(id); err == nil {
			visible = append(visible, id)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return visible, nil
}

// styles numbers the tokens that have a colour, as source.js does.
var styles = map[lex.Kind]int{lex.Keyword: 0, lex.Number: 1, lex.String: 2, lex.Comment: 3}

// highlights returns three numbers for each coloured token: its distance from
// the last, its length and its style. They count UTF-16 units, as JavaScript does.
func highlights(entry *record.Entry, text string) []int {
	language := outline.Lookup(entry.Outline, entry.Language)
	// In prose and in plain text, a number or a quotation is nothing to pick out.
	if language == nil || language.Class == outline.Plain || role.Of(entry.Path) == role.Document {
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
