package documents

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/stages/outline"
)

// describeProse words a document by its title, its main sections and their first sentences.
func describeProse(f *outline.File) record.Answer {
	parts := split(f, func(d *record.Decl) bool { return 3*lineCount(d) > 2*f.Lines })
	if len(parts) > 1 && f.Decls[0].Name == "" && f.Decls[0].Docstring == "" {
		// Badges and logos above the title are no section of their own.
		parts[1].units = append(parts[0].units, parts[1].units...)
		parts = parts[1:]
	}
	return record.Answer{
		Intent: proseIntent(f, parts),
		Groups: groups(parts, func(leads []*record.Decl) (string, string) {
			return cmp.Or(series(names(leads), 1), "Introduction"), describeSections(f, leads)
		}),
	}
}

func proseIntent(f *outline.File, parts []part) string {
	var sections []*record.Decl
	for _, p := range parts {
		sections = append(sections, p.leads...)
	}
	first := sections[0]
	sentence := firstSentence(first.Docstring)
	title := first.Name
	if title == "" && len(sections) > 1 && 3*lineCount(sections[1]) > 2*f.Lines {
		title = sections[1].Name
		sentence = cmp.Or(firstSentence(sections[1].Docstring), sentence)
	}
	// A first section such as "Overview" speaks for the document, but one about a version does not.
	if sentence == "" && len(sections) > 1 && !strings.ContainsAny(sections[1].Name, "0123456789") {
		sentence = firstSentence(sections[1].Docstring)
	}
	if headings := names(sections[1:]); sentence == "" && len(headings) > 0 {
		sentence = "Covers " + series(headings, 3) + "."
	}
	title = phrase.Clip(strings.TrimRight(title, ":. "), 2*maxName)
	switch {
	case title == "", sentence != "" && slices.Contains([]string{"Introduction", "Overview", "About"}, title):
		return cmp.Or(sentence, size(f)+".")
	case sentence == "":
		return firstSentence(title)
	case strings.HasPrefix(strings.ToLower(sentence), strings.ToLower(title)+" "):
		return sentence
	case strings.HasSuffix(title, "?"), strings.HasSuffix(title, "!"):
		return title + " " + sentence
	default:
		return title + ": " + sentence
	}
}

func describeSections(f *outline.File, sections []*record.Decl) string {
	if sentence := firstSentence(sections[0].Docstring); sentence != "" {
		return sentence
	}
	headings := names(sections)
	if len(sections) == 1 {
		headings = names(members(f, sections[0]))
	}
	if len(headings) > 0 {
		return "Covers " + series(headings, inSentence) + "."
	}
	return phrase.Count(sections[len(sections)-1].End-sections[0].Start+1, "line") + " of " + f.Traits().Title + "."
}
