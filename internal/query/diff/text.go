package diff

import (
	"strings"

	"irisd/internal/render/terminal"
)

// Print writes the diff for a person at a terminal.
func (d *Diff) Print(p *terminal.Printer) {
	v := voice{code: terminal.Safe, prose: terminal.Safe, names: 16}
	p.Wrap(terminal.Dim(""), d.Summary)
	for _, sentence := range v.context(d) {
		p.Printf("%s\n", terminal.Dim(sentence))
	}
	styles := [...]func(string) terminal.Styled{terminal.Bold, terminal.Accent, terminal.Dim}
	for i := range d.Files {
		p.Printf("\n")
		for _, l := range v.file(&d.Files[i]) {
			p.Wrap(styles[l.depth](strings.Repeat("  ", l.depth)+l.lead+" "), l.text)
		}
	}
	for _, sentence := range v.others(d) {
		p.Printf("\n")
		p.Wrap(terminal.Dim(""), sentence)
	}
}
