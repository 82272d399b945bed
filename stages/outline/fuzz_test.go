package outline

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"irisd/internal/record"
)

// FuzzParse outlines any text in any language. A parser that dies costs a scan
// only one file, but is reported here, since the fault may be in a visit function.
func FuzzParse(f *testing.F) {
	for name, text := range samples(f) {
		f.Add(name, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		checkAnyText(t, name, strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", "\n"))
	})
}

// TestDamagedFixtures cuts and splices each fixture, as half-done edits do.
func TestDamagedFixtures(t *testing.T) {
	for name, text := range samples(t) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 25 {
			damaged := text
			for range 1 + random.IntN(4) {
				at, from := random.IntN(len(damaged)+1), random.IntN(len(text))
				damaged = damaged[:at] + text[from:min(len(text), from+random.IntN(20))] + damaged[min(len(damaged), at+random.IntN(40)):]
			}
			checkAnyText(t, name, strings.ToValidUTF8(damaged, "?"))
		}
	}
}

func checkAnyText(t *testing.T, name, text string) {
	t.Helper()
	language := Detect(name, func() string { return text })
	if language == nil {
		return
	}
	f, err := language.Parse(text)
	if skip := record.Skip(""); err == nil {
		checkShape(t, f)
	} else if !errors.As(err, &skip) {
		t.Fatalf("%s: %v\n%s", name, err, text)
	}
}

// TestAnyFindingsAreGivenShape stands in for a language that gets everything wrong.
func TestAnyFindingsAreGivenShape(t *testing.T) {
	text := samples(t)["cart.go"][:600]
	random := rand.New(rand.NewPCG(1, 2))
	offset := func() int { return random.IntN(len(text)+40) - 20 }
	anywhere := func() span { return span{offset(), offset()} }
	kinds := []record.Kind{record.Import, record.Function, record.Type, record.Constant, record.Statement}
	for range 3000 {
		found := &rawFile{Docstring: anywhere()}
		for range random.IntN(12) {
			found.Decls = append(found.Decls, rawDecl{
				Kind: kinds[random.IntN(len(kinds))], Name: "a\nb", Depth: random.IntN(5) - 1, Joined: random.IntN(8) == 0,
				NameAt: offset(), Whole: anywhere(), Head: anywhere(), Docstring: anywhere(), Group: anywhere(),
			})
		}
		found.normalize(len(text))
		f := Detect("a.go", nil).newFile(text)
		f.complete(found)
		checkShape(t, f)
	}
}
