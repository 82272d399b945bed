package wording

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

const emptyIntent = "Empty file."

// intent says why the file exists, from the best evidence that it has.
func (s *source) intent() string {
	own := s.ownDescription()
	if s.hasTests && !strings.Contains(strings.ToLower(own), "test") {
		return s.testIntent()
	}
	switch {
	case own != "":
		return own
	case len(s.groups) == 0 || !slices.ContainsFunc(s.members, func(m member) bool { return m.Kind != record.Import && !isExportList(&m) }):
		return s.intentWithoutCode()
	}
	if routes := s.mainRoutes(func(*member) bool { return true }); len(routes) > 0 {
		return describeRoutes(routes)
	}
	if text := cmp.Or(s.staticDescription(), s.exportIntent(), s.programIntent()); text != "" {
		return text
	}
	centre := s.recurringType()
	if centre == nil {
		centre = s.centre()
	}
	if centre != nil {
		if text := s.intentOf(centre); text != "" {
			return text
		}
	}
	return s.composedIntent()
}

func isExportList(m *member) bool {
	return m.Name == "__all__" || m.Name == "" && m.lines < 40 && len(m.parts) == 0 && onlyExports(m.Signature)
}

// intentWithoutCode describes a file that at most imports and exports.
func (s *source) intentWithoutCode() string {
	var modules []string
	exports := false
	for i := range s.members {
		m := &s.members[i]
		exports = exports || m.Kind != record.Import || hasPrefix(m.Signature, "export ", "from ", "pub ", "module.exports") && m.Name != "__future__"
		if m.Kind == record.Import && m.Name != "__future__" {
			modules = append(modules, cmp.Or(moduleName(m.Name), "its package"))
		}
	}
	modules = distinct(modules)
	switch {
	case len(modules) > 0 && exports:
		return "Re-exports names from " + some(modules, 3, len(modules)) + "."
	case len(modules) > 0:
		return "Imports " + some(modules, 3, len(modules)) + ", and declares nothing."
	case exports:
		return "Only says what the module exports."
	case s.Package != "":
		return "Belongs to package " + s.Package + ", and declares nothing."
	case strings.TrimSpace(s.Text) == "":
		return emptyIntent
	case s.Partial != "":
		return "Holds no declaration that could be parsed."
	default:
		return "Holds only comments or documentation."
	}
}

// staticDescription returns the description that the file's one class gives of
// itself in a field.
func (s *source) staticDescription() string {
	var found string
	for i := range s.members {
		if m := &s.members[i]; m.Depth == 1 && m.parent != nil && m.parent.Kind == record.Type && listed("description help summary", m.Name) {
			if found != "" {
				return ""
			}
			_, value, _ := strings.Cut(m.Signature, "= ")
			found = asSentence(firstSentence(unquote(value)), goodLength)
			if countWords(found) < 2 || strings.HasSuffix(value, "…") {
				found = ""
			}
		}
	}
	return capitalise(cmp.Or(predicate(found, true), found))
}

// programIntent describes a file that is run rather than imported, or returns "".
func (s *source) programIntent() string {
	all := s.allMembers()
	statements := 0
	for i := range s.members {
		if m := &s.members[i]; m.Kind == record.Statement && m.Depth == 0 && !onlyExports(m.Signature) {
			statements += m.lines
		}
	}
	// Many libraries have a main too. In a program, main reaches most of the file.
	main := slices.IndexFunc(all, func(m *member) bool { return isMain(m) && m.Kind == record.Function })
	switch {
	case main >= 0 && s.reach(all[main])*10 >= s.declLines*7:
		if c := s.commentOf(all[main]); c.does && countWords(c.text) > 4 {
			return capitalise(c.text)
		}
		if topics := s.mainTopics(); len(topics) > 0 && s.reach(all[main]) > 2*all[main].lines {
			return "Runs a program for " + briefSeries(topics) + "."
		}
		if calls := s.callsOf(all[main : main+1]); len(calls) > 0 {
			return "Runs a program that calls " + series(calls) + "."
		}
		return "Provides a program's entry point."
	case statements*10 >= s.declLines*6:
		if calls := s.callsOf(filter(all, ofKind(record.Statement))); len(calls) > 0 {
			return "Runs a script that calls " + series(calls) + "."
		}
		if statements == s.declLines {
			return "Runs a script of top-level statements."
		}
	}
	return ""
}

