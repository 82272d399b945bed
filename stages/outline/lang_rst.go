package outline

import (
	"slices"

	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:       "restructuredtext",
	version:    "1",
	extensions: []string{".rst"},
	read:       readRST,
	masking:    secret.Prose,
	Traits:     Traits{Class: Document, Title: "reStructuredText", Form: Prose},
})

func readRST(f *File) *rawFile {
	s := &sections{File: f}
	lines := f.textLines()
	isAdornment := func(i int) bool {
		return i < len(lines) && lines[i].indent == 0 && len(lines[i].text) > 2 && isRule(lines[i].text, "=-~^\"'`#*+:._")
	}
	// A heading's level is the order in which its style first appears.
	var styles []string
	addHeading := func(first, title int) {
		style := lines[title+1].text[:1+title-first]
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		s.addHeading(slices.Index(styles, style), span{lines[first].Start, lines[title+1].End}, lines[title].span)
	}
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case line.text == "":
		case isAdornment(i) && isAdornment(i+2) && lines[i+1].text != "":
			addHeading(i, i+1)
			i += 2
		case line.indent == 0 && isAdornment(i+1):
			addHeading(i, i)
			i++
		default:
			for i+1 < len(lines) && lines[i+1].text != "" {
				i++
			}
			paragraph := span{line.Start, lines[i].End}
			if line.indent > 0 || hasPrefix(line.text, "..", ":", "- ", "* ", "#. ", "1. ", "+-", "==", ">>>") {
				s.addText(paragraph)
			} else {
				s.addParagraph(paragraph)
			}
		}
	}
	return f.documentFile(s.decls)
}
