package outline

import "strings"

// This file writes the skeletons of C++ modules, which the grammar predates.

// moduleLine writes an import as the statement `"name";`, and a module's own
// declaration as `!"name";`. It returns the last token, or i-1 if there is
// neither at i. Both keywords are ordinary names in older code.
func (c *cReader) moduleLine(i, to int) int {
	keyword := i
	if c.word(i) == "export" {
		keyword++
	}
	isModule := c.word(keyword) == "module" && (keyword > i || c.word(0) == "module")
	if !isModule && c.word(keyword) != "import" {
		return i - 1
	}
	last := c.find(keyword+1, min(to, i+cLookahead), ";", "(", "{", "=", "*", ",")
	if last >= to || c.word(last) != ";" {
		return i - 1
	}
	switch {
	case last == keyword+1 || isModule && c.word(keyword+1) == ":":
		c.hide(i, last) // "module;" and "module :private;" name nothing.
	case isModule:
		c.quotedName(i, keyword+1, last, "!")
	default:
		c.quotedName(i, keyword+1, last, "")
	}
	return last
}

// quotedName reduces the statement from token i to last to a prefix and, in
// quotes, the name that begins at token first.
func (c *cReader) quotedName(i, first, last int, prefix string) {
	var name strings.Builder
	for t := first; t < last && c.word(t) != "["; t++ {
		name.WriteString(strings.Trim(c.word(t), `"<>`))
	}
	c.hide(i, last)
	c.write(i, prefix+`"`+name.String()+`"`)
	c.show(last)
}

// cStatement records an expression that stands for an import, for a module's
// name, or for the use of a macro.
func cStatement(w *walker, n node) {
	switch expression := n.child(); expression.kind() {
	case "string_literal":
		w.addImport(n, expression.unquoted(), cHeaderNames(expression.unquoted())...).Syntax = "import_declaration"
	case "unary_expression":
		w.file.Package = expression.field("argument").unquoted()
	default:
		w.addStatement(n).Syntax = "macro_invocation"
	}
}
