package wording

// This file says why a file exists. Its own comment is best, then that of the member that
// speaks for it. Otherwise the frame is "Subject: what its main functions do".

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

const emptyIntent = "Empty file."

func (s *source) intent() string {
	own := s.ownDescription()
	hasCode := slices.ContainsFunc(s.members, func(m member) bool { return m.Kind != record.Import && !isExportList(&m) })
	switch {
	case s.isTestFile() && !strings.Contains(strings.ToLower(own), "test"):
		return s.testIntent()
	case own != "" && (!hasCode || hasPrefix(own, "Package ") || s.isTestFile()):
		return own
	case !hasCode || len(s.groups) == 0:
		return s.intentWithoutCode()
	}
	if own != "" && s.isAboutCode(own) {
		return s.completed(own, s.Doc, nil)
	}
	sub := s.subject()
	if routes := s.mainRoutes(func(*member) bool { return true }); len(routes) > 0 {
		return framed(cmp.Or(sub.title, "routes"), "serves "+listRoutes(routes))
	}
	if hasSuffix(sub.title, "command", "program", "script", "task") {
		if help := s.helpText(); help != "" {
			return framed(sub.title, help)
		}
	}
	if sub.speaker != nil && s.commentOf(sub.speaker).text != "" {
		return s.spokenIntent(sub)
	}
	title := s.fullTitle(sub)
	does := s.behaviour(title, sub.speaker, briefly)
	switch {
	case does != "" && (title == "" || isPlainVerb(firstWord(title)) && mentionsWords(does, title)):
		return does
	case title != "":
		return framed(title, inSentence(does))
	}
	return s.description(s.heaviestGroups()[0])
}

// isAboutCode tells a brief comment on the file's purpose from a remark, by the words that it shares with the code.
func (s *source) isAboutCode(comment string) bool {
	if predicate(comment, false) != "" || news(comment, "") > enoughNews {
		return true
	}
	names := []string{s.place.name, s.place.folder}
	for _, d := range take(s.Decls, 5*maxMembers) {
		names = append(names, d.Name)
	}
	return news(comment, strings.Join(names, " ")) < news(comment, "") || !strings.ContainsAny(comment, ",'")
}

// framed returns "Title: concerns.", or the one of them that there is.
func framed(title, concerns string) string {
	concerns = strings.TrimSuffix(concerns, ".")
	if title == "" || concerns == "" {
		return capitalise(title+concerns) + "."
	}
	return capitalise(title) + ": " + concerns + "."
}

// spokenIntent describes a file by the comment of its speaker.
func (s *source) spokenIntent(sub subject) string {
	sentence := s.commentOf(sub.speaker).withoutName(sub.speaker)
	if sub.speaker.Kind == record.Type && hasNews(sub.speaker.Name, sub.title+" "+sentence) {
		sub.title = s.titleOf(sub.speaker) // The comment is of this type, whatever the file is called.
	}
	// A member's comment was written to have its name beside it.
	namesSubject := mentionsWords(sentence, strings.TrimSuffix(sub.title, " "+s.kind(sub.speaker))) || strings.HasPrefix(sentence, sub.speaker.Name+" ")
	if !namesSubject && news(sentence, "") < 2*enoughNews && !strings.Contains(sentence, ": ") {
		sentence = framed(s.fullTitle(sub), inSentence(sentence))
	}
	return s.completed(capitalise(sentence), outline.CommentText(sub.speaker.Decl), sub.speaker)
}

