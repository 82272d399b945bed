package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A kotlinEditor reduces a file to its declarations. The grammar trips over
// much ordinary code, and one slip in a body can cost the rest of the file.
type kotlinEditor struct {
	*editor
	closers []int
}

func prepareKotlin(e *editor) {
	all := e.tokens
	e.tokens = slices.DeleteFunc(slices.Clone(all), func(t lex.Token) bool { return t.Kind == lex.Comment })
	for _, t := range all {
		if t.Kind == lex.Comment {
			e.blank(int(t.Start), int(t.End))
		}
	}
	kotlinEditor{e, e.closingBrackets()}.declarations(0, len(e.tokens), false)
	e.tokens = all
}

// declarations edits the tokens of the file or of a class's body. An enum's
// body begins with its entries.
func (k kotlinEditor) declarations(from, to int, inEntries bool) {
	inHeader, isEnum := false, false
	class := -1 // the one whose primary constructor may still come
	for i := from; i < to; i++ {
		switch word := k.word(i); word {
		case "class", "interface", "object":
			if k.word(i-1) != "::" {
				inHeader, isEnum, class = true, k.word(i-1) == "enum", i
			}
		case "fun", "val", "var", "typealias", "init", ";":
			inHeader, inEntries = false, inEntries && word != ";"
			if word == "fun" && k.word(i+1) == "interface" {
				k.erase(i, i+1)
				k.put(k.start(i), "interface")
			}
		case "constructor":
			if inHeader = inHeader && k.word(class) == "class"; inHeader {
				k.joinLines(class, i)
			}
			class = -1
		case "by":
			if inHeader {
				i = k.delegation(i, to)
			}
		case "context":
			if k.word(i+1) == "(" && k.closers[i+1] > 0 && k.beginsLine(i) && k.word(k.closers[i+1]+1) != "{" {
				k.mark(i, k.closers[i+1])
				i = k.closers[i+1]
			}
		case "@":
			i = k.annotation(i)
		case "(", "[":
			i, class = k.arguments(i), -1
		case "{":
			if k.closers[i] > 0 && (inHeader || inEntries) {
				k.declarations(i+1, k.closers[i], isEnum)
				k.endLastMember(k.closers[i])
			} else {
				k.hollow(i)
			}
			i, inHeader, isEnum = max(i, k.closers[i]), false, false
		default:
			k.simplify(i)
		}
	}
}

// arguments edits a list of parameters or arguments, and returns its last token.
func (k kotlinEditor) arguments(open int) int {
	for i := open + 1; i < k.closers[open]; i++ {
		switch k.word(i) {
		case "{":
			k.hollow(i)
			i = max(i, k.closers[i])
		case "@":
			i = k.annotation(i)
		case ",":
			if next := k.word(i + 1); next == ")" || next == ">" {
				k.erase(i, i)
			}
		default:
			k.simplify(i)
		}
	}
	return max(open, k.closers[open])
}

// simplify rewrites a token that the grammar would trip over.
func (k kotlinEditor) simplify(i int) {
	switch word := k.word(i); {
	case strings.HasPrefix(word, `$$"`):
		k.put(k.start(i), strings.ReplaceAll(strings.TrimSuffix(word, "${"), "$", " "))
	case strings.HasPrefix(word, "0b"):
		k.put(k.start(i), "0x")
	case (word == "actual" || word == "expect") && (k.word(i+1) == "val" || k.word(i+1) == "var"):
		k.put(k.start(i), "public")
	case word == "." && k.word(i+1) == "(": // as in "A.B.() -> Unit"
		for ; k.word(i-2) == "." && k.isName(i-1); i -= 2 {
			k.put(k.start(i-2), "_")
		}
	case word == "dynamic":
		k.put(k.start(i), "D")
	case word == "=" && k.word(i-2) == "." && k.word(i-3) == ")": // as in "f().x = 1"
		k.put(k.start(i), "+")
	case word == "<" && k.word(i-1) == "..":
		k.erase(i, i)
	case word == "&": // as in "T & Any"
		k.erase(i, min(i+1, len(k.tokens)-1))
	}
}

// annotation hides the annotation at a token, and returns its last token.
func (k kotlinEditor) annotation(at int) int {
	last := at + 1
	if !k.isName(last) || at > 0 && k.touches(at-1) && k.tokens[at-1].Kind != lex.Operator {
		return at // a label, as in "this@Outer"
	}
	for (k.word(last+1) == "." || k.word(last+1) == ":") && k.isName(last+2) {
		last += 2
	}
	if k.word(last+1) == "(" && k.closers[last+1] > 0 && k.touches(last) && k.word(k.closers[last+1]+1) != "->" {
		last = k.closers[last+1]
	}
	if k.word(at+1) == "file" {
		k.erase(at, last)
	} else {
		k.mark(at, last)
	}
	return last
}

// kotlinMark is white space that shows where an annotation began. Left in, one
// lets the grammar read "@A class B {}" as an infix call.
const kotlinMark = "\f"

func (k kotlinEditor) mark(first, last int) {
	k.erase(first, last)
	k.put(k.start(first), kotlinMark)
}

// delegation hides "by value" before a class's body, which the grammar takes
// for the value's lambda. It returns the value's last token.
func (k kotlinEditor) delegation(by, to int) int {
	i := by + 1
	for ; i < to && k.word(i) != ";"; i = max(i, k.closers[i]) + 1 {
		if k.word(i) == "{" || k.word(i) == "," {
			k.erase(by, i-1)
			break
		}
		if i > by+1 && k.beginsLine(i) && k.word(i) != "." {
			break
		}
	}
	return i - 1
}

// joinLines puts a run of tokens on one line, as the grammar needs a class's
// name and its primary constructor to be.
func (k kotlinEditor) joinLines(first, last int) {
	for i := first; i < last; i++ {
		if end := int(k.tokens[i].End); k.closers[i] > 0 {
			i = k.closers[i] - 1
		} else {
			k.put(end, strings.Repeat(" ", k.start(i+1)-end))
		}
	}
}

// endLastMember adds the line end that the grammar wants before a brace that
// closes a class on its last member's line.
func (k kotlinEditor) endLastMember(closing int) {
	if last := k.word(closing - 1); !k.beginsLine(closing) && last != "{" && k.text[k.start(closing)-1] == ' ' {
		k.put(k.start(closing)-1, "\n")
	}
}

// hollow blanks what is inside a pair of brackets.
func (k kotlinEditor) hollow(open int) {
	if k.closers[open] > 0 {
		k.blank(k.start(open)+1, k.start(k.closers[open]))
	}
}

func (k kotlinEditor) erase(first, last int) { k.blank(k.start(first), int(k.tokens[last].End)) }

func (k kotlinEditor) isName(i int) bool {
	return i < len(k.tokens) && k.tokens[i].Kind == lex.Identifier
}

func (k kotlinEditor) start(i int) int { return int(k.tokens[i].Start) }

func (k kotlinEditor) beginsLine(i int) bool {
	return i == 0 || strings.Contains(k.text[k.tokens[i-1].End:k.start(i)], "\n")
}

// touches reports whether a token ends where the next begins.
func (k kotlinEditor) touches(i int) bool { return k.tokens[i].End == k.tokens[i+1].Start }
