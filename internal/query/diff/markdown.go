package diff

import (
	"strings"

	"irisd/internal/render/markdown"
	"irisd/internal/render/terminal"
)

const (
	// maxComment is in bytes, and leaves room for the closing note within the
	// 60,000 characters that Markdown promises.
	maxComment = 59_500
	// maxUnfolded is the most lines that are shown without a click.
	maxUnfolded = 30
)

// Markdown returns the diff as a comment for a pull request: the summary first,
// long lists folded, and under 60,000 characters. To fit, it lists fewer names,
// then none, and then fewer files, and says so.
func (d *Diff) Markdown() string {
	var text, note string
	var left int
	for _, detail := range []struct {
		names int
		note  string
	}{{16, ""}, {3, "Lists of declarations are shortened. "}, {0, "Declarations and imports are left out. "}} {
		note = detail.note
		if text, left = d.comment(voice{markdown.Code, markdown.Text, detail.names, true}); left == 0 {
			break
		}
	}
	if left > 0 {
		note += "So are all or part of " + terminal.Count(left, "file") + ". "
	}
	if note != "" {
		text += "\n_Cut to fit a comment. " + note + "`irisd diff --json` has everything._\n"
	}
	return text
}

// comment writes as much as fits, and counts the files that did not.
func (d *Diff) comment(v voice) (text string, left int) {
	var b strings.Builder
	b.WriteString("**" + d.Summary + "**\n")
	for _, sentence := range append(v.context(d), voice{v.code, v.prose, 5, v.public}.others(d)...) {
		b.WriteString("\n" + sentence + "\n")
	}
	sections, lines := map[Change][][]line{}, 0
	for i := range d.Files {
		file := v.file(&d.Files[i])
		sections[d.Files[i].Change] = append(sections[d.Files[i].Change], file)
		lines += len(file)
	}
	for _, change := range order {
		files := sections[change]
		if len(files) == 0 || left > 0 {
			left += len(files)
			continue
		}
		if lines <= maxUnfolded {
			left = writeList(&b, files)
			continue
		}
		b.WriteString("\n<details><summary>" + terminal.Count(len(files), "file") + " " + string(change) + "</summary>\n")
		left = writeList(&b, files)
		b.WriteString("\n</details>\n")
	}
	return b.String(), left
}

func writeList(b *strings.Builder, files [][]line) (left int) {
	b.WriteByte('\n')
	for i, file := range files {
		for _, l := range file {
			item := strings.Repeat("  ", l.depth) + "- " + l.lead + " " + l.text + "\n"
			if b.Len()+len(item) > maxComment {
				return len(files) - i
			}
			b.WriteString(item)
		}
	}
	return 0
}
