package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// scramble returns a corpus with its comments and docstrings removed, and each
// name that a file declares replaced throughout that file.
func scramble(b *testing.B, files corpus, newName func(old string, n int) string) corpus {
	scrambled := corpus{}
	for path, text := range files {
		if role.Generated(text) != "" {
			continue // without its header comment, a scan would not skip it
		}
		f, err := outline.Detect(path, nil).Parse(text)
		check(b, err)
		names := map[string]string{}
		for _, d := range f.Decls {
			if d.Kind != record.Import && d.Name != "" && names[d.Name] == "" {
				names[d.Name] = newName(d.Name, len(names))
			}
		}
		var out strings.Builder
		at := 0
		for i, t := range f.Tokens {
			gap := text[at:t.Start]
			word := t.Text(text)
			at = int(t.End)
			switch startsLine := i == 0 || strings.Contains(gap, "\n"); {
			case t.Kind == lex.Comment:
				// Remove the comment's line, but keep a blank line above it.
				gap = gap[:max(0, strings.LastIndexByte(gap, '\n'))]
				word = ""
			case startsLine && isDocstring(f, i):
				word = "pass"
			case t.Kind == lex.Identifier && names[word] != "":
				word = names[word]
			}
			out.WriteString(gap + word)
		}
		scrambled[path] = out.String() + "\n"
	}
	return scrambled
}

func isDocstring(f *outline.File, i int) bool {
	word := strings.TrimPrefix(f.Tokens[i].Text(f.Text), "r")
	opensBody := i == 0 || f.Tokens[i-1].Kind == lex.Comment || f.Tokens[i-1].Text(f.Text) == ":"
	return f.Language == "python" && opensBody && (strings.HasPrefix(word, `"""`) || strings.HasPrefix(word, "'''"))
}

// numbered names are those of a minifier or a decompiler.
func numbered(_ string, n int) string { return fmt.Sprint("f", n) }

// shuffled names keep their letters, in another order.
func shuffled(old string, n int) string {
	letters := []rune(old)
	rand.New(rand.NewPCG(uint64(n), 0)).Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
	return "x" + string(letters)
}
