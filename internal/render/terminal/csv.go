package terminal

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// CSV prints one record. Text is made Safe, and is always quoted, because some
// spreadsheets part cells at a semicolon too. Text that a spreadsheet would run
// as a formula gets an apostrophe before it. Numbers stay numbers.
func (p *Printer) CSV(cells ...any) {
	for i, cell := range cells {
		if i > 0 {
			p.Printf(",")
		}
		switch cell.(type) {
		case nil:
		case int, float64:
			p.Printf("%v", cell)
		default:
			text := Safe(fmt.Sprint(cell))
			if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); strings.ContainsRune("=+-@＝＋－＠", first) {
				text = "'" + text
			}
			p.Printf(`"%s"`, strings.ReplaceAll(text, `"`, `""`))
		}
	}
	p.Printf("\n")
}
