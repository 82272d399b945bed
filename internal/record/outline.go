package record

import "strings"

// An Outline is a file's shallow AST.
type Outline struct {
	Language string `json:"language"`
	Lines    int    `json:"lines"`
	// Package is the package or module that the file declares itself part of.
	Package string `json:"package,omitempty"`
	// Doc is the comment or docstring that describes the whole file, without
	// comment markers. Licence headers and tool directives do not count.
	Doc   string `json:"doc,omitempty"`
	DocAt Range  `json:"doc_at,omitzero"`
	// Partial says why declarations may be missing, if any may be.
	Partial string `json:"partial,omitempty"`
	// Decls are in source order, each container before its members.
	Decls []Decl `json:"decls"`
}

// A Kind is the part that a declaration plays, whatever its language calls it.
type Kind string

// The kinds of declaration.
const (
	Import   Kind = "import"
	Function Kind = "function"
	Type     Kind = "type" // classes, interfaces and namespaces too
	State    Kind = "state"
	Constant Kind = "constant"
	// Statement is code that runs where it stands and declares no name.
	Statement Kind = "statement"
)

// A Decl is one declaration. Lines count from 1 and ranges are inclusive.
type Decl struct {
	Kind Kind `json:"kind"`
	// Syntax is the grammar's name for the construct.
	Syntax string `json:"syntax"`
	// Name is the module for an import, and empty for a statement.
	Name string `json:"name,omitempty"`
	// Owner is the type or container that qualifies Name.
	Owner string `json:"owner,omitempty"`
	// Depth is the number of declarations around this one.
	Depth int `json:"depth,omitempty"`
	// Unit numbers, from 1, the pieces that blocks are made of. Declarations
	// that share a line, or that make no sense apart, share a unit. An import
	// has none.
	Unit int `json:"unit,omitempty"`

	// Line holds the name. Start and End include decorators; Top and Bottom
	// include the leading and trailing comments too.
	Line   int `json:"line"`
	Top    int `json:"top"`
	Start  int `json:"start"`
	End    int `json:"end"`
	Bottom int `json:"bottom"`

	// Signature is the declaration up to its body, on one line. It was taken
	// from the lines in Head.
	Signature string `json:"signature,omitempty"`
	Head      Range  `json:"head"`

	// The comments above, on the first line of, and after the declaration, and
	// its docstring, as written.
	Leading   string `json:"leading,omitempty"`
	Inline    string `json:"inline,omitempty"`
	Trailing  string `json:"trailing,omitempty"`
	Docstring string `json:"docstring,omitempty"`
	// Summary is the first sentence of the best of those, without markers. It
	// was taken from the lines in SummaryAt.
	Summary   string `json:"summary,omitempty"`
	SummaryAt Range  `json:"summary_at,omitzero"`

	// Uses indexes the declarations and imports that this one mentions outside
	// its members, in ascending order.
	Uses []int `json:"uses,omitempty"`
}

// FullName returns the name with its owner, as in "Cart.Total".
func (d *Decl) FullName() string {
	if d.Owner == "" || d.Name == "" {
		return d.Name
	}
	return d.Owner + "." + d.Name
}

// OwnerOf returns the owner in a full name, or "".
func OwnerOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// MemberOf returns a full name without its owner.
func MemberOf(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Constructors name the methods that run when their type is called, beside one that has the type's own name.
var Constructors = []string{"__init__", "__new__", "__post_init__", "constructor", "__construct", "initialize", "init"}

// Units returns the indices of each unit's declarations: element 0 is unit 1.
func (o *Outline) Units() [][]int {
	var units [][]int
	for i := range o.Decls {
		unit := o.Decls[i].Unit
		if unit > len(units) {
			units = append(units, nil)
		}
		if unit > 0 {
			units[unit-1] = append(units[unit-1], i)
		}
	}
	return units
}

// Parents returns the index of the declaration around each one, or -1.
func (o *Outline) Parents() []int {
	parents := make([]int, len(o.Decls))
	open := []int{-1}
	for i := range o.Decls {
		open = open[:o.Decls[i].Depth+1]
		parents[i] = open[len(open)-1]
		open = append(open, i)
	}
	return parents
}