// completed adds to an author's sentence what it lacks: more from the same comment, and then
// from the code. The speaker is nil if the comment is the file's own.
func (s *source) completed(sentence, comment string, speaker *member) string {
	// The file's own comment was written to stand alone, so less of it is enough.
	enough := either(speaker == nil, enoughNews-1, 2*enoughNews-1)
	text := sentence
	// The rest of a function's comment is about its arguments and its result.
	if news(text, s.place.name) < enough+2 && (speaker == nil || speaker.Kind != record.Function) {
		text = strings.TrimSpace(text + " " + sequel(comment, text))
	}
	coversFile := speaker == nil || s.shareOf(speaker) > 0.7
	if coversFile && (news(text, s.place.name) >= enough || speaker != nil && speaker.Kind == record.Function) {
		return text
	}
	more := s.behaviour(text, speaker, style{clause: briefly.clause, total: briefly.total - countWords(text)/2})
	if hasPrefix(more, "Declares ", "Calls ", "Can ", "Offers ", "Provides ", "Holds ") {
		return text
	}
	return strings.TrimSpace(text + " " + more)
}

// fullTitle adds to a subject's title its platform, and the base of its type where that says more.
func (s *source) fullTitle(sub subject) string {
	title := sub.title
	if s.place.platform != "" {
		title += " for " + s.place.platform
	}
	if isNamedType(sub.speaker) && title != "" && s.commentOf(sub.speaker).text == "" {
		if base := s.baseName(sub.speaker); base != "" && s.place.kind == "" && !mentionsWords(base, lastWord(sub.title)) {
			title += ", a kind of " + base
		}
	}
	return title
}

// mainGroups returns the groups that the intent should cover, heaviest first.
func (s *source) mainGroups() []*group {
	groups := slices.DeleteFunc(s.heaviestGroups(), func(g *group) bool {
		return len(g.members) == 0 || g.isTests() || mostly(g.members, isExportList)
	})
	if len(groups) == 0 {
		return nil
	}
	least := 0.2 * groups[0].weight
	return slices.DeleteFunc(groups, func(g *group) bool { return g.weight < least })
}

// behaviour says what the whole file does or holds, beyond what has been said.
func (s *source) behaviour(said string, speaker *member, room style) string {
	groups := s.mainGroups()
	if len(groups) == 0 || s.place.kind == "migration" { // A migration's methods are the same in all.
		return ""
	}
	var heads, leaves []*member
	for _, g := range groups {
		heads = append(heads, g.members...)
		leaves = append(leaves, g.leaves...)
	}
	sortByWeight(heads)
	sortByWeight(leaves)
	if len(groups) > 2 && len(leaves) > 3*maxMembers {
		return listLabels(groups, said)
	}
	// A file of several types is about those, whatever their methods do.
	types := filter(heads, func(m *member) bool {
		return isNamedType(m) && !isError(m) && (m.parent == nil || m.parent.isNamespace())
	})
	isOfTypes := len(types) > 1 && totalWeight(types) > 0.7*totalWeight(heads) && types[0].weight < 0.6*totalWeight(types)
	if isOfTypes && !s.hasMainFunction(leaves) {
		return s.aboutTypes(types, speaker)
	}
	functions := speakingFunctions(groups)
	deeds := s.deedsOf(functions, room)
	deeds = slices.DeleteFunc(deeds, func(d deed) bool {
		onlyRepeats := (d.isQuoted || d.isWeak || len(deeds) == 1) && !hasNews(d.String(), said)
		// Only what other files use is worth adding to an author's sentence.
		isMinor := d.verb == offers || d.object == "" || !d.by.isEntry || d.by == speaker || d.by.lines <= 6
		return onlyRepeats || isMinor && strings.HasSuffix(said, ".")
	})
	if len(deeds) == 0 && len(functions) > 0 {
		deeds = s.steps(functions[0])
	}
	if children := s.rendered(heads[0]); len(children) > 0 {
		deeds = slices.Insert(take(deeds, 3), 0, deed{verb: "renders", object: series(take(children, 3)), by: heads[0]})
	}
	functionsMatter := weightOf(leaves, ofKind(record.Function)) > 0.25*totalWeight(leaves)
	switch {
	case len(deeds) > 0 && (functionsMatter || !deeds[0].isWeak && deeds[0].by.isEntry):
		return sentencesOf("", deeds)
	case mostly(leaves, ofKind(record.Statement)), isAnonymous(leaves[0]), leaves[0].runsItself():
		return s.aboutStatements(leaves)
	case len(types) > 1:
		return s.aboutTypes(types, speaker)
	}
	isNew := func(m *member) bool { return !isAnonymous(m) && !isConstructor(m) && !mentionsWords(said, m.Name) }
	if things := filter(leaves, isNew); len(things) > 0 {
		return either(mostly(things, (*member).isValue), "Holds ", "Declares ") + s.listThings(things, kindNoun(things)) + "."
	}
	if fields := s.fieldsOf(heads[0]); len(fields) > 0 {
		return "Holds " + s.listNames(fields, "fields") + "."
	}
	return ""
}

