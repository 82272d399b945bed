package outline

import (
	"strings"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"irisd/internal/record"
	"irisd/internal/source/secret"
)

const tsKeywords = "abstract as declare enum implements interface keyof namespace private protected public readonly satisfies"

var _ = register(&Language{
	name:         "typescript",
	version:      "2",
	extensions:   []string{".ts", ".mts", ".cts"},
	convert:      skipXML,
	interpreters: []string{"ts-node", "tsx", "deno"},
	grammar:      typescript.GetLanguage,
	build:        buildTS,
	masking:      secret.CodeWithJSX,
	namespace:    "internal_module",
	prepare:      prepareJS,
	cuts:         jsCuts,
	visit:        visitTS,
	conventional: jsConventional,
	syntax:       jsSyntax(tsKeywords),
})

var _ = register(&Language{
	name:         "typescript",
	version:      "2",
	dialect:      "tsx",
	extensions:   []string{".tsx"},
	aliases:      map[string]string{"typescriptreact": ".tsx"},
	grammar:      tsx.GetLanguage,
	build:        buildTSX,
	masking:      secret.CodeWithJSX,
	namespace:    "internal_module",
	prepare:      prepareJS,
	cuts:         jsCuts,
	visit:        visitTS,
	conventional: jsConventional,
	syntax:       jsSyntax(tsKeywords),
})

func visitTS(w *walker, n node) {
	switch n.kind() {
	case "ambient_declaration":
		if global := n.child("statement_block"); global.exists() {
			w.each(global)
		} else {
			w.wrap(n, n.child())
		}
	case "internal_module", "module":
		d := w.addNamed(record.Type, n)
		d.Name = n.field("name").unquoted()
		w.members(d, n.field("body"))
	case "function_signature":
		w.add(record.Function, n, n.field("name"), none)
	case "interface_declaration":
		tsShape(w, n, n.field("body"))
	case "type_alias_declaration":
		if value := n.field("value"); value.is("object_type") {
			tsShape(w, n, value)
		} else {
			w.add(record.Type, n, n.field("name"), none)
		}
	case "enum_declaration":
		d := w.addNamed(record.Type, n)
		for _, member := range n.field("body").children() {
			d.Fields = append(d.Fields, member.field("name").or(member).text())
		}
	default:
		visitJS(w, n)
	}
}

// tsShape records a type that lists properties and methods.
func tsShape(w *walker, n, body node) {
	d := w.add(record.Type, n, n.field("name"), body)
	w.within(d, func() {
		for _, member := range body.children() {
			switch member.kind() {
			case "property_signature":
				d.Fields = append(d.Fields, member.field("name").text())
			case "method_signature":
				jsMember(w, member).Joined = true
			}
		}
	})
}

// skipXML refuses the XML that Qt and Tiled keep in .ts files.
func skipXML(text string) (string, error) {
	start := strings.TrimSpace(text[:min(len(text), 1000)])
	switch {
	case strings.HasPrefix(start, "<") && (strings.Contains(start, "<!DOCTYPE TS") || strings.Contains(start, "<TS ")):
		return "", record.Skip("a Qt translation, not TypeScript")
	case strings.HasPrefix(start, "<?xml") || strings.HasPrefix(start, "<!--"):
		return "", record.Skip("XML, not TypeScript")
	}
	return text, nil
}
