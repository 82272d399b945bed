package secret

// This file finds the values whose names are more than one word: a label such as
// "API key", or a key and the section that it is in.

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// labelStart matches a line up to the end of a label of two to four words.
	labelStart = regexp.MustCompile("^[\\s>#*+`\\d.-]*((?:[\\w-]+ ){1,3}[\\w-]+)$")
	// labelValue matches the rest of the line, if that is one word and maybe a remark.
	labelValue = regexp.MustCompile("^[*`]*:[*_]* +(?:\\*\\*(\\S+)\\*\\*|[`\"']?([^\\s`\"']*[^\\s`\"'.,;])[`\"']?)\\.?(?: +[(#].*)?\\s*$")
	// keySections make a secret of the setting "key" in them.
	keySections = setOf("encrypt encryption crypto cipher aes hmac jwt signing api license licence")
)

// findAfterLabel reads "- **API key**: x", where last is the label's last word.
func (s *scanner) findAfterLabel(last span) {
	if s.style == PlainSource || s.at(last.start-1) != ' ' || s.at(s.skipAny(last.end, "*`")) != ':' {
		return
	}
	own := gradeOfSetting(s.slice(last))
	if own == harmless {
		return
	}
	label := labelStart.FindStringSubmatch(s.lineBefore(last.end))
	rest, _, _ := strings.Cut(s.clip(last.end, last.end+maxBare), "\n")
	match := labelValue.FindStringSubmatchIndex(rest)
	if label == nil || match == nil {
		return
	}
	name := strings.ReplaceAll(label[1], " ", "_")
	// An example of code declares a name in this way: let token: AuthToken.
	isDeclaration := lower.has(name[0]) && gradeOfSetting(name) == own && !strings.ContainsAny(label[0], "-*")
	value := span{last.end + max(match[2], match[4]), last.end + max(match[3], match[5])}
	if !isDeclaration && !isSentenceWord(s.slice(value)) {
		s.findSetting(name, setting{value: value})
	}
}

// findSectionKey judges a setting that is only called "key" by its section.
func (s *scanner) findSectionKey(e setting) {
	if !e.leads || !oneOf(e.name, "key") {
		return
	}
	_, section := cutLastWord(strings.TrimRight(s.sectionOf(e), " :={]\"'"))
	if value := s.slice(e.value); keySections.has(section) || alnum.all(value) && len(value) >= 8 && looksRandom(value) {
		s.findSetting("secret_key", e)
	}
}

// sectionOf returns the line that opens the mapping or the section of a setting, if it is near.
func (s *scanner) sectionOf(e setting) string {
	column := s.column(e.at)
	above := strings.Split(s.clip(e.at-column-maxPairGap, max(0, e.at-column)), "\n")
	for _, line := range slices.Backward(above) {
		text := strings.TrimSpace(line)
		isOuter := text != "" && text[0] != '#' && blank.skip(line, 0, column) < column
		if isOuter || hasPrefix(text, "[") {
			return text
		}
	}
	return ""
}
