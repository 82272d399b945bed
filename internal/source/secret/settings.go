package secret

// This file finds the secrets in settings, and in the examples of documents, where
// a value needs no quotes. It knows no format. It takes every name for that of a
// setting, and reads on to see whether a value follows (setting.go).

import (
	"regexp"
	"strings"
)

var (
	// labelNames and valueNames make one setting of two, as in {name: PASSWORD, value: x}.
	labelNames = setOf("name key id variable parameterkey param-name env-entry-name")
	valueNames = setOf("value default defaultvalue string parametervalue param-value env-entry-value")
)

// maxPairGap is how many bytes may stand between a label and its value.
const maxPairGap = 400

// findInSettings adds what the rules for code leave in settings and documents.
func (s *scanner) findInSettings() {
	var label, unlabelled setting
	for i := 0; i < len(s.text); i++ {
		if !word.has(s.text[i]) {
			continue
		}
		name := span{i, (base64URL | dot).skip(s.text, i, len(s.text))}
		i = name.end
		e, ok := s.readSetting(name)
		switch {
		case !ok:
			s.findAfterLabel(name)
		case labelNames.has(e.name) && e.hasValue() && !s.opensBlock(e):
			s.findSetting(e.name, e)
			s.findSectionKey(e)
			label = e
			label.name = s.slice(e.value)
			s.findLabelled(label, unlabelled)
		case valueNames.has(e.name) && s.arePaired(label, e):
			s.findSetting(label.name, e)
		case valueNames.has(e.name):
			unlabelled = e
		case gradeOfSetting(e.name) > harmless:
			s.findSetting(e.name, e)
			if !e.hasValue() {
				label = e
			}
		}
	}
	s.findInKubernetesSecrets()
	s.findInInserts()
	s.findInTables()
}

// findLabelled finds a value that stands before its label, or in the element that
// the label is an attribute of.
func (s *scanner) findLabelled(label, earlier setting) {
	if gradeOfSetting(label.name) == harmless {
		return
	}
	if s.arePaired(earlier, label) && s.at(earlier.at-1) != '<' {
		s.findSetting(label.name, earlier)
	}
	if label.quoted && s.at(label.value.start-2) == '=' {
		if value, ok := s.readElement(label.value.end); ok {
			s.findSetting(label.name, setting{value: value, quoted: true})
		}
	}
}

// itemBreak matches the end of an object or an element, or the start of a list's item.
var itemBreak = regexp.MustCompile(`\}|/>|\n\s*- |\n\[|</(?:data|property|setting|string)>`)

// arePaired reports whether two settings are of one item, or the second is in the first.
func (s *scanner) arePaired(first, second setting) bool {
	if first.name == "" || second.at-first.at > maxPairGap {
		return false
	}
	if first.leads && second.leads && !first.quoted {
		deeper := s.column(second.at) - s.column(first.at)
		if deeper < 0 || deeper == 0 && !first.hasValue() {
			return false
		}
	}
	isAttribute := second.quoted && s.at(second.value.start-2) == '='
	if isAttribute && strings.Contains(s.text[first.at:second.at], "<") {
		return false
	}
	return !itemBreak.MatchString(s.text[min(first.value.end, second.at):second.at])
}

// findSetting adds the value of e, if it is a secret under the name.
func (s *scanner) findSetting(name string, e setting) {
	g := gradeOfSetting(name)
	switch {
	case g == harmless:
	case s.opensBlock(e):
		s.findInBlock(name, g, e)
	case !e.quoted && s.at(e.value.start) == '[', !e.hasValue() && e.leads:
		s.findInList(name, g, e)
	case e.hasValue() && (e.quoted || !s.isExpression(e.value) && !s.isOperand(e.value)) && isSecretSetting(name, g, s.slice(e.value)):
		s.add(e.value.start, e.value.end)
	}
}

// opensBlock reports whether the value is on the lines below, after "|", ">-" or "<<EOT".
func (s *scanner) opensBlock(e setting) bool {
	return e.leads && !e.quoted && blockOpening.MatchString(s.slice(e.value))
}

