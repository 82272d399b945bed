package outline

import (
	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:       "protobuf",
	version:    "1",
	extensions: []string{".proto"},
	syntax:     lex.Syntax{Comments: cComments, Strings: cStrings},
	read:       readProtobuf,
	masking:    secret.Settings,
	Traits:     Traits{Class: Document, Title: "Protocol Buffers", Form: Schema},
})

type protobufReader struct {
	*editor
	ends  []int
	decls []rawDecl
	pkg   string
}

func readProtobuf(f *File) *rawFile {
	r := &protobufReader{editor: f.codeTokens()}
	r.ends = r.blockEnds()
	r.body(0, len(r.tokens), "", 0)
	found := f.documentFile(r.decls)
	found.Package = r.pkg
	return found
}

// body reads the statements from one token up to another, and returns their fields.
func (r *protobufReader) body(first, end int, owner string, depth int) (fields []string) {
	for first < end && depth < maxKeyDepth {
		// A statement ends with a semicolon or a block.
		stop := first
		field := ""
		for ; stop+1 < end && !r.is(stop, ";", "{"); stop = min(r.ends[stop]+1, end-1) {
			if r.is(stop, "=") {
				field = r.word(stop - 1)
			}
		}
		last := min(r.ends[stop], end-1)
		d := rawDecl{
			Kind: record.Statement, Syntax: r.word(first), Depth: depth,
			Whole: r.between(first, last), Head: span{r.start(first), r.start(stop)},
		}
		switch {
		case d.Syntax == "option" && depth > 0, d.Syntax == ";":
		case field != "" && depth > 0:
			fields = append(fields, field)
		case d.Syntax == "oneof":
			fields = append(fields, r.body(stop+1, last, owner, depth+1)...)
		case r.is(first, "message", "enum", "service", "extend", "rpc") && stop > first+1:
			d.Owner = owner
			r.define(d, first+1, stop, last)
		case depth == 0:
			if d.Syntax == "package" && stop > first {
				r.pkg = r.text[r.start(first+1):r.start(stop)]
			}
			r.decls = append(r.decls, d)
		}
		first = last + 1
	}
	return fields
}

// define adds a definition, given the tokens of its name and of its block's brackets.
func (r *protobufReader) define(d rawDecl, name, opening, closing int) {
	d.NameAt = r.start(name)
	if d.Syntax == "rpc" {
		d.Kind = record.Function
		d.Name = r.word(name)
		r.decls = append(r.decls, d)
		return
	}
	d.Kind = record.Type
	d.Name = r.text[d.NameAt:r.end(opening-1)]
	index := len(r.decls)
	r.decls = append(r.decls, d)
	fields := r.body(opening+1, closing, d.Name, d.Depth+1)
	r.decls[index].Fields = fields
}
