package outline

import (
	"regexp"
	"strings"

	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:       "markdown",
	version:    "1",
	extensions: []string{".md", ".markdown", ".mdx", ".mdown", ".mkd"},
	read:       readMarkdown,
	masking:    secret.Prose,
	Traits:     Traits{Class: Document, Title: "Markdown", Form: Prose},
})

var (
	markdownHeading = regexp.MustCompile(`^(?:(#{1,6})[ \t]+(.*?)(?:[ \t]+#+)?|<h([1-6])\b[^>]*>(.*)</h[1-6]>)$`)
	// notParagraph matches the start of a list, a table, a link's definition, a directive
	// or a note in a quotation.
	notParagraph = regexp.MustCompile(`^(?:[-*+] |\d+[.)] |\||\[[^\]]+\]:|> *(?:#|\*\*|\[!)|:::|!!!|\{[{%]|import .*['"]|export (?:const|default|function) )`)
)

func readMarkdown(f *File) *rawFile {
	s := &sections{File: f}
	lines := f.textLines()
	for i := s.addFrontMatter(lines); i < len(lines); i++ {
		line := lines[i]
		if line.text == "" {
			continue
		}
		if level, title := markdownTitle(line); level > 0 {
			s.addHeading(level, line.span, title)
			continue
		}
		if last, ok := endOfVerbatim(lines, i); ok {
			s.addText(span{line.Start, lines[last].End})
			i = last
			continue
		}
		first := i
		for i+1 < len(lines) && !endsParagraph(lines[i+1]) {
			i++
		}
		paragraph := span{line.Start, lines[i].End}
		switch {
		case line.indent >= 4 || notParagraph.MatchString(line.text) || isRule(line.text, "-*_"):
			s.addText(paragraph)
		case i+1 < len(lines) && isRule(lines[i+1].text, "=-") && i-first < 2:
			i++
			level := 1 + strings.IndexByte("=-", lines[i].text[0])
			s.addHeading(level, span{line.Start, lines[i].End}, paragraph)
		default:
			s.addParagraph(paragraph)
		}
	}
	return f.documentFile(s.decls)
}

// addFrontMatter adds the settings at the top of a page, and returns the line after
// them. A title there heads the whole page, and a description is its first prose.
func (s *sections) addFrontMatter(lines []textLine) int {
	if len(lines) == 0 || lines[0].text != "---" && lines[0].text != "+++" {
		return 0
	}
	values := map[string]span{}
	for i, line := range lines[1:] {
		if line.text == lines[0].text {
			whole := span{0, line.End}
			if title, ok := values["title"]; ok {
				s.addHeading(0, whole, title)
			}
			if description, ok := values["description"]; ok {
				s.addText(whole)
				s.addParagraph(description)
			}
			s.addText(whole)
			return i + 2
		}
		if at := strings.IndexAny(line.text, ":="); at > 0 && line.indent == 0 {
			value := strings.TrimLeft(line.text[at+1:], ` "'`)
			start := line.End - len(value)
			values[strings.TrimSpace(line.text[:at])] = span{start, start + len(strings.TrimRight(value, `"'`))}
		}
	}
	return 0
}

// markdownTitle returns the level and the words of a heading of one line, or 0.
func markdownTitle(line textLine) (level int, title span) {
	if line.indent >= 4 || !hasPrefix(line.text, "#", "<h") {
		return 0, span{}
	}
	switch m := markdownHeading.FindStringSubmatchIndex(line.text); {
	case m == nil:
		return 0, span{}
	case m[2] >= 0:
		return m[3], span{line.Start + m[4], line.Start + m[5]}
	default:
		return int(line.text[m[6]] - '0'), span{line.Start + m[8], line.Start + m[9]}
	}
}

// fenceOf returns the run of backticks or tildes that opens a block of code, if any.
func fenceOf(text string) string {
	if !hasPrefix(text, "```", "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "```") {
		return ""
	}
	return text[:len(text)-len(info)]
}

// endOfVerbatim returns the last line of the code or the comment that begins at a line.
func endOfVerbatim(lines []textLine, first int) (last int, ok bool) {
	fence := fenceOf(strings.TrimLeft(lines[first].text, "-*+0123456789. "))
	if fence == "" && !strings.HasPrefix(lines[first].text, "<!--") {
		return 0, false
	}
	for i := first; i < len(lines); i++ {
		text := lines[i].text
		closesFence := i > first && strings.HasPrefix(text, fence) && isRule(text, "`~")
		if fence != "" && closesFence || fence == "" && strings.Contains(text, "-->") {
			return i, true
		}
	}
	return len(lines) - 1, true
}

func endsParagraph(line textLine) bool {
	level, _ := markdownTitle(line)
	return line.text == "" || level > 0 || isRule(line.text, "=-") || hasPrefix(line.text, "```", "~~~", "<!--", "- ", "* ", "1. ")
}
