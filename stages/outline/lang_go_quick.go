package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"irisd/internal/record"
)

// goQuick finds what visitGo would, with the standard library's parser. That is
// many times faster, and needs no process of its own, but keeps nothing of a
// file with an error: it then returns nil.
func goQuick(text string) *rawFile {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	r := goReader{text: text, base: file.FileStart, found: &rawFile{Package: file.Name.Name}}
	r.found.Decls = make([]rawDecl, 0, 2*len(file.Decls)+len(file.Imports))
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				r.spec(decl, spec)
			}
		}
	}
	if r.doubt || len(r.found.Decls) > maxDeclarations {
		return nil
	}
	r.found.normalize(len(text))
	return r.found
}

type goReader struct {
	text  string
	base  token.Pos
	found *rawFile
	doubt bool // set by syntax that visitGo would read differently
}

func (r *goReader) span(n ast.Node) span { return span{int(n.Pos() - r.base), int(n.End() - r.base)} }

func (r *goReader) source(n ast.Node) string { return r.text[r.span(n).Start:r.span(n).End] }

// add records a declaration. The pointer that it returns is valid until the next call.
func (r *goReader) add(kind record.Kind, syntax string, n ast.Node, name *ast.Ident) *rawDecl {
	d := rawDecl{Kind: kind, Syntax: syntax, Whole: r.span(n), Head: r.span(n), NameAt: r.span(n).Start}
	if name != nil {
		d.Name = name.Name
		d.NameAt = r.span(name).Start
	}
	r.found.Decls = append(r.found.Decls, d)
	return &r.found.Decls[len(r.found.Decls)-1]
}

func (r *goReader) function(f *ast.FuncDecl) {
	d := r.add(record.Function, "function_declaration", f, f.Name)
	if f.Body != nil {
		d.Head.End = r.span(f.Body).Start
	}
	if f.Recv == nil {
		return
	}
	d.Syntax = "method_declaration"
	if len(f.Recv.List) != 1 || f.Type.TypeParams != nil {
		r.doubt = true
		return
	}
	for n := range ast.Preorder(f.Recv.List[0].Type) {
		switch n := n.(type) {
		case *ast.SelectorExpr, *ast.ArrayType, *ast.StructType, *ast.InterfaceType, *ast.FuncType:
			r.doubt = true // These types cannot have methods.
		case *ast.Ident:
			d.Owner = n.Name
			return
		}
	}
}

func (r *goReader) spec(decl *ast.GenDecl, spec ast.Spec) {
	keyword := decl.Tok.String()
	add := func(kind record.Kind, name *ast.Ident) *rawDecl {
		d := r.add(kind, keyword+"_declaration", spec, name)
		d.Prefix = keyword + " "
		if !decl.Lparen.IsValid() {
			d.Whole = r.span(decl)
		} else if kind != record.Type || len(decl.Specs) == 1 {
			d.Group = r.span(decl)
		}
		return d
	}
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		d := r.add(record.Import, "import_spec", spec, nil)
		d.Name = strings.Trim(spec.Path.Value, "\"'`")
		d.Prefix = "import "
		d.Binds = goPackageNames(d.Name)
		if spec.Name != nil {
			d.Binds = []string{spec.Name.Name}
		}
	case *ast.ValueSpec:
		kind := record.State
		if decl.Tok == token.CONST {
			kind = record.Constant
		}
		for _, name := range spec.Names {
			add(kind, name)
		}
	case *ast.TypeSpec:
		r.members(add(record.Type, spec.Name), spec.Type)
	}
}

func (r *goReader) members(d *rawDecl, typ ast.Expr) {
	switch typ := typ.(type) {
	case *ast.StructType:
		d.Head.End = r.span(typ.Fields).Start
		for _, field := range typ.Fields.List {
			for _, name := range field.Names {
				d.Fields = append(d.Fields, name.Name)
			}
			if field.Names == nil {
				d.Fields = append(d.Fields, strings.TrimLeft(r.source(field.Type), "* "))
			}
		}
	case *ast.InterfaceType:
		owner := d.Name
		d.Head.End = r.span(typ).Start + len("interface")
		for _, element := range typ.Methods.List {
			if element.Names == nil {
				d.Fields = append(d.Fields, r.source(element.Type))
			}
		}
		for _, element := range typ.Methods.List {
			if element.Names != nil {
				method := r.add(record.Function, "method_elem", element, element.Names[0])
				method.Owner = owner
				method.Depth = 1
				method.Joined = true
			}
		}
	}
}
