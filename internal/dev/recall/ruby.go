package main

import (
	"regexp"
	"slices"
	"strings"
)

func init() {
	oracles["ruby"] = oracle{tags: rubyTags, mistake: rubyMistake}
}

// rubyTags counts a module as a type only if a method comes next in it. Others
// are namespaces, which an outline looks through.
func rubyTags(paths []string) ([]tag, error) {
	all, err := ctags("Ruby", "method singletonMethod", "class module")(paths)
	var tags []tag
	for i, t := range all {
		holdsMethod := i+1 < len(all) && all[i+1].Path == t.Path && all[i+1].Kind != "class" && all[i+1].Kind != "module"
		if t.Kind != "module" || holdsMethod {
			tags = append(tags, t)
		}
	}
	return tags, err
}

var (
	rubyDef          = regexp.MustCompile(`^\s*(\w+ )?def `)
	rubyHeredoc      = regexp.MustCompile(`^[^#]*<<[-~]?['"]?([A-Za-z_.][^\s'",).]*)`)
	rubyComputedName = regexp.MustCompile(`\bdef [^\s(]*#\{|\bdefine_method[( ]([^:"]|:?"[^"]*#\{)`)
)

func rubyMistake(t tag, text string) string {
	lines := strings.Split(text, "\n")[:t.Line]
	switch line := lines[t.Line-1]; {
	case inHeredoc(text, t.Line, rubyHeredoc):
		return "text in a heredoc"
	case rubyComputedName.MatchString(line):
		return "a name computed at run time"
	case strings.Contains(line, "def "+t.Name+"."):
		return "the receiver taken for the name"
	case indentedUnder(lines, rubyDef):
		return "in a method's body"
	}
	return ""
}

// inHeredoc reports whether a line lies between one that matches opening and
// the word that the match captures.
func inHeredoc(text string, line int, opening *regexp.Regexp) bool {
	lines := strings.Split(text, "\n")
	for i := 0; i < line-1; i++ {
		if !strings.Contains(lines[i], "<<") {
			continue
		}
		if match := opening.FindStringSubmatch(lines[i]); match != nil {
			i += 1 + slices.IndexFunc(lines[i+1:], func(l string) bool { return strings.TrimSpace(l) == match[1] })
			if i >= line-1 {
				return true
			}
		}
	}
	return false
}

// indentedUnder reports whether the last of the lines is indented below one that
// matches header.
func indentedUnder(lines []string, header *regexp.Regexp) bool {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	least := indent(lines[len(lines)-1])
	for _, line := range slices.Backward(lines) {
		if code := strings.TrimSpace(line); code == "" || code == "{" || code[0] == '#' || indent(line) >= least {
			continue
		}
		if header.MatchString(line) {
			return true
		}
		least = indent(line)
	}
	return false
}
