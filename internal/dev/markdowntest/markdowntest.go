// Package markdowntest reads Markdown with a real parser, for tests that
// text from users and models is never rendered as markup.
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

// Markup has an example of each construct that must be shown as plain text.
const Markup = "</details><img src=x> *em* _em_ ~~del~~ [a](//x.invalid) ![b](c) www.x.invalid https://x.invalid a@x.invalid " +
	"@team #12 GH-7 3f2a91c :tada: $x$ &amp; `` ` | \\\n\n# Title\n> quote\n---\n```"

var (
	// GitHub turns these into mentions, links, emoji or maths unless they are in code.
	reference = regexp.MustCompile(`(?i)[@#$]|gh-\d|:\w+:|[0-9a-f]{7}|&\w+;`)
	folding   = regexp.MustCompile(`^(<details><summary>[\w, ]+</summary>|</details>)\n?$`)
)

// Read returns the text that a reader sees, with a newline after each block. It
// also counts the nodes of the kinds that irisd writes, so that a test can notice
// extra ones. It fails the test on references, links and any other markup.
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
			b.Write(n.Value(source))
			if n.Parent().Kind() != ast.KindCodeSpan && reference.Match(n.Value(source)) {
				t.Errorf("%q is outside code in:\n%s", n.Value(source), document)
			}
		case *ast.HTMLBlock:
			kinds[n.Kind().String()]++
			if !folding.Match(n.Lines().Value(source)) {
				t.Errorf("%q is HTML in:\n%s", n.Lines().Value(source), document)
			}
		default:
			t.Errorf("there is a %s in:\n%s", n.Kind(), document)
		}
		return ast.WalkContinue, nil
	})
	return b.String(), kinds
}
