package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/smacker/go-tree-sitter/cpp"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/internal/text/lex"
)

// C is parsed with the grammar of C++, since prepareC reduces both to the same
// skeletons. So a C++ header that is taken for C still gets its outline.
var _ = register(&Language{
	name:       "c",
	version:    "2",
	extensions: []string{".c", ".h"},
	claims: func(extension string, head func() string) bool {
		return extension == ".inc" && isCFragment(head()) && !cppSign().MatchString(head())
	},
	grammar:      cpp.GetLanguage,
	syntax:       cSyntax(cKeywords),
	prepare:      prepareC,
	visit:        visitC,
	conventional: []string{"test_?*", "usage", "MIN", "MAX", "_*_SOURCE"},
})

var _ = register(&Language{
	name:    "cpp",
	version: "2",
	extensions: []string{
		".cpp", ".cc", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp", ".txx",
		".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp", ".mxx",
	},
	aliases: map[string]string{"c++": ".cpp"},
	claims: func(extension string, head func() string) bool {
		isShared := extension == ".h" && !isObjCHeader(head()) || extension == ".inc" && isCFragment(head())
		return isShared && cppSign().MatchString(head())
	},
	grammar: cpp.GetLanguage,
	syntax:  cSyntax(cKeywords + cppKeywords),
	prepare: prepareC,
	visit:   visitC,
	conventional: []string{
		"operator*", "~*", "begin", "end", "size", "empty", "data", "get", "at", "swap", "what", "name", "value", "type",
		"SetUp", "TearDown",
	},
	implicitSelf: true,
})

const (
	cKeywords = `__int64 __int128 _Alignas _Atomic _Bool _Complex _Noreturn _Thread_local auto bool break case char const continue default do
		double else enum extern float for goto if inline int long register restrict return short signed sizeof static struct
		switch typedef union unsigned void volatile while `
	cppKeywords = `catch class concept consteval constexpr constinit decltype delete explicit export false friend mutable namespace
		new noexcept nullptr operator private protected public requires template this thread_local throw true try typename
		using virtual`
)

// cppSign matches a line that only C++ has.
var cppSign = lazy.Regexp(`(?m)-\*- *[Cc]\+\+ *-\*-|^[ \t]*(template *<|(inline )?namespace( [\w:]+)?\s*\{|using namespace |` +
	`class( \w+)+\s*[:;{]|(public|protected|private):|# *include *(<\w+>|.*\.hpp)|\w[\w <]*\bstd::)`)

// cSign matches a directive, or the start of a declaration of C or C++.
var cSign = lazy.Regexp(`(?m)^(# *(include *[<"]|define \w|ifn?def \w|pragma \w)|template *<|namespace [\w:]* *\{|` +
	`(static|inline|extern|typedef|struct|constexpr|const|void|int|bool|unsigned) [\w:<>*& ]*[\w*&>] [*&]*[\w:]+ *[(\[{=;]|` +
	`(void|int|bool|struct|class|enum) [\w:]+ *[({])`)

// otherIncludeSign matches what PHP, ASP, assembly, Pascal and POV-Ray put in an .inc file.
var otherIncludeSign = lazy.Regexp(`(?mi)<\?php|^<[?%]|^\s*([.%]macro|\.globl|#declare|procedure) `)

func isCFragment(head string) bool {
	return cSign().MatchString(head) && !otherIncludeSign().MatchString(head)
}

func cSyntax(keywords string) lex.Syntax {
	return lex.Syntax{
		Keywords: keywords, WordBytes: "$", Comments: cComments, Strings: cStrings,
		Special: cLiteral, SpecialBytes: "RLuU0123456789",
	}
}

