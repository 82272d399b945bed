package wording

// This file finds a component's props and events, in each form that the frameworks have.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// maxKeys is how many props or events are counted.
const maxKeys = 200

func (c component) props() []string {
	names := slices.Concat(c.macroKeys("defineProps"), c.optionKeys("props"), c.firstArguments("defineModel"))
	// A model that is given no name has this one.
	if c.find("defineModel") >= 0 && len(c.firstArguments("defineModel")) == 0 {
		names = append(names, "modelValue")
	}
	for _, marker := range [][]string{{"=", "$props", "("}, {"=", "Astro", ".", "props"}} {
		names = append(names, c.destructuredKeys(c.find(marker...))...)
	}
	for _, d := range c.Decls {
		if d.Depth == 0 && hasPrefix(d.Signature, "export let ") {
			names = append(names, d.Name)
		}
	}
	if len(names) == 0 {
		names = c.typeKeys("Props")
	}
	return distinct(take(names, maxKeys))
}

func (c component) events() []string {
	names := slices.Concat(c.macroKeys("defineEmits"), c.optionKeys("emits"), c.firstArguments("$emit"))
	if c.find("createEventDispatcher") >= 0 {
		names = append(names, c.firstArguments("dispatch")...)
	}
	return distinct(take(names, maxKeys))
}

// word returns the text of token i, or "" if there is none.
func (c component) word(i int) string {
	if i < 0 || i >= len(c.Tokens) {
		return ""
	}
	return c.Tokens[i].Text(c.Text)
}

// find returns the index of the first token of code at which the words stand in a row, or -1.
func (c component) find(words ...string) int {
	for i, t := range c.Tokens {
		n := 0
		for n < len(words) && c.word(i+n) == words[n] {
			n++
		}
		if n == len(words) && t.Kind != lex.String {
			return i
		}
	}
	return -1
}

// macroKeys returns the names that a macro of Vue is given, as a type or as a value.
func (c component) macroKeys(macro string) []string {
	at := max(c.find(macro, "<"), c.find(macro, "("))
	switch {
	case at < 0:
		return nil
	case c.word(at+2) == "{", c.word(at+2) == "[":
		return c.keys(at + 2)
	default:
		return c.typeKeys(c.word(at + 2))
	}
}

// optionKeys returns the names in an option of a component that is written as an object.
func (c component) optionKeys(option string) []string {
	at := max(c.find(option, ":", "{"), c.find(option, ":", "["))
	exported := c.find("export", "default")
	if exported < 0 || at < exported {
		return nil
	}
	return c.keys(at + 2)
}

// typeKeys returns the fields of the named type, if the file declares it.
func (c component) typeKeys(name string) []string {
	declared := slices.IndexFunc(c.Decls, func(d record.Decl) bool { return d.Kind == record.Type && d.Name == name })
	at := max(c.find("interface", name), c.find("type", name))
	if declared < 0 || at < 0 {
		return nil
	}
	for ; at < len(c.Tokens) && c.Index.At(int(c.Tokens[at].Start)) <= c.Decls[declared].End; at++ {
		if c.word(at) == "{" {
			return c.keys(at)
		}
	}
	return nil
}

// destructuredKeys returns the names in the pattern before the "=" at the given token.
func (c component) destructuredKeys(at int) []string {
	for ; at >= 0; at-- {
		if c.word(at) == "let" || c.word(at) == "const" {
			return c.keys(at + 1)
		}
	}
	return nil
}

// firstArguments returns the strings that the calls of a function begin with.
func (c component) firstArguments(function string) []string {
	var names []string
	for i := range c.Tokens {
		if c.word(i) != function {
			continue
		}
		open := c.afterTypeArguments(i + 1)
		if c.word(open) == "(" && isQuotedName(c.word(open+1)) {
			names = append(names, strings.Trim(c.word(open+1), `"'`))
		}
	}
	return names
}

// afterTypeArguments moves past "<…>", if that begins at token i.
func (c component) afterTypeArguments(i int) int {
	const maxTokens = 40
	for end := i; c.word(i) == "<" && end < i+maxTokens; end++ {
		if strings.HasSuffix(c.word(end), ">") && c.word(end+1) == "(" {
			return end + 1
		}
	}
	return i
}

func isQuotedName(word string) bool {
	return len(word) > 2 && len(word) < 60 && hasPrefix(word, `"`, "'") && !strings.Contains(word, " ")
}

// keys returns the names in the object, type, pattern or list that opens at the given token.
func (c component) keys(open int) []string {
	if c.word(open) != "{" && c.word(open) != "[" {
		return nil
	}
	var names []string
	depth := 0
	before := ""
	for i := open; i < len(c.Tokens); i++ {
		t := c.Tokens[i]
		word := c.word(i)
		if t.Kind == lex.Comment {
			continue
		}
		beginsLine := i > open && strings.Contains(c.Text[c.Tokens[i-1].End:t.Start], "\n")
		beginsEntry := listed("{ [ , ; readonly", before) || beginsLine && !listed(": = | & ?", before)
		isName := t.Kind == lex.Identifier || t.Kind == lex.Keyword || isQuotedName(word)
		isKey := depth == 1 && beginsEntry && isName && strings.ContainsAny(c.word(i+1), ":?,}]=(")
		// An event may be declared as a call signature: (e: 'close'): void.
		isEvent := depth == 2 && isQuotedName(word) && before == ":" && c.word(i-3) == "(" && c.word(i-4) != ":"
		switch {
		case isKey, isEvent:
			names = append(names, strings.Trim(word, `"'`))
		case word == "{", word == "[", word == "(":
			depth++
		case word == "}", word == "]", word == ")":
			depth--
		}
		if depth == 0 {
			break
		}
		before = word
	}
	return names
}
