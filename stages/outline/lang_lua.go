package outline

// Lua is outlined from its tokens, since the binding's grammar rejects much valid code.

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "lua",
	version:      "1",
	extensions:   []string{".lua"},
	interpreters: []string{"lua", "luajit", "resty"},
	read:         readLua,
	selector:     ":",
	conventional: []string{"M", "_M", "new", "init", "setup", "main", "__*"},
	syntax: lex.Syntax{
		Keywords:     "and break do else elseif end false for function goto if in local nil not or repeat return then true until while",
		Comments:     []lex.Delimiters{{Open: "--"}},
		Strings:      []lex.Delimiters{{Open: `"`, Close: `"`, Multiline: true}, {Open: "'", Close: "'", Multiline: true}}, // \z skips line ends
		Special:      luaToken,
		SpecialBytes: "-[#",
	},
})

// luaToken matches a shebang, and a string or comment in long brackets such as [==[ … ]==].
func luaToken(src string, at int, _ []lex.Token) (int, lex.Kind) {
	if at == 0 && src[0] == '#' {
		return lex.LineEnd(src, 0), lex.Comment
	}
	kind := lex.String
	if strings.HasPrefix(src[at:], "--") {
		kind = lex.Comment
		at += len("--")
	}
	if lex.ByteAt(src, at) != '[' {
		return 0, 0
	}
	second := len(src) - len(strings.TrimLeft(src[at+1:], "="))
	if lex.ByteAt(src, second) != '[' {
		return 0, 0
	}
	return endOfText(src, second, "]"+src[at+1:second]+"]"), kind
}

var luaBlocks = blockWords{
	closers: map[string]string{"(": ")", "[": "]", "{": "}", "function": "end", "if": "end", "do": "end", "repeat": "until"},
	middles: []string{"then", "else", "elseif"},
}

type luaReader struct{ *codeReader }

func readLua(f *File) *rawFile {
	r := luaReader{newCodeReader(f, luaBlocks)}
	r.statementEnd = r.endOfStatement
	found := r.readAll(r.statement)
	markLuaClasses(found.Decls)
	return found
}

func isLuaModule(name string) bool { return name == "M" || name == "_M" }

// markLuaClasses makes a type of each table that has functions, unless it is the
// module's own, whose name says nothing.
func markLuaClasses(decls []rawDecl) {
	hasFunctions := map[string]bool{}
	for i := range decls {
		if d := &decls[i]; d.Kind == record.Function && !isLuaModule(d.Owner) {
			hasFunctions[d.Owner] = true
		}
	}
	for i := range decls {
		if d := &decls[i]; d.Syntax == "variable" && d.Owner == "" && hasFunctions[d.Name] {
			d.Kind = record.Type
			d.Syntax = "table"
		}
	}
}

// endOfStatement needs no line ends: a statement is over where a word follows a value.
func (r luaReader) endOfStatement(rest run) int {
	if r.is(rest.first, "for", "while") {
		return r.after(r.seek(rest, "do")) - 1
	}
	for i := rest.first; ; i = r.after(i) {
		last := r.ends[i]
		next := last + 1
		isWord := r.isKind(next, lex.Identifier) || r.isKind(next, lex.Keyword) && !r.is(next, "and", "or")
		if next > rest.last || r.is(next, ";") || isWord && r.endsValue(last) {
			return last
		}
	}
}

func (r luaReader) endsValue(i int) bool {
	if r.isKind(i, lex.Operator) || r.isKind(i, lex.Keyword) {
		return r.is(i, ")", "]", "}", "...", "::", "end", "nil", "true", "false", "break", "then", "else")
	}
	return true
}

func (r luaReader) statement(s run) {
	start := s.first
	if r.is(start, "local") {
		start++
	}
	equals := r.seek(s, "=")
	switch {
	case r.is(start, "for", "while"):
		r.declare(record.Statement, "loop", s, unnamed)
	case r.is(start, "function"):
		parameters := r.seek(run{start + 1, s.last}, "(")
		r.function(s, run{start + 1, parameters - 1}, parameters)
	case r.is(start, "do", "if"):
		r.block(s)
	case r.is(start, "then", "else", "elseif"):
	case r.is(start, "require"):
		r.require(s, s, nil)
	case r.isKind(start, lex.Identifier) && (equals <= s.last || start > s.first):
		r.assignment(s, r.items(run{start, equals - 1}), run{equals + 1, s.last})
	default:
		r.call(s)
	}
}

// block looks into a "do" or an "if", and keeps it whole if it defines no function.
func (r luaReader) block(s run) {
	body := r.contents(s.first)
	if r.is(s.first, "if") {
		body.first = r.seek(body, "then") + 1
	}
	found := r.during(func() { r.eachStatement(body, r.statement) })
	if hasDefinition(found) {
		found[0].Whole.Start = r.start(s.first)
		outermost := r.outermost(found)
		outermost[len(outermost)-1].Whole.End = r.end(s.last)
		return
	}
	r.discard(found)
	r.declare(record.Statement, "block", s, unnamed)
}

