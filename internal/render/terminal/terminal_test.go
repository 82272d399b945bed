package terminal

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Safe("données/é.py"), "données/é.py"},
		{Safe("a\x1b[2J\r\n\tb"), `a\x1b[2J\r\n b`},
		{Safe("\u202e\u009b\xff"), `\u202e\u009b\xff`},
		{Quote("src/é.go"), "src/é.go"},
		{Quote("-rf"), "./-rf"},
		{Quote("it's $x"), `'it'\''s $x'`},
		{Quote(""), "''"},
		{strconv.Itoa(Width("a日e\u0301\x1b")), "8"},
		{Head("e\u0301日本", 4), "e\u0301日"},
		{Head("日", 1), ""},
		{Tail("日本e\u0301", 4), "本e\u0301"},
		{Tail("ab", 5), "ab"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestPrinter(t *testing.T) {
	for _, c := range []struct {
		print func(*Printer)
		want  string
	}{
		{func(p *Printer) { p.Printf("%s %s %s %d\n", "\a", errors.New("a\nb"), Bold("\x1b"), 1) }, `\a a\nb \x1b 1` + "\n"},
		{func(p *Printer) { p.colour = true; p.Printf("%s%s", Bold("\x1b"), Dim("")) }, "\x1b[1m" + `\x1b` + "\x1b[0m"},
		{func(p *Printer) { p.Width = 12; p.Wrap(Dim("é: "), "one three  two\nunbreakably") }, "é: one three\n   two\n   unbreakably\n"},
		{func(p *Printer) { p.CSV("=1", "\t-x", "@a", `a"b`, "a\nb", -1.5, nil) }, `"'=1","' -x","'@a","a""b","a\nb",-1.5,` + "\n"},
		{func(p *Printer) { _ = p.JSON("<é\x1b\x7f\u009b\u202e") }, `"<é\u001b\u007f\u009b\u202e"` + "\n"},
	} {
		var out strings.Builder
		p := NewPrinter(&out, func(string) string { return "" })
		c.print(p)
		if err := p.Flush(); err != nil || out.String() != c.want {
			t.Errorf("got %q, %v; want %q", &out, err, c.want)
		}
	}
}
