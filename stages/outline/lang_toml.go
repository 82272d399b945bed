package outline

import (
	"slices"
	"strings"

	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:       "toml",
	version:    "1",
	extensions: []string{".toml"},
	files:      []string{"Pipfile"},
	syntax: lex.Syntax{Comments: []lex.Delimiters{{Open: "#"}}, Strings: []lex.Delimiters{
		{Open: `"""`, Close: `"""`, Multiline: true}, {Open: "'''", Close: "'''", Multiline: true, Raw: true},
		{Open: `"`, Close: `"`}, {Open: "'", Close: "'", Raw: true},
	}},
	read:    readTOML,
	masking: secret.Settings,
	Traits:  Traits{Class: Document, Title: "TOML", Form: Settings},
})

// readTOML finds the tables, and the keys above the first of them.
func readTOML(f *File) *rawFile {
	e := f.codeTokens()
	ends := e.blockEnds()
	var decls []rawDecl
	var description span
	table := ""
	for first := 0; first < len(ends); {
		last := e.endOfLine(first, ends)
		whole := e.between(first, last)
		name, _, assigns := strings.Cut(f.Text[whole.Start:whole.End], "=")
		key := f.newKey(span{whole.Start, whole.Start + len(strings.TrimSpace(name))}, 0)
		key.Whole = whole
		switch {
		case e.is(first, "["):
			key = f.newKey(whole, 0)
			key.Name = strings.Trim(key.Name, "[] ")
			table = key.Name
			decls = append(decls, key)
		case !assigns:
		case table == "":
			decls = append(decls, key)
		default:
			around := &decls[len(decls)-1]
			around.Whole.End = whole.End
			around.Fields = append(around.Fields, key.Name)
		}
		if key.Name == "description" && slices.Contains([]string{"", "package", "project", "tool.poetry"}, table) {
			description = f.valueOf(&key)
		}
		first = last + 1
	}
	found := f.documentFile(decls)
	found.Docstring = description
	return found
}
