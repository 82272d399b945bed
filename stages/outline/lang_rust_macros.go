package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// rustItemWord matches the keywords of items. Arguments without one need not be parsed.
var rustItemWord = regexp.MustCompile(`\b(fn|struct|enum|union|trait|type|impl|mod|use|const|static|macro_rules)\b`)

// rustMacroCall looks through a call whose arguments are items. Any other is a
// statement.
func rustMacroCall(w *walker, n, call node) {
	arguments := call.child("token_tree")
	blocks := []node{arguments}
	if slices.ContainsFunc(arguments.children(), rustOpensBranch) {
		blocks = slices.DeleteFunc(arguments.children(), func(c node) bool { return !strings.HasPrefix(c.text(), "{") })
	}
	found := w.during(func() {
		for _, block := range blocks {
			rustItemsIn(w, block)
		}
	})
	if len(found) == 0 {
		rustItem(w, record.Statement, n, none, none)
	}
}

// rustOpensBranch reports whether brackets among a macro's arguments show that
// it chooses between blocks, as in "if #[cfg(unix)] { … }" or "unix => { … }".
func rustOpensBranch(n node) bool {
	if !n.is("token_tree") {
		return false
	}
	before := strings.TrimRight(n.tree.text[:n.span().Start], " \t\n")
	if !strings.HasPrefix(n.text(), "{") {
		return strings.HasSuffix(before, "if #")
	}
	isLabel := strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "::")
	return isLabel || strings.HasSuffix(before, "=>") || strings.HasSuffix(before, "else")
}

// rustItemsIn parses what stands between a macro's brackets as a file. A macro
// may take any tokens, so errors there are no fault of the source.
func rustItemsIn(w *walker, block node) {
	text := block.text()
	if !rustItemWord.MatchString(text) {
		return
	}
	inner := parseOnce(w.language, text[1:len(text)-1])
	w.file.Skip = cmp.Or(w.file.Skip, inner.Skip)
	for _, d := range inner.Decls {
		d.move(func(offset int) int { return offset + block.span().Start + 1 })
		if parent := w.parent(); parent != nil && d.Depth == 0 && d.Kind != record.Import {
			d.Owner = parent.Name
		}
		d.Depth += len(w.around)
		w.decls = append(w.decls, &d)
	}
}
