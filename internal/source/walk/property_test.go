package walk

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
)

var (
	folderNames = []string{"a", "b", "src", "Doc", "a b"}
	fileNames   = []string{"x", "ab", "x.go", "Y.GO", "1.o", "é.py", "#n", "!n", "n ", "[a]", "*", "-", "]", `a\b`, "{a,b}"}
	globNames   = []string{
		"*", "*", "**", "**", "***", "?", "??", "?.py", "??.py", "*.go", "*.GO", "*.[oa]", "a*", "*b", "**b", "s*c", "a**b",
		"[ab]", "[!a]", "[^a-c]*", "[a-]", "[]]", "[!]]", "[z-a]", `[\]]`, `[+-\]]`, "[a/x]", "[a", "[[]a]", "[a-c-x]",
		"[[:digit:]]*", "[[:upper:]]*", "[![:alpha:]]*", "[[:punct:]]", "[[:nope:]x]", "[[:x]", "[[:]", "*[[:space:]]*",
		`\#n`, `\!n`, `n\ `, `\*`, `\[a]`, `a\\b`, `x\`, `a\/x`, `**\/x`, "",
	}
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomIgnoreFile(r *rand.Rand) string {
	text := pick(r, "", "", "\uFEFF")
	for range 1 + r.IntN(6) {
		var parts []string
		for range pick(r, 0, 0, 0, 1, 1, 2) {
			parts = append(parts, pick(r, pick(r, folderNames, globNames[:5], globNames)...))
		}
		parts = append(parts, pick(r, pick(r, folderNames, fileNames, globNames, globNames)...))
		text += pick(r, "", "", "", "!", "/", "!/") + strings.Join(parts, "/") +
			pick(r, "", "", "", "", "", "/", "  ", "/ ", "\t") + pick(r, "\n", "\r\n")
	}
	return strings.TrimSuffix(text, pick(r, "", "\n"))
}

// randomTree returns several independent projects, so that one run of git
// judges many ignore files.
func randomTree(r *rand.Rand) map[string]string {
	files := map[string]string{".gitignore": pick(r, "*.o", "/p0/src/", "p0/**/x", "")}
	for project := range 12 {
		top := fmt.Sprintf("p%d/", project)
		files[top+ignoreFile] = randomIgnoreFile(r)
		for range 5 {
			dir := top
			for range r.IntN(4) {
				dir += pick(r, folderNames...) + "/"
			}
			for range 6 {
				files[dir+pick(r, fileNames...)] = ""
			}
			if r.IntN(3) == 0 {
				files[dir+ignoreFile] = randomIgnoreFile(r)
			}
		}
	}
	return files
}

func TestAgreesWithGit(t *testing.T) {
	gittest.Isolate(t)
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, top := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
			targets := []string{top, filepath.Join(top, "p0")}
			gittest.Write(t, top, randomTree(r))
			gittest.Run(t, top, "init", "-q")
			gittest.Run(t, top, "config", "core.ignoreCase", "false")
			untracked := [][]string{gitList(t, targets[0]), gitList(t, targets[1])}

			gittest.Write(t, top, map[string]string{".git/info/exclude": "-\nDoc/\n"})
			gittest.Run(t, top, "add", "-f", "p1", "*x.go")
			for _, target := range targets {
				expectFiles(t, target, gitList(t, target)...)
			}

			must(t, os.RemoveAll(filepath.Join(top, ".git")))
			for i, target := range targets {
				expectFiles(t, target, untracked[i]...)
			}
		})
	}
}

func gitList(t *testing.T, dir string) []string {
	out := gittest.Run(t, dir, "ls-files", "-z", "-co", "--exclude-standard")
	return slices.Sorted(strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }))
}
