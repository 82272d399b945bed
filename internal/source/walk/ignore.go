package walk

import (
	"os"
	"slices"
	"strings"

	"irisd/internal/text/glob"
)

// maxIgnoreFile is the most that is read of one ignore file.
const maxIgnoreFile = 4 << 20

// A rule is one line of an ignore file; see gitignore(5).
type rule struct {
	glob glob.Glob
	// depth is the number of folders between the scope's top and the file.
	depth       int
	negated     bool
	foldersOnly bool
	// anchored rules match the path from their own folder, others the last name.
	anchored bool
}

// ignores reports whether the last rule to match a path excludes it.
func ignores(rules []rule, names []string, isFolder bool) bool {
	for i := range slices.Backward(rules) {
		r := &rules[i]
		from := len(names) - 1
		if r.anchored {
			from = r.depth
		}
		if (isFolder || !r.foldersOnly) && r.glob.Matches(names[from:]) {
			return !r.negated
		}
	}
	return false
}

// readRules reads an ignore file. As in git, an unreadable one has no rules.
func readRules(path string, depth int, ignoreCase bool) []rule {
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := readRegular(file, maxIgnoreFile)
	if err != nil {
		return nil
	}

	var rules []rule
	for line := range strings.SplitSeq(strings.TrimPrefix(string(data), "\uFEFF"), "\n") {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		line = trimSpaces(line)
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{depth: depth}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.foldersOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		if parsed, ok := glob.Parse(strings.TrimPrefix(line, "/"), ignoreCase); ok {
			r.glob = parsed
			rules = append(rules, r)
		}
	}
	return rules
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	return line[:min(len(line), len(trimmed)+backslashes%2)]
}
