package mcp

import (
	"cmp"

	"irisd/internal/query/diff"
	"irisd/internal/render/terminal"
)

// confine takes out of a diff all that it says of files that are not served. A
// diff follows moves out of its path, so what came from such a file is shown as
// added, and what went to one as removed.
func (a *answer) confine(d *diff.Diff) {
	crossed := false
	isOutside := func(path string) bool {
		outside := path != "" && !a.serves(path)
		crossed = crossed || outside
		return outside
	}
	for i := range d.Files {
		f := &d.Files[i]
		switch {
		case isOutside(f.Path):
			*f = diff.File{Path: f.OldPath, Change: diff.Removed}
		case isOutside(f.OldPath):
			*f = diff.File{Path: f.Path, Change: diff.Added, Intent: f.Intent}
		}
		for j := range f.Blocks {
			confineBlock(&f.Blocks[j], isOutside)
		}
	}
	if crossed {
		// The totals count edits at the far end of a move too.
		d.Summary = "Changes in " + terminal.Count(len(d.Files), "file") + "."
	}
}

func confineBlock(b *diff.Block, isOutside func(path string) bool) {
	switch {
	case isOutside(b.From):
		b.From = ""
		b.Change = diff.Added
	case isOutside(b.To):
		b.To = ""
		b.Change = diff.Removed
	}
	for i := range b.Declarations {
		switch d := &b.Declarations[i]; {
		case isOutside(d.From):
			*d = diff.Declaration{Name: d.Name, Change: diff.Added}
		case isOutside(d.To):
			*d = diff.Declaration{Name: cmp.Or(d.OldName, d.Name), Change: diff.Removed}
		}
	}
}
