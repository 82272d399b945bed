package wording

import (
	"slices"
	"strings"

	"irisd/internal/record"
)

// A sentence of maxActionWords words gets no further action added.
const maxActionWords = 8

// description says in a sentence what a group's main members are or do.
func (s *source) description(g *group) string {
	if len(g.members) == 0 {
		return "Holds no declarations."
	}
	if cases := filter(g.members, isCase); len(cases) > 0 {
		return s.testDescription(g, cases)
	}
	if routes := s.routesOf(g); len(routes) > 0 {
		return describeRoutes(routes)
	}
	for i, m := range take(g.members, 5) {
		// A member's comment describes the block if the member leads it or is named in its label.
		leads := i == 0 && m.weight >= 0.3*g.weight
		isNamed := m.weight >= max(0.45*g.members[0].weight, 0.06*g.weight) && inLabel(m, g.topic.label)
		if !leads && !isNamed {
			continue
		}
		switch c := s.commentOf(m); {
		case c.does && m.Kind == record.Function && m.weight >= 0.5*g.weight && !hasPrefix(c.text, "returns ", "reports ", "is "):
			return capitalise(c.text)
		case c.text != "" && m.Kind == record.Type && (m.weight < 0.3*g.weight || !inLabel(m, g.topic.label)) && !strings.Contains(c.withName(m), m.Name):
			first, rest, _ := strings.Cut(c.text, " ")
			return "Includes " + m.Name + ": " + uncapitalise(first) + " " + rest
		case c.text != "":
			return c.withName(m)
		case len(m.parts) > 0 && m.weight >= 0.4*g.weight:
			return s.listMembers(g) // A lesser member's comment would not describe the class.
		}
	}
	if text := s.describeActions(g.members, 0.4); text != "" {
		return text
	}
	// A lesser member's comment says more than a list of names, if it names its member.
	for _, m := range take(g.members, 3) {
		if c := s.commentOf(m); m.weight >= 0.5*g.members[0].weight && (c.does || c.full && strings.Contains(c.text, m.Name)) {
			return c.withName(m)
		}
	}
	return s.listMembers(g)
}

func inLabel(m *member, label string) bool {
	return m.verb != nil && strings.Contains(label, m.verb.noun) ||
		slices.ContainsFunc(m.object, func(w *word) bool { return strings.Contains(label, singular(w.text)) })
}

// describeActions says what the main functions do, as in "Parses the header and closes
// the body.", or "" if the names that make a sentence have less than share of the weight.
func (s *source) describeActions(members []*member, share float64) string {
	var verbs, said []string
	objects := map[string][]string{}
	var worded float64
	var length int
	for _, m := range members {
		if len(said) == 3 || length >= maxActionWords {
			break
		}
		object := s.objectOf(m)
		if object == "" {
			continue
		}
		verb := thirdPerson(m.verb.base)
		if objects[verb] == nil {
			verbs = append(verbs, verb)
		}
		worded += m.weight
		if key := verb + singular(m.object.String()); !slices.Contains(said, key) {
			said = append(said, key)
			objects[verb] = append(objects[verb], object)
			length += 1 + countWords(object)
		}
	}
	if len(said) == 0 || worded < share*totalWeight(members) {
		return ""
	}
	if first := objects[verbs[0]][0]; len(verbs) == len(said) && !slices.ContainsFunc(verbs, func(v string) bool { return objects[v][0] != first }) {
		return capitalise(series(verbs) + " " + first + ".")
	}
	for i, verb := range verbs {
		verbs[i] += " " + series(objects[verb])
	}
	if len(verbs) == 2 && len(said) == 3 {
		return capitalise(verbs[0] + ", and " + verbs[1] + ".")
	}
	return capitalise(series(verbs) + ".")
}

// objectOf returns what follows the verb where a function's name makes a
// sentence, as in "the header" or "nodes for arguments", or else "".
func (s *source) objectOf(m *member) string {
	if m.verb == nil || m.verb.base == "" || len(m.object) == 0 || m.fromBody || m.object[0].verb != nil && (m.verb.weak || isBareVerb(m.object)) {
		return ""
	}
	if m.direct {
		return withArticle(m.object)
	}
	p := s.split(m.Name)
	n := len(m.object) + 1
	if len(p) < n+2 || len(p) > n+3 || p[0].verb != m.verb || p[n].role != joint || listed("If When And Or", p[n].text) {
		return ""
	}
	if rest, whole := nounPhrase(p[n+1:]); whole {
		return withArticle(m.object) + " " + strings.ToLower(p[n].text) + " " + uncapitalise(rest.String())
	}
	return ""
}

func withArticle(p phrase) string {
	return either(takesArticle(p[len(p)-1]), "the ", "") + uncapitalise(p.String())
}

// isBareVerb reports whether an object is really a second verb, as in "closeRead".
func isBareVerb(object phrase) bool {
	return len(object) == 1 && !object[0].inflected && !listed(nounVerbs, object[0].verb.base)
}

// takesArticle tells "the header" from "headers", "JSON" and "submit".
func takesArticle(head *word) bool {
	if hasInnerCapital(head.text) {
		return listed("API AST DOM FD ID IP URI URL", head.text)
	}
	return !isPlural(head.text) && (head.verb == nil || listed(nounVerbs, head.verb.base))
}

