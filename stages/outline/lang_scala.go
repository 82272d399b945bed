package outline

// Scala is outlined from its tokens. The binding's grammar rejects some valid code of
// Scala 2, and the newer syntax of Scala 3.

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "scala",
	version:      "1",
	extensions:   []string{".scala", ".sc"},
	interpreters: []string{"scala", "scala-cli", "amm"},
	read:         readScala,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{"main", "run", "apply", "unapply", "this", "toString", "equals", "hashCode", "map", "flatMap", "empty"},
	syntax: lex.Syntax{
		Keywords: `abstract case catch class def do else enum export extends false final finally for given if implicit import
			lazy match new null object override package private protected return sealed super then this throw trait true try
			type val var while with yield`,
		Comments:     []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}},
		Strings:      []lex.Delimiters{{Open: `"`, Close: `"`}, {Open: `"""`, Close: `"""`, Raw: true, Multiline: true}},
		Special:      scalaToken,
		Literal:      scalaInterpolation,
		SpecialBytes: "`\"#'",
	},
})

// scalaToken matches a character. Any other apostrophe begins a symbol or a quotation,
// and is never closed. The remaining odd tokens are the same as Kotlin's.
func scalaToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	if src[at] != '\'' {
		return kotlinToken(src, at, before)
	}
	if end := endOfCharacter(src, at+1); lex.ByteAt(src, end) == '\'' {
		return end + 1, lex.String
	}
	return 0, 0
}

// scalaInterpolation describes a string that directly follows a name, as in s"${x}".
func scalaInterpolation(src string, at int, _ []lex.Token) lex.Delimiters {
	switch {
	case src[at] != '"' || !lex.IsWordByte(lex.ByteAt(src, at-1)):
		return lex.Delimiters{}
	case strings.HasPrefix(src[at:], `"""`):
		return lex.Delimiters{Open: `"""`, Close: `"""`, Hole: "${", Raw: true, Multiline: true}
	}
	return lex.Delimiters{Open: `"`, Close: `"`, Hole: "${", Multiline: true} // a hole may hold line ends
}

type scalaReader struct{ *codeReader }

func readScala(f *File) *rawFile {
	r := scalaReader{newCodeReader(f, onlyBrackets)}
	r.statementEnd = r.endOfStatement
	return r.readAll(r.statement)
}

// endOfStatement goes by indentation, which Scala 3 demands and Scala 2 is written with.
// A statement takes the lines that are indented further, and any end marker.
func (r scalaReader) endOfStatement(rest run) int {
	column := r.column(rest.first)
	start := r.skipModifiers(rest.first)
	inBlock := false
	for i := start; r.after(i) <= rest.last; i = r.after(i) {
		last := r.ends[i]
		next := last + 1
		switch {
		case r.is(next, ";") && !inBlock:
			return last
		case !r.beginsLine(next):
		case r.column(next) > column:
			opensBlock := inBlock || r.is(last, ":", "=", "=>", "with") || r.is(start, "extension")
			if !opensBlock && r.is(r.skipModifiers(next), "def", "val", "var", "class", "object", "trait", "import") {
				return last
			}
			inBlock = true
		case r.isEndMarker(next) && r.column(next) == column:
			return next + 1
		case r.is(next, ".", "{", "=", ":", "else", "catch", "finally", "yield", "then", "extends", "with", "derives"):
		case r.is(last, "=", "extends", "with", ",") && !r.isKind(next, lex.Keyword):
		case r.is(next, "case") && !r.is(start, "case") && !r.is(next+1, "class", "object") && r.parentSyntax() != "enum_definition":
		default:
			return last
		}
	}
	return rest.last
}

func (r scalaReader) isEndMarker(i int) bool {
	return r.is(i, "end") && !r.beginsLine(i+1) && (i+2 == len(r.tokens) || r.beginsLine(i+2))
}

// skipAnnotations returns the first token from i on that is in no annotation.
func (r scalaReader) skipAnnotations(i int) int {
	for r.is(i, "@") {
		i = r.skipPath(i + 1)
		for r.is(i, "(", "[") && !r.beginsLine(i) {
			i = r.after(i)
		}
	}
	return i
}

