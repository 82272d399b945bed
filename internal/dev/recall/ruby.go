package main

import (
	"regexp"
	"strings"
)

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
	switch line := strings.Split(text, "\n")[t.Line-1]; {
	case inHeredoc(text, t.Line, rubyHeredoc):
		return "text in a heredoc"
	case rubyComputedName.MatchString(line):
		return "a name computed at run time"
	case strings.Contains(line, "def "+t.Name+"."):
		return "the receiver taken for the name"
	case indentedUnder(text, t.Line, scriptNoise, rubyDef.MatchString):
		return "in a method's body"
	}
	return ""
}
