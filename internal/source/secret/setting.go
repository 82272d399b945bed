package secret

// This file reads one setting, in the syntax of any format.

import (
	"iter"
	"regexp"
	"strings"
)

// A setting is a name and its value.
type setting struct {
	name   string
	at     int  // where the name starts
	value  span // without its quotes, and empty if the line ends first
	quoted bool // the value is delimited, and so is no expression
	leads  bool // the name is the first on its line
}

func (e setting) hasValue() bool { return e.value.start < e.value.end }

// leadingWords may stand before the name that leads a line.
var leadingWords = setOf("export env arg set setenv override variable")

// readSetting reads the value after a name, if one follows.
func (s *scanner) readSetting(name span) (e setting, ok bool) {
	e = setting{name: s.slice(name), at: name.start}
	if len(e.name) > 2*maxName {
		return e, false
	}
	if s.at(name.start-1) == '<' {
		e.quoted = true
		e.value, ok = s.readElement(name.end)
		return e, ok
	}
	end := s.skipAny(name.end, "\"'`\\]*")
	i := s.skipBlanks(end)
	operator := settingOperator(s.clip(i, i+2))
	e.leads = s.leadsLine(name.start)
	if operator == "" && s.atAny(i, ",\r\n") && s.hasAt(max(0, name.start-2), "--") {
		e.value = s.readNextItem(i)
		return e, e.hasValue()
	}
	if operator == "" && (i == end || !e.leads) {
		return e, false
	}
	i += len(operator)
	if s.hasAt(i, "** ") { // **Password:** x
		i += len("**")
	}
	i = s.skipBlanks(i)
	if s.at(i) == '{' && s.atAny(i+1, " \"\r\n") {
		// The value is an object, or the body of a block such as: variable "password" {
		return setting{name: e.name, at: e.at, value: span{i, i}}, true
	}
	if e.leads && s.atAny(i, "&!") {
		i += len(yamlPrefix.FindString(s.clip(i, i+maxName)))
	}

	// outer is the quote of a string that holds both the name and the value.
	var outer byte
	if isQuote(s.at(name.start-1)) && end == name.end {
		outer = s.at(name.start - 1)
	}
	if body, after, isLiteral := s.readLiteral(i, outer); isLiteral && !s.atAny(i, "@#") {
		e.value = body
		e.quoted = true
		return e, operator != "" || s.atAny(s.skipBlanks(after), ";#\r\n")
	}
	isTight := s.text[name.end:i] == "="
	if !e.leads || outer != 0 || isTight && s.isOneOfSeveral(name, i) {
		e.value = s.readWord(name, i)
		return e, e.hasValue() && s.isInlineSetting(e, operator, isTight)
	}
	if s.style == PlainSource && operator != ":" && !isTight {
		return e, false // This assigns a variable, or declares one.
	}
	e.value = s.readRestOfLine(i)
	if operator != "" {
		// A colon before a line that starts with a tab is that of a rule of make.
		return e, operator != ":" || !s.hasAt(e.value.end, "\n\t") || s.at(name.start-1) != '\n'
	}
	value := s.slice(e.value)
	// With no operator, only a name and one word are a setting, as in: requirepass x.
	isSentence := s.style == Prose && !upper.all(e.name[len(e.name)-1:]) && !directives.has(e.name)
	return e, value != "" && !blank.occurs(value) && !hasSuffix(value, ".", ":") && !isSentence
}

// yamlPrefix matches an anchor or a standard tag.
var yamlPrefix = regexp.MustCompile(`^(?:&[\w-]+ +|!!\w+ +)`)

func settingOperator(text string) string {
	switch {
	case text == "::", text == "==", text == "":
		return ""
	case text == ":=", text == "?=", text == "=>":
		return text
	case in(text[0], ":="):
		return text[:1]
	}
	return ""
}

// leadsLine reports whether only indentation, bullets, quotes, comment markers and a
// word such as "export" stand before i.
func (s *scanner) leadsLine(i int) bool {
	for limit := i - maxName; i > limit && s.atAny(i-1, " \t+-*#;/\"'`"); {
		i--
	}
	before := s.wordBefore(i)
	return s.at(i-1) == '\n' || leadingWords.has(before) && s.startsLine(i-len(before))
}

// isOneOfSeveral reports whether name=value may have more after it on its line, as a
// variable or a flag has in a command, and a part of a connection string.
func (s *scanner) isOneOfSeveral(name span, value int) bool {
	rest := s.slice(s.readRestOfLine(value))
	inCommand := !lower.occurs(s.slice(name)) || s.hasAt(max(0, name.start-2), "--")
	return inCommand && blank.occurs(rest) || strings.Contains(rest, ";") && strings.Contains(rest, "=")
}

