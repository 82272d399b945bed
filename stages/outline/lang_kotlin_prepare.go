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
	for i, t := range e.tokens {
		if t.Kind == lex.Comment {
			e.hide(i, i)
		}
	}
	e.tokens = slices.DeleteFunc(slices.Clone(e.tokens), func(t lex.Token) bool { return t.Kind == lex.Comment })
	kotlinEditor{e, e.closingBrackets()}.declarations(0, len(e.tokens), false)
}

// declarations edits the tokens of the file or of a class's body. An enum's
// body begins with its entries.
func (k kotlinEditor) declarations(from, to int, inEntries bool) {
	var inHeader, isEnum bool
	class := -1 // the keyword of the class whose primary constructor may still come
	for i := from; i < to; i++ {
		switch word := k.word(i); word {
		case "class", "interface", "object":
			if k.word(i-1) != "::" {
				inHeader = true
				isEnum = k.word(i-1) == "enum"
				class = i
			}
		case "fun", "val", "var", "typealias", "init", ";":
			inHeader = false
			inEntries = inEntries && word != ";"
			if word == "fun" && k.word(i+1) == "interface" {
				k.hide(i, i+1)
				k.write(i, "interface")
			}
		case "constructor":
			inHeader = inHeader && k.word(class) == "class"
			if inHeader {
				k.joinLines(class, i)
			}
			class = -1
		case "by":
			if i > from && !inEntries {
				k.joinLines(i-1, i)
			}
			if inHeader {
				i = k.delegation(i, to)
			}
		case "context":
			i = k.context(i)
		case "field":
			if from > 0 && k.beginsLine(i) && k.is(i+1, "=", ":") {
				i = k.backingField(i, to)
			}
		case "@":
			i = k.annotation(i)
		case "(", "[":
			i = k.arguments(i)
			class = -1
		case "{":
			if k.closers[i] > 0 && (inHeader || inEntries) {
				k.declarations(i+1, k.closers[i], isEnum)
				k.endLastMember(k.closers[i])
			} else {
				k.hollow(i)
			}
			i = max(i, k.closers[i])
			inHeader = false
			isEnum = false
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
		case "context":
			i = k.context(i)
		default:
			k.simplify(i)
		}
	}
	return max(open, k.closers[open])
}

// simplify rewrites a token that the grammar would trip over.
func (k kotlinEditor) simplify(i int) {
	switch word := k.word(i); {
	case strings.HasPrefix(word, "$$") && k.isKind(i, lex.String):
		k.write(i, strings.ReplaceAll(strings.TrimSuffix(word, "${"), "$", " "))
	case strings.HasPrefix(word, "0b"):
		k.write(i, "0x")
	case (word == "actual" || word == "expect") && k.is(i+1, "val", "var"):
		k.write(i, "public")
	case word == "." && k.word(i+1) == "(": // as in "A.B.() -> Unit"
		for ; k.word(i-2) == "." && k.isName(i-1); i -= 2 {
			k.write(i-2, "_")
		}
	case word == "," && k.is(i+1, ")", ">", ">>", ">="):
		k.hide(i, i)
	case word == "[" && k.word(i+1) == "]": // an annotation's empty array
		k.write(i, "0")
		k.hide(i+1, i+1)
	case i > 0 && (word == "as" || word == "where" && k.word(i+2) == ":"):
		k.joinLines(i-1, i)
	case word == "suspend" && k.is(i-1, ":", ",") && k.word(i+1) == "(":
		k.hide(i, i)
	case word == "dynamic":
		k.write(i, "D")
	case word == "=" && k.word(i-2) == "." && k.word(i-3) == ")": // as in "f().x = 1"
		k.write(i, "+")
	case word == "<" && k.word(i-1) == "..":
		k.hide(i, i)
	case word == "&": // as in "T & Any"
		k.hide(i, i+1)
	}
}

// context hides the context parameters or receivers of a declaration or of a
// function type, and returns their last token. A call of that name stays.
func (k kotlinEditor) context(i int) int {
	if k.word(i+1) != "(" || k.closers[i+1] == 0 || k.is(i-1, "fun", ".", "?.", "class") {
		return i
	}
	last := k.closers[i+1]
	next := last + 1
	isPrefix := k.isName(next) || k.is(next, "(", "@", "fun", "val", "var", "class", "interface", "object", "constructor")
	isValue := k.is(i-1, "=", "?:") && k.beginsLine(next) && k.word(i-3) != "typealias"
	if !isPrefix || isValue {
		return i
	}
	k.mark(i, last)
	return last
}

// backingField hides "field: Type" below a property, so that the field's value
// reads as the property's. It returns the last token hidden.
func (k kotlinEditor) backingField(field, to int) int {
	last := field
	for last+1 < to && k.word(last+1) != "=" && !k.beginsLine(last+1) {
		last++
	}
	k.joinLines(field-1, field)
	k.hide(field, last)
	return last
}

// annotation hides the annotation at a token, and returns its last token.
func (k kotlinEditor) annotation(at int) int {
	last := at + 1
	if !k.isName(last) || at > 0 && k.gap(at) == "" && k.tokens[at-1].Kind != lex.Operator {
		return at // a label, as in "this@Outer"
	}
	for k.is(last+1, ".", ":") && k.isName(last+2) {
		last += 2
	}
	if k.word(last+1) == "<" && k.gap(last+1) == "" {
		last = k.typeArguments(last + 1)
	}
	if k.word(last+1) == "(" && k.closers[last+1] > 0 && k.gap(last+1) == "" && k.word(k.closers[last+1]+1) != "->" {
		last = k.closers[last+1]
	}
	if k.word(at+1) == "file" {
		k.hide(at, last)
	} else {
		k.mark(at, last)
	}
	return last
}

// typeArguments returns the token that closes an angle bracket, or else the
// last one that could be part of a type.
func (k kotlinEditor) typeArguments(open int) int {
	last := open
	for depth := 1; depth > 0 && (k.isName(last+1) || k.is(last+1, "<", ">", ">>", ",", ".", "*", "?", "in")); last++ {
		depth += strings.Count(k.word(last+1), "<") - strings.Count(k.word(last+1), ">")
	}
	return last
}

// kotlinMark is white space that shows where a hidden annotation began.
// Annotations are hidden because the grammar may read "@A class B {}" as an infix call.
const kotlinMark = "\f"

func (k kotlinEditor) mark(first, last int) {
	k.hide(first, last)
	k.write(first, kotlinMark)
}

// delegation hides "by value" before a class's body, which the grammar takes
// for the value's lambda. It returns the value's last token.
func (k kotlinEditor) delegation(by, to int) int {
	i := by + 1
	for ; i < to && k.word(i) != ";"; i = max(i, k.closers[i]) + 1 {
		if k.is(i, "{", ",") {
			k.hide(by, i-1)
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
		if end := k.end(i); k.closers[i] > 0 {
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

func (k kotlinEditor) isName(i int) bool { return k.isKind(i, lex.Identifier) }
