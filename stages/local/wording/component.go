package wording

// This file describes a component of Vue, Svelte or Astro: what it takes, emits
// and renders. Its template and its styles each get a block of their own.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// A script of fewer lines than shortScript is one block, however long its template.
const shortScript = 25

func describeComponent(f *outline.File, at place, groups [][]int) record.Answer {
	if strings.TrimSpace(f.Text) == "" {
		return record.Answer{Intent: emptyIntent}
	}
	c := component{f}
	scripts, markup := c.regroup(groups)
	s := newSource(f, at, scripts)
	answer := record.Answer{Groups: s.describeGroups(scripts), Intent: c.intent(s)}
	for _, g := range []record.Group{
		{Label: "Component template", Description: capitalise(c.renders()) + ".", Units: markup[outline.TemplateSyntax]},
		{Label: "Component styles", Description: "Styles the component.", Units: markup[outline.StyleSyntax]},
		{Label: "Embedded content", Description: "Holds content that is not outlined.", Units: markup[outline.CustomSyntax]},
	} {
		if slices.ContainsFunc(answer.Groups, func(other record.Group) bool { return other.Label == g.Label }) {
			g.Label += " section"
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
	kind := either(s.place.kind == "page" || s.place.kind == "layout", s.place.kind, "component")
	title := c.Traits().Title + " " + kind
	if name := s.inWords(s.place.name); name != "" {
		title = strings.TrimSuffix(name, " "+kind) + " " + kind
	}
	if own := s.ownDescription(); own != "" {
		return framed(title, inSentence(own))
	}
	var clauses []string
	if props := c.props(); len(props) > 0 {
		clauses = append(clauses, "takes "+examples(props, 3, "props"))
	}
	if events := c.events(); len(events) > 0 {
		clauses = append(clauses, "emits "+examples(events, 2, "events"))
	}
	if deeds := s.deedsOf(c.ownFunctions(s), style{clause: briefly.clause, total: briefly.clause, enough: 1}); len(deeds) > 0 && !deeds[0].isWeak {
		clauses = append(clauses, clausesOf(deeds)...)
	}
	hasTemplate := slices.ContainsFunc(c.Decls, func(d record.Decl) bool { return d.Syntax == outline.TemplateSyntax })
	if hasTemplate && len(clauses) < 2 {
		clauses = append(clauses, c.renders())
	}
	return framed(title, seriesOfClauses(clauses))
}

// ownFunctions returns the functions of the scripts, without those that every component has.
func (c component) ownFunctions(s *source) []*member {
	return filter(speakingFunctions(s.groups), func(m *member) bool { return !c.IsConventional(m.Name) })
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

var tagName = lazy.Regexp(`^[A-Za-z][\w.:-]*`)

// tagAt returns the name of the tag that a token opens, if it opens one.
func (c component) tagAt(t lex.Token) string {
	const maxTag = 60
	if t.Kind != lex.Operator || t.Text(c.Text) != "<" {
		return ""
	}
	return tagName().FindString(c.Text[t.End:min(len(c.Text), int(t.End)+maxTag)])
}
