package diff

import (
	"maps"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
)

// An Import is a module that a file began or ceased to import. It is Changed if
// the file takes other names from it, or gives it another alias.
type Import struct {
	Name   string `json:"name"`
	Change Change `json:"change"`
}

func (p *pair) imports() (touched []Import) {
	if p.before == nil || p.after == nil {
		return nil
	}
	all := maps.Clone(p.before.imports)
	maps.Copy(all, p.after.imports)
	for _, module := range slices.Sorted(maps.Keys(all)) {
		before, was := p.before.imports[module]
		after, is := p.after.imports[module]
		switch {
		case !was:
			touched = append(touched, Import{module, Added})
		case !is:
			touched = append(touched, Import{module, Removed})
		case !slices.Equal(before, after):
			touched = append(touched, Import{module, Changed})
		}
	}
	return touched
}

var importWord = lazy.Regexp(`[\pL\pN_$*]+`)

// importsOf maps each imported module to the sorted words that say how it is
// imported. Layout, order, comments and the other modules of a statement do
// not count.
func importsOf(outline *record.Outline, lines []string) map[string][]string {
	statements := map[int][]*record.Decl{} // by first line
	for i := range outline.Decls {
		if d := &outline.Decls[i]; d.Kind == record.Import {
			statements[d.Start] = append(statements[d.Start], d)
		}
	}
	imports := map[string][]string{}
	for _, decls := range statements {
		words := map[string]bool{}
		for line := range strings.Lines(ownLines(decls[0], nil, lines)) {
			for _, opener := range []string{" //", " #", " /*"} {
				line, _, _ = strings.Cut(line, opener)
			}
			for _, word := range importWord().FindAllString(line, -1) {
				words[word] = true
			}
		}
		delete(words, "import") // Go writes it once for a whole group
		for _, d := range decls {
			for _, word := range importWord().FindAllString(d.Name, -1) {
				delete(words, word)
			}
		}
		for _, d := range decls {
			imports[d.Name] = slices.AppendSeq(imports[d.Name], maps.Keys(words))
		}
	}
	for module, words := range imports {
		slices.Sort(words)
		imports[module] = slices.Compact(words)
	}
	return imports
}