// isInlineSetting tells a setting in the middle of a line from code and from a sentence.
func (s *scanner) isInlineSetting(e setting, operator string, isTight bool) bool {
	before := s.previous(e.at)
	switch operator {
	case "=":
		isArgument := before == '(' || before == ',' && s.at(e.at-1) == ' '
		return isTight && !isArgument || before == ';'
	case ":":
		isSpaced := s.at(e.value.start-1) == ' ' || isQuote(before)
		return isSpaced && in(before, "{,(/\"'`") && s.atAny(s.skipBlanks(e.value.end), ",})\"'`\r\n")
	}
	return false
}

// readWord reads a value that ends at a blank, or where the next item starts.
func (s *scanner) readWord(name span, start int) span {
	stops := "\"'`\\;,<)}"
	if s.atAny(name.start-1, "?&") {
		stops += "&#"
	}
	end := start
	for end < start+maxBare && s.at(end) > ' ' && !s.atAny(end, stops) {
		end++
	}
	return span{start, end}
}

// readRestOfLine reads a value up to a comment or the end of its line.
func (s *scanner) readRestOfLine(start int) span {
	end := start
	for !s.atAny(end, "\r\n") && (!blank.has(s.at(end-1)) || !s.atAny(end, "#;") || end == start && s.at(end+1) > ' ') {
		end++
	}
	return span{start, start + len(strings.TrimRight(s.text[start:end], " \t,;\\"))}
}

// readNextItem reads the argument that a YAML list gives to a flag, on the line after i.
func (s *scanner) readNextItem(i int) span {
	item := s.skipSpace(i)
	if !s.hasAt(item, "- ") {
		return span{}
	}
	value := s.unquote(s.readRestOfLine(item + len("- ")))
	if s.at(value.start) == '-' {
		return span{} // another flag
	}
	return value
}

// readElement reads the text of the XML element whose opening tag goes on at i.
func (s *scanner) readElement(i int) (text span, ok bool) {
	tag, rest, _ := strings.Cut(s.clip(i, i+4*maxBare), ">")
	start := i + len(tag) + 1
	closing := "</"
	if inner, isData := strings.CutPrefix(rest, "<![CDATA["); isData {
		start += len(rest) - len(inner)
		rest = inner
		closing = "]]>"
	}
	body, _, closed := strings.Cut(rest, closing)
	if !closed || hasSuffix(tag, "/") || closing == "</" && strings.Contains(body, "<") {
		return span{}, false
	}
	return s.trim(span{start, start + len(body)}), true
}

// linesAfter yields the lines after the one that holds i, trimmed, without the empty ones.
func (s *scanner) linesAfter(i int) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := i
		for text := range strings.Lines(s.text[i:]) {
			line := s.trim(span{start, start + len(text)})
			if start > i && line.start < line.end && !yield(line) {
				return
			}
			start += len(text)
		}
	}
}

// linesBelow yields the lines after i while they are indented beyond a column.
func (s *scanner) linesBelow(i, column int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for line := range s.linesAfter(i) {
			if s.column(line.start) <= column || !yield(line) {
				return
			}
		}
	}
}

// linesUntil yields the lines after i up to a closing mark, if that comes soon.
func (s *scanner) linesUntil(i int, closing string) iter.Seq[span] {
	end := i + strings.Index(s.clip(i, i+maxLiteral), closing)
	return func(yield func(span) bool) {
		for line := range s.linesAfter(i) {
			if line.start >= end || !yield(span{line.start, min(line.end, end)}) {
				return
			}
		}
	}
}

// column returns how far into its line i is, up to a limit. An opening quote counts
// as part of what starts at i.
func (s *scanner) column(i int) int {
	if isQuote(s.at(i - 1)) {
		i--
	}
	before := s.clip(i-maxBare, i)
	return len(before) - strings.LastIndexByte(before, '\n') - 1
}

func (s *scanner) skipAny(i int, set string) int {
	for limit := i + 4; i < limit && s.atAny(i, set); {
		i++
	}
	return i
}

func (s *scanner) trim(at span) span {
	text := strings.TrimLeft(s.slice(at), " \t\r\n")
	start := at.end - len(text)
	return span{start, start + len(strings.TrimRight(text, " \t\r\n"))}
}

func (s *scanner) unquote(at span) span {
	if at.end-at.start >= 2 && isQuote(s.at(at.start)) && s.at(at.end-1) == s.at(at.start) {
		return span{at.start + 1, at.end - 1}
	}
	return at
}
