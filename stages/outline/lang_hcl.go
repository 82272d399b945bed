package outline

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:       "hcl",
	version:    "1",
	extensions: []string{".tf", ".hcl", ".tfvars", ".tofu", ".nomad"},
	syntax: lex.Syntax{
		Comments:     append([]lex.Delimiters{{Open: "#"}}, cComments...),
		Strings:      []lex.Delimiters{{Open: `"`, Close: `"`, Hole: "${"}},
		Literal:      heredocAfterArrows,
		SpecialBytes: "<",
	},
	read:    readHCL,
	masking: secret.Settings,
	Traits:  Traits{Class: Document, Title: "HCL", Form: Schema},
})

// heredocAfterArrows describes the heredoc that "<<" or "<<-" opens.
func heredocAfterArrows(src string, at int, _ []lex.Token) lex.Delimiters {
	for _, opener := range []string{"<<-", "<<"} {
		if strings.HasPrefix(src[at:], opener) {
			return lex.HeredocAt(src[at:], len(opener), lex.IsWordByte)
		}
	}
	return lex.Delimiters{}
}

// readHCL finds the top blocks and attributes. A block is named by its labels, as
// in "aws_s3_bucket.logs", or by its type if it has none.
func readHCL(f *File) *rawFile {
	e := f.codeTokens()
	ends := e.blockEnds()
	var decls []rawDecl
	for first := 0; first < len(ends); {
		last := e.endOfLine(first, ends)
		stop := first
		for stop < last && !e.is(stop, "{", "=") {
			stop++
		}
		head := e.between(first, max(first, stop-1))
		words := strings.Fields(strings.ReplaceAll(f.Text[head.Start:head.End], `"`, " "))
		switch {
		case len(words) > 0 && e.is(stop, "{"):
			decls = append(decls, rawDecl{
				Kind: record.Type, Syntax: words[0], Name: strings.Join(words[min(1, len(words)-1):], "."),
				NameAt: head.Start, Whole: e.between(first, last), Head: head,
			})
		case e.is(stop, "="):
			key := f.newKey(head, 0)
			key.Whole = e.between(first, last)
			decls = append(decls, key)
		case len(decls) > 0: // This is the text of a heredoc.
			decls[len(decls)-1].Whole.End = e.end(last)
		}
		first = last + 1
	}
	return f.documentFile(decls)
}
