package outline

// This file holds the languages that irisd can name but does not outline. Their
// files are stored, searched and compared like any other.

import (
	"cmp"
	"path"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

// plainExtensions lists the extensions of each, by its title.
var plainExtensions = map[string]string{
	"Ada": ".ada .adb .ads", "assembly": ".s .asm", "batch": ".bat .cmd", "Clojure": ".clj .cljs .cljc",
	"COBOL": ".cob .cbl", "CoffeeScript": ".coffee", "Crystal": ".cr", "CUDA": ".cu .cuh", "Cython": ".pyx .pxd",
	"Dart": ".dart", "Elm": ".elm", "Erlang": ".erl .hrl", "F#": ".fs .fsx", "fish": ".fish",
	"Fortran": ".f .f90 .f95", "Haskell": ".hs", "Julia": ".jl", "Lisp": ".lisp .el .scm .rkt",
	"Nim": ".nim", "Nix": ".nix", "MATLAB": ".m", "OCaml": ".ml .mli",
	"Pascal": ".pas", "Perl": ".pl .pm", "PowerShell": ".ps1 .psm1", "QML": ".qml", "R": ".r",
	"Solidity": ".sol", "Tcl": ".tcl", "Verilog": ".v .sv", "VHDL": ".vhd .vhdl", "Visual Basic": ".vb",
	"Zig": ".zig", "zsh": ".zsh",

	"CSS": ".css .scss .sass .less", "ERB": ".erb", "HTML": ".html .htm", "Razor": ".razor .cshtml", "XAML": ".xaml",
	"CMake": ".cmake", "GraphQL": ".graphql .gql", "INI": ".ini .cfg .conf", "properties": ".properties",
	"XML": ".xml .xsd .csproj .props .targets .plist .resx .ui .qrc", "CSV": ".csv .tsv", "SVG": ".svg",
}

// plainMasking lists those that are not source. Text of no known kind may be settings.
var plainMasking = map[string]secret.Style{
	"INI": secret.Settings, "properties": secret.Settings, "XML": secret.Settings, "CSV": secret.Settings, "text": secret.Settings,
}

var plainByExtension = func() map[string]*Language {
	byExtension := map[string]*Language{}
	for title, extensions := range plainExtensions {
		l := registerPlain(title)
		for extension := range strings.FieldsSeq(extensions) {
			byExtension[extension] = l
		}
	}
	return byExtension
}()

// PlainText is the language of text that has no known one.
var PlainText = registerPlain("text")

// registerPlain adds a language without extensions, which Detect never returns.
func registerPlain(title string) *Language {
	l := &Language{
		name:    strings.NewReplacer(" ", "-", "#", "sharp").Replace(strings.ToLower(title)),
		version: "1",
		syntax:  lex.Syntax{},
		read:    readAsOnePiece,
		masking: cmp.Or(plainMasking[title], secret.PlainSource),
		Traits:  Traits{Class: Plain, Title: title},
	}
	register(l)
	return l
}

// DetectPlain returns the language of a text file for which Detect has none.
func DetectPlain(name string) *Language {
	if l := plainByExtension[strings.ToLower(path.Ext(name))]; l != nil {
		return l
	}
	return PlainText
}

// readAsOnePiece makes one statement of all the text, so that the file has a
// block to be shown and read by.
func readAsOnePiece(f *File) *rawFile {
	if len(f.Tokens) == 0 {
		return &rawFile{}
	}
	start := int(f.Tokens[0].Start)
	end := int(f.Tokens[len(f.Tokens)-1].End)
	firstLine := span{start, min(end, lex.LineEnd(f.Text, start))}
	return &rawFile{Decls: []rawDecl{{Kind: record.Statement, Syntax: "text", NameAt: start, Whole: span{start, end}, Head: firstLine}}}
}
