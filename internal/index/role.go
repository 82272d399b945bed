package index

import (
	"path"
	"strings"

	"irisd/internal/words"
)

// A role is the part that a file plays in its repository.
type role uint8

const (
	product role = iota
	test
	example
	benchmark
)

// roleWords has the words that mark each role, in a path or in a query.
var roleWords = map[string]role{
	"test": test, "tests": test, "testing": test, "testdata": test, "unittest": test, "conftest": test,
	"spec": test, "specs": test, "fixtures": test, "mock": test, "mocks": test, "fuzz": test, "e2e": test,
	"example": example, "examples": example, "sample": example, "samples": example, "demo": example, "demos": example,
	"docs": example, "snippets": example,
	"bench": benchmark, "benches": benchmark, "benchmark": benchmark, "benchmarks": benchmark,
}

// roleOf judges by the first and last words of each name in a path.
func roleOf(file string) role {
	found := product
	for name := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		parts := words.Split(name)
		if len(parts) == 0 {
			continue
		}
		for _, word := range [...]string{parts[0], parts[len(parts)-1]} {
			// Java's packages make com/example the home of real code.
			if r := roleWords[strings.ToLower(word)]; r != product && !strings.Contains(file, "com/"+word+"/") {
				found = r
			}
		}
	}
	return found
}
