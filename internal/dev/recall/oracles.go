package main

import "os/exec"

// An oracle is an independent tool that lists the definitions in files of one language.
type oracle struct {
	tags func(paths []string) ([]tag, error)
	// mistake, if set, says which of the tool's known mistakes a tag is, or
	// returns "". It is given the file's text, and never irisd's outline.
	mistake func(t tag, text string) string
}

var oracles = map[string]oracle{
	"bash":       {ctags("Sh", "function", ""), bashMistake},
	"c":          {ctags("C", "function prototype", "struct union enum typedef", "--kinds-C=+p"), cMistake},
	"cpp":        {ctags("C++", "function prototype", "class struct union enum typedef", "--kinds-C++=+p"), cMistake},
	"csharp":     {ctags("C#", "method property", "class interface enum struct"), csharpMistake},
	"elixir":     {ctags("Elixir", "function macro guard delegate callback", "module protocol type"), elixirMistake},
	"groovy":     {matchingLines(groovyDefinition), groovyMistake},
	"lua":        {luaTags, luaMistake},
	"scala":      {matchingLines(scalaDefinition), scalaMistake},
	"go":         {tags: goTags},
	"java":       {tags: ctags("Java", "method", "class interface enum annotation")},
	"javascript": {tags: program("node", "-e", typescriptScript)},
	"kotlin":     {ctags("Kotlin", "method", "class interface object typealias"), kotlinMistake},
	"php":        {tags: ctags("PHP", "function", "class interface trait")},
	"python":     {tags: program("python3", "-W", "ignore", "-c", pythonScript)},
	"ruby":       {rubyTags, rubyMistake},
	"rust":       {ctags("Rust", "function method macro", "struct enum interface typedef"), rustMistake},
	"typescript": {tags: program("node", "-e", typescriptScript)},
}

// program returns an oracle's tags function that runs a program which prints tags.
func program(name string, args ...string) func([]string) ([]tag, error) {
	return func(paths []string) ([]tag, error) { return decodeOutput[tag](exec.Command(name, args...), paths) }
}