// cLiteral matches raw strings, and numbers with separators such as 1'000.
func cLiteral(src string, at int, _ []lex.Token) (int, lex.Kind) {
	isNumber := src[at] <= '9'
	end := endOfWord(src, at)
	for isNumber && lex.ByteAt(src, end) == '\'' && lex.IsWordByte(lex.ByteAt(src, end+1)) {
		end = endOfWord(src, end+1)
	}
	word, rest := src[at:end], src[end:]
	if strings.Contains(word, "'") {
		return end, lex.Number
	}
	if !strings.HasPrefix(rest, `"`) || !slices.Contains([]string{"R", "LR", "uR", "UR", "u8R"}, word) {
		return 0, 0
	}
	const maxDelimiter = 16
	delimiter, _, opens := strings.Cut(rest[1:min(len(rest), maxDelimiter+2)], "(")
	if !opens || strings.ContainsAny(delimiter, "\" \n") {
		return 0, 0
	}
	return endOfText(src, end, ")"+delimiter+`"`), lex.String
}

func visitC(w *walker, n node) {
	switch n.kind() {
	case "preproc_include":
		header := n.field("path").unquoted()
		w.addImport(n, header, cHeaderNames(header)...)
	case "namespace_definition":
		cNamespace(w, n)
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		cRecord(w, n, n)
	case "function_definition", "declaration", "field_declaration", "type_definition":
		if n.field("type").field("body").exists() {
			cRecord(w, n, n.field("type"))
			return
		}
		for _, declarator := range n.fields("declarator") {
			cDeclarator(w, n, declarator)
		}
	case "expression_statement":
		cStatement(w, n)
	}
}

// cAdd records n along with what its skeleton left out before it.
func cAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	d.extendToMark(n.tree.text, cStartMark)
	if !n.field("type").is("type_identifier") {
		d.Head.Start = d.Whole.Start
	}
	return d
}

// cDeclarator records one of the names that n declares. In a skeleton, the type
// is a letter that says what kind of declaration it is.
func cDeclarator(w *walker, n, declarator node) {
	letter := n.field("type").text()
	owner, name := none, declarator
	if name.is("init_declarator", "function_declarator") {
		name = name.field("declarator")
	}
	if name.is("qualified_identifier") {
		owner, name = name.field("scope"), name.field("name")
	}
	if name.is("function_declarator") {
		name = name.field("declarator")
	}
	var d *rawDecl
	switch {
	case name.text() == "":
		return
	case letter == cAlias:
		d = cAdd(w, record.Type, n, name, none)
		d.Syntax = "type_definition"
		d.Joined = cInRecord(w)
	case letter == cMethod:
		d = cAdd(w, record.Function, n, name, n.field("default_value"))
		d.Name = cUndisguise(d.Name)
		d.Syntax = "method"
	case strings.HasSuffix(declarator.text(), ")"):
		d = cAdd(w, record.Function, n, name, n.field("body"))
		d.Joined = strings.HasSuffix(strings.TrimRight(n.text(), "; \n"), "0") // pure virtual
		if name.is("operator_cast") {
			d.Name = d.Name[:max(0, strings.LastIndexByte(d.Name, '('))]
		}
		d.Name = singleSpaced(d.Name)
		// Only a macro such as TEST(Suite, Name) keeps its arguments.
		if arguments := declarator.field("parameters").children(); len(arguments) > 0 && len(letter) <= 1 {
			d.Name = arguments[len(arguments)-1].text()
			if len(arguments) > 1 {
				owner = arguments[0]
			}
		}
	case letter == cPlain && cInRecord(w):
		w.addField(cUndisguise(name.text()))
		return
	default:
		d = cAdd(w, record.Constant, n, name, none)
		d.Name = cUndisguise(d.Name)
		d.Joined = cInRecord(w)
		if letter == cPlain || letter == cShared {
			d.Kind = record.State
		}
	}
	if owner.exists() {
		d.Owner = owner.text()
	}
	if letter == cMacro {
		d.Syntax = "preproc_def"
		d.Owner = ""
	}
}

func cInRecord(w *walker) bool {
	return w.parent() != nil && w.parent().Syntax != "namespace_definition"
}

