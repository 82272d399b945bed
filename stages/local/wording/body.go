package wording

// This file looks into bodies, for the files and members whose names say too little.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// maxBodyTokens is how far a body is read for a hint.
const maxBodyTokens = 400

// tokens returns the first tokens on a member's lines, at most limit.
func (s *source) tokens(m *member, limit int) []lex.Token {
	tokens := s.TokensFrom(s.Index.Start(m.Start))
	after := s.TokensFrom(s.Index.Start(m.End + 1))
	return take(tokens, min(len(tokens)-len(after), limit))
}

// calls returns what some members call, as in "json.loads", without commonCalls.
func (s *source) calls(members ...*member) []string {
	var calls []string
	for _, m := range take(members, 8) {
		tokens := s.tokens(m, 3*maxBodyTokens)
		for i := 0; i+1 < len(tokens); i++ {
			if tokens[i].Kind != lex.Identifier || tokens[i+1].Text(s.Text) != "(" {
				continue
			}
			callee := tokens[i].Text(s.Text)
			isDecorator := i > 0 && listed("@ [", tokens[i-1].Text(s.Text))
			isCommon := len(callee) < 4 || commonCalls[strings.ToLower(callee)]
			if callee == m.Name || isDecorator || isCommon {
				continue
			}
			if i >= 2 && tokens[i-1].Text(s.Text) == "." && s.usesModule(m, tokens[i-2].Text(s.Text)) {
				callee = tokens[i-2].Text(s.Text) + "." + callee
			}
			if !hasPrefix(callee, "fmt.", "console.", "errors.", "define") {
				calls = append(calls, callee)
			}
		}
	}
	return distinct(calls)
}

func (s *source) usesModule(m *member, name string) bool {
	for _, used := range m.Uses {
		if d := &s.Decls[used]; d.Kind == record.Import && moduleName(d.Name) == name {
			return true
		}
	}
	return false
}

// moduleName returns the last part of an import's path, without an extension.
func moduleName(path string) string {
	if hasSuffix(path, ".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".h") {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	return path[strings.LastIndexAny(path, `/.:\`)+1:]
}

// helpText returns the line that a command or a program shows as its own help, or "".
func (s *source) helpText() string {
	var found []string
	for i, t := range take(s.Tokens, 20*maxBodyTokens) {
		if t.Kind != lex.String || i < 2 || !listed(": = (", s.Tokens[i-1].Text(s.Text)) {
			continue
		}
		key := s.Tokens[i-2].Text(s.Text)
		if key == "=" && i > 2 { // The text is in brackets, on lines of its own.
			key = s.Tokens[i-3].Text(s.Text)
		}
		if key == "setDescription" || key == "description" && s.isField(key, t) {
			found = []string{s.joinedString(i)}
			break
		}
		if listed("Short description $description describe about Synopsis ShortHelp", key) {
			found = append(found, s.joinedString(i))
		}
	}
	// Cobra's "Short" is always a command's. The other keys describe options too, so only a lone one counts.
	if len(found) > 1 && !s.imports("cobra") {
		return ""
	}
	var clauses []string
	for _, help := range take(found, 3) {
		if text := asSentence(firstSentence(help), goodLength); countWords(text) >= 3 {
			clauses = append(clauses, strings.TrimSuffix(inSentence(cmp.Or(predicate(text, true), text)), "."))
		}
	}
	return strings.Join(clauses, "; ")
}

// joinedString returns the content of a string token, with that of the strings that continue it.
func (s *source) joinedString(i int) string {
	text := unquote(s.Tokens[i].Text(s.Text))
	for i++; i < len(s.Tokens) && s.Tokens[i].Kind == lex.String; i++ {
		text += " " + unquote(s.Tokens[i].Text(s.Text))
	}
	return text
}

// isField reports whether a token is in the declaration of a field of some name.
func (s *source) isField(name string, t lex.Token) bool {
	line := s.Index.At(int(t.Start))
	return slices.ContainsFunc(s.Decls, func(d record.Decl) bool { return d.Name == name && d.Start <= line && line <= d.End })
}

// rendered returns the components in a component's markup, in their order.
func (s *source) rendered(m *member) []string {
	if !s.isComponent(m) {
		return nil
	}
	var children []string
	tokens := s.tokens(m, len(s.Tokens))
	for i := 2; i+1 < len(tokens); i++ {
		// A type argument follows its name with no space between.
		opensTag := s.Text[tokens[i-1].End-1] == '<' && tokens[i-1].End == tokens[i].Start &&
			(tokens[i-2].Kind != lex.Identifier || tokens[i-2].End < tokens[i-1].Start)
		child := tokens[i].Text(s.Text)
		namesComponent := len(child) > 1 && startsUpper(child) && tokens[i+1].Text(s.Text) != "."
		if opensTag && namesComponent && child != m.Name {
			children = append(children, child)
		}
	}
	return distinct(children)
}

// returnsValue reports whether a function gives its caller something.
func (s *source) returnsValue(m *member) bool {
	if s.Language == "ruby" || s.isProperty(m) || hasSuffix(m.Syntax, "signature", "elem", "spec") {
		return true
	}
	_, result, hasResult := strings.Cut(m.Signature, "->")
	if hasResult || strings.Contains(m.Signature, "void") {
		return hasResult && !strings.Contains(result, "None") && !strings.Contains(result, "()")
	}
	return m.lines <= 2 || strings.Contains(s.Index.Text(m.Start, m.End), "return ")
}

// isHollow reports whether a short method has an empty body, or only refuses to work. It does not do what its name says.
func (s *source) isHollow(m *member) bool {
	if m.Owner == "" || m.End-m.Line > 3 || s.commentOf(m).text != "" {
		return false
	}
	_, body, _ := strings.Cut(s.Index.Text(m.Line, m.End), "{")
	return hasPrefix(strings.TrimSpace(body), "}", "throw ", "panic(")
}
