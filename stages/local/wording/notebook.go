package wording

// This file describes a notebook by the headings of its Markdown cells.

import (
	"slices"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/stages/outline"
)

const (
	maxSections    = 12
	maxHeadingSize = 80
)

func describeNotebook(f *outline.File, at place, groups [][]int) record.Answer {
	headings := plainHeadings(f.NotebookHeadings())
	titles, sections := notebookSections(f, headings)
	if len(sections) > 1 {
		groups = sections
	}
	answer := describeCode(f, at, groups)
	if len(sections) > 1 {
		labelByTitles(answer.Groups, titles)
	}
	switch {
	case len(headings) > 0:
		answer.Intent = intentOfHeadings(headings)
	case len(f.Decls) > 0:
		answer.Intent = "Notebook: " + inSentence(strings.Replace(answer.Intent, ": ", ", which ", 1))
	case answer.Intent != emptyIntent:
		answer.Intent = "Notebook without code."
	}
	return answer
}

// headingMarkup matches tags, the targets of links, emphasis and a leading number.
var headingMarkup = lazy.Regexp("<[^<>]*>|\\]\\([^()]*\\)|[\\[\\]*`#]|^\\d+[.)][\\d.]* ")

func plainHeadings(headings []outline.Heading) []outline.Heading {
	var plain []outline.Heading
	for _, h := range headings {
		h.Text = strings.Join(strings.Fields(headingMarkup().ReplaceAllString(h.Text, "")), " ")
		h.Text = strings.TrimRight(h.Text, ".: ")
		if strings.ContainsFunc(h.Text, unicode.IsLetter) && len(h.Text) <= maxHeadingSize {
			plain = append(plain, h)
		}
	}
	return plain
}

// intentOfHeadings names the title and the highest headings below it. The first
// heading is the title only if it stands above all the others.
func intentOfHeadings(headings []outline.Heading) string {
	first := headings[0]
	title := `Notebook on "` + first.Text + `"`
	if len(headings) == 1 {
		return title + "."
	}
	highest := slices.MinFunc(headings[1:], func(a, b outline.Heading) int { return a.Level - b.Level }).Level
	var topics []string
	for i, h := range headings {
		if h.Level == highest || i == 0 && h.Level > highest {
			topics = append(topics, `"`+h.Text+`"`)
		}
	}
	if first.Level >= highest {
		return "Notebook covering " + examples(topics, 3, "sections") + "."
	}
	if len(topics) > 1 && listed("setup imports introduction contents", strings.ToLower(strings.Trim(topics[0], `"`))) {
		topics = topics[1:]
	}
	return title + ", covering " + examples(topics, 3, "sections") + "."
}

// notebookSections groups the units by the headings above them, down to the first
// level that makes three groups, as long as they are not too many.
func notebookSections(f *outline.File, headings []outline.Heading) (titles []string, sections [][]int) {
	for level := 1; level <= 6 && len(sections) < 3; level++ {
		finerTitles, finer := sectionsAtLevel(f, headings, level)
		if len(finer) > maxSections {
			break
		}
		titles = finerTitles
		sections = finer
	}
	return titles, sections
}

func sectionsAtLevel(f *outline.File, headings []outline.Heading, level int) (titles []string, sections [][]int) {
	title := ""
	isNew := true
	for i, decls := range f.Units() {
		for ; len(headings) > 0 && headings[0].Line < f.Decls[decls[0]].Line; headings = headings[1:] {
			if headings[0].Level <= level {
				title = headings[0].Text
				isNew = true
			}
		}
		if isNew {
			titles = append(titles, title)
			sections = append(sections, nil)
			isNew = false
		}
		last := len(sections) - 1
		sections[last] = append(sections[last], i+1)
	}
	return titles, sections
}

// labelByTitles labels each group by its title, if that makes a label and no other group has it.
func labelByTitles(groups []record.Group, titles []string) {
	for i, title := range titles {
		label := capitalise(title)
		isTaken := slices.ContainsFunc(groups, func(g record.Group) bool { return takenKey(g.Label) == takenKey(label) })
		if title != "" && countWords(label) <= maxLabelWords && !isTaken {
			groups[i].Label = label
		} else if title != "" {
			groups[i].Description = `Holds the code of "` + title + `".`
		}
	}
}
