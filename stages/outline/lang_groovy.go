package outline

// Groovy is outlined from its tokens, since the binding's grammar rejects most real
// files. So are the build scripts that are written in it.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "groovy",
	version:      "1",
	extensions:   []string{".groovy", ".gvy"},
	interpreters: []string{"groovy"},
	read:         readGroovy,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{"main", "call", "run", "toString", "equals", "hashCode", "get[A-Z]*", "set[A-Z]*", "setup*", "cleanup*", "test?*"},
	syntax:       groovySyntax,
	masking:      groovyMasking,
})

// Gradle's scripts and Jenkins' pipelines have names of their own, because a file's
// class is looked up by its language's name.
var _ = register(&Language{
	name:        "gradle",
	version:     "1",
	extensions:  []string{".gradle"},
	read:        readGroovyBuild,
	notSelector: "->",
	syntax:      groovySyntax,
	masking:     groovyMasking,
	Traits:      Traits{Class: Document, Title: "Gradle", Form: Schema},
})

var _ = register(&Language{
	name:        "jenkinsfile",
	version:     "1",
	extensions:  []string{".jenkinsfile"},
	files:       []string{"Jenkinsfile", "Jenkinsfile.groovy"},
	prefixes:    []string{"Jenkinsfile."},
	read:        readGroovyBuild,
	notSelector: "->",
	syntax:      groovySyntax,
	masking:     groovyMasking,
	Traits:      Traits{Class: Document, Title: "Jenkins", Form: Schema},
})

// groovyMasking is not that of code, since a call needs no brackets: `password 'x'`.
const groovyMasking = secret.PlainSource

var groovySyntax = lex.Syntax{
	Keywords: `abstract assert break case catch class continue def default do else enum extends false final finally for if
		implements import in instanceof interface native new null package private protected public return static super switch
		synchronized this throw throws transient true try void volatile while`,
	WordBytes: "$",
	Comments:  cComments,
	Strings: []lex.Delimiters{
		{Open: "'", Close: "'"},
		{Open: `"`, Close: `"`, Hole: "${", Multiline: true}, // a hole may hold line ends
		{Open: "'''", Close: "'''", Multiline: true},
		{Open: `"""`, Close: `"""`, Hole: "${", Multiline: true},
		{Open: "$/", Close: "/$", Raw: true, Multiline: true},
	},
	Special:      groovyToken,
	SpecialBytes: "/#",
}

// maxSlashyString bounds the search for a closing slash, which keeps lexing linear.
const maxSlashyString = 4000

// groovyToken matches a shebang, and a string between slashes. In that, a backslash
// escapes nothing but a slash.
func groovyToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	if at == 0 && strings.HasPrefix(src, "#!") {
		return lex.LineEnd(src, 0), lex.Comment
	}
	if src[at] != '/' || hasPrefix(src[at:], "//", "/*") || len(before) > 0 && groovyEndsValue(src, before[len(before)-1], at) {
		return 0, 0
	}
	for i := at + 1; i < min(len(src), at+maxSlashyString); i++ {
		if src[i] == '/' && src[i-1] != '\\' {
			return i + 1, lex.String
		}
	}
	return 0, 0
}

