package outline

// This file defines what irisd must know of a language, and finds the language of a file.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

// A Language holds all that irisd knows about a programming language, or about
// a dialect of one that has a grammar of its own. docs/dev/languages.md says
// how to add one.
type Language struct {
	name    string
	dialect string // tells apart languages of one name
	// version is part of the language's cache keys. Raise it when the same source
	// would get another outline.
	version string

	extensions   []string // in lower case, with the dot, and the usual one first
	files        []string // whole names, such as Rakefile
	prefixes     []string // of names whose extension tells nothing, such as "Dockerfile."
	interpreters []string // as in a shebang, without a version
	// aliases maps the other names that editors give the language to an extension.
	aliases map[string]string
	// claims, if set, takes a file from the language that lists its extension,
	// judging by the start of its text.
	claims func(extension string, head func() string) bool

	syntax  lex.Syntax
	grammar func() *sitter.Language
	// visit records the declarations in n, a child of the file or of a body.
	visit func(w *walker, n node)
	// read, if set, replaces the grammar and visit. It works from the file's text
	// and tokens, in this process. If there is a grammar too, it may return nil to
	// leave a file to that.
	read func(f *File) *rawFile
	// build, if set, makes the grammar's tree of an ordinary text in this process. It
	// fails on any other, which is left to the grammar.
	build func(b *treeBuilder)
	// zones and assemble, if set, replace the syntax and the grammar of a format
	// that holds code of other languages.
	zones    func(text string) []zone
	assemble func(text string) (*rawFile, error)
	// convert, if set, turns a file's text into the one that is stored and parsed.
	convert func(text string) (string, error)
	// prepare, if set, hides from the parser what its grammar cannot follow.
	prepare func(*editor)
	// retry, if set, reads a text with syntax errors in another way, or returns nil.
	retry func(f *File) *rawFile
	// cuts, if set, finds the bodies that the parser need not see.
	cuts func(text string, tokens []lex.Token) (cuts []cut, sure bool)
	// quick, if set, replaces the grammar and visit for a text whose bodies are cut.
	quick func(text string) *rawFile

	// conventional lists the names, as patterns, that need no explanation.
	conventional []string
	// implicitSelf says that members reach each other by their bare names.
	implicitSelf bool
	// namespace is the kind of syntax node, if any, whose members do so anyway.
	namespace string
	// notSelector is the one of "." and "->", if any, that selects no member.
	notSelector string
	// selector is an operator of the language's own that selects a member, as ":" does in Lua.
	selector string
	// masking says where in a file secrets are looked for.
	masking secret.Style

	Traits

	compile sync.Once
	lexer   *lex.Lexer
}

// Traits are what other packages need to know about a language, so that they
// need not tell languages by name. The zero value suits most languages.
type Traits struct {
	Class Class
	// Title is the language's name in a sentence, for components and what is not code.
	Title string
	// Form says what a Document holds.
	Form Form
	// Opening must precede a piece of a file for that to be read as code.
	Opening string
	// Component says that a file is one component: scripts, a template and styles.
	Component bool
	// Notebook says that a file is cells of code and of Markdown.
	Notebook bool
	// PublicByCapital says that only a name with a capital first letter is public.
	PublicByCapital bool
	// DocsOpenWithName says that a doc comment begins with the name that it documents.
	DocsOpenWithName bool
	// TestsByCapital says that a test's name begins with "Test" and never with "test".
	TestsByCapital bool
}

// A Class says how much irisd makes of a language's files.
type Class int

const (
	// Code is outlined, and is analysed by a model if one is named.
	Code Class = iota
	// Document is the class of documents, settings and schemas. They are outlined,
	// but a model sees them only if the user asks for that.
	Document
	// Plain text is not outlined, and no model sees it.
	Plain
)

// A Form is a kind of Document, which is described in a way of its own.
type Form int

// The forms of document.
const (
	Prose Form = iota + 1
	Settings
	Schema // and other files of named definitions, such as Makefiles
	Image
)

var languages []*Language

// register adds a language. It is called in the declaration of a variable,
// because a child process starts to parse from an init function, and needs the
// whole list by then.
func register(l *Language) struct{} { //nolint:unparam // the result is what lets a variable's declaration call it
	languages = append(languages, l)
	return struct{}{}
}

// Masking needs to know where a file's literals and comments are.
func init() {
	secret.RegisterTokenizer(func(name, text string) (secret.Style, []lex.Token) {
		l := Detect(name, func() string { return text })
		if l == nil {
			return DetectPlain(name).masking, nil
		}
		return l.masking, l.tokensToMask(text)
	})
}

