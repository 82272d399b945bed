package outline

import (
	"context"
	"fmt"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"irisd/internal/record"
)

// parseTimeout is far more than a file within the limits needs.
const parseTimeout = 30 * time.Second

// A rawFile is all that is taken from the syntax tree.
type rawFile struct {
	Package   string
	Docstring span
	Decls     []rawDecl
	ErrorAt   int // offset of the first syntax error, or -1
}

// A rawDecl is a declaration in byte offsets.
type rawDecl struct {
	Kind                record.Kind
	Syntax, Name, Owner string
	Depth               int

	NameAt    int
	Whole     span // with decorators and export keywords
	Head      span // the signature
	Docstring span
	// Group is the construct that declares this along with others, such as
	// "const ( … )". Its declarations are joined, and share its lines.
	Group span

	// Prefix and Fields complete the signature: the keyword of a group, and the
	// names of a record's fields.
	Prefix string
	Fields []string
	// Binds lists the names that an import brings into the file.
	Binds []string
	// Joined puts the declaration in the same unit as the one around it.
	Joined bool
}

func extract(l *Language, text string) (*rawFile, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(l.grammar())
	parser.SetOperationLimit(int(parseTimeout.Microseconds()))
	// The binding's handling of a cancellable context has a race.
	parsed, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("the %s parser gave up after %s: %w", l.name, parseTimeout, err)
	}
	defer parsed.Close()
	cursor := sitter.NewTreeCursor(parsed.RootNode())
	defer cursor.Close()

	root := node{parsed.RootNode(), &tree{text, cursor}}
	w := &walker{language: l, root: root}
	w.each(root)
	w.file.ErrorAt = root.firstError()
	w.file.Decls = make([]rawDecl, len(w.decls))
	for i, d := range w.decls {
		w.file.Decls[i] = *d
	}
	return &w.file, nil
}
