package wording

// This file chooses what a file is about, and which member may speak for it.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// A subject is what a file is about.
type subject struct {
	// title names it in a sentence, as in "the prune command" or "S3 config".
	title string
	// speaker is the member that the file is named after, or that is most of the file.
	// Only its comment may stand for the file. It may be nil.
	speaker *member
}

// genericNames need their folder's name to say what they are about.
var genericNames = words.Set(`
	api app base builder client common config configuration const constants consts context core data decoder defs driver encoder entry
	error errors exceptions extensions factory format func funcs functions handler handlers helper helpers impl interface interfaces
	file index item key kind list manager misc node model models object options parser provider read reader routes schema server service settings setup shared state
	store support tools tree type types typing util utilities utils views write writer`)

func (s *source) subject() subject {
	speaker := s.speaker()
	return subject{title: s.title(speaker), speaker: speaker}
}

// speaker returns the member that the file is named after, if it is a fair part of the
// file, or else the one that is most of it, or nil.
func (s *source) speaker() *member {
	candidates := filter(s.leading, func(m *member) bool {
		return !isAnonymous(m) && !isMain(m) && !m.isTest && (m.parent == nil || m.parent.isNamespace())
	})
	candidates = append(candidates, s.splitTypes()...)
	offersSeveral := s.publicCount() > 1
	names := []string{nameKey(s.place.name), nameKey(s.place.name + s.place.kind), nameKey(s.place.folder + s.place.name)}
	var best *member
	var highest float64
	for i, m := range candidates {
		isHelper := m.Kind == record.Function && !m.isEntry
		needed := 0.75
		switch {
		case m.Name != "" && slices.Contains(names, nameKey(m.Name)):
			needed = either(m.Kind == record.Type, 0.03, 0.2)
		case i > 3 && len(m.parts) == 0, m.Kind != record.Type && offersSeveral, isHelper:
			continue
		case m.Kind == record.Type && s.place.name != "" && !isPlural(s.place.name) && (mentionsWords(m.Name, s.place.name) || mentionsWords(s.place.name, m.Name)):
			needed = 0.45
		}
		if score := s.shareOf(m) - needed; score > highest {
			best = m
			highest = score
		}
	}
	return best
}

// publicCount counts the functions that the file offers to others.
func (s *source) publicCount() int {
	return len(filter(s.leading, func(m *member) bool { return m.Owner == "" && m.lines > 5 && m.isEntry }))
}

// splitTypes returns the types whose members lie in several groups, or in a namespace.
func (s *source) splitTypes() (types []*member) {
	for i := range s.members {
		m := &s.members[i]
		if m.Kind == record.Type && len(m.parts) > 0 && !m.isNamespace() && !m.isTest && (m.parent == nil || m.parent.isNamespace()) {
			types = append(types, m)
		}
	}
	slices.SortStableFunc(types, func(a, b *member) int { return len(b.parts) - len(a.parts) })
	return take(types, 4)
}

// shareOf returns how much of the file's code is a member, its constructors, or the private code that they use.
func (s *source) shareOf(speaker *member) float64 {
	seen := make([]bool, len(s.members))
	queue := []*member{speaker}
	for i := range s.members {
		m := &s.members[i]
		isMaker := m.parent == nil && m.Kind == record.Function && hasPrefix(m.Name, "New", "new", "Parse", "create")
		makesSpeaker := isMaker && speaker.Kind == record.Type && strings.HasSuffix(strings.ToLower(m.Name), strings.ToLower(speaker.Name))
		isNamesake := m.Name == speaker.Name && m.Owner == speaker.Owner
		if makesSpeaker || isNamesake {
			queue = append(queue, m)
		}
	}
	lines := 0
	for len(queue) > 0 {
		m := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if seen[m.index] || m.Kind == record.Import || m.isTest {
			continue
		}
		seen[m.index] = true
		lines += m.lines
		queue = append(queue, m.parts...)
		for _, index := range m.Uses {
			if used := &s.members[index]; !s.isPublic(used) || used.Kind != record.Function && len(used.parts) == 0 {
				queue = append(queue, used)
			}
		}
	}
	return float64(lines) / float64(max(1, s.codeLines))
}

