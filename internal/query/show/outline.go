package show

import "irisd/internal/record"

// A Program is an outline as a tree, in the JSON form that IRIS defined.
type Program struct {
	Type      string        `json:"type"`
	LineRange *record.Range `json:"line_range"`
	Language  string        `json:"language"`
	Doc       string        `json:"doc,omitempty"`
	Partial   string        `json:"partial,omitempty"`
	Fields    Fields        `json:"fields"`
}

// Fields holds a node's members.
type Fields struct {
	Body []*Node `json:"body"`
}

// A Node is one declaration. LineRange is nil for one of a single line.
type Node struct {
	Type      string        `json:"type"`
	Kind      record.Kind   `json:"kind"`
	Name      string        `json:"name"`
	Owner     string        `json:"owner,omitempty"`
	Line      int           `json:"line"`
	LineRange *record.Range `json:"line_range"`
	Signature string        `json:"signature"`
	Leading   *string       `json:"leading_comment"`
	Trailing  *string       `json:"trailing_comment"`
	Inline    *string       `json:"inline_comment"`
	Docstring *string       `json:"docstring"`
	SeeAlso   []string      `json:"see_also"`
	Fields    Fields        `json:"fields"`
}

// Tree nests an outline's declarations.
func Tree(o *record.Outline) *Program {
	p := &Program{
		Type: "Program", LineRange: lineRange(1, o.Lines), Language: o.Language,
		Doc: o.Doc, Partial: o.Partial, Fields: Fields{[]*Node{}},
	}
	// parents[n] receives the next declaration of depth n.
	parents := []*Fields{&p.Fields}
	for i := range o.Decls {
		d := &o.Decls[i]
		n := &Node{
			Type: d.Syntax, Kind: d.Kind, Name: d.Name, Owner: d.Owner, Line: d.Line, LineRange: lineRange(d.Start, d.End),
			Signature: d.Signature, Leading: orNil(d.Leading), Trailing: orNil(d.Trailing), Inline: orNil(d.Inline),
			Docstring: orNil(d.Docstring), SeeAlso: SeeAlso(o, d), Fields: Fields{[]*Node{}},
		}
		parent := parents[d.Depth]
		parent.Body = append(parent.Body, n)
		parents = append(parents[:d.Depth+1], &n.Fields)
	}
	return p
}

// SeeAlso names the declarations and imports that d uses, each once.
func SeeAlso(o *record.Outline, d *record.Decl) []string {
	names := []string{}
	seen := map[string]bool{}
	for _, used := range d.Uses {
		if name := o.Decls[used].FullName(); !seen[name] {
			names = append(names, name)
			seen[name] = true
		}
	}
	return names
}

func lineRange(first, last int) *record.Range {
	if last <= first {
		return nil
	}
	return &record.Range{first, last}
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
