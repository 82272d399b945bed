package outline

import (
	"errors"
	"strings"
	"testing"

	"irisd/internal/record"
)

func TestLimits(t *testing.T) {
	nest := func(opening, closing string) func(int) string {
		return func(n int) string { return strings.Repeat(opening, n) + strings.Repeat(closing, n) }
	}
	for _, c := range []struct {
		name, reason string
		limit        int
		text         func(n int) string
	}{
		{"a.py", "line longer than the limit of 1 MiB", maxLineLength, func(n int) string { return "\n" + strings.Repeat("#", n) + "\n" }},
		{"a.js", "brackets nest deeper than the limit of 2000", maxBrackets, nest("[", "]")},
		{"a.ts", "declarations nest deeper than the limit of 100", maxDepth, nest("namespace a {\n", "}\n")},
		{"a.go", "more declarations than the limit of 100000", maxDeclarations, func(n int) string { return "var a" + strings.Repeat(",a", n-1) + " T\n" }},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			parse(t, c.name, c.text(c.limit))
			_, err := Detect(c.name, nil).Parse(c.text(c.limit + 1))
			if skip := record.Skip(""); !errors.As(err, &skip) || !strings.Contains(err.Error(), c.reason) {
				t.Errorf("one past the limit: %v", err)
			}
		})
	}
}

// What many declarations share must not be repeated for each of them.
func TestAnOutlineGrowsInLineWithItsFile(t *testing.T) {
	for about, text := range map[string]func(n int) string{
		"a comment": func(n int) string { return strings.Repeat("# Text.\n", n) + strings.Repeat("a, ", n) + "= run()\n" },
		"an owner": func(n int) string {
			return "class " + strings.Repeat("Long", n) + ":\n" + strings.Repeat("  a = 1\n", n)
		},
	} {
		size := func(n int) int { return len(describe(parse(t, "a.py", text(n)).Outline)) }
		if small, large := size(300), size(3000); large > 11*small {
			t.Errorf("sharing %s: %d bytes grow to %d", about, small, large)
		}
	}
}

func TestNestedScopesAreWalkedOnce(t *testing.T) {
	f := parse(t, "a.js", strings.Repeat("define(function () {\n", 60)+strings.Repeat("})\n", 60)+"function f() {}\n")
	if got := names(f); len(got) != 1 {
		t.Errorf("got %v, want only f", got)
	}
}
