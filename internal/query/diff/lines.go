package diff

import (
	"fmt"
	"strings"

	"irisd/internal/record"
	"irisd/internal/render/markdown"
	"irisd/internal/render/terminal"
	"irisd/internal/source/secret"
)

// A voice says how each sort of foreign text is written. The terminal and
// Markdown tell the same story, and differ only in this.
type voice struct {
	code, prose func(string) string
	// names is how many are listed for one kind of change.
	names int
	// public says that the text is for sharing, so secrets in it are masked.
	public bool
}

// A line is one statement about a file, at a depth from 0.
type line struct {
	depth      int
	lead, text string
}

// maxText is the most characters that one path, name or answer takes.
const maxText = 400

func (v voice) name(text string) string { return v.code(v.fit(text)) }
func (v voice) say(text string) string  { return v.prose(v.fit(text)) }

// fit masks before it clips, since part of a secret is not recognised.
func (v voice) fit(text string) string {
	if v.public {
		text = secret.MaskText(text)
	}
	return markdown.Clip(text, maxText)
}

func (v voice) file(f *File) []line {
	status := string(f.Change)
	if f.OldPath != "" {
		status += " from " + v.name(f.OldPath)
	}
	if f.Note != "" {
		status += " (" + v.say(f.Note) + ")"
	}
	lines := []line{{0, v.name(f.Path), status}}
	if f.OldIntent != "" {
		lines = append(lines, line{1, "Intent was:", v.say(f.OldIntent)}, line{1, "Intent now:", v.say(f.Intent)})
	} else if f.Intent != "" && (f.Change == Added || f.Change == Removed || f.Change == Analysed) {
		lines = append(lines, line{1, "Intent:", v.say(f.Intent)})
	}
	lines = append(lines, v.imports(f.Imports)...)
	for i := range f.Blocks {
		b := &f.Blocks[i]
		lines = append(lines, line{1, v.say(b.Label) + ":", string(b.Change) + v.route(b.From, b.To)})
		lines = append(lines, v.declarations(b.Declarations)...)
	}
	return lines
}

func (v voice) imports(imports []Import) (lines []line) {
	if v.names == 0 {
		return nil
	}
	for _, change := range order {
		var names []string
		for _, i := range imports {
			if i.Change == change {
				names = append(names, v.name(i.Name))
			}
		}
		if names != nil {
			lines = append(lines, line{1, "Imports " + string(change) + ":", v.few(names)})
		}
	}
	return lines
}

func (v voice) route(from, to string) string {
	switch {
	case from != "":
		return " from " + v.name(from)
	case to != "":
		return " to " + v.name(to)
	default:
		return ""
	}
}

// declarations gives one line to all that changed in the same way.
func (v voice) declarations(declarations []Declaration) []line {
	if v.names == 0 {
		return nil
	}
	var leads []string
	names := map[string][]string{}
	for _, change := range order {
		for _, d := range declarations {
			if d.Change != change {
				continue
			}
			lead, name := string(change)+v.route(d.From, d.To)+":", v.name(d.Name)
			if d.Signature != "" {
				name += fmt.Sprintf(" (line %d)", d.Line)
			}
			if d.OldName != "" {
				name = v.name(d.OldName) + " → " + name
			} else if d.Edited {
				name += " (edited)"
			}
			if names[lead] == nil {
				leads = append(leads, lead)
			}
			names[lead] = append(names[lead], name)
		}
	}
	lines := make([]line, len(leads))
	for i, lead := range leads {
		lines[i] = line{2, lead, v.few(names[lead])}
	}
	return lines
}

func (v voice) few(names []string) string {
	if len(names) <= v.names+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:v.names], ", "), len(names)-v.names)
}

// context returns the sentences that say what was compared, and what may mislead.
func (v voice) context(d *Diff) []string {
	side := func(s *Side) string {
		details := s.when()
		if s.Rev != "" {
			details += ", revision " + v.name(s.Rev)
		}
		if s.Commit != "" {
			details += ", commit " + v.code(record.ShortCommit(s.Commit))
		}
		if s.Uncommitted {
			details += " with uncommitted edits"
		}
		// An id is irisd's own, and a mask might take it for a secret.
		return v.code(s.Scan[:min(len(s.Scan), 8)]) + " (" + details + ")"
	}
	compared := "From scan " + side(&d.From) + " to " + side(&d.To)
	if d.Path != "" {
		compared += ", in " + v.name(d.Path)
	}
	sentences := []string{compared + "."}
	if d.From.Analyst != d.To.Analyst {
		sentences = append(sentences, "The analyst was "+v.name(d.From.Analyst)+" and is now "+v.name(d.To.Analyst)+", so intents may differ in wording alone.")
	}
	if d.From.Stopped != "" {
		sentences = append(sentences, "The first scan stopped early: "+v.say(d.From.Stopped))
	}
	if d.To.Stopped != "" {
		sentences = append(sentences, "The second scan stopped early: "+v.say(d.To.Stopped))
	}
	return sentences
}

// others returns a sentence for the skipped files that were added, and another
// for those removed.
func (v voice) others(d *Diff) []string {
	var sentences []string
	for _, change := range []Change{Added, Removed} {
		var paths []string
		for i := range d.Others {
			if d.Others[i].Change == change {
				paths = append(paths, v.name(d.Others[i].Path))
			}
		}
		if len(paths) > 0 {
			sentences = append(sentences, terminal.Count(len(paths), "skipped file")+" "+string(change)+": "+v.few(paths))
		}
	}
	return sentences
}
