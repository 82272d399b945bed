package outline

// This file chooses which keys of a tree of settings are declarations.

import (
	"strings"

	"irisd/internal/record"
)

// maxKeyDepth bounds the nesting of the keys that are read.
const maxKeyDepth = 6

// newKey returns the declaration of a setting. Its signature is its key alone,
// since a value may be a secret.
func (f *File) newKey(key span, depth int) rawDecl {
	name := trimQuotes(oneLine(f.Text[key.Start:key.End], maxName))
	return rawDecl{Kind: record.Constant, Syntax: "key", Name: name, Depth: depth, NameAt: key.Start, Whole: key, Head: key}
}

// settingsFile is given every key, in order. It keeps the top keys and the groups
// directly inside them. It keeps deeper groups where their parent holds most of the
// file. The other keys of one that is kept are its fields.
func (f *File) settingsFile(keys []rawDecl) *rawFile {
	var kept []rawDecl
	var around []int // indices into kept
	var description span
	for _, key := range keys {
		if key.Depth > len(around) {
			continue
		}
		around = around[:key.Depth]
		var parent *rawDecl
		if key.Depth > 0 {
			parent = &kept[around[key.Depth-1]]
			key.Owner = strings.TrimPrefix(parent.Owner+"."+parent.Name, ".")
		}
		if description == (span{}) && key.Name == "description" && (key.Owner == "" || key.Owner == "info") {
			description = f.valueOf(&key)
		}
		if parent != nil && !f.isMainGroup(&key, parent) {
			parent.Fields = append(parent.Fields, key.Name)
			continue
		}
		around = append(around, len(kept))
		kept = append(kept, key)
	}
	found := f.documentFile(kept)
	found.Docstring = description
	return found
}

func (f *File) isMainGroup(key, parent *rawDecl) bool {
	severalLines := f.Index.At(key.Whole.End-1) > f.Index.At(key.Whole.Start)
	return severalLines && (key.Depth == 1 || 2*(parent.Whole.End-parent.Whole.Start) > len(f.Text))
}

// valueOf returns a key's value, without quotes, if it is text.
func (f *File) valueOf(key *rawDecl) span {
	rest := f.Text[key.Head.End:key.Whole.End]
	firstLine, _, _ := strings.Cut(rest, "\n")
	if strings.Trim(firstLine, " :={[") == "" {
		return span{}
	}
	value := strings.TrimLeft(rest, " \t\n:=|>-\"'")
	start := key.Whole.End - len(value)
	return span{start, start + len(strings.TrimRight(value, `"', `))}
}