func (r scalaReader) skipModifiers(i int) int {
	for {
		i = r.skipAnnotations(i)
		switch {
		case r.is(i, "private", "protected") && r.is(i+1, "["):
			i = r.after(i + 1)
		case r.is(i, "abstract", "final", "implicit", "lazy", "override", "private", "protected", "sealed"),
			r.is(i, "inline", "opaque", "open", "transparent", "infix") && !r.beginsLine(i+1) && !r.isKind(i+1, lex.Operator),
			r.is(i, "case", "package") && r.is(i+1, "class", "object"):
			i++
		default:
			return i
		}
	}
}

func (r scalaReader) statement(s run) {
	keyword := r.skipModifiers(s.first)
	if keyword >= s.last || r.isEndMarker(keyword) {
		return
	}
	rest := run{keyword + 1, s.last}
	switch r.word(keyword) {
	case "package":
		r.packageClause(rest)
	case "import", "export":
		for _, path := range r.items(rest) {
			r.importOf(s, path)
		}
	case "class", "object", "trait", "enum":
		r.template(r.define(record.Type, s, r.name(rest)), rest)
	case "type":
		r.define(record.Type, s, r.name(rest)).Joined = r.seek(rest, "=") > s.last
	case "def":
		d := r.define(record.Function, s, r.name(rest))
		body := r.seek(run{r.name(rest).last + 1, s.last}, "=", "{")
		d.Head.End = r.end(body - 1)
		d.Joined = body > s.last
	case "val", "var":
		r.values(s, rest)
	case "given":
		r.given(s, rest)
	case "extension":
		r.extension(s, rest)
	case "case":
		for _, enumCase := range r.items(run{rest.first, r.seek(rest, "extends") - 1}) {
			r.addField(r.source(enumCase))
		}
	default:
		r.call(s)
	}
}

// define records a definition, whose signature leaves out its annotations.
func (r scalaReader) define(kind record.Kind, s, name run) *rawDecl {
	d := r.declare(kind, r.word(r.skipModifiers(s.first))+"_definition", s, name)
	d.Name = strings.Trim(d.Name, "`")
	d.Head.Start = r.start(r.skipAnnotations(s.first))
	return d
}

// name returns the name that begins s. One such as "<*>" or "unary_!" is several tokens.
func (r scalaReader) name(s run) run {
	last := s.first
	if r.isKind(last, lex.Operator) || strings.HasSuffix(r.word(last), "_") {
		for last < s.last && r.isKind(last+1, lex.Operator) && r.gap(last+1) == "" && !r.is(last+1, "(", "[") {
			last++
		}
	}
	return run{s.first, last}
}

// block returns the token in s that opens a block, in braces or indented, and the
// tokens in that block. With no block, it returns the token that follows s.
func (r scalaReader) block(s run) (opener int, body run) {
	for i := s.first; i <= s.last; i = r.after(i) {
		switch {
		case r.is(i, "{"):
			return i, r.contents(i)
		case !r.beginsLine(i + 1):
		case r.is(i, ":"), r.is(i, "with") && r.is(r.skipModifiers(i+1), "def", "val", "var", "type", "given", "extension", "import"):
			return i, run{i + 1, s.last}
		}
	}
	return s.last + 1, unnamed
}

// template ends the signature of d at the block in s, and records the members in that.
func (r scalaReader) template(d *rawDecl, s run) {
	opener, body := r.block(s)
	d.Head.End = r.end(opener - 1)
	if r.is(body.first+1, "=>") || r.is(body.first+1, ":") && !r.beginsLine(body.first+2) { // as in "self: Logging =>"
		body.first = r.seek(body, "=>") + 1
	}
	r.within(d, func() { r.eachStatement(body, r.statement) })
}

// packageClause records a package. Several clauses in a row spell one name.
func (r scalaReader) packageClause(s run) {
	opener, body := r.block(s)
	if len(r.decls) == 0 && len(r.file.Package) < maxName {
		r.file.Package = strings.TrimPrefix(r.file.Package+"."+r.source(run{s.first, opener - 1}), ".")
	}
	r.eachStatement(body, r.statement)
}

