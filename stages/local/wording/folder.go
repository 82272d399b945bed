package wording

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

const maxFolderWords = 35

// Names, in lower case and without extensions, that tell what a child is for.
const (
	frontFiles    = `doc package-info __init__ lib mod index main`
	sourceFolders = `src source sources lib libs include internal pkg packages crates modules main core java kotlin com org`
	testFolders   = `test tests testing testdata testsuite __tests__ __mocks__ spec specs fixtures e2e fuzz fuzzing`
	asideFolders  = `example examples sample samples demo demos doc docs bench benches benchmark benchmarks scripts contrib vendor third_party deps ci`
	asideFiles    = `setup conftest conf package assemblyinfo globalusings module-info rakefile gemfile gulpfile gruntfile`
)

// A purpose is what a child does for its folder, the most important first.
type purpose uint8

const (
	product purpose = iota
	check           // tests the product
	aside           // shows, documents or builds it
)

// A child is a file or a subfolder with what its name tells.
type child struct {
	record.Child
	stem     string // the name without its extensions
	isFolder bool
	purpose  purpose
}

// Folder says in one sentence what a folder is for, from its name and from its
// children's names and intents, whatever their order.
func Folder(name string, children []record.Child) string {
	if len(children) == 0 {
		return "Holds no source files."
	}
	all := make([]child, len(children))
	for i, c := range children {
		all[i] = readChild(c)
	}
	slices.SortFunc(all, func(a, b child) int {
		return cmp.Or(cmp.Compare(a.purpose, b.purpose), b.Files-a.Files, strings.Compare(a.Name, b.Name))
	})
	main := slices.DeleteFunc(slices.Clone(all), func(c child) bool { return c.purpose != all[0].purpose })
	front := cmp.Or(packageComment(main), frontIntent(main))
	own := readChild(record.Child{Name: name + "/"})
	// A folder named "testing" that holds no tests is a library for tests.
	tests := filesOf(slices.DeleteFunc(slices.Clone(all), func(c child) bool { return c.purpose != check }))
	switch {
	case len(all) == 1 && all[0].Intent == emptyIntent:
		return "Holds only an empty file."
	case len(all) == 1 && fitsFolder(all[0].Intent):
		return cmp.Or(front, all[0].Intent)
	case front != "" && (own.purpose != check || countWords(front) > 3 && strings.Contains(strings.ToLower(front), "test")):
		return front
	case all[0].purpose == check, own.purpose == check && (tests > 0 || name != "testing"):
		return listTopics("Tests ", name, slices.DeleteFunc(all, func(c child) bool { return c.purpose == aside }), "Holds tests.")
	case own.purpose == aside:
		return listTopics("Holds "+asideNoun(own.stem)+" for ", name, all, "Holds "+asideNoun(own.stem)+".")
	}
	if intent := leadingIntent(name, main); intent != "" {
		return intent
	}
	return listTopics("Covers ", name, main, either(fitsFolder(main[0].Intent), main[0].Intent, "Holds source files."))
}

