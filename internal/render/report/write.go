package report

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"irisd/internal/query"
	"irisd/internal/render/codemap"
)

// A Format is a kind of report file.
type Format int

// The formats. A name with any other extension has UnknownFormat.
const (
	UnknownFormat Format = iota
	HTML
	Markdown
)

// FormatOf returns the format that a file's extension asks for.
func FormatOf(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm":
		return HTML
	case ".md", ".markdown":
		return Markdown
	}
	return UnknownFormat
}

// WriteFile replaces the named file, whole or not at all, with the report of a
// place: a map if the name asks for Markdown, and otherwise the HTML page. Only
// the file's owner may read it, since it may hold private code.
func WriteFile(ctx context.Context, name string, place *query.Place, options Options) error {
	return Save(name, func(w io.Writer) error {
		if FormatOf(name) == Markdown {
			return codemap.Write(w, place, options.MaxTokens)
		}
		r, err := Open(place.DB(), place, options)
		if err != nil {
			return err
		}
		return r.WriteHTML(ctx, w)
	})
}
