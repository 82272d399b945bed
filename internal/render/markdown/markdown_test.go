package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"irisd/internal/dev/markdowntest"
	"irisd/internal/render/terminal"
)

func TestPlainProseIsLeftAlone(t *testing.T) {
	const prose = "Prices an order (net/gross), in two steps: it's 100% well-tested; déjà vu!"
	if got := Text(prose); got != prose {
		t.Errorf("got %s", got)
	}
	if got, want := Text("Calls __init__, then\n@bob."), "Calls `__init__`, then `@bob`."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnyTextIsShownAsItIs(t *testing.T) {
	pieces := append(strings.Fields(markdowntest.Markup+" 1. 2) - + = ! . : ( ) www a 7 é \x1b \xff \u202e"), " ", " ", " ", "\n", "\t", "`")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		if strings.TrimSpace(text) == "" {
			continue
		}
		for written, want := range map[string]string{
			Text(text): terminal.Safe(strings.Join(strings.Fields(text), " ")),
			Code(text): terminal.Safe(text),
		} {
			if shown, kinds := markdowntest.Read(t, written); shown != want+"\n" || len(kinds) > 0 {
				t.Fatalf("%q, written as %q, shows as %q with %v", text, written, shown, kinds)
			}
		}
	}
}
