// Package role says what part a file plays in its repository, and tells source
// that people wrote from generated, minified and vendored code.
package role

import (
	"cmp"
	"path"
	"strings"

	"irisd/internal/text/words"
)

// A Role is the part that a file plays. The search index stores these numbers.
type Role uint8

// The roles. Benchmarks, fixtures and mocks count as tests.
const (
	Source Role = iota
	Test
	Example
	Document
	Settings
	Build
)

// Of returns the role of the file at a relative path with forward slashes.
// All that lies in a folder of tests or examples has that folder's role.
func Of(file string) Role {
	folders, name := path.Split(file)
	if isTestName(name) {
		return Test
	}
	role := ofName(name)
	if inherited := ofFolders(folders); inherited != Source && role != Document {
		return inherited
	}
	if strings.HasPrefix(folders, ".github/workflows/") {
		return Build
	}
	return role
}

// OfWord returns the role that a word in lower case names, or else Source.
func OfWord(word string) Role { return roleByWord[word] }

var roleByWord = table(map[Role]string{
	Test:    "test tests testing testdata unittest spec specs fixtures mock mocks fuzz e2e bench benches benchmark benchmarks",
	Example: "example examples sample samples demo demos docs snippets",
})

// ofFolders judges by the first and the last word of each name. The innermost decides.
func ofFolders(folders string) Role {
	found := Source
	previous := ""
	for name := range strings.SplitSeq(folders, "/") {
		first, last := outerWords(name)
		// Java's packages make com/example the home of real code.
		if previous != "com" {
			found = cmp.Or(OfWord(last), OfWord(first), found)
		}
		previous = name
	}
	return found
}

// isTestName knows names such as test_cart.py, cart_test.go, cart.spec.ts and
// CartTests.cs. One word alone, as in spec.go, is more often a subject.
func isTestName(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	first, last := outerWords(stem)
	if strings.EqualFold(stem, first) {
		return first == "conftest" || first == "test" || first == "tests"
	}
	return OfWord(last) == Test || OfWord(first) == Test && first != "spec"
}

func outerWords(name string) (first, last string) {
	parts := words.Split(name)
	if len(parts) == 0 {
		return "", ""
	}
	return strings.ToLower(parts[0]), strings.ToLower(parts[len(parts)-1])
}

var (
	roleByName = table(map[Role]string{
		Build: "makefile gnumakefile cmakelists.txt dockerfile containerfile jenkinsfile rakefile gemfile justfile setup.py " +
			"pyproject.toml requirements.txt package.json go.mod go.work cargo.toml build.rs pom.xml composer.json package.swift .gitlab-ci.yml",
		Document: "readme license licence copying changelog notice authors",
		Settings: ".editorconfig .gitignore .gitattributes .dockerignore",
	})
	roleByExtension = table(map[Role]string{
		Build:    ".mk .cmake .gradle .bazel .bzl .csproj .sln .gemspec .dockerfile",
		Document: ".md .markdown .mdx .rst .adoc .txt",
		Settings: ".json .yaml .yml .toml .ini .cfg .conf .properties .xml .plist",
	})
)

func ofName(name string) Role {
	name = strings.ToLower(name)
	return cmp.Or(roleByName[name], roleByExtension[path.Ext(strings.TrimSuffix(name, ".kts"))])
}

// table turns each role's list of words into a map from word to role.
func table(lists map[Role]string) map[string]Role {
	roles := map[string]Role{}
	for role, list := range lists {
		for word := range strings.FieldsSeq(list) {
			roles[word] = role
		}
	}
	return roles
}
