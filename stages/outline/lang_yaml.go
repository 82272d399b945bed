package outline

import (
	"regexp"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:       "yaml",
	version:    "1",
	extensions: []string{".yml", ".yaml"},
	files:      []string{".clang-format", ".clang-tidy", "CITATION.cff"},
	syntax:     hashSyntax,
	read:       readYAML,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "YAML", Form: Settings},
})

// yamlKey captures a key, and the first character of any value after its anchor or tag.
var yamlKey = regexp.MustCompile(`^("[^"]*"|'[^']*'|[^\s"'\[{].*?)[ \t]*:(?:$|[ \t]+(?:[&!]\S*[ \t]*)*([^#]?))`)

// A yamlParent is a key or a top item that the lines below it may belong to.
type yamlParent struct {
	index, indent int
	// opaque says that those lines are text or a list, and hold no keys of its own.
	opaque bool
}

// readYAML goes by indentation alone, so that templates are read like other files.
func readYAML(f *File) *rawFile {
	var keys []rawDecl
	var open []yamlParent
	for _, line := range f.textLines() {
		if line.text == "" || line.text[0] == '#' {
			continue
		}
		if line.indent == 0 && hasPrefix(line.text, "---", "...", "%") {
			open = nil
			continue
		}
		isItem := line.text == "-" || strings.HasPrefix(line.text, "- ")
		key, hasValue := yamlKeyOf(line)
		isKey := !isItem && key != span{}
		// A list may stand at its key's indentation. Any other line, such as
		// a template's directive, stays with the key above it.
		for len(open) > 0 && (isKey || isItem) {
			parent := open[len(open)-1]
			if line.indent > parent.indent || line.indent == parent.indent && isItem && keys[parent.index].Syntax == "key" {
				break
			}
			open = open[:len(open)-1]
		}
		switch top := len(open) - 1; {
		case top >= 0 && open[top].opaque:
		case isKey && len(open) < maxKeyDepth:
			keys = append(keys, f.newKey(key, len(open)))
			open = append(open, yamlParent{len(keys) - 1, line.indent, hasValue})
		case isItem && top >= 0:
			open[top].opaque = true
		case isItem:
			head := span{line.Start, max(key.End, line.Start+1)}
			keys = append(keys, rawDecl{Kind: record.Statement, Syntax: "item", Whole: line.span, Head: head})
			open = append(open, yamlParent{len(keys) - 1, line.indent, true})
		}
		for _, parent := range open {
			keys[parent.index].Whole.End = line.End
		}
	}
	return f.settingsFile(keys)
}

// yamlKeyOf returns the key that a line opens with, if any, and whether a value follows it.
func yamlKeyOf(line textLine) (key span, hasValue bool) {
	m := yamlKey.FindStringSubmatchIndex(line.text[:min(len(line.text), maxName)])
	if m == nil {
		return span{}, false
	}
	return span{line.Start, line.Start + m[3]}, m[4] < m[5]
}
