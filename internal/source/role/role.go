// Package role says what part a file plays in its repository, and tells source
// that people wrote from generated, minified and vendored code.
package role

import (
	"cmp"
	"path"
	"strings"

	"irisd/internal/text/lazy"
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
	Data
)

var names = [...]string{"source", "test", "example", "document", "settings", "build", "data"}

// String returns the role's name, as users see it.
func (r Role) String() string { return names[r] }

// Of returns the role of the file at a relative path with forward slashes.
// All that lies in a folder of tests or examples has that folder's role.
func Of(file string) Role {
	folders, name := path.Split(file)
	own := ofOwnKind(file)
	switch {
	case own == Document && path.Ext(name) != ".txt":
		return Document
	case isTestName(name) && !strings.HasPrefix(folders, workflows):
		return Test
	case own == Document && !strings.Contains("/"+folders, "/testdata/"):
		return Document
	}
	return cmp.Or(ofFolders(folders), own)
}

// IsCode reports whether a file may be program text, be it the product's, a test's
// or an example's. Documents, settings, data and the build's files are not.
func IsCode(file string) bool { return ofOwnKind(file) == Source }

// IsChangelog reports whether a document lists past changes.
func IsChangelog(file string) bool {
	return ofOwnKind(file) == Document && changelogPath().MatchString(file)
}

const workflows = ".github/workflows/"

var (
	changelogPath = lazy.Regexp(`(?i)(^|/)\.?(change-?logs?|changes(et)?|history|news|release[-_]?notes|releases|whatsnew)([-_./]|$)`)
	// In these folders a file with no extension is prose, and so is a manual page.
	proseFolder = lazy.Regexp(`(?i)(^|/)(docs?|man|changelogs?(\.d)?|changes|news|licenses)/`)
)

// ofOwnKind returns the role that a file has outside a folder of tests or examples.
func ofOwnKind(file string) Role {
	folders, name := path.Split(strings.ToLower(file))
	extension := path.Ext(strings.TrimSuffix(name, ".kts"))
	listed := cmp.Or(roleByName[name], roleByExtension[extension])
	family, _, _ := strings.Cut(strings.TrimSuffix(name, ".txt"), "-")
	switch {
	case strings.HasPrefix(folders, workflows) && listed == Settings, family == "requirements" && extension == ".txt":
		return Build
	case listed != Build && IsData(name):
		return Data
	case listed != Source:
		return listed
	case strings.HasPrefix(path.Base(file), "Dockerfile."):
		return Build
	case extension == name:
		return Settings // such as .gitignore
	case (extension == "" || isManualSection(extension)) && proseFolder().MatchString(folders):
		return Document
	case extension == "":
		return roleByName[family] // such as LICENSE-MIT
	}
	return Source
}

func isManualSection(extension string) bool {
	return len(extension) == 2 && '0' <= extension[1] && extension[1] <= '9'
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
	inPackage := false
	for name := range strings.SplitSeq(folders, "/") {
		first, last := outerWords(name)
		// Java's packages make com/example and org/acme/samples the home of real code.
		if named := cmp.Or(OfWord(last), OfWord(first)); named == Test || named == Example && !inPackage {
			found = named
		}
		inPackage = inPackage || name == "com" || name == "org"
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
	return path.Ext(stem) == ".mock" || OfWord(last) == Test || OfWord(first) == Test && first != "spec"
}

// outerWords returns the first and the last word of a name, which may tell its role.
// In a longer name such as mock-server, "mock" is the subject, and is left out.
func outerWords(name string) (first, last string) {
	first, last = words.Outer(name)
	telling := func(word string) string {
		word = strings.ToLower(word)
		if word == "mock" && len(words.Split(name)) > 1 {
			return ""
		}
		return word
	}
	return telling(first), telling(last)
}

var (
	roleByName = table(map[Role]string{
		Build: "makefile gnumakefile cmakelists.txt dockerfile containerfile jenkinsfile rakefile gemfile justfile setup.py " +
			"pyproject.toml requirements.txt package.json go.mod go.work cargo.toml build.rs pom.xml composer.json package.swift .gitlab-ci.yml " +
			"go.sum mvnw mvnw.cmd gradlew gradlew.bat meson.build configure.ac makefile.am makefile.in pkgbuild procfile .travis.yml",
		Document: "readme license licence copying changelog notice authors unlicense contributors changes news",
		Settings: "codeowners robots.txt",
	})
	roleByExtension = table(map[Role]string{
		Build:    ".mk .cmake .gradle .bazel .bzl .csproj .sln .gemspec .dockerfile .props .targets .vcxproj .fsproj .slnx .pro .sbt",
		Document: ".md .markdown .mdx .rst .adoc .txt .qdoc .rdoc .tex",
		Settings: ".json .yaml .yml .toml .ini .cfg .conf .properties .xml .plist .config .jsonc .json5 .tfvars .desktop .webmanifest",
		Data:     ".po .pot .xlf .resx",
	})
)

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