// listMembers names a group's main members.
func (s *source) listMembers(g *group) string {
	lead := g.members[0]
	named := filter(g.members, func(m *member) bool { return !isAnonymous(m) && m.Name != "_" && (m.Name != "__all__" || g.count == 1) })
	if len(named) == 0 && isDefaultExport(lead) {
		return s.describeExport(lead)
	}
	if len(named) == 0 || mostly(g.members, func(m *member) bool { return m.fromBody && m.Kind != record.Type }) {
		if calls := s.callsOf(g.members); len(calls) > 0 {
			return "Calls " + series(calls) + "."
		}
	}
	switch {
	case len(named) == 0 && lead.test == testHook:
		return "Prepares for the tests."
	case len(named) == 0 && onlyExports(lead.Signature):
		return "Says what the module exports."
	case len(named) == 0:
		return either(lead.Kind == record.Statement, "Runs statements that declare no name.", "Declares values that have no name.")
	}
	lead = named[0]
	if children := s.rendered(lead); len(children) > 0 {
		return lead.Name + " renders " + some(children, 3, len(children)) + "."
	}
	if len(lead.parts) > 0 && lead.weight+weightOf(named, func(m *member) bool { return m.parent == lead }) >= 0.4*g.weight {
		parts := filter(functionsIn(lead), func(m *member) bool { return m.group == g })
		if isExtension(lead.Decl) {
			return s.extends(lead, parts)
		}
		return "Defines the " + lead.Name + " " + strings.ToLower(s.declNoun(lead)) + s.aboutParts(parts) + "."
	}
	if lead.FullName() == "init" && lead.Kind == record.Function {
		calls := s.callsOf(named[:1])
		return "Initialises the " + either(s.Package != "", "package", "module") + either(len(calls) > 0, " by calling "+series(calls), "") + "."
	}
	subject := listNames(named, g.count-len(g.members))
	if len(named) == 1 {
		subject = "the " + lead.FullName() + " " + strings.ToLower(s.declNoun(lead))
	}
	if users := s.usersOf(g); len(users) > 0 && !s.isPublic(lead) {
		return "Provides " + subject + ", used by " + some(users, 1, len(users)) + "."
	}
	if modules := s.modulesOf(named); len(modules) > 0 {
		return "Defines " + subject + ", using " + series(modules) + "."
	}
	return "Defines " + subject + "."
}

// extends says what an extension adds to its type.
func (s *source) extends(m *member, parts []*member) string {
	parts = filter(parts, func(p *member) bool { return !isAnonymous(p) })
	if len(parts) == 0 {
		return "Extends " + m.Name + "."
	}
	sortByWeight(parts)
	return "Extends " + m.Name + " with " + listNames(parts, 0) + "."
}

// aboutParts goes on from a container's name to say what its functions do, or
// else what they are called.
func (s *source) aboutParts(parts []*member) string {
	parts = filter(parts, func(p *member) bool { return p.Kind == record.Function && !isConstructor(p) && !isSpecial(p.Name) })
	if len(parts) == 0 {
		return ""
	}
	sortByWeight(parts)
	heaviest := take(parts, 6)
	for _, p := range heaviest {
		p.name = s.parseName(p)
	}
	if text := s.describeActions(heaviest, 0.6); text != "" {
		return ", which " + strings.ToLower(text[:1]) + strings.TrimSuffix(text[1:], ".")
	}
	return ", with " + listNames(parts, 0)
}

// usersOf names the functions of other groups that use a group's main members,
// heaviest first.
func (s *source) usersOf(g *group) []string {
	var users []*member
	heaviest := take(g.members, 3)
	for i := range s.members {
		m := &s.members[i]
		if m.group != g && m.Kind == record.Function && !isAnonymous(m) &&
			slices.ContainsFunc(heaviest, func(used *member) bool { return slices.Contains(m.Uses, used.index) }) {
			users = append(users, m)
		}
	}
	sortByWeight(users)
	names := make([]string, len(users))
	for i, m := range users {
		names[i] = either(m.Owner == heaviest[0].Owner, m.Name, m.FullName())
	}
	return distinct(names)
}

// listNames names the first members and counts the rest, to which it adds more.
func listNames(members []*member, more int) string {
	mixed := slices.ContainsFunc(members, func(m *member) bool { return m.Owner != members[0].Owner })
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
		if mixed && (i == 0 || m.Owner != members[0].Owner) && (m.parent == nil || m.parent.Kind == record.Type) {
			names[i] = m.FullName()
		}
	}
	names = distinct(names)
	return some(names, 2, len(names)+more)
}

// callsOf returns the first few things that the main members call.
func (s *source) callsOf(members []*member) []string {
	var calls []string
	for _, m := range take(members, 4) {
		calls = append(calls, s.calls(m)...)
	}
	return take(distinct(calls), 3)
}

// modulesOf returns the first few outside modules that the main members use.
func (s *source) modulesOf(members []*member) []string {
	var modules []string
	for _, m := range take(members, 3) {
		for _, used := range m.Uses {
			if d := &s.Decls[used]; d.Kind == record.Import && !listed(commonModules, d.Name) && !hasPrefix(d.Name, ".", "java.", "std::", "crate::", "System") {
				modules = append(modules, d.Name[strings.LastIndexByte(d.Name, '\\')+1:])
			}
		}
	}
	return take(distinct(modules), 2)
}

// distinct drops repeated items in place.
func distinct(items []string) []string {
	seen := make(map[string]bool, min(len(items), 8))
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