// title names the file's subject from its path, and from its speaker where that has the fuller name.
func (s *source) title(speaker *member) string {
	at := s.place
	parts := s.nameInWords()
	isThing := speaker != nil && (speaker.Kind == record.Type || s.isComponent(speaker))
	hasFullerName := isThing && (len(parts) < 2 || mentionsWords(speaker.Name, at.name))
	if hasFullerName && s.shareOf(speaker) > 0.5 {
		if own := s.spell(speaker.Name); len(own) > 1 || len(parts) == 0 {
			parts = own
		}
	}
	kind := s.kind(speaker)
	if len(parts) == 0 {
		return kind
	}
	switch last := len(parts) - 1; {
	case listed("util utils", parts[last]):
		parts[last] = "utilities"
	case kind == "routes" && listed("views urls router", parts[last]):
		parts[last] = kind
	}
	title := strings.Join(parts, " ")
	isGeneric := !slices.ContainsFunc(parts, func(word string) bool { return !genericNames[word] })
	if folder := s.inWords(at.folder); isGeneric && folder != "" && countWords(folder) <= 3 && !repeatsWord(folder+" "+title) {
		title = singular(folder) + " " + title
	}
	if kind != "" && !repeatsWord(lastWord(title)+" "+lastWord(kind)) && !mentionsWords(title, lastWord(kind)) {
		title += " " + kind
	}
	return title
}

// nameInWords spells the file's name. One that runs its words together, as colorpicker.cpp
// does, is parted where the file's declarations part it.
func (s *source) nameInWords() []string {
	name := s.place.name
	parts := s.spell(name)
	if len(parts) != 1 || len(name) < 7 || dictionary()[name] != (entry{}) {
		return parts
	}
	known := map[string]bool{}
	for _, d := range take(s.Decls, 10*maxMembers) {
		for _, declared := range [...]string{d.Name, d.Owner} {
			if strings.EqualFold(declared, name) && declared != name {
				return s.spell(declared)
			}
		}
		for word := range words.All(d.Name) {
			known[strings.ToLower(word)] = true
		}
	}
	isWord := func(word string) bool { return known[word] || genericNames[word] }
	for cut := 3; cut <= len(name)-3 && !known[name] && !known[singular(name)]; cut++ {
		if isWord(name[:cut]) && (isWord(name[cut:]) || isAgent(name[cut:])) {
			return s.spell(name[:cut] + "_" + name[cut:])
		}
	}
	return parts
}

// isAgent reports whether a word names what does a known verb, as "saver" does.
func isAgent(word string) bool {
	stem, ok := strings.CutSuffix(word, "er")
	return ok && (verbOf(stem) != nil || verbOf(stem+"e") != nil)
}

// kind says what sort of thing the file is, by its code or else by its folder.
func (s *source) kind(speaker *member) string {
	// A package of Go, or a command's own folder, holds helpers too.
	mayBeHelper := s.Language == "go" && listed("command controller", s.place.kind) || s.place.kind == "command" && s.place.folder != ""
	switch {
	case s.isRouter():
		return "routes"
	case speaker != nil && s.isComponent(speaker):
		return either(s.place.kind == "page", "page", "component")
	case speaker != nil && isHook(speaker) && !strings.Contains(s.place.name, "-"):
		return "hook"
	case speaker != nil && strings.HasSuffix(s.baseName(speaker), "Command"), s.imports("cobra") && s.helpText() != "":
		return "command"
	case s.place.isExample:
		return "example"
	case mayBeHelper && s.helpText() == "":
		return ""
	case s.place.kind != "" && !listed("component hook", s.place.kind):
		return s.place.kind
	case s.place.isPackage:
		return ""
	case slices.ContainsFunc(s.leading, func(m *member) bool { return isMain(m) && m.Kind == record.Function }):
		return "program"
	case hasPrefix(s.Text, "#!/", "#! ") || s.Language == "bash":
		return "script"
	}
	return ""
}

// isRouter reports whether most of the file's functions are decorated as routes.
func (s *source) isRouter() bool {
	var routes, others int
	for _, m := range s.leading {
		if m.Kind != record.Function {
			continue
		}
		marks := strings.TrimSpace(s.marksOf(m))
		if hasPrefix(marks, "@") && (strings.Contains(marks, `("/`) || strings.Contains(marks, `('/`)) || isRoute(m) {
			routes++
		} else {
			others++
		}
	}
	return routes > 0 && routes >= others
}
