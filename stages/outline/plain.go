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

// plainExtensions lists the extensions and whole file names of each, by its title.
var plainExtensions = map[string]string{
	// Programming languages.
	"Ada": ".ada .adb .ads", "Apex": ".apex .trigger", "AppleScript": ".applescript", "Arduino": ".ino",
	"assembly": ".s .asm .nasm", "AWK": ".awk", "batch": ".bat .cmd", "Bison": ".y .yy", "Clojure": ".clj .cljs .cljc",
	"COBOL": ".cob .cbl .cpy", "CoffeeScript": ".coffee", "Crystal": ".cr", "CUDA": ".cu .cuh", "Cython": ".pyx .pxd .pxi",
	"Dart": ".dart", "Elm": ".elm", "Erlang": ".erl .hrl", "F#": ".fs .fsi .fsx", "fish": ".fish",
	"Fortran": ".f .for .f77 .f90 .f95 .f03 .f08", "GDScript": ".gd", "Gherkin": ".feature", "Gleam": ".gleam",
	"GLSL": ".glsl .vert .frag .geom", "Haskell": ".hs .lhs", "Haxe": ".hx", "HLSL": ".hlsl", "Julia": ".jl",
	"Lisp": ".lisp .el", "MATLAB": ".m", "Metal": ".metal", "Nim": ".nim", "Nix": ".nix", "OCaml": ".ml .mli",
	"Pascal": ".pas .dpr", "Perl": ".pl .pm", "PowerShell": ".ps1 .psm1 .psd1", "PureScript": ".purs", "QML": ".qml",
	"R": ".r", "Racket": ".rkt", "Rego": ".rego", "Scheme": ".scm", "Solidity": ".sol", "Tcl": ".tcl", "Vala": ".vala",
	"Verilog": ".v .sv .svh", "VHDL": ".vhd .vhdl", "Vim script": ".vim", "Visual Basic": ".vb .vbs .bas",
	"WGSL": ".wgsl", "Zig": ".zig", "zsh": ".zsh",

	// Templates, markup and styles.
	"ASP.NET": ".aspx .ascx", "CSS": ".css .scss .sass .less .styl", "EEx": ".eex .heex .leex", "EJS": ".ejs", "ERB": ".erb",
	"FreeMarker": ".ftlh", "Haml": ".haml", "Handlebars": ".hbs .handlebars", "HTML": ".html .htm .xhtml",
	"Jinja": ".j2 .jinja .jinja2", "JSP": ".jsp .jspx", "Liquid": ".liquid", "Mustache": ".mustache", "Nunjucks": ".njk",
	"Pug": ".pug .jade", "Razor": ".razor .cshtml .vbhtml", "Slim": ".slim", "templ": ".templ", "Twig": ".twig",
	"XAML": ".xaml .axaml", "XSLT": ".xsl .xslt",
	"AsciiDoc": ".adoc .asciidoc", "gettext": ".po .pot", "Org": ".org", "TeX": ".tex .sty .bib",

	// Build files, schemas, settings and data.
	"Autoconf": ".ac .m4", "CMake": ".cmake CMakeLists.txt", "Just": ".just justfile Justfile", "Meson": "meson.build",
	"Starlark": ".bzl .bazel .star", "Bicep": ".bicep", "GraphQL": ".graphql .graphqls .gql", "Jsonnet": ".jsonnet .libsonnet",
	"Prisma": ".prisma", "Thrift": ".thrift", "INI": ".ini .cfg .conf .editorconfig .desktop", "properties": ".properties",
	"CSV": ".csv .tsv", "SVG": ".svg", "patch": ".patch .diff",
	"XML": `.xml .xsd .wsdl .csproj .fsproj .vbproj .vcxproj .slnx .props .targets .nuspec .resx .appxmanifest
		.plist .entitlements .storyboard .xib .ui .qrc .xlf .xliff`,
}

// plainMasking lists those that are not source. Text of no known kind may be settings,
// and so may a general template or a patch.
var plainMasking = map[string]secret.Style{
	"INI": secret.Settings, "properties": secret.Settings, "XML": secret.Settings, "CSV": secret.Settings, "text": secret.Settings,
	"Jinja": secret.Settings, "Mustache": secret.Settings, "patch": secret.Settings, "Just": secret.Settings,
	"AsciiDoc": secret.Prose, "Org": secret.Prose, "TeX": secret.Prose, "gettext": secret.Prose,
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
	return cmp.Or(plainByExtension[path.Base(name)], plainByExtension[strings.ToLower(path.Ext(name))], PlainText)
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
