// Package markdowntest reads Markdown with a real parser, for tests that
// foreign text stays text.
package markdowntest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Markup has one of everything that must not come alive.
const Markup = "</details><img src=x> *em* _em_ ~~del~~ [a](//x.invalid) ![b](c) www.x.invalid https://x.invalid a@x.invalid " +
	"@team #12 GH-7 3f2a91c :tada: $x$ &amp; `` ` | \\\n\n# Title\n> quote\n---\n```"

var (
	// GitHub acts on these wherever they are outside code.
	reference = regexp.MustCompile(`(?i)[@#$]|gh-\d|:\w+:|[0-9a-f]{7}|&\w+;`)
	folding   = regexp.MustCompile(`^(<details><summary>[\w, ]+</summary>|</details>)\n?$`)
)

// Read returns the text that a reader sees, with a newline after each block,
// and how many nodes there are of each kind that could have been forged. It
// fails on references, links, and markup that irisd never writes.
func Read(t testing.TB, document string) (shown string, kinds map[string]int) {
	t.Helper()
	source := []byte(document)
	var b strings.Builder
	kinds = map[string]int{}
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor has no errors
		if !entering {
			if n.Type() == ast.TypeBlock && n.FirstChild() != nil && n.FirstChild().Type() == ast.TypeInline {
				b.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Document, *ast.Paragraph, *ast.TextBlock, *ast.CodeSpan, *ast.List:
		case *ast.Heading, *ast.ListItem, *ast.Emphasis:
			kinds[n.Kind().String()]++
		case *ast.Text:
			if b.Write(n.Value(source)); n.Parent().Kind() != ast.KindCodeSpan && reference.Match(n.Value(source)) {
				t.Errorf("%q is outside code in:\n%s", n.Value(source), document)
			}
		case *ast.HTMLBlock:
			if kinds[n.Kind().String()]++; !folding.Match(n.Lines().Value(source)) {
				t.Errorf("%q is HTML in:\n%s", n.Lines().Value(source), document)
			}
		default:
			t.Errorf("there is a %s in:\n%s", n.Kind(), document)
		}
		return ast.WalkContinue, nil
	})
	return b.String(), kinds
}
