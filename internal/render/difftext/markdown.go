package difftext

import (
	"strings"

	"irisd/internal/query/diff"
	"irisd/internal/query/outbound"
	"irisd/internal/render/markdown"
	"irisd/internal/text/phrase"
	"irisd/store"
)

const (
	// maxComment is in bytes, and leaves room for the closing note within the
	// 60,000 characters that Markdown promises.
	maxComment = 59_500
	// maxUnfolded is the most lines that are shown without a click.
	maxUnfolded = 30
)

// Markdown returns a diff as a comment for a pull request: the summary first,
// long lists folded, and under 60,000 characters. To fit, it lists fewer names,
// then none, and then fewer files, and says so. A comment leaves the machine, so
// this first cleans d in place.
func Markdown(db *store.DB, d *diff.Diff) (string, error) {
	if err := outbound.Diff(db, d, ""); err != nil {
		return "", err
	}
	var text, note string
	var left int
	for _, detail := range []struct {
		maxNames int
		note     string
	}{{16, ""}, {3, "Lists of declarations are shortened. "}, {0, "Declarations and imports are left out. "}} {
		w := writer{escapeCode: markdown.Code, escapeProse: markdown.Text, maxNames: detail.maxNames, maskSecrets: true}
		text, left = w.comment(d)
		note = detail.note
		if left == 0 {
			break
		}
	}
	if left > 0 {
		note += "So are all or part of " + phrase.Count(left, "file") + ". "
	}
	if note != "" {
		text += "\n_Cut to fit a comment. " + note + "`irisd diff --json` has everything._\n"
	}
	return text, nil
}

// comment writes as much as fits, and counts the files that did not.
func (w writer) comment(d *diff.Diff) (text string, left int) {
	var b strings.Builder
	b.WriteString("**" + d.Summary + "**\n")
	brief := w
	brief.maxNames = 5
	for _, sentence := range append(w.context(d), brief.others(d)...) {
		b.WriteString("\n" + sentence + "\n")
	}
	sections := map[diff.Change][][]line{}
	lines := 0
	for i := range d.Files {
		file := w.file(&d.Files[i])
		sections[d.Files[i].Change] = append(sections[d.Files[i].Change], file)
		lines += len(file)
	}
	for _, change := range diff.Order {
		files := sections[change]
		if len(files) == 0 || left > 0 {
			left += len(files)
			continue
		}
		if lines <= maxUnfolded {
			left = writeList(&b, files)
			continue
		}
		b.WriteString("\n<details><summary>" + phrase.Count(len(files), "file") + " " + string(change) + "</summary>\n")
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
