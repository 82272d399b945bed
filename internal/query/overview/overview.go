// Package overview says what a root or a folder is, and where to start reading
// it. It asks no model, and reads only the database and git's history.
package overview

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"irisd/internal/query"
	"irisd/internal/source/about"
)

// An Overview describes a folder. Its paths are relative to the root, and no list is nil.
type Overview struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Size is that of the product's own code, without what is set apart.
	Size
	Languages    []Language `json:"languages"`
	Dependencies []string   `json:"dependencies"`
	// Parts hold all of that code between them. The weightiest come first.
	Parts        []Part    `json:"parts"`
	Apart        []Apart   `json:"set_apart"`
	EntryPoints  []Pointer `json:"entry_points"`
	ReadingOrder []Pointer `json:"reading_order"`
	// MostChanged counts among the latest commits, of which Commits were read.
	MostChanged []Change `json:"most_changed"`
	Commits     int      `json:"commits"`
}

// A Size counts files and their lines.
type Size struct {
	Files int `json:"files"`
	Lines int `json:"lines"`
}

// A Language is the share of the code that is written in one.
type Language struct {
	Name    string `json:"name"`
	Percent int    `json:"percent"`
}

// A Pointer leads to a file, and says why.
type Pointer struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Intent is the file's own, where it adds to the reason.
	Intent string `json:"intent,omitempty"`
}

// Options say what an overview may read.
type Options struct {
	// Top is the folder outside which links do not count, for a caller that may
	// see only a part of the root.
	Top string
	// NoHistory leaves out what changes most often, so that the snapshot alone decides the answer.
	NoHistory bool
	// Masked masks READMEs and manifests before they are read, since a secret that
	// has lost its label or its end could not be told afterward. It also keeps
	// out summaries of files that have left the scan. Package outbound sets it.
	Masked bool
	// CacheDir holds the mirrors of git URLs.
	CacheDir string
}

// ErrFile is the error for a place that is a file.
var ErrFile = errors.New("an overview describes a folder, and this is a file; name its folder")

const (
	summaryLength = 320
	// A title of more words describes, and does not name.
	nameWords = 4
)

// Of returns the overview of a place.
func Of(ctx context.Context, place *query.Place, options Options) (*Overview, error) {
	s, err := newSurvey(ctx, place, options)
	if err != nil {
		return nil, err
	}
	o := &Overview{
		Path: place.Path, Name: s.name(), Summary: s.summary(), Size: sizeOf(s.product),
		Languages: s.languages(), Dependencies: s.dependencies(), Apart: s.apart(), MostChanged: []Change{},
	}
	pieces := s.divide()
	if o.Parts, err = s.parts(pieces); err != nil {
		return nil, err
	}
	entries, err := s.entryPoints()
	if err != nil {
		return nil, err
	}
	o.EntryPoints = pointers(entries)
	if o.ReadingOrder, err = s.readingOrder(entries, pieces); err != nil {
		return nil, err
	}
	if !options.NoHistory {
		o.MostChanged, o.Commits = s.mostChanged(ctx)
	}
	return o, cmp.Or(ctx.Err(), s.graph.Err())
}

// RespellPaths replaces every path, for an output that has its own spelling of them.
func (o *Overview) RespellPaths(spell func(string) string) {
	spellAll := func(paths []string) {
		for i := range paths {
			paths[i] = spell(paths[i])
		}
	}
	o.Path = spell(o.Path)
	for i := range o.Parts {
		o.Parts[i].Path = spell(o.Parts[i].Path)
		spellAll(o.Parts[i].Holds)
		spellAll(o.Parts[i].Uses)
		for j, highlight := range o.Parts[i].Highlights {
			o.Parts[i].Highlights[j].Path = spell(highlight.Path)
		}
	}
	for _, apart := range o.Apart {
		spellAll(apart.Folders)
	}
	for _, pointers := range [][]Pointer{o.EntryPoints, o.ReadingOrder} {
		for i := range pointers {
			pointers[i].Path = spell(pointers[i].Path)
		}
	}
	for i := range o.MostChanged {
		o.MostChanged[i].Path = spell(o.MostChanged[i].Path)
	}
}

// name is the README's title if that is short enough to be a name, and else the folder's.
func (s *survey) name() string {
	title, _, _ := strings.Cut(s.readme.Title, ": ")
	if len(strings.Fields(title)) > nameWords {
		title = ""
	}
	return cmp.Or(s.place.Path, title, s.folderName())
}

func (s *survey) folderName() string {
	return strings.TrimSuffix(path.Base(path.Join(s.place.Scan.Root, s.place.Path)), ".git")
}

// summary prefers the README's opening, which tends to say more than a manifest's one line.
// If that opening is only a slogan or does not name the project, the manifest's line leads.
func (s *survey) summary() string {
	const sloganLength = 60
	manifest := s.manifestOf(s.place.Path)
	if manifest.Description == "" && s.readme.Opening == "" {
		manifest = s.leadPackage().Manifest
	}
	description := manifest.Description
	opening := about.WithoutDirections(s.readme.Opening)
	isNamed := strings.Contains(strings.ToLower(opening), strings.ToLower(path.Base(manifest.Name)))
	if description != "" && (len(opening) < sloganLength || !isNamed) && !sharesMostWords(description, opening) {
		opening = strings.TrimSpace(strings.TrimSuffix(description, ".") + ". " + opening)
	}
	title := s.readme.Title
	if len(strings.Fields(title)) <= nameWords {
		title = ""
	}
	stored := s.summaries[s.place.Path]
	if stored.Stale {
		stored.Text += " (may be out of date)"
	}
	return cmp.Or(about.Shorten(cmp.Or(opening, title), summaryLength), stored.Text)
}

// sharesMostWords reports whether half of a text's words are in another.
func sharesMostWords(text, other string) bool {
	all := strings.Fields(strings.ToLower(text))
	shared := 0
	for _, word := range all {
		if strings.Contains(strings.ToLower(other), strings.Trim(word, ".,")) {
			shared++
		}
	}
	return 2*shared >= len(all)
}

// first returns at most the first n of a list. It is never nil.
func first[T any](list []T, n int) []T { return append([]T{}, list[:min(n, len(list))]...) }