var blockOpening = regexp.MustCompile(`^(?:[|>][-+\d]{0,2}|<<-?\w+|"""|''')$`)

// findInBlock adds the lines of a block scalar, a heredoc or a long string.
func (s *scanner) findInBlock(name string, g grade, e setting) {
	opening := s.slice(e.value)
	lines := s.linesBelow(e.value.end, s.column(e.at))
	if closing := strings.TrimLeft(opening, "<-"); !in(opening[0], "|>") {
		lines = s.linesUntil(e.value.end, closing)
	}
	isSecret := false
	for line := range lines {
		text := s.slice(line)
		if hasPrefix(text, "-----") {
			continue
		}
		isSecret = isSecret || isSecretSetting(name, g, text)
		if !isSecret {
			return
		}
		s.add(line.start, line.end)
	}
}

var listItem = regexp.MustCompile(`"([^"\n]*)"|'([^'\n]*)'|([^\s,\[\]]+)`)

// findInList finds the secrets in brackets, or in the items or the lone word below a name.
func (s *scanner) findInList(name string, g grade, e setting) {
	if _, last := cutLastWord(name); oneOf(last, "secrets", "credentials") {
		g = possible // Such a list names the secrets that a service may use.
	}
	var items []span
	if e.hasValue() {
		list, _, closed := strings.Cut(s.clip(e.value.start, e.value.start+4*maxBare), "]")
		if !closed || strings.ContainsAny(list, "{(") || !strings.ContainsAny(list, `,"'`) {
			return
		}
		for _, match := range listItem.FindAllStringIndex(list, -1) {
			items = append(items, span{e.value.start + match[0], e.value.start + match[1]})
		}
	} else if s.previous(e.value.start) == ':' {
		items = s.itemsBelow(e)
	}
	for _, item := range items {
		item = s.unquote(item)
		if item.start < item.end && !s.isOperand(item) && isSecretSetting(name, g, s.slice(item)) {
			s.add(item.start, item.end)
		}
	}
}

// itemsBelow returns the one-word items of the YAML list below a name, or its lone word.
func (s *scanner) itemsBelow(e setting) (items []span) {
	column := s.column(e.at)
	for line := range s.linesBelow(e.value.end, column-1) {
		if strings.HasPrefix(s.slice(line), "- ") {
			line = s.trim(span{line.start + 1, line.end})
		} else if s.column(line.start) <= column || s.at(line.start-1) == '\t' {
			break
		}
		if text := s.slice(line); blank.occurs(text) || hasSuffix(text, ":") {
			break
		}
		items = append(items, line)
	}
	return items
}

var (
	secretKind = regexp.MustCompile(`(?m)^[ -]*"?kind"?: *["']?Secret\b`)
	secretData = regexp.MustCompile(`(?m)^ *("?(?:data|stringData)"?): *\{?`)
	dataEntry  = regexp.MustCompile(`^["']?[\w.-]+["']?:(?: +|$)`)
)

// findInKubernetesSecrets adds all the data of a Secret, whatever its names are.
func (s *scanner) findInKubernetesSecrets() {
	start := 0
	for document := range strings.SplitAfterSeq(s.text, "\n---") {
		if strings.Contains(document, "Secret") && secretKind.MatchString(document) {
			done := 0
			for _, match := range secretData.FindAllStringSubmatchIndex(document, -1) {
				if start+match[2] >= done {
					done = s.findInSecretData(start+match[2], start+match[1])
				}
			}
		}
		start += len(document)
	}
}

// findInSecretData adds the values below the name that starts at name, and returns their end.
func (s *scanner) findInSecretData(name, end int) int {
	column := -1
	for line := range s.linesBelow(end, s.column(name)) {
		end = line.end
		if column < 0 {
			column = s.column(line.start)
		}
		if s.column(line.start) <= column {
			line.start += len(dataEntry.FindString(s.slice(line)))
		}
		if line.start < line.end && s.at(line.end-1) == ',' {
			line.end--
		}
		line = s.unquote(line)
		if value := s.slice(line); value != "" && value[0] != '#' && !blockOpening.MatchString(value) && !isPlaceholder(value) {
			s.add(line.start, line.end)
		}
	}
	return end
}