// hasMainFunction reports whether the weightiest leaf is a public function of no type, which the types then only serve.
func (s *source) hasMainFunction(leaves []*member) bool {
	return leaves[0].Kind == record.Function && leaves[0].Owner == "" && s.isPublic(leaves[0]) && !s.isFactory(leaves[0])
}

// aboutTypes says what the main types are and do if they are few, and otherwise lists them.
func (s *source) aboutTypes(types []*member, speaker *member) string {
	const maxTypes, length = 3, 300
	if totalWeight(take(types, maxTypes)) < 0.6*totalWeight(types) {
		return "Declares " + s.listThings(types, "types") + "."
	}
	var sentences []string
	for _, t := range take(types, maxTypes) {
		methods := filter(t.parts, ofKind(record.Function))
		sortByWeight(methods)
		room := style{clause: briefly.clause, total: briefly.clause, enough: 1}
		switch c := s.commentOf(t); {
		case t == speaker && c.text == "":
			sentences = slices.Insert(sentences, 0, sentencesOf("", s.deedsOf(methods, room)))
		case c.text == "" && len(methods) > 0:
			sentences = append(sentences, sentencesOf(t.Name, s.deedsOf(methods, room)))
		case speaker == nil || t.Name != speaker.Name:
			sentences = append(sentences, c.withName(t))
		}
	}
	return cmp.Or(joinSentences(sentences, length), "Declares "+s.listThings(types, "types")+".")
}

// speakingFunctions orders the functions of groups with those that other files use first, and each group's first before the rest.
func speakingFunctions(groups []*group) (functions []*member) {
	turn := map[*member]float64{}
	for _, g := range groups {
		for i, m := range filter(g.leaves, ofKind(record.Function)) {
			turn[m] = m.weight * either(i == 0, 1.3, 1) * either(m.isEntry, 2.0, 1)
			functions = append(functions, m)
		}
	}
	slices.SortStableFunc(functions, func(a, b *member) int { return cmp.Compare(turn[b], turn[a]) })
	return functions
}

// listLabels lists the labels of the first groups that add to what has been said.
func listLabels(groups []*group, said string) string {
	var labels []string
	length := 0
	for _, g := range groups {
		if hasNews(g.label, said) && length+countWords(g.label) <= briefly.total {
			labels = append(labels, inSentence(g.label))
			length += countWords(g.label)
		}
	}
	if len(labels) == 0 {
		return ""
	}
	return "Covers " + seriesOfClauses(labels) + "."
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
		if m.Name == "__future__" {
			continue
		}
		exports = exports || m.Kind != record.Import || hasPrefix(m.Signature, "export ", "from ", "pub ", "module.exports")
		if m.Kind == record.Import {
			modules = append(modules, cmp.Or(moduleName(m.Name), "its package"))
		}
	}
	modules = distinct(modules)
	switch {
	case len(modules) > 0 && exports:
		return "Re-exports names from " + examples(modules, 4, "modules") + "."
	case len(modules) > 0:
		return "Imports " + examples(modules, 4, "modules") + ", and declares nothing."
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
