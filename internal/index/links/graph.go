package links

// This file holds the questions that a graph answers from its tables: which files use which,
// and by what names.

import (
	"path"
	"strings"

	"irisd/internal/record"
)

// Kinds is a set of the ways in which one file depends on another.
type Kinds uint8

// The kinds of link.
const (
	// Import leads to the file that an import statement names, as it is written.
	Import Kinds = 1 << iota
	// Use leads to the file that declares a name in use.
	Use
	// Guess leads to the only file that declares a method of some name. It always stands alone.
	Guess
)

// Names returns the kinds as users see them.
func (k Kinds) Names() []string {
	names := []string{}
	for i, name := range []string{"import", "use", "guess"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A Link says that one file depends on another.
type Link struct {
	From, To string
	Kinds    Kinds
	// Weight counts the distinct declarations that are used.
	Weight int
}

// A Reference is a declaration's mention of another.
type Reference struct {
	// From is the full name of the declaration that holds the mention, or "" outside any.
	From string
	// Line is that of the first such mention in From.
	Line int
	// File declares Name, and may be the file of the mention itself. It is "" for the
	// call of a method that could not be resolved, and Name is then the method's alone.
	File string
	// Name is "Owner.name" or "name". A field may be in no outline, though its owner is.
	Name        string
	Call, Guess bool
}

// A Mention is a reference at one place.
type Mention struct {
	// Offset is that of the name's first byte in the stored source.
	Offset int
	Reference
}

// Count returns the number of Files.
func (g *Graph) Count() int { return view(g, func(t *tables) int { return t.Linked }) }

// Files returns, sorted, the files whose language is linked.
func (g *Graph) Files() []string {
	return view(g, func(t *tables) []string {
		paths := make([]string, 0, t.Linked)
		for path := range t.links.all {
			paths = append(paths, strings.Clone(path))
		}
		return paths
	})
}

// FilesBeside returns those of Files that lie in the very folder of a file.
func (g *Graph) FilesBeside(file string) []string {
	prefix, _ := path.Split(file)
	return view(g, func(t *tables) (paths []string) {
		for next := prefix; ; {
			found := t.links.seek(next).key
			name, isBelow := strings.CutPrefix(found, prefix)
			if found == "" || !isBelow {
				return paths
			}
			if subfolder, _, isNested := strings.Cut(name, "/"); isNested {
				next = prefix + subfolder + afterSlash
			} else {
				paths = append(paths, found)
				next = found + "\x00"
			}
		}
	})
}

// Has reports whether a file is among Files. Another may still be imported, as a style sheet is.
func (g *Graph) Has(path string) bool {
	return view(g, func(t *tables) bool { return t.links.get(path) != "" })
}

// From returns the links to what a file uses, by path.
func (g *Graph) From(path string) []Link {
	return view(g, func(t *tables) []Link {
		links, _ := decodeLinks(path, t.links.get(path))
		return links
	})
}

// To returns the links from what uses a file, by path.
func (g *Graph) To(path string) []Link {
	return view(g, func(t *tables) (links []Link) {
		for user, encoded := range t.users.withPrefix(usersPrefix(path)) {
			links = append(links, packedLink(decodeNumber(encoded)).between(user, path))
		}
		return links
	})
}

// Outside returns the names of the outside dependencies that a file imports.
func (g *Graph) Outside(path string) []string {
	return view(g, func(t *tables) []string {
		_, outside := decodeLinks(path, t.links.get(path))
		return decodeTexts(outside)
	})
}

// Missing returns a file's imports that should lead to a file of the scan, and do not.
func (g *Graph) Missing(path string) []string {
	return view(g, func(t *tables) []string { return decodeTexts(t.missing.get(path)) })
}

// A MissingImport is one of a file's that are Missing.
type MissingImport struct{ Path, Import string }

// AllMissing returns those of every file, by path.
func (g *Graph) AllMissing() []MissingImport {
	return view(g, func(t *tables) (all []MissingImport) {
		for path, encoded := range t.missing.all {
			for _, imported := range decodeTexts(encoded) {
				all = append(all, MissingImport{path, imported})
			}
		}
		return all
	})
}

// Tests returns, sorted, the paths that have an outline and the role of a test, and that
// pass a filter. The filter must not use the graph.
func (g *Graph) Tests(passes func(path, language string) bool) []string {
	return view(g, func(t *tables) (paths []string) {
		for path, language := range t.tests.all {
			if passes(path, language) {
				paths = append(paths, path)
			}
		}
		return paths
	})
}

// Unread returns, by path, the entries that have failed, and the others outside Files that
// may be code or folders of it. They lack their hashes and outlines.
func (g *Graph) Unread() []record.Entry {
	return view(g, func(t *tables) (entries []record.Entry) {
		for path, encoded := range t.unread.all {
			entries = append(entries, decodeUnread(path, encoded))
		}
		return entries
	})
}

// References returns what the declarations of a file mention, in the order of the source.
func (g *Graph) References(path string) ([]Reference, error) {
	return ask(g, func(t *tables) []Reference { return decodeReferences(path, strings.Clone(t.references.get(path))) })
}

// ReferencesOfAll is References for many files, and much quicker for them.
func (g *Graph) ReferencesOfAll(paths []string) ([][]Reference, error) {
	return ask(g, func(t *tables) [][]Reference {
		all := make([][]Reference, len(paths))
		for i, encoded := range t.references.getAll(paths) {
			all[i] = decodeReferences(paths[i], encoded)
		}
		return all
	})
}
