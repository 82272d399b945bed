package outline

import (
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:       "json",
	version:    "1",
	extensions: []string{".json", ".jsonc", ".json5", ".webmanifest"},
	files:      []string{".babelrc", ".jshintrc", ".swcrc"},
	syntax:     lex.Syntax{Comments: cComments, Strings: cStrings, WordBytes: "$"},
	read:       readJSON,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "JSON", Form: Settings},
})

func readJSON(f *File) *rawFile {
	e := f.codeTokens()
	ends := e.blockEnds()
	var keys []rawDecl
	var readObject func(opening, depth int)
	readObject = func(opening, depth int) {
		for i := opening + 1; i+2 <= ends[opening]; i = ends[i] + 1 {
			if !e.is(i+1, ":") {
				continue
			}
			value := i + 2
			key := f.newKey(e.between(i, i), depth)
			key.Whole = e.between(i, ends[value])
			keys = append(keys, key)
			if e.is(value, "{") && depth+1 < maxKeyDepth {
				readObject(value, depth+1)
			}
			i = value
		}
	}
	if e.is(0, "[") {
		keys = append(keys, rawDecl{Kind: record.Statement, Syntax: "list", Whole: e.between(0, len(ends)), Head: e.between(0, 0)})
	} else if e.is(0, "{") {
		readObject(0, 0)
	}
	return f.settingsFile(keys)
}