// named records a declaration whose name may be a path, such as a.b:c or a["b"].
func (r luaReader) named(kind record.Kind, syntax string, s, path run) *rawDecl {
	name := run{path.last, path.last}
	owner := run{path.first, path.last - 2}
	switch {
	case r.is(path.last, "]") && r.is(path.last-2, "["):
		name = run{path.last - 1, path.last - 1}
		owner = run{path.first, path.last - 3}
	case !r.isKind(path.last, lex.Identifier):
		name = path
		owner = unnamed
	}
	d := r.declare(kind, syntax, s, name)
	d.Name = strings.Trim(d.Name, `"'`)
	if owner.first <= owner.last {
		d.Owner = r.source(owner)
	}
	return d
}

func (r luaReader) function(s, path run, parameters int) {
	d := r.named(record.Function, "function", s, path)
	d.Head = r.spanOf(run{s.first, min(s.last, r.after(parameters)-1)})
}

func (r luaReader) assignment(s run, targets []run, value run) {
	isLocal := r.is(s.first, "local")
	var names []string
	for i, target := range targets {
		if isLocal {
			targets[i].last = target.first // without an attribute such as <const>
		}
		names = append(names, r.source(targets[i]))
	}
	switch {
	case len(targets) == 0:
	case r.is(value.first, "function") && value.first <= value.last:
		r.function(s, targets[0], value.first+1)
	case isLocal && (r.is(value.first, "require") || r.is(value.first, "pcall") && r.is(value.first+2, "require")):
		r.require(s, value, names)
	case isLocal && len(names) == 1 && r.isAlias(names[0], value):
		r.declare(record.Import, "alias", s, value).Binds = names
	default:
		var d *rawDecl
		for _, target := range targets {
			d = r.named(record.State, "variable", s, target)
			if !isLuaModule(d.Name) {
				d.Kind = dataKind(d.Name)
			}
		}
		r.lookInto(d, value)
	}
}

// isAlias reports whether a local only stands for what has its name elsewhere, as
// in "local concat = table.concat". That is an import in all but form.
func (r luaReader) isAlias(name string, value run) bool {
	return r.word(value.last) == name && r.skipPath(value.first) == value.last+1
}

// require records an import, if the module's name is written out.
func (r luaReader) require(s, call run, binds []string) {
	for i := call.first; i <= min(call.last, call.first+4); i++ { // in pcall(require, "name") it is the fifth token
		if r.isKind(i, lex.String) {
			d := r.declare(record.Import, "require", s, run{i, i})
			d.Name = strings.Trim(d.Name, `"'[]`)
			d.Binds = binds
			return
		}
	}
	r.declare(record.Statement, "call", s, unnamed)
}

func (r luaReader) call(s run) { r.lookInto(r.declare(record.Statement, "call", s, unnamed), s) }

// lookInto finds the members of d in the tables and functions that a value holds,
// directly or as the arguments of a call.
func (r luaReader) lookInto(d *rawDecl, value run) {
	for i := value.first; i <= value.last; i = r.after(i) {
		switch r.word(i) {
		case "(":
			r.descend(func() { r.lookInto(d, r.contents(i)) })
		case "{":
			found := r.during(func() { r.within(d, func() { r.table(r.contents(i)) }) })
			if len(found) > 0 {
				d.Head.End = min(d.Head.End, r.start(i))
			}
		case "function":
			d.Head.End = min(d.Head.End, r.end(min(r.ends[i], r.after(i+1)-1)))
			r.within(d, func() { r.eachStatement(run{r.after(i + 1), r.ends[i] - 1}, r.inCallback) })
		}
	}
}

// table records the fields that are functions, and the tables that hold such fields.
func (r luaReader) table(fields run) {
	r.descend(func() {
		for _, field := range r.items(fields) {
			equals := r.seek(field, "=")
			if equals >= field.last {
				r.lookInto(r.parent(), field)
				continue
			}
			key := run{field.first, equals - 1}
			found := r.during(func() { r.assignment(field, []run{key}, run{equals + 1, field.last}) })
			if !hasDefinition(found) {
				r.discard(found)
			}
		}
	})
}

// inCallback records what is worth listing in a function without a name: functions,
// and calls such as `it("title", function() … end)`, with any loop around them.
func (r luaReader) inCallback(s run) {
	switch {
	case r.is(s.first, "function") || r.is(s.first, "local") && r.is(s.first+1, "function"):
		r.statement(s)
	case r.is(s.first, "for"):
		r.eachStatement(r.contents(r.seek(s, "do")), r.inCallback)
	case r.is(s.first, "describe", "context", "it", "test", "spec", "pending", "insulate", "expose") && r.is(s.first+1, "("):
		r.call(s)
	}
}