// importOf records a path such as "a.B", "a.*", "a.B as C" or "a.{B, C => D}".
func (r scalaReader) importOf(s, path run) {
	d := r.declare(record.Import, "import", s, run{path.first, min(path.last, r.skipPath(path.first)-1)})
	d.Name = strings.TrimSuffix(d.Name, "._")
	selectors := []run{path}
	if brace := r.seek(path, "{"); brace <= path.last {
		selectors = r.items(r.contents(brace))
	}
	for _, selector := range selectors {
		if !r.is(selector.last, "_") {
			d.Binds = append(d.Binds, r.word(selector.last))
		}
	}
}

// values records each name of a val or a var. Constants begin with a capital.
func (r scalaReader) values(s, rest run) {
	equals := r.seek(rest, "=")
	names := run{rest.first, r.seek(rest, ":", "=") - 1}
	if pattern := r.seek(names, "("); pattern <= names.last {
		names = r.contents(pattern)
	}
	var d *rawDecl
	for _, name := range r.items(names) {
		d = r.define(record.State, s, r.name(name))
		d.Joined = equals > s.last
		if d.Syntax == "val_definition" && startsWithCapital(d.Name) {
			d.Kind = record.Constant
		}
	}
	if d != nil && r.is(equals+1, "new") {
		r.template(d, run{equals, s.last})
	}
}

// given records a given. One without a name goes by its type.
func (r scalaReader) given(s, rest run) {
	equals := r.seek(rest, "=")
	opener, _ := r.block(rest)
	head := run{rest.first, min(equals, opener) - 1}
	name := r.name(head)
	if colon := r.seek(head, ":"); colon > head.last || !r.isKind(head.first, lex.Identifier) {
		name = run{head.first, r.seek(head, "with") - 1}
		for i := head.first; i < name.last; i = r.after(i) {
			if r.is(i, ":", "=>") {
				name.first = i + 1
			}
		}
	}
	switch {
	case opener < equals:
		r.template(r.define(record.Type, s, name), rest)
	case r.is(equals+1, "new"):
		r.template(r.define(record.Type, s, name), run{equals, s.last})
	default:
		r.define(record.State, s, name)
	}
}

// extension records an extension under the name of the type that it extends.
func (r scalaReader) extension(s, rest run) {
	parameter := r.contents(r.seek(rest, "("))
	extended := r.skipPath(r.seek(parameter, ":")+1) - 1
	d := r.declare(record.Type, "extension_declaration", s, run{extended, extended})
	body := rest
	for r.is(body.first, "(", "[") {
		body.first = r.after(body.first)
	}
	d.Head.End = r.end(min(body.first-1, s.last))
	if r.is(body.first, "{") {
		body = r.contents(body.first)
	}
	r.within(d, func() { r.eachStatement(body, r.statement) })
}

// call records code that declares nothing. If it has a block, as a group of tests
// does, the statements in that which have a title and a block are its members.
func (r scalaReader) call(s run) {
	d := r.declare(record.Statement, "statement", s, unnamed)
	opener, body := r.block(run{r.after(s.first), s.last})
	if opener > s.last {
		return
	}
	d.Head.End = r.end(opener - 1)
	inner := r.during(func() { r.within(d, func() { r.eachStatement(body, r.titledBlock) }) })
	// In ScalaTest and specs2, a title comes before a word such as "in".
	word := r.seek(run{s.first, opener - 1}, "in", ">>")
	switch {
	case len(inner) > 0 && (inner[0].Syntax == TestSyntax || inner[0].Syntax == SuiteSyntax):
		d.Syntax = SuiteSyntax
	case word < opener && r.isKind(word-1, lex.String):
		d.Syntax = TestSyntax
	}
}

// titledBlock records s if it is like `"title" in { … }`, `test("title") { … }` or
// `it should "title" in { … }`.
func (r scalaReader) titledBlock(s run) {
	hasTitle := r.isKind(s.first, lex.String) || r.isKind(s.first, lex.Identifier) && r.isKind(s.first+2, lex.String)
	if opener, _ := r.block(s); hasTitle && opener <= s.last {
		r.call(s)
	}
}
