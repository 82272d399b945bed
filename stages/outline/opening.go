package outline

// This file finds the comment at the top of a file whose syntax is not known.

import (
	"slices"
	"strings"
)

// maxOpening is how many bytes of a file are searched for its opening comment.
const maxOpening = 8000

var (
	blockComments = [][2]string{{"/*", "*/"}, {"<!--", "-->"}, {"<%#", "%>"}, {"@*", "*@"}, {"<#", "#>"}, {"{- ", "-}"}, {"(* ", "*)"}, {"{#", "#}"}}
	// lineComments are followed by a space, which tells them from "#include" or "%div".
	lineComments = []string{"#", "##", "//", "///", "//!", "--", ";", ";;", ";;;", "%", "%%", "REM", "@rem", "::"}
)

// OpeningComment returns the words of the first comment that is no licence, if
// it stands apart at the top of the file. Each paragraph is one line.
func (f *File) OpeningComment() string {
	text := f.Text[:min(len(f.Text), maxOpening)]
	if hasPrefix(text, "#!", "<?xml") {
		_, text, _ = strings.Cut(text, "\n")
	}
	for {
		var comment string
		comment, text = cutComment(strings.TrimLeft(text, " \t\n"))
		if comment == "" {
			return ""
		}
		if about := aboutFile(comment); about != "" && !isLicence(comment) {
			// A comment directly above a line is mostly about that line.
			gap := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
			if text != "" && strings.Count(gap, "\n") < 2 && !strings.HasPrefix(about, "This ") {
				return ""
			}
			return about
		}
	}
}

// cutComment returns the comment that text begins with, if any, and what follows it.
func cutComment(text string) (comment, rest string) {
	for _, form := range blockComments {
		if inside, ok := strings.CutPrefix(text, form[0]); ok {
			comment, rest, _ = strings.Cut(inside, form[1])
			return comment, rest
		}
	}
	var lines []string
	for text != "" {
		line, _, _ := strings.Cut(strings.TrimPrefix(text, "\n"), "\n")
		marker, words, _ := strings.Cut(line, " ")
		if !slices.Contains(lineComments, marker) && !isRule(line, "#/-;%") {
			break
		}
		lines = append(lines, words+"\n")
		text = strings.TrimPrefix(text, "\n")[len(line):]
	}
	return strings.Join(lines, ""), text
}
