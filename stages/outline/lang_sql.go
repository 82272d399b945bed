package outline

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:       "sql",
	version:    "1",
	extensions: []string{".sql", ".ddl", ".psql", ".pgsql", ".mysql"},
	syntax:     sqlSyntax,
	read:       readSQL,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "SQL", Form: Schema},
})

// sqlObjects gives the kind of each thing that a statement can create.
var sqlObjects = map[string]record.Kind{
	"table": record.Type, "view": record.Type, "type": record.Type, "domain": record.Type,
	"function": record.Function, "procedure": record.Function, "proc": record.Function, "trigger": record.Function,
	"package": record.Function, "event": record.Function,
	"index": record.State, "sequence": record.State, "schema": record.State, "database": record.State,
	"extension": record.State, "policy": record.State, "role": record.State, "user": record.State,
}

// maxSQLModifiers bounds the tokens between CREATE and what is created.
const maxSQLModifiers = 12

type sqlReader struct {
	*editor
	ends      []int
	delimiter string
	// inBatches says that lines of "GO" or "/" end the routines.
	inBatches bool
}

func readSQL(f *File) *rawFile {
	r := &sqlReader{editor: f.codeTokens(), delimiter: ";"}
	r.ends = r.blockEnds()
	for i := range r.tokens {
		r.inBatches = r.inBatches || r.endsBatch(i)
	}
	var decls []rawDecl
	for first := 0; first < len(r.tokens); first++ {
		if r.isAny(first, "delimiter", `\`) { // These speak to the client, and end with their line.
			line := strings.Fields(r.text[r.start(first):lex.LineEnd(r.text, r.start(first))])
			if len(line) > 1 && r.isAny(first, "delimiter") {
				r.delimiter = line[1]
			}
			first = r.endOfLine(first, r.ends)
			continue
		}
		if !r.isKind(first, lex.Identifier) && !r.is(first, "(") || r.endsBatch(first) {
			continue
		}
		d := r.statement(first)
		last := r.endOfStatement(first, d.Kind == record.Function)
		d.Whole = r.between(first, last)
		d.Head = d.Head.within(d.Whole)
		if n := len(decls) - 1; n >= 0 && d.Syntax == "insert" && decls[n].Syntax == d.Syntax && decls[n].Name == d.Name {
			decls[n].Whole.End = d.Whole.End
		} else {
			decls = append(decls, d)
		}
		first = last
	}
	return f.documentFile(decls)
}

// isAny is like is, but ignores case.
func (r *sqlReader) isAny(i int, words ...string) bool {
	word := r.word(i)
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

func (r *sqlReader) endsBatch(i int) bool {
	return r.isAny(i, "go", "/") && r.beginsLine(i) && lex.ByteAt(r.text, r.start(i)-1) != ' ' && (i+1 == len(r.tokens) || r.beginsLine(i+1))
}

// endOfStatement returns the last token of a statement. A routine holds others.
func (r *sqlReader) endOfStatement(first int, isRoutine bool) int {
	blocks := 0
	for i := first + 1; i < len(r.tokens); i++ {
		switch {
		case r.endsBatch(i):
			return i - 1
		case strings.HasPrefix(r.text[r.start(i):], r.delimiter):
			if !isRoutine || r.delimiter != ";" || blocks <= 0 && !r.inBatches {
				return i
			}
		case !isRoutine:
			// Some dialects need no semicolon.
			if r.text[r.start(i)-1] == '\n' && (r.isAny(i, "create") || r.isAny(i, "alter", "drop") && r.isAny(i+1, "table")) {
				return i - 1
			}
		case r.isAny(i, "begin") && !r.isAny(i+1, "tran", "transaction", ";"), r.isAny(i, "case") && !r.isAny(i-1, "end"):
			blocks++
		case r.isAny(i, "end") && !r.isAny(i+1, "if", "loop", "while", "repeat"):
			blocks--
		}
	}
	return len(r.tokens) - 1
}

// statement names the statement at a token. Its signature stops short of any value.
func (r *sqlReader) statement(first int) rawDecl {
	verb := strings.ToLower(r.word(first))
	d := rawDecl{Kind: record.Statement, Syntax: verb, Head: r.between(first, first)}
	at := first + 1
	switch verb {
	case "create", "alter", "drop":
		for sqlObjects[strings.ToLower(r.word(at))] == "" {
			if at > first+maxSQLModifiers || r.is(at, ";", "") {
				return d
			}
			at++
		}
		object := strings.ToLower(r.word(at))
		d.Syntax += " " + object
		if verb == "create" || verb == "alter" && sqlObjects[object] == record.Function {
			d.Kind = sqlObjects[object]
		}
		at++
	case "with":
		// The statement itself follows its common tables, which are in brackets.
		for at < len(r.tokens) && !r.isAny(at, ";", "select", "with", "insert", "update", "delete", "merge") {
			at = r.ends[at] + 1
		}
		if r.isAny(at, "insert", "update", "delete", "merge") {
			return r.statement(at)
		}
		return d
	case "copy", "replace":
		d.Syntax = "insert"
	case "insert", "update", "delete", "truncate", "merge":
	default:
		return d
	}
	for r.isAny(at, "if", "not", "exists", "only", "concurrently", "into", "from", "ignore", "or", "replace", "table", "body", "on") {
		at++
	}
	name, last := r.qualifiedName(at)
	if name == "" {
		return d
	}
	d.Name = name
	d.NameAt = r.start(at)
	d.Head = r.between(first, last)
	if r.is(last+1, "(") && d.Kind == record.Function {
		d.Head = r.between(first, r.ends[last+1])
	} else if r.is(last+1, "(") && d.Kind == record.Type {
		d.Fields = r.columns(last + 1)
	}
	return d
}

// qualifiedName returns the name at a token, without its quotes, and its last token.
func (r *sqlReader) qualifiedName(at int) (name string, last int) {
	var parts []string
	for {
		if r.is(at, "[") && r.is(at+2, "]") {
			parts = append(parts, r.word(at+1))
			at += 2
		} else if r.isKind(at, lex.Identifier) || r.isKind(at, lex.String) {
			parts = append(parts, trimQuotes(r.word(at)))
		}
		if !r.is(at+1, ".") {
			return strings.Join(parts, "."), at
		}
		at += 2
	}
}

// columns returns the names of the columns in the brackets at a token.
func (r *sqlReader) columns(opening int) []string {
	var names []string
	for i := opening + 1; i < r.ends[opening] && len(names) <= maxFields && !r.is(i, ";", "CREATE", "create"); i = r.ends[i] + 1 {
		isIndex := r.isAny(i, "key", "index") && (r.is(i+1, "(") || r.is(i+2, "(") && !r.isKind(i+3, lex.Number))
		if !r.is(i-1, "(", ",") || isIndex || r.isAny(i, "constraint", "primary", "foreign", "unique", "check", "fulltext", "like") {
			continue
		}
		if name, _ := r.qualifiedName(i); name != "" {
			names = append(names, name)
		}
	}
	return names
}
