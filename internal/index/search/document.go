package search

import (
	"path"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
)

// A document is one file as the index sees it. Its fields are its text, folder,
// name and gist. The gist is its declared names, comments, intent and blocks.
type document struct {
	entry    record.Entry
	stats    fileStats
	postings []posting // without the file's number
}

// fileStats is what ranking needs to know of a file besides its terms.
type fileStats struct {
	text, gist uint32 // the sum of the counts in each
	role       role.Role
	genre      genre
}

// What one mention adds to a term's count in the gist.
const (
	intentWeight  = 3
	labelWeight   = 2
	nameWeight    = 2
	commentWeight = 1
)

// newDocument counts the terms of a file. The outline and the result may be nil.
func newDocument(entry record.Entry, text string, outline *record.Outline, result *record.Result) *document {
	c := counters.Get().(*counter)
	defer counters.Put(c)
	c.reset()
	c.add(text, tally{text: 1})
	folder, name := path.Split(entry.Path)
	c.add(folder, tally{flags: inFolder})
	c.add(strings.TrimSuffix(name, path.Ext(name)), tally{flags: inName})
	if outline != nil {
		c.add(outline.Doc, tally{gist: commentWeight})
		for i := range outline.Decls {
			if d := &outline.Decls[i]; d.Kind != record.Import {
				c.add(d.Name, tally{gist: nameWeight})
				c.add(d.Summary, tally{gist: commentWeight})
			}
		}
	}
	if result != nil {
		c.add(result.Intent, tally{gist: intentWeight})
		for i := range result.Blocks {
			c.add(result.Blocks[i].Label, tally{gist: labelWeight})
			c.add(result.Blocks[i].Description, tally{gist: commentWeight})
		}
	}
	for _, t := range nameTerms(entry.Path, outline) {
		c.postings.mark(t)
	}
	d := &document{entry: entry, stats: c.stats, postings: c.postings.list()}
	d.stats.role = role.Of(entry.Path)
	d.stats.genre = genreOf(&entry, d.stats.role)
	return d
}