// groovyEndsValue reports whether a slash at an offset would divide the token before it.
func groovyEndsValue(src string, t lex.Token, at int) bool {
	if t.Kind == lex.Comment || t.Kind == lex.Keyword || strings.Contains(src[t.End:at], "\n") {
		return false
	}
	return t.Kind != lex.Operator || slices.Contains([]string{")", "]", "}", "++", "--", `\`}, t.Text(src))
}

type groovyReader struct{ *codeReader }

func newGroovyReader(f *File) groovyReader {
	r := groovyReader{newCodeReader(f, onlyBrackets)}
	r.statementEnd = r.endOfStatement
	return r
}

func readGroovy(f *File) *rawFile {
	r := newGroovyReader(f)
	return r.readAll(r.statement)
}

func readGroovyBuild(f *File) *rawFile {
	r := newGroovyReader(f)
	return r.readAll(r.buildStatement)
}

// endOfStatement finds the first semicolon, or line end that nothing carries on over.
func (r groovyReader) endOfStatement(rest run) int {
	start := r.skipModifiers(rest.first)
	for i := start; i <= rest.last; i = r.after(i) {
		last := r.ends[i]
		next := last + 1
		isUnfinished := r.isKind(last, lex.Operator) && !r.is(last, ")", "]", "}", "++", "--", ">", ">>", "*") ||
			r.is(last, "extends", "implements", "throws", "else", "new")
		carriesOn := r.is(next, ".", "?.", "?", ":", "&&", "||", "{", "=", "else", "catch", "finally", "extends", "implements", "throws")
		endsMember := r.is(last, "}") && (r.isKind(next, lex.Keyword) || r.is(next, "@")) && !r.is(next, "in", "instanceof", "while")
		if r.is(next, ";") || !carriesOn && (endsMember || r.beginsLine(next) && !isUnfinished) {
			return last
		}
	}
	return rest.last
}

// skipAnnotations returns the first token from i on that is in no annotation.
func (r groovyReader) skipAnnotations(i int) int {
	for r.is(i, "@") && !r.is(i+1, "interface") {
		i = r.skipPath(i + 1)
		if r.is(i, "(") {
			i = r.after(i)
		}
	}
	return i
}

func (r groovyReader) skipModifiers(i int) int {
	i = r.skipAnnotations(i)
	for r.is(i, "abstract", "def", "default", "final", "native", "private", "protected", "public", "sealed", "static",
		"synchronized", "transient", "var", "volatile") {
		i = r.skipAnnotations(i + 1)
	}
	return i
}

// skipGenerics returns the token after the angle brackets, if any, that begin s.
func (r groovyReader) skipGenerics(s run) int {
	if !r.is(s.first, "<") {
		return s.first
	}
	open := 0
	for i := s.first; i <= s.last; i = r.after(i) {
		if r.isKind(i, lex.Operator) {
			open += strings.Count(r.word(i), "<") - strings.Count(r.word(i), ">")
		}
		if open <= 0 {
			return i + 1
		}
	}
	return s.first
}

// skipType returns the token after the type that begins s, if one does and a name follows.
// A command such as "println name" looks the same, but has no capital.
func (r groovyReader) skipType(s run) int {
	end := r.skipPath(s.first)
	if !startsWithCapital(r.word(end-1)) && !r.is(s.first, "void", "boolean", "byte", "char", "short", "int", "long", "float", "double") {
		return s.first
	}
	end = r.skipGenerics(run{end, s.last})
	for r.is(end, "[") && r.is(end+1, "]") {
		end += 2
	}
	if end > s.last || !r.isKind(end, lex.Identifier) && !r.isKind(end, lex.String) {
		return s.first
	}
	return end
}

func (r groovyReader) statement(s run) {
	if !r.declaration(s) {
		r.call(s)
	}
}

// declaration records s, and reports true, if it declares or imports something.
func (r groovyReader) declaration(s run) bool {
	head := r.skipAnnotations(s.first)
	start := r.skipGenerics(run{r.skipModifiers(head), s.last})
	name := r.skipType(run{start, s.last})
	isDeclared := name > head || r.inside(record.Type) && r.word(name) == r.parent().Name
	isName := r.isKind(name, lex.Identifier) || r.isKind(name, lex.String)
	var d *rawDecl
	switch {
	case start > s.last:
		return false
	case r.is(start, "package"):
		r.file.Package = r.source(run{start + 1, s.last})
		return true
	case r.is(start, "import"):
		r.importOf(s, run{r.skipModifiers(start + 1), s.last})
		return true
	case r.is(start, "@"):
		d = r.class(s, start+1)
	case r.is(start, "class", "interface", "enum", "trait", "record") && r.isKind(start+1, lex.Identifier):
		d = r.class(s, start)
	case isDeclared && isName && r.is(name+1, "(") && name < s.last:
		d = r.method(s, name)
	case isName && (isDeclared && (name == s.last || r.is(name+1, ",")) || r.is(name+1, "=")):
		d = r.variable(s, name)
	default:
		return false
	}
	d.Head.Start = r.start(head)
	return true
}

func (r groovyReader) importOf(s, path run) {
	d := r.declare(record.Import, "import", s, run{path.first, r.seek(path, "as") - 1})
	d.Name = strings.TrimSuffix(d.Name, ".*")
	d.Binds = []string{r.word(s.last)}
}

// withBody records a declaration whose signature ends at its first brace from the
// token name on. It returns the tokens inside that brace too.
func (r groovyReader) withBody(kind record.Kind, syntax string, s run, name int) (*rawDecl, run) {
	d := r.declare(kind, syntax, s, run{name, name})
	d.Name = unquote(d.Name)
	brace := r.seek(run{name, s.last}, "{")
	if brace > s.last {
		return d, unnamed
	}
	d.Head.End = r.start(brace)
	return d, r.contents(brace)
}

func (r groovyReader) class(s run, keyword int) *rawDecl {
	d, body := r.withBody(record.Type, r.word(keyword), s, keyword+1)
	r.within(d, func() {
		if r.is(keyword, "enum") {
			body.first = r.enumCases(body)
		}
		r.eachStatement(body, r.statement)
	})
	return d
}

// enumCases records the cases that begin an enum's body, and returns the token after them.
func (r groovyReader) enumCases(body run) int {
	i := body.first
	for i <= body.last {
		name := r.skipAnnotations(i)
		next := name + 1
		for r.is(next, "(", "{") {
			next = r.after(next)
		}
		if !r.isKind(name, lex.Identifier) || !r.is(next, ",", ";", "}") && !r.beginsLine(next) {
			break
		}
		r.addField(r.word(name))
		if !r.is(next, ",") {
			return next
		}
		i = next + 1
	}
	return i
}

// method records a method. One whose name is a string is a feature of Spock.
func (r groovyReader) method(s run, name int) *rawDecl {
	d, body := r.withBody(record.Function, "method", s, name)
	d.Joined = body == unnamed
	switch {
	case r.isKind(name, lex.String):
		d.Syntax = TestSyntax
	case r.is(name, "setup", "cleanup", "setupSpec", "cleanupSpec") && strings.HasSuffix(d.Owner, "Spec"):
		d.Syntax = HookSyntax
	}
	return d
}

// variable records a field or a variable. One that holds a closure is a function.
func (r groovyReader) variable(s run, name int) *rawDecl {
	if !r.is(name+1, "=") || !r.is(name+2, "{") || r.after(name+2) <= s.last {
		return r.declare(dataKind(r.word(name)), "variable", s, run{name, name})
	}
	d, body := r.withBody(record.Function, "closure", s, name)
	if arrow := r.seek(body, "->"); arrow <= body.last && r.lines.At(r.start(arrow)) == r.lines.At(d.Head.End) {
		d.Head.End = r.end(arrow)
	}
	return d
}

// call records code that declares nothing. Its signature ends at any closure.
func (r groovyReader) call(s run) *rawDecl {
	d := r.declare(record.Statement, "call", s, unnamed)
	if brace := r.seek(s, "{"); s.first < brace && brace <= s.last {
		d.Head.End = r.start(brace)
	}
	return d
}

// buildStatement records a statement of a build script. A task or a stage goes by its
// own name, and any other block by what it configures, such as "dependencies".
func (r groovyReader) buildStatement(s run) {
	if r.task(s) || r.declaration(s) {
		return
	}
	brace := r.seek(s, "{")
	if brace > s.last || !r.isKind(s.first, lex.Identifier) {
		d := r.call(s)
		if r.isKind(s.first, lex.Identifier) {
			d.Syntax = r.word(s.first)
		}
		return
	}
	// These only wrap the whole of a Jenkinsfile.
	if r.is(s.first, "pipeline", "stages") {
		r.eachStatement(r.contents(brace), r.buildStatement)
		return
	}
	d, body := r.withBody(record.Type, "block", s, s.first)
	d.Name = r.source(run{s.first, r.skipPath(s.first) - 1})
	r.within(d, func() { r.eachStatement(body, r.nestedTasks) })
}

// nestedTasks finds the tasks and stages in a statement, however deep in its blocks.
func (r groovyReader) nestedTasks(s run) {
	if r.task(s) {
		return
	}
	for i := r.seek(s, "{"); i <= s.last; i = r.seek(run{r.after(i), s.last}, "{") {
		r.eachStatement(r.contents(i), r.nestedTasks)
	}
}

// task records s, and reports true, if it is one of `task name`, `task("name")`,
// `tasks.register("name")` and its like, and `stage("name")`.
func (r groovyReader) task(s run) bool {
	name := s.first + 1
	syntax := "task"
	switch {
	case r.is(s.first, "stage"):
		syntax = "pipeline stage"
	case r.is(s.first, "tasks") && r.is(s.first+2, "register", "create", "named"):
		name = s.first + 3
	case !r.is(s.first, "task"):
		return false
	}
	if r.is(name, "(") {
		name++
	}
	if name > s.last || !r.isKind(name, lex.Identifier) && !r.isKind(name, lex.String) {
		return false
	}
	d := r.declare(record.Function, syntax, s, run{name, name})
	d.Name = strings.Trim(d.Name, `"' ${`)
	d.Owner = ""
	if brace := r.seek(s, "{"); brace <= s.last {
		d.Head.End = r.start(brace)
		r.within(d, func() { r.eachStatement(r.contents(brace), r.nestedTasks) })
	}
	return true
}
