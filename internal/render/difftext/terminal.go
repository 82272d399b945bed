package difftext

import (
	"strings"

	"irisd/internal/query/diff"
	"irisd/internal/render/terminal"
)

// Print writes a diff for a person at a terminal. It masks nothing.
func Print(p *terminal.Printer, d *diff.Diff) {
	w := writer{escapeCode: terminal.Safe, escapeProse: terminal.Safe, maxNames: 16}
	p.Wrap(terminal.Dim(""), d.Summary)
	for _, sentence := range w.context(d) {
		p.Printf("%s\n", terminal.Dim(sentence))
	}
	styles := [...]func(string) terminal.Styled{terminal.Bold, terminal.Accent, terminal.Dim}
	for i := range d.Files {
		p.Printf("\n")
		for _, l := range w.file(&d.Files[i]) {
			lead := strings.Repeat("  ", l.depth) + l.lead + " "
			p.Wrap(styles[l.depth](lead), l.text)
		}
	}
	for _, sentence := range w.others(d) {
		p.Printf("\n")
		p.Wrap(terminal.Dim(""), sentence)
	}
}
