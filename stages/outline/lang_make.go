package outline

import (
	"cmp"
	"regexp"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:       "make",
	version:    "1",
	extensions: []string{".mk", ".mak", ".make"},
	files:      []string{"Makefile", "makefile", "GNUmakefile"},
	prefixes:   []string{"Makefile."},
	syntax:     hashSyntax,
	read:       readMakefile,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "Makefile", Form: Schema},
})

var (
	makeVariable = regexp.MustCompile(`^(?:(?:export|override|private)\s+)*(?:define\s+([^\s=:]+)|([^\s=:#]+?)\s*(?::{1,3}|[+?!])?=)`)
	// makeRule captures the targets, in which a colon may only stand inside a reference.
	makeRule = regexp.MustCompile(`^((?:\$\([^)]*\)|[^:=#;"'($]|\$[^(])+?)\s*&?:(?:\$\([^)]*\)|[^#;=])*`)
)

func readMakefile(f *File) *rawFile {
	var decls []rawDecl
	inRule := false
	inDefine := false
	phony := -1 // the start of a ".PHONY" line, which belongs to a rule directly below it
	for _, line := range f.logicalLines() {
		inRecipe := inRule && f.Text[line.Start-line.indent] == '\t'
		isConditional := hasPrefix(line.text, "ifeq", "ifneq", "ifdef", "ifndef", "else", "endif") && !makeVariable.MatchString(line.text)
		if inDefine || inRecipe || inRule && isConditional {
			decls[len(decls)-1].Whole.End = line.End
			inDefine = inDefine && !strings.HasPrefix(line.text, "endef")
			continue
		}
		d := makeDeclaration(line)
		inRule = d.Syntax == "target"
		inDefine = d.Syntax == "variable" && strings.Contains(f.Text[d.Head.Start:d.Head.End], "define ")
		if inRule && phony >= 0 && f.Index.At(phony)+1 == f.Index.At(line.Start) {
			d.Whole.Start = phony
			decls = decls[:len(decls)-1]
		}
		phony = -1
		if strings.HasPrefix(line.text, ".PHONY") {
			phony = line.Start
		}
		decls = append(decls, d)
	}
	return f.documentFile(decls)
}

// makeDeclaration reads a variable, a rule, or a directive.
func makeDeclaration(line textLine) rawDecl {
	d := rawDecl{Kind: record.Statement, Syntax: "directive", NameAt: line.Start, Whole: line.span, Head: line.span}
	text := line.text[:min(len(line.text), maxName)]
	if m := makeVariable.FindStringSubmatch(text); m != nil {
		d.Kind = record.Constant
		d.Syntax = "variable"
		d.Name = cmp.Or(m[1], m[2])
		d.Head.End = line.Start + len(strings.TrimRight(m[0], " \t:+?!="))
	} else if m := makeRule.FindStringSubmatch(text); m != nil && !isSpecialTarget(m[1]) {
		d.Kind = record.Function
		d.Syntax = "target"
		d.Name = singleSpaced(strings.ReplaceAll(m[1], "\\\n", " "))
		d.Head.End = line.Start + len(m[0])
	}
	return d
}

// isSpecialTarget reports whether a name is one such as ".PHONY", which builds nothing.
func isSpecialTarget(name string) bool { return name[0] == '.' && name == strings.ToUpper(name) }