// intentOf describes a file by its central declaration, or returns "".
func (s *source) intentOf(m *member) string {
	c := s.commentOf(m)
	switch {
	case c.text != "" && !c.does && !c.full:
		return c.text
	case c.does && (m.Kind == record.Function || !startsUpper(m.Name)):
		return capitalise(c.text)
	case c.text != "" && startsUpper(c.withName(m)):
		return c.withName(m)
	case c.text != "":
		if text := withoutSubject(strings.TrimPrefix(c.text, m.Name+" ")); text != "" {
			return text
		}
	}
	if isExtension(m.Decl) {
		return s.extends(m, m.parts)
	}
	what := strings.ToLower(s.declNoun(m))
	if what == "component" && s.imports("react") {
		what = "React component"
	}
	the := "the " + m.FullName() + " " + what
	if m.Kind == record.Function && !s.isComponent(m) {
		if m.verb != nil && m.verb.noun == "Hook" {
			return "Defines the " + m.Name + " hook."
		}
		return "" // The topics of the groups say more than one name does.
	}
	if m.Kind != record.Type && len(m.parts) == 0 && !s.isComponent(m) {
		return ""
	}
	var topics []string
	own := s.nounName(m.Name).object
	for _, t := range s.mainTopics() {
		// "The Pool class, with pool resizing" need not say pool twice.
		for n := len(own); n > 0; n-- {
			t = strings.TrimPrefix(t, uncapitalise(singular(own.tail(n).String()))+" ")
		}
		if !hasPrefix(t, "the ") && !listed("operations types fields accessors handling execution lookup setup constants variables", t) {
			topics = append(topics, t)
		}
	}
	if len(topics) > 1 {
		return "Implements " + the + ", with " + briefSeries(topics[:2]) + "."
	}
	if children := s.rendered(m); len(children) > 0 {
		return "Defines " + the + ", built from " + some(children, 2, len(children)) + "."
	}
	return "Defines " + the + s.aboutParts(functionsIn(m)) + "."
}

// composedIntent describes a file by the topics of its groups.
func (s *source) composedIntent() string {
	all := s.allMembers()
	unseen := -len(all)
	for _, g := range s.groups {
		unseen += g.count
	}
	named := filter(all, func(m *member) bool {
		return !isAnonymous(m) && m.Name != "_" && m.FullName() != "init" && !isSpecial(m.Name)
	})
	if len(named) == 0 && all[0].FullName() == "init" {
		return s.listMembers(s.heaviestGroups()[0])
	}
	hasCode := slices.ContainsFunc(s.Decls, func(d record.Decl) bool { return d.Kind == record.Function })
	if !hasCode && len(named) > 0 {
		if text := s.quotedIntent(named); text != "" {
			return text
		}
		kind := strings.ToLower(kindNoun(named))
		if len(named) == 1 {
			return "Defines the " + named[0].Name + " " + strings.ToLower(s.declNoun(named[0])) + "."
		}
		if sub := s.subject(named); len(named) > 4 && sub.weight > 0.6*totalWeight(named) && topicOf(sub.phrase.String(), kind).fits() {
			return "Defines " + uncapitalise(singular(sub.phrase.String())) + " " + kind + ", such as " + named[0].Name + "."
		}
		return "Defines " + either(strings.HasPrefix(kind, "operation"), "", "the "+kind+" ") + listNames(named, unseen) + "."
	}
	if len(named) > 0 && s.supportsTests(named) {
		return "Supports tests with " + listNames(named, unseen) + "."
	}
	if lead := all[0]; lead.weight > 0.5*totalWeight(all) && lead.Kind == record.Function && isAnonymous(lead) {
		if isDefaultExport(lead) {
			return s.describeExport(lead)
		}
		if calls := s.callsOf(all[:1]); len(calls) > 0 {
			return "Exports a function that calls " + series(calls) + "."
		}
	}
	if text := s.describeActions(all, 0.8); text != "" {
		return text
	}
	topics := s.mainTopics()
	if len(named) <= 3 || len(topics) < 2 || slices.ContainsFunc(take(topics, 3), saysLittle) {
		if text := s.quotedIntent(named); text != "" {
			return text
		}
	}
	if len(named) == 1 && !named[0].fromBody {
		return s.listMembers(named[0].group)
	}
	hasTheme := slices.ContainsFunc(topics, func(t string) bool { return !hasPrefix(t, "the ") })
	if len(named) > 0 && (!hasTheme && len(topics) != 1 || len(named) <= 3 && !named[0].fromBody) {
		return "Defines " + listNames(named, unseen) + "."
	}
	if len(topics) == 0 {
		return s.listMembers(s.heaviestGroups()[0])
	}
	return either(len(topics) == 1 && hasPrefix(topics[0], "the "), "Defines ", "Implements ") + briefSeries(topics) + "."
}

func (s *source) heaviestGroups() []*group {
	groups := slices.Clone(s.groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	return groups
}

// mainTopics returns the main topics as they read in a sentence, heaviest first.
func (s *source) mainTopics() []string {
	var topics []string
	groups := s.heaviestGroups()
	for _, g := range groups {
		isGeneric := hasSuffix(g.topic.label, "Entry Point", "Module Exports", "Module Metadata", "Special Methods", "Function Definitions", "Script Body")
		if g.weight > 0.2*groups[0].weight && !isGeneric {
			topics = append(topics, g.topic.prose)
		}
	}
	// A single declaration says less than a theme does.
	themes := slices.DeleteFunc(slices.Clone(topics), func(t string) bool { return hasSuffix(t, " function", " variable", " constant", " method") })
	if len(themes) > 1 {
		return themes
	}
	return topics
}

// briefSeries lists the first topics, as many as make about ten words.
func briefSeries(topics []string) string {
	var items []string
	length := 0
	for _, t := range topics {
		length += countWords(t)
		if len(items) == 3 || len(items) > 0 && length > 11 {
			break
		}
		if !slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, t) || strings.Contains(t, item) }) {
			items = append(items, t)
		}
	}
	if n := len(items); n > 1 && slices.ContainsFunc(items, func(t string) bool { return strings.Contains(t, " and ") }) {
		return strings.Join(items[:n-1], ", ") + ", and " + items[n-1]
	}
	return series(items)
}
