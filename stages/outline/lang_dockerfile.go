package outline

import (
	"regexp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:       "dockerfile",
	version:    "1",
	extensions: []string{".dockerfile", ".containerfile"},
	files:      []string{"Dockerfile", "dockerfile", "Containerfile"},
	prefixes:   []string{"Dockerfile.", "Dockerfile-", "Dockerfile_", "Containerfile."},
	syntax:     hashSyntax,
	read:       readDockerfile,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "Dockerfile", Form: Image},
})

var dockerHeredoc = regexp.MustCompile(`(?:^|\s)<<-?["']?([A-Za-z_]\w*)`)

// readDockerfile finds the stages, and the arguments above them. A stage is named
// by its alias, or else by its base image without the tag, which often changes.
func readDockerfile(f *File) *rawFile {
	var decls []rawDecl
	stages := map[string]bool{}
	heredoc := ""
	for _, line := range f.logicalLines() {
		words := slices.DeleteFunc(strings.Fields(line.text), func(word string) bool { return word == `\` || hasPrefix(word, "--") })
		switch {
		case heredoc != "":
			if line.text == heredoc {
				heredoc = ""
			}
		case len(words) > 1 && strings.EqualFold(words[0], "FROM"):
			name := words[1]
			if len(words) > 3 {
				name = words[3]
			} else if tag := strings.IndexAny(name, ":@"); tag > 0 && !strings.Contains(name, "$") {
				name = name[:tag]
			} else if stages[name] {
				name = "from " + name
			}
			stages[name] = true
			decls = append(decls, rawDecl{Kind: record.Type, Syntax: "stage", Name: name, Whole: line.span, Head: line.span})
		case len(stages) == 0 && len(words) > 1:
			name, _, _ := strings.Cut(words[1], "=")
			head := span{line.Start, line.Start + len(words[0]) + 1 + len(name)}
			decls = append(decls, rawDecl{Kind: record.Constant, Syntax: "argument", Name: name, Whole: line.span, Head: head})
		default:
			if m := dockerHeredoc.FindStringSubmatch(line.text); m != nil {
				heredoc = m[1]
			}
		}
		if len(stages) > 0 {
			decls[len(decls)-1].Whole.End = line.End
		}
	}
	return f.documentFile(decls)
}
