// Package prose turns a heading or a paragraph of Markdown or reStructuredText
// into plain words.
package prose

import (
	"html"
	"strings"

	"irisd/internal/text/lazy"
)

const linkTarget = `(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])`

var (
	image = lazy.Regexp(`!\[[^\]]*\]` + linkTarget + `?`)
	link  = lazy.Regexp(`\[([^\[\]]*)\]` + linkTarget + `|<a [^>]*>([^<]*)</a>|` + "`([^`<]+?)(?: <[^`>]*>)?`__?\\B")
	// inline captures the words to keep, if any. Code comes first, since nothing in it is markup.
	inline = lazy.Regexp("(?::[\\w:]+:)?`+[~!]?([^`]+?)(?: <[^`>]*>)?`+" +
		`|</?[A-Za-z][^<>]*>|<!--.*?-->|\{#[^}]*\}|\[[!^]\w+\]|\B\[([^\[\]]+)\]|\B\|\w[\w-]*\|_?|\B:[a-z_]+:\B|\\([[:punct:]])`)
	emphasis = lazy.Regexp(`\*\*|~~|\B\*([^*\s][^*]*)\*|\b_([^_\s][^_]*)_\b|\b([A-Za-z][A-Za-z0-9]+)_\b`)
)

// Strip returns text on one line, without images, tags, links' targets and emphasis.
func Strip(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll("\n"+text, "\n>", "\n")), " ")
	if !strings.ContainsAny(text, "[<`*_~{|:&\\") {
		return text
	}
	text = image().ReplaceAllString(text, "")
	text = link().ReplaceAllString(text, "$1$2$3")
	text = inline().ReplaceAllString(text, "$1$2$3")
	text = emphasis().ReplaceAllString(text, "$1$2$3")
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// WithoutLinks removes images and links, along with their words.
func WithoutLinks(text string) string {
	return link().ReplaceAllString(image().ReplaceAllString(text, ""), "")
}
