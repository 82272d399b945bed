// Package prose turns a heading or a paragraph of Markdown or reStructuredText
// into plain words.
package prose

import (
	"html"
	"regexp"
	"strings"

	"irisd/internal/text/lazy"
)

const linkTarget = `(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])`

var (
	image = lazy.Regexp(`!\[[^\]]*\]` + linkTarget + `?`)
	link  = lazy.Regexp(`\[([^\[\]]*)\]` + linkTarget + `|<a [^>]*>([^<]*)</a>|` + "`([^`<]+?)(?: <[^`>]*>)?`__?\\B")
	// inline captures the words to keep, if any. Code comes first, since nothing in it is markup.
	inline = newMarkup("`<{[|:\\", "(?::[\\w:]+:)?`+[~!]?([^`]+?)(?: <[^`>]*>)?`+"+
		`|</?[A-Za-z][^<>]*>|<!--.*?-->|\{#[^}]*\}|\[[!^]\w+\]|\B\[([^\[\]]+)\]|\B\|\w[\w-]*\|_?|\B:[a-z_]+:\B|\\([[:punct:]])`)
	emphasis = newMarkup("*~_", `\*\*|~~|\B\*([^*\s][^*]*)\*|\b_([^_\s][^_]*)_\b|\b([A-Za-z][A-Za-z0-9]+)_\b`)
)

// Strip returns text on one line, without images, tags, links' targets and emphasis.
func Strip(text string) string {
	text = strings.Join(strings.Fields(strings.ReplaceAll("\n"+text, "\n>", "\n")), " ")
	if !strings.ContainsAny(text, "[<`*_~{|:&\\") {
		return text
	}
	text = emphasis.strip(inline.strip(replaceLinks(text, "$1$2$3")))
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// WithoutLinks removes images and links, along with their words.
func WithoutLinks(text string) string { return replaceLinks(text, "") }

// replaceLinks removes images, and expands a template for each link.
func replaceLinks(text, template string) string {
	text = image().ReplaceAllString(text, "")
	for _, sign := range [...]string{"](", "][", "</a>", "`_"} {
		if strings.Contains(text, sign) {
			return link().ReplaceAllString(text, template)
		}
	}
	return text
}

// A markup is an expression whose matches all have one of a few signs in their first word. It is
// slow to try at every character, so each search starts at the next word that has a sign.
type markup struct {
	signs string
	// expression also matches the character before, which tells whether a word ends there.
	expression func() *regexp.Regexp
}

func newMarkup(signs, expression string) markup {
	return markup{signs, lazy.Regexp(`.(` + expression + `)`)}
}

// strip replaces each match in a line with the words that it captures.
func (m markup) strip(line string) string {
	var kept []byte
	rest := " " + line // The first byte has been dealt with.
	for {
		sign := 1 + strings.IndexAny(rest[1:], m.signs)
		if sign == 0 {
			break
		}
		from := max(0, strings.LastIndexByte(rest[:sign], ' '))
		match := m.expression().FindStringSubmatchIndex(rest[from:])
		if match == nil {
			break
		}
		kept = append(kept, rest[1:from+match[2]]...)
		kept = m.expression().ExpandString(kept, "$2$3$4", rest[from:], match)
		rest = rest[from+match[3]-1:]
	}
	return string(kept) + rest[1:]
}