func readChild(c record.Child) child {
	stem, isFolder := strings.CutSuffix(c.Name, "/")
	if !isFolder {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	c.Files = max(1, c.Files)
	read := child{Child: c, stem: stem, isFolder: isFolder}
	lower := strings.ToLower(stem)
	var first, last string
	if parts := words.Split(stem); len(parts) > 0 {
		first, last = strings.ToLower(parts[0]), strings.ToLower(parts[len(parts)-1])
	}
	switch {
	case isFolder && (listed(testFolders, lower) || hasPrefix(c.Intent, "Tests ", "Holds tests")),
		listed("test tests", first), listed("test tests unittest", last), hasSuffix(lower, "_spec", ".spec"):
		read.purpose = check
	case isFolder && (listed(asideFolders, lower) || listed("example examples samples benchmarks docc", last)), hasPrefix(lower, "."),
		!isFolder && (listed(asideFiles, lower) || hasSuffix(lower, ".config", ".gradle") || hasPrefix(lower, "package@")):
		read.purpose = aside
	}
	if !isFolder {
		read.stem = stem[:strings.IndexAny(stem+".", ".+")] // as in "URL+Parsing"
	}
	return read
}

func asideNoun(name string) string {
	name = strings.ToLower(name)
	switch {
	case strings.Contains(name, "ample"), hasPrefix(name, "demo"):
		return "examples"
	case strings.Contains(name, "bench"):
		return "benchmarks"
	case hasPrefix(name, "doc"):
		return "documentation code"
	case listed("contrib vendor third_party deps", name):
		return "outside code"
	default:
		return "tooling"
	}
}

func filesOf(children []child) int {
	sum := 0
	for _, c := range children {
		sum += c.Files
	}
	return sum
}

// frontIntent returns what the file that by convention documents its folder
// says, or "" if that is not about the whole.
func frontIntent(children []child) string {
	for front := range strings.FieldsSeq(frontFiles) {
		for _, c := range children {
			// The convention holds only in some languages: main.go counts, but main.py does not.
			conventional := front == "index" && hasSuffix(c.Name, "js", "ts", "sx") || listed("doc.go package-info.java __init__.py lib.rs mod.rs main.go", c.Name)
			if c.stem == front && conventional && describesWhole(c.Intent) {
				return c.Intent
			}
		}
	}
	return ""
}

// leadingIntent returns the intent of the child that stands for the others, or
// "". The children are in order of size.
func leadingIntent(name string, children []child) string {
	total := filesOf(children)
	largest := children[0]
	key := nameKey(name)
	for _, c := range children {
		if !c.isFolder && nameKey(c.stem) == key && describesWhole(c.Intent) {
			return c.Intent
		}
	}
	// A subfolder's summary that opens with this folder's name describes the whole program.
	for _, c := range children {
		if subject, rest, _ := strings.Cut(c.Intent, " "); c.isFolder && nameKey(subject) == key && withoutSubject(rest) != "" && describesWhole(c.Intent) {
			return c.Intent
		}
	}
	if fitsFolder(largest.Intent) && (len(children) == 1 || largest.isFolder && largest.Files*10 >= total*8) {
		return largest.Intent
	}
	for _, c := range children {
		stands := c.isFolder && (nameKey(c.stem) == key || listed("src source sources lib", strings.ToLower(c.stem)))
		if stands && (fitsFolder(c.Intent) && c.Files*2 >= total || describesWhole(c.Intent) && c.Files*4 >= total) {
			return c.Intent
		}
	}
	return ""
}

// packageComment returns what a package's comment says, or "". It may head any
// file; of several, that of doc.go counts, or else the first.
func packageComment(children []child) string {
	var found string
	for _, c := range children {
		if text := aboutPackage(c.Intent); text != "" && !c.isFolder && (found == "" || c.stem == "doc") {
			found = text
		}
	}
	return found
}

// nameKey makes names equal that differ by case, separators or a plural.
func nameKey(name string) string {
	return singular(strings.ToLower(strings.Join(words.Split(name), "")))
}

func fitsFolder(intent string) bool { return intent != "" && countWords(intent) <= maxFolderWords }

// describesWhole tells an author's sentence about a subject from one that was
// put together from names, or that is about a single function.
func describesWhole(intent string) bool {
	text := strings.TrimSuffix(intent, ".")
	opening := strings.SplitN(text, " ", 4)
	if !fitsFolder(intent) || len(opening) < 2 || !startsUpper(text) || hasSuffix(text, " more", " among other things") || hasPrefix(text, composedOpenings...) {
		return false
	}
	last := lastWord(text)
	switch opening[0] {
	case "Defines", "Implements":
		if len(opening) == 4 && opening[1] == "the" && listed(declarationNouns, strings.TrimSuffix(strings.Fields(opening[3] + " -")[0], ",")) {
			return false
		}
		if opening[0] == "Defines" {
			return len(opening) == 4 && !strings.Contains(text, ", such as ") && hasWord(text, "a an of for that to by used")
		}
		return hasWord(text, "a an of for that to in as") || !listed(declarationNouns, singular(last)) && !isActivity(last) && !isPlural(last)
	case "A", "An", "The":
		return (len(opening) > 3 || last != "package") && (len(opening) < 3 || !startsUpper(opening[1]) || opening[2] != "is" && verbOfThirdPerson(opening[2]) == nil)
	default:
		if len(opening) == 2 && last == "package" {
			return false
		}
		// "ConnPool holds connections" is about one type.
		return !hasInnerCapital(opening[0]) || strings.ToUpper(opening[0]) == opening[0] || opening[1] != "is" && verbOfThirdPerson(opening[1]) == nil
	}
}

// composedOpenings begin the intents that are put together from names, or are about one function.
var composedOpenings = []string{
	"Re-exports ", "Imports ", "Only says ", "Belongs to ", emptyIntent, "Extends ", "About ", "Holds ", "Runs a ", "Exports a function", "Tests ", "Covers ",
	"Supports tests ", "Provides a program's", "Initialises the ", "Calls ", "Returns ", "Creates ", "Gives a ",
}

const declarationNouns = `class type interface enum struct trait module namespace protocol object function method variable constant component hook
	logic operation definition field call`

func hasWord(text, table string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return listed(table, word) })
}

// isActivity reports whether a word is the noun of a known verb, as "parsing".
func isActivity(word string) bool {
	noun := ":" + capitalise(word)
	return strings.Contains(clearVerbs, noun) || strings.Contains(plainVerbs, noun) || strings.Contains(weakVerbs, noun)
}