// cRecord records a struct, class, union or enum, and the names that n declares
// with it. A record without a tag is listed under the first of those names.
func cRecord(w *walker, n, specifier node) {
	name := specifier.field("name")
	body := specifier.field("body")
	declarators := n.fields("declarator")
	kind := record.Type
	others := record.State
	if n.is("type_definition") {
		others = record.Type
	}
	if others == record.State && cInRecord(w) {
		w.addField(texts(declarators)...)
		declarators = nil
	}
	if !name.exists() && len(declarators) > 0 {
		kind = others
		name = declarators[0]
		declarators = declarators[1:]
	}
	switch {
	case name.exists():
		d := cAdd(w, kind, n, name, body)
		d.Syntax = specifier.kind()
		d.NameAt = min(d.NameAt, body.span().Start)
		if !specifier.field("name").exists() {
			d.Prefix = singleSpaced(n.tree.text[n.span().Start:d.Head.End]) + " "
			d.Head = name.span()
		}
		if body.is("enumerator_list") {
			d.Fields = texts(body.find("identifier"))
		} else {
			w.members(d, body)
		}
	case body.is("enumerator_list"):
		for _, constant := range body.children() {
			d := w.add(record.Constant, constant, constant.field("name"), none)
			d.Group = n.span()
			d.Prefix = "enum "
			d.Joined = cInRecord(w)
		}
	case !n.field("declarator").exists():
		w.each(body)
	}
	for _, other := range declarators {
		if other.text() != name.text() {
			d := w.add(others, other, other, none)
			d.Syntax = n.kind()
			d.Prefix = name.text() + " "
			d.Joined = cInRecord(w)
			if others == record.Type {
				d.Prefix = "typedef " + d.Prefix
			}
		}
	}
}

// cNamespace looks through a namespace, unless it sets some of the file's
// functions or data apart from its neighbours.
func cNamespace(w *walker, n node) {
	name, body := n.field("name"), n.field("body")
	isPeer := func(sibling node) bool {
		return sibling.exists() && !sibling.is("preproc_include", "expression_statement") && sibling.field("type").text() != cMacro
	}
	hasPeers := isPeer(n.previous()) || isPeer(n.next())
	if name.exists() && hasPeers && body.child("function_definition", "declaration").exists() {
		w.members(cAdd(w, record.Type, n, name, body), body)
		return
	}
	if w.parent() == nil {
		w.setPackage(name)
	}
	w.each(body)
}

// cHeaderNames guesses what a header declares: a type named after it, or the
// commonest names if it is a standard one.
func cHeaderNames(header string) []string {
	stem := strings.TrimSuffix(path.Base(header), path.Ext(header))
	camel := ""
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return r == '_' || r == '-' }) {
		first, size := utf8.DecodeRuneInString(word)
		camel += string(unicode.ToUpper(first)) + word[size:]
	}
	standard := cmp.Or(cStandardNames[header], cStandardNames[strings.TrimPrefix(header, "c")+".h"])
	names := append(strings.Fields(standard), stem, stem+"_t", camel)
	slices.Sort(names)
	return slices.Compact(names)
}

var cStandardNames = map[string]string{
	"ctype.h":   "isalnum isalpha isdigit isspace tolower toupper",
	"math.h":    "ceil cos exp fabs floor log pow sin sqrt",
	"pthread.h": "pthread_create pthread_join pthread_mutex_lock pthread_mutex_t",
	"stdarg.h":  "va_list va_start",
	"stdint.h":  "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t",
	"stdio.h":   "FILE fclose fgets fopen fprintf fputs fread fwrite perror printf puts snprintf sprintf sscanf",
	"stdlib.h":  "abort atoi calloc exit free getenv malloc qsort realloc strtod strtol",
	"string.h":  "memcmp memcpy memmove memset strchr strcmp strcpy strdup strerror strlen strncmp strstr",
	"unistd.h":  "close dup2 fork getpid pipe read unlink write",
}
