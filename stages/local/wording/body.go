package wording

import (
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

// calls returns what a member calls, as in "json.loads", with calls into imported
// modules first. It leaves out commonCalls.
func (s *source) calls(m *member) []string {
	var imported, others []string
	tokens := s.tokens(m, maxBodyTokens)
	for i := 0; i+1 < len(tokens) && len(imported)+len(others) < 8; i++ {
		callee := tokens[i].Text(s.Text)
		if tokens[i].Kind != lex.Identifier || tokens[i+1].Text(s.Text) != "(" || callee == m.Name ||
			listed(commonCalls, strings.ToLower(callee)) || verbName(s.split(callee)).meaningless() {
			continue
		}
		list := &others
		if i >= 2 && tokens[i-1].Text(s.Text) == "." && s.usesModule(m, tokens[i-2].Text(s.Text)) {
			list = &imported
			callee = tokens[i-2].Text(s.Text) + "." + callee
		}
		if !slices.Contains(*list, callee) {
			*list = append(*list, callee)
		}
	}
	return append(imported, others...)
}

func (s *source) usesModule(m *member, name string) bool {
	return slices.ContainsFunc(m.Uses, func(used int) bool {
		return s.Decls[used].Kind == record.Import && moduleName(s.Decls[used].Name) == name
	})
}

// moduleName returns the last part of an import's path, without an extension.
func moduleName(path string) string {
	if hasSuffix(path, ".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".h") {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	return path[strings.LastIndexAny(path, `/.:\`)+1:]
}

// bodyName names a member by its comment, its calls, the modules that it uses
// or its strings: the first of these that means something.
func (s *source) bodyName(m *member) name {
	if p := s.split(strings.TrimPrefix(m.Summary, m.Name+" ")); len(p) > 1 && p[0].verb != nil && p[0].verb.noun != "" {
		if object, _ := nounPhrase(p[1:]); len(object) > 0 {
			return name{verb: p[0].verb, object: take(object, 2)}
		}
	}
	var bare name     // a verb with nothing to act on
	var nounOnly name // an object with no verb
	for _, call := range s.calls(m) {
		dot := strings.IndexByte(call, '.')
		module := call[:max(0, dot)]
		n := verbName(s.split(call[dot+1:]))
		if len(n.object) == 0 && module != "fmt" {
			n.object = s.nounName(module).object
		}
		n.direct = false
		switch {
		case n.verb != nil && len(n.object) > 0:
			return n
		case n.verb != nil && bare.verb == nil:
			bare = n
		case n.verb == nil && nounOnly.meaningless():
			nounOnly = n
		}
	}
	if !nounOnly.meaningless() {
		return nounOnly
	}
	for _, used := range m.Uses {
		if d := &s.Decls[used]; d.Kind == record.Import && bare.verb == nil {
			if n := s.nounName(moduleName(d.Name)); !n.meaningless() {
				return n
			}
		}
	}
	for _, t := range s.tokens(m, maxBodyTokens) {
		if text := t.Text(s.Text); t.Kind == lex.String && len(text) < 80 && !strings.Contains(text, `\`) {
			if object := s.nounName(text).object; len(object) > 0 {
				return name{verb: bare.verb, object: take(object, 2)}
			}
		}
	}
	return bare
}

// calculates reports whether a member's body does arithmetic.
func (s *source) calculates(m *member) bool {
	tokens := s.tokens(m, maxBodyTokens)
	for i := 1; i+1 < len(tokens); i++ {
		if listed("+ - * / % ** << >> ^", tokens[i].Text(s.Text)) && (tokens[i-1].Kind == lex.Number || tokens[i+1].Kind == lex.Number) {
			return true
		}
	}
	return false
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
		if child := tokens[i].Text(s.Text); opensTag && len(child) > 1 && startsUpper(child) && child != "React" && child != m.Name {
			children = append(children, child)
		}
	}
	return distinct(children)
}
