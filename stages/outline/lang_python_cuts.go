package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A pythonLine is a logical line: a statement, or the head of a block.
type pythonLine struct {
	span
	indent      int
	first, last string // tokens; "async" does not count as the first
}

// pythonCuts replaces the statements of each function that defines no other,
// but for a docstring.
func pythonCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	lines, sure := pythonLines(text, tokens)
	if !sure || !pythonIndentsAgree(lines) {
		return nil, false
	}
	for i := 0; i < len(lines); i++ {
		head := lines[i]
		if head.first != "def" || head.last != ":" {
			continue
		}
		start, defines := i+1, false
		for ; i+1 < len(lines) && lines[i+1].indent > head.indent; i++ {
			defines = defines || lines[i+1].first == "def" || lines[i+1].first == "class"
		}
		if strings.ContainsAny(lines[start].first, `"'`) && lines[start].last != ":" {
			start++
		}
		if !defines && start <= i {
			cuts = append(cuts, cut{span{lines[start].Start, lines[i].End}, "pass"})
		}
	}
	return cuts, true
}

func pythonLines(text string, tokens []lex.Token) (lines []pythonLine, sure bool) {
	var s sanity
	end, continued, needsColon := 0, false, false
	for _, t := range tokens {
		if t.Kind == lex.Comment {
			continue
		}
		word, gap := t.Text(text), text[end:t.Start]
		newline := strings.LastIndexByte(gap, '\n')
		if len(lines) == 0 || newline >= 0 && len(s.open) == 0 && !continued {
			margin := gap[newline+1:]
			if s.operand || needsColon || strings.Trim(margin, " ") != "" {
				return nil, false // with tabs, the depth is the parser's to judge
			}
			lines = append(lines, pythonLine{span: span{Start: int(t.Start)}, indent: len(margin), first: "async"})
		}
		line := &lines[len(lines)-1]
		if line.first == "async" {
			line.first = word
			needsColon = t.Kind == lex.Keyword && slices.Contains([]string{"def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"}, word)
		}
		end, continued = int(t.End), word == `\`
		line.End, line.last = end, word
		// The hole of an f-string has operators of its own, as in {n:>8} and {x=}.
		if s.step(t.Kind, word); t.Kind == lex.Operator && end < len(text) && strings.IndexByte("}!:", text[end]) >= 0 && word == "=" {
			s.operand = false
		}
		needsColon = needsColon && (word != ":" || len(s.open) > 0)
	}
	return lines, s.passed() && !needsColon && !continued
}

// pythonIndentsAgree reports whether each block, and nothing else, is indented.
func pythonIndentsAgree(lines []pythonLine) bool {
	levels, opens := []int{0}, false
	for _, line := range lines {
		if opens != (line.indent > levels[len(levels)-1]) {
			return false
		}
		if opens {
			levels = append(levels, line.indent)
		}
		at := slices.Index(levels, line.indent)
		if at < 0 {
			return false
		}
		levels, opens = levels[:at+1], line.last == ":"
	}
	return !opens
}
