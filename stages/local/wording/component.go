package wording

// This file describes a component of Vue, Svelte or Astro: what it takes, emits
// and renders. Its template and its styles each get a block of their own.

import (
	"regexp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// A script of fewer lines than shortScript is one block, however long its template.
const shortScript = 25

func describeComponent(f *outline.File, groups [][]int) record.Answer {
	if strings.TrimSpace(f.Text) == "" {
		return record.Answer{Intent: emptyIntent}
	}
	c := component{f}
	scripts, markup := c.regroup(groups)
	s := newSource(f, scripts)
	s.nameGroups()
	answer := record.Answer{Intent: c.intent(s)}
	for i, units := range scripts {
		g := s.groups[i]
		answer.Groups = append(answer.Groups, record.Group{Label: g.topic.label, Description: s.description(g), Units: units})
	}
	for _, g := range []record.Group{
		{Label: "Component Template", Description: capitalise(c.renders()) + ".", Units: markup[outline.TemplateSyntax]},
		{Label: "Component Styles", Description: "Styles the component.", Units: markup[outline.StyleSyntax]},
		{Label: "Embedded Content", Description: "Holds content that is not outlined.", Units: markup[outline.CustomSyntax]},
	} {
		if slices.ContainsFunc(answer.Groups, func(other record.Group) bool { return other.Label == g.Label }) {
			g.Label += " Section"
		}
		if len(g.Units) > 0 {
			answer.Groups = append(answer.Groups, g)
		}
	}
	return answer
}

type component struct{ *outline.File }

func isMarkup(d *record.Decl) bool {
	return d.Syntax == outline.TemplateSyntax || d.Syntax == outline.StyleSyntax || d.Syntax == outline.CustomSyntax
}

// regroup takes the units that are not script out of the groups, and lists them by their syntax.
func (c component) regroup(groups [][]int) (scripts [][]int, markup map[string][]int) {
	markup = map[string][]int{}
	units := c.Units()
	isScript := make([]bool, len(units)+1)
	lines := 0
	for i, decls := range units {
		first := &c.Decls[decls[0]]
		isScript[i+1] = slices.ContainsFunc(decls, func(d int) bool { return !isMarkup(&c.Decls[d]) })
		if isScript[i+1] {
			lines += max(first.End, c.Decls[decls[len(decls)-1]].End) - first.Start + 1
		} else {
			markup[first.Syntax] = append(markup[first.Syntax], i+1)
		}
	}
	if lines < shortScript {
		groups = [][]int{slices.Sorted(slices.Values(slices.Concat(groups...)))}
	}
	for _, group := range groups {
		group = slices.DeleteFunc(slices.Clone(group), func(unit int) bool { return !isScript[unit] })
		if len(group) > 0 {
			scripts = append(scripts, group)
		}
	}
	return scripts, markup
}

func (c component) intent(s *source) string {
	title := c.Traits().Title
	what := either(hasPrefix(title, "A"), "an ", "a ") + title + " component"
	if own := s.ownDescription(); own != "" {
		return "Defines " + what + ": " + uncapitalise(own)
	}
	var clauses []string
	if props := c.props(); len(props) > 0 {
		clauses = append(clauses, "takes "+some(props, 3, len(props)))
	}
	if events := c.events(); len(events) > 0 {
		clauses = append(clauses, "emits "+some(events, 2, len(events)))
	}
	functions := mainFunctions(s)
	hasTemplate := slices.ContainsFunc(c.Decls, func(d record.Decl) bool { return d.Syntax == outline.TemplateSyntax })
	if hasTemplate && (len(clauses) < 2 || len(functions) == 0) {
		clauses = append(clauses, c.renders())
	}
	text := "Defines " + what
	if n := len(clauses); n > 0 {
		if n > 1 {
			clauses[n-1] = "and " + clauses[n-1]
		}
		text += " that " + strings.Join(clauses, ", ")
	}
	if len(functions) > 0 {
		text += ", with " + series(take(functions, 3))
	}
	return text + "."
}

// mainFunctions names the functions of the scripts, heaviest first, without those that every component has.
func mainFunctions(s *source) []string {
	var functions []*member
	for i := range s.members {
		m := &s.members[i]
		isOwn := m.parent == nil || m.parent.Kind == record.Type || listed("methods computed setup", m.parent.Name)
		if m.Kind == record.Function && isOwn && !isAnonymous(m) && m.Name != "default" && !s.IsConventional(m.Name) {
			functions = append(functions, m)
		}
	}
	sortByWeight(functions)
	var names []string
	for _, m := range take(functions, maxMembers) {
		names = append(names, m.Name)
	}
	return distinct(names)
}

// renders names the components in the template, or else its elements.
func (c component) renders() string {
	var components, elements []string
	end := 0
	for _, d := range c.Decls {
		if d.Syntax != outline.TemplateSyntax {
			continue
		}
		start := max(end, c.Index.Start(d.Start))
		end = c.Index.Start(d.End + 1)
		for _, t := range c.TokensFrom(start) {
			if int(t.Start) >= end || len(components) >= 50 {
				break
			}
			switch name := c.tagAt(t); {
			case name == "", strings.Contains(name, ":"), listed("template script style slot component Fragment", name):
			case startsUpper(name), strings.Contains(name, "-"):
				components = append(components, name)
			case len(elements) < 50:
				elements = append(elements, name)
			}
		}
	}
	switch {
	case len(components) > 0:
		components = distinct(components)
		return "renders " + either(len(components) > 3, "components such as ", "") + series(take(components, 3))
	case len(elements) > 0:
		elements = distinct(elements)
		// Nearly every template has these two, so any other says more.
		if telling := slices.DeleteFunc(slices.Clone(elements), func(name string) bool { return listed("div span", name) }); len(telling) > 0 {
			elements = telling
		}
		return "renders markup with " + series(take(elements, 3)) + " tags"
	default:
		return "renders its content"
	}
}

var tagName = regexp.MustCompile(`^[A-Za-z][\w.:-]*`)

// tagAt returns the name of the tag that a token opens, if it opens one.
func (c component) tagAt(t lex.Token) string {
	const maxTag = 60
	if t.Kind != lex.Operator || t.Text(c.Text) != "<" {
		return ""
	}
	return tagName.FindString(c.Text[t.End:min(len(c.Text), int(t.End)+maxTag)])
}
