package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A pythonLine is a logical line: a statement, or the head of a block.
type pythonLine struct {
	span
	tokens      run
	indent      int
	first, last string // tokens; "async" does not count as the first
}

// pythonCuts puts "pass" for the work of functions. It leaves their docstrings, and
// the functions and classes that stand directly in one that may be a factory.
func pythonCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	lines, sure := pythonLines(text, tokens)
	if !sure || !pythonIndentsAgree(lines) {
		return nil, false
	}
	return appendPythonCuts(nil, lines, 0), true
}

// appendPythonCuts finds the cuts in the functions among some lines, which have
// depth functions around them.
func appendPythonCuts(cuts []cut, lines []pythonLine, depth int) []cut {
	for len(lines) > 0 && depth <= maxDepth {
		head := lines[0]
		if head.first != "def" || head.last != ":" {
			lines = lines[1:]
			continue
		}
		end := pythonBlockEnd(lines)
		cuts = appendPythonBodyCuts(cuts, lines[1:end], depth)
		lines = lines[end:]
	}
	return cuts
}

func appendPythonBodyCuts(cuts []cut, body []pythonLine, depth int) []cut {
	indent := body[0].indent
	if strings.ContainsAny(body[0].first, `"'`) && body[0].last != ":" {
		body = body[1:]
	}
	members := 0
	for _, line := range body {
		if line.indent == indent && (line.first == "def" || line.first == "class") {
			members++
		}
	}
	isKept := func(line pythonLine) bool {
		return members >= fewestMembers && line.indent == indent && (line.first == "def" || line.first == "class" || line.first == "@")
	}
	for len(body) > 0 {
		end := slices.IndexFunc(body, isKept)
		if end < 0 {
			end = len(body)
		}
		if end > 0 {
			cuts = append(cuts, cut{span{body[0].Start, body[end-1].End}, "pass"})
		} else {
			end = pythonBlockEnd(body)
			cuts = appendPythonCuts(cuts, body[:end], depth+1)
		}
		body = body[end:]
	}
	return cuts
}

// pythonBlockEnd returns the index of the line after the first and all that is indented below it.
func pythonBlockEnd(lines []pythonLine) int {
	end := 1
	for end < len(lines) && lines[end].indent > lines[0].indent {
		end++
	}
	return end
}

// pythonLines splits a file into logical lines. It is not sure if a bracket or a quote is unpaired.
func pythonLines(text string, tokens []lex.Token) (lines []pythonLine, sure bool) {
	var s bracketCheck
	continued := false
	end := 0
	lines = make([]pythonLine, 0, strings.Count(text, "\n")+1)
	for i, t := range tokens {
		if t.Kind == lex.Comment {
			continue
		}
		word := t.Text(text)
		gap := text[end:t.Start]
		newline := strings.LastIndexByte(gap, '\n')
		if len(lines) == 0 || newline >= 0 && len(s.open) == 0 && !continued {
			margin := gap[newline+1:]
			if strings.Trim(margin, " ") != "" {
				return nil, false // Only the parser can tell how deep a tab indents.
			}
			lines = append(lines, pythonLine{span: span{Start: int(t.Start)}, tokens: run{first: i}, indent: len(margin), first: "async"})
		}
		line := &lines[len(lines)-1]
		if line.first == "async" {
			line.first = word
		}
		end = int(t.End)
		continued = word == `\`
		line.End = end
		line.tokens.last = i
		line.last = word
		s.step(t.Kind, word)
	}
	return lines, s.passed() && !continued
}

// pythonIndentsAgree reports whether each block, and nothing else, is indented.
func pythonIndentsAgree(lines []pythonLine) bool {
	levels := []int{0}
	opens := false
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
		levels = levels[:at+1]
		opens = line.last == ":"
	}
	return !opens
}
