package secret

// This file finds the values in a column whose heading is a name such as password.

import (
	"regexp"
	"strings"
)

var (
	insertColumns = regexp.MustCompile(`(?i)^\(([^()]+)\)\s*values\s*`)
	rowToken      = regexp.MustCompile(`^(?:'(?:[^']|'')*'|[^'(),;]+|[(),])`)
)

// findInInserts finds what SQL inserts into a column such as password.
func (s *scanner) findInInserts() {
	for i := 0; i < len(s.text); i++ {
		if s.text[i]|0x20 != 'i' || !hasPrefix(s.text[i:], "insert into") {
			continue
		}
		open := i + strings.IndexByte(s.clip(i, i+maxBare), '(')
		if open < i {
			continue
		}
		if match := insertColumns.FindStringSubmatch(s.clip(open, open+maxLiteral)); match != nil {
			i = s.findInRows(strings.Split(match[1], ","), open+len(match[0])) - 1
		}
	}
}

// findInRows reads the rows of values from i on, and returns their end.
func (s *scanner) findInRows(columns []string, i int) int {
	var depth, column int
	for {
		token := rowToken.FindString(s.clip(i, i+maxLiteral))
		switch {
		case token == "", depth == 0 && alnum.occurs(token):
			return i
		case token == "(":
			depth++
		case token == ")":
			depth--
		case token == "," && depth == 0:
			column = 0
		case token == "," && depth == 1:
			column++
		case token[0] == '\'' && column < len(columns):
			s.findSetting(strings.Trim(columns[column], " \t\r\n\"`[]"), setting{value: span{i + 1, i + len(token) - 1}, quoted: true})
		}
		i += len(token)
	}
}

// findInTables finds the cells below such a heading in the tables of Markdown.
func (s *scanner) findInTables() {
	var headings []string
	for line := range s.linesAfter(0) {
		if s.text[line.start] != '|' {
			headings = nil
			continue
		}
		cells := strings.Split(s.slice(line), "|")
		if headings == nil {
			headings = cells
			continue
		}
		start := line.start
		for i, cell := range cells[:min(len(cells), len(headings))] {
			value := s.unquote(s.trim(span{start, start + len(cell)}))
			heading := strings.Trim(headings[i][:min(len(headings[i]), maxName)], " *`")
			if gradeOf(heading) == certain && !blank.occurs(s.slice(value)) {
				s.findSetting(strings.ReplaceAll(heading, " ", "_"), setting{value: value, quoted: true})
			}
			start += len(cell) + len("|")
		}
	}
}