// Mask returns a file's text as it is stored, without its secrets and the known ones.
func (l *Language) Mask(text string, known ...string) string { return l.masking.Mask(text, known...) }

// Name returns the language's name in results, such as "go".
func (l *Language) Name() string { return l.name }

// Key digests everything beside the source that an outline depends on. Scans
// mask secrets before they parse.
func (l *Language) Key() record.Key {
	return record.KeyOf("outline", l.version, secret.Version, l.name, l.dialect)
}

// ModelKey stands for the language in the keys of a model's results. It leaves out
// the versions of the outline and of the masking, since such a result was paid for
// and must outlive both. The two constants are those of the first release.
func (l *Language) ModelKey() record.Key { return record.KeyOf("outline", "1", "1", l.name, l.dialect) }

// Convert returns the text that stands for a file's own, such as a notebook's cells
// for its JSON. All else in this package takes that text. An error is a record.Skip.
func (l *Language) Convert(text string) (string, error) {
	if l.convert == nil {
		return text, nil
	}
	return l.convert(text)
}

// Tokens splits text by the language's rules.
func (l *Language) Tokens(text string) []lex.Token {
	if l.zones != nil {
		return tokensOfZones(text, l.zones(text))
	}
	l.compile.Do(func() { l.lexer = lex.New(l.syntax) })
	if l.Class == Document {
		return splitStrings(text, l.lexer.Tokens(text))
	}
	return l.lexer.Tokens(text)
}

// Detect returns the language of the file with the given name, or nil. It
// calls head for the start of the text only if the name does not tell.
func Detect(name string, head func() string) *Language {
	base := path.Base(name)
	if l := find(func(l *Language) bool { return slices.Contains(l.files, base) }); l != nil {
		return l
	}
	byPrefix := find(func(l *Language) bool { return hasPrefix(base, l.prefixes...) })
	extension := strings.ToLower(path.Ext(name))
	if extension != "" {
		claimant := find(func(l *Language) bool { return l.claims != nil && l.claims(extension, head) })
		return cmp.Or(claimant, find(func(l *Language) bool { return slices.Contains(l.extensions, extension) }), byPrefix)
	}
	program := interpreter(head())
	return cmp.Or(find(func(l *Language) bool { return slices.Contains(l.interpreters, program) }), byPrefix)
}

// Lookup returns the language with the given key. A stored key may be that of an
// older version, so it falls back on the name. It returns nil if neither is known.
func Lookup(key record.Key, name string) *Language {
	exact := find(func(l *Language) bool { return l.name == name && (l.Key() == key || l.ModelKey() == key) })
	return cmp.Or(exact, named(name))
}

// TraitsOf returns the traits of the language with the given name, if there is one.
func TraitsOf(name string) Traits {
	if l := named(name); l != nil {
		return l.Traits
	}
	return Traits{}
}

// ByTitle returns the language that people call so, as in "C++" or "Shell", or nil.
func ByTitle(title string) *Language {
	if title == "" {
		return nil
	}
	title = strings.ToLower(title)
	title = cmp.Or(otherTitles[title], title)
	return find(func(l *Language) bool { return l.name == title && l.dialect == "" || l.dialect == title })
}

// otherTitles maps the names that Linguist has for some languages to irisd's.
var otherTitles = map[string]string{
	"c++": "cpp", "c#": "csharp", "f#": "fsharp", "shell": "bash", "sh": "bash", "js": "javascript", "ts": "typescript",
	"json-with-comments": "json", "jsonc": "json", "yml": "yaml", "hcl": "terraform", "protocol-buffer": "protobuf",
}

// ExtensionsByName maps each language's name and aliases to an extension that
// Detect takes for that language.
func ExtensionsByName() map[string]string {
	extensions := map[string]string{}
	for _, l := range languages {
		if l.dialect == "" && l.Class == Code {
			extensions[l.name] = l.extensions[0]
		}
		maps.Copy(extensions, l.aliases)
	}
	return extensions
}

func named(name string) *Language {
	return find(func(l *Language) bool { return l.name == name })
}

func find(matches func(*Language) bool) *Language {
	if i := slices.IndexFunc(languages, matches); i >= 0 {
		return languages[i]
	}
	return nil
}

// interpreter returns the program that a shebang names, without its version.
func interpreter(text string) string {
	line, ok := strings.CutPrefix(text[:lex.LineEnd(text, 0)], "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(line) {
		program := path.Base(word)
		if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}
