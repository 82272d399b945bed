package main

import (
	"go/ast"
	"go/parser"
	"go/token"

	"irisd/internal/record"
)

// goTags lists functions, types and the methods of interfaces, by go/ast.
func goTags(paths []string) ([]tag, error) {
	var tags []tag
	for _, path := range paths {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			tags = append(tags, tag{Path: path, Kind: rejected})
			continue
		}
		line := func(at token.Pos) int { return files.PositionFor(at, false).Line }
		add := func(kind string, name *ast.Ident, whole ast.Node) {
			tags = append(tags, tag{
				Path: path, Name: name.Name, Kind: kind, Line: line(name.Pos()),
				Range: record.Range{line(whole.Pos()), line(whole.End())},
			})
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				add("function", n.Name, n)
			case *ast.TypeSpec:
				add("type", n.Name, n)
				if contract, ok := n.Type.(*ast.InterfaceType); ok {
					for _, method := range contract.Methods.List {
						for _, name := range method.Names {
							add("method", name, method)
						}
					}
				}
			}
			return false
		})
	}
	return tags, nil
}
