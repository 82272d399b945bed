package outline

// This file finds the name in a declaration of C or C++, among its types and macros.

import "strings"

// A cName is where a declarator has its name.
type cName struct {
	first, last int  // an operator's name has several tokens
	parameters  int  // the bracket that opens them, or 0 for data
	typed       bool // a type comes before it
}

// declared finds the name that the tokens from i up to to declare. Macros may
// stand on either side of it, so it takes the likeliest candidate. A plain word
// with a type and parameters wins at once, and the others are ranked.
func (c *cReader) declared(i, to int, class string, hasBody bool) (cName, bool) {
	// These are the ranks, from the least likely to the most.
	const (
		untypedMacro = iota + 1
		typedMacro
		macroData
		data
		macroFunction
		untypedFunction
	)
	var best cName
	rank := 0
	typed := false    // whether a type has been passed
	realType := false // whether that type is more than a macro
	consider := func(name cName, r int) {
		if r > rank || r == rank && (r == data || r == macroData && !realType) {
			best = name
			rank = r
		}
	}
	for ; i < to && c.word(i) != "->"; i = c.next(i) {
		switch after := c.next(i); {
		case c.word(i) == "operator" && c.operatorEnd(i, to) > 0:
			open := c.operatorEnd(i, to)
			return cName{first: i, last: open - 1, parameters: open, typed: typed}, true
		case c.word(i) == "(" && c.isNested(i):
			if name, ok := c.nested(i); ok {
				return name, true
			}
		case c.isAttribute(i) && c.word(after) == "(":
			i = after
		case c.isWord(i) && !c.isSpecifier(i):
			name := cName{first: i, last: i, typed: typed}
			if c.word(after) == "<" {
				after = c.next(after)
			}
			isMacro := c.isMacro(i) && c.word(i) != class && c.word(i-1) != "::"
			switch {
			case c.word(after) == "::":
				continue
			case !c.isName(i) || c.is(i, "typeof", "__typeof__", "__typeof"):
				if c.word(i) != "requires" && rank < macroFunction {
					rank = 0 // What came before a type's keyword cannot be the name.
				}
			case c.is(after, "*", "**", "&", "&&") || strings.HasSuffix(c.word(i), "_t") && c.isName(after) && c.word(after+1) != "(":
				// It is the type.
			case c.word(after) != "(" || c.isNested(after):
				if typed && isMacro {
					consider(name, macroData)
				} else if typed && (rank != data || !strings.HasPrefix(c.word(i), "__")) && !c.is(i, "override", "final") {
					consider(name, data)
				}
			case isMacro && rank == data && best.last == i-1 && c.isDoubled(after) && c.hasParameters(after+1):
				return cFunctionName(i-1, after), true // as in "int f OF((int))"
			case isMacro && rank != data && c.wrapped(after, typed) > 0:
				inner := c.wrapped(after, typed)
				return cFunctionName(inner, inner+1), true
			case (c.isLiteral(after+1) || c.word(after+1) == "(") && (!hasBody || c.next(after) < to || typed):
				if typed && !isMacro && rank != data {
					consider(name, data) // as in `string s("text")`
				}
			default:
				name.parameters = after
				switch {
				case !isMacro && (typed || c.word(i) == class):
					return name, true
				case !isMacro && (c.isFinal(after, to) || c.oldStyleBody(after) > 0):
					consider(name, untypedFunction)
				case typed && (hasBody || c.hasParameters(after)) && c.isFinal(after, to):
					consider(name, macroFunction)
				case typed:
					consider(name, typedMacro)
				default:
					consider(name, untypedMacro)
				}
			}
			typed = true
			realType = realType || !isMacro && rank == macroData
		}
	}
	return best, rank > 0
}

func cFunctionName(name, parameters int) cName {
	return cName{first: name, last: name, parameters: parameters, typed: true}
}

// isDoubled reports whether a bracket holds nothing but another round bracket.
func (c *cReader) isDoubled(open int) bool {
	return c.word(open+1) == "(" && c.closer(open+1)+1 == c.closer(open)
}

// wrapped returns the name of a function that is declared inside a macro's
// bracket, as in "int NOTHROW(f(int))" and "EXPORT(int f(int))", or 0.
func (c *cReader) wrapped(open int, typed bool) int {
	inner := c.find(open+1, c.closer(open), "(", ",")
	if c.word(inner) != "(" || c.next(inner) != c.closer(open) || !c.isName(inner-1) || c.isMacro(inner-1) || !c.hasParameters(inner) {
		return 0
	}
	if typed && inner == open+2 || c.isWord(inner-2) || c.is(inner-2, "*", "**") {
		return inner - 1
	}
	return 0
}

// isFinal reports whether only qualifiers and macros follow a bracket.
func (c *cReader) isFinal(open, to int) bool {
	after := c.next(open)
	return after >= to || !c.isName(after) || c.isMacro(after) || c.is(after, "override", "final") || strings.HasPrefix(c.word(after), "__")
}

// operatorEnd returns the bracket that opens an operator's parameters, or 0 if
// the word is only a name, as it may be in C.
func (c *cReader) operatorEnd(i, to int) int {
	to = min(to, i+cLookahead)
	open := c.find(c.closer(i+1)+1, to, "(", ";", "{")
	if open == to || c.word(open) != "(" || c.is(i+1, ";", ":", ")") || c.is(i+1, "=", ",") && open > i+2 {
		return 0
	}
	return open
}

// isNested reports whether a bracket holds a declarator, as in "int (*f)(int)".
func (c *cReader) isNested(open int) bool {
	after := c.next(open)
	if c.isPointer(open+1) && !c.is(open-1, "decltype", "sizeof") && (!c.isMacro(open-1) || c.is(after, "(", "[")) {
		return true
	}
	// A plain name can be in brackets too, as in "int (f)(int)".
	return c.word(after) == "(" && !c.isPointer(after+1) && c.word(c.next(after)) != "(" && c.word(open+1) != ")"
}

func (c *cReader) isPointer(i int) bool { return c.is(i, "*", "**", "&", "^") }

// nested finds the name in a bracket for which isNested holds.
func (c *cReader) nested(open int) (name cName, found bool) {
	isPointer := false
	for i := open + 1; i < c.closer(open) && c.word(i) != "["; i++ {
		isPointer = isPointer || c.isPointer(i)
		if !c.isName(i) {
			continue
		}
		if c.word(i+1) == "(" && !c.isMacro(i) && !c.isNested(i+1) {
			return cFunctionName(i, i+1), true
		}
		name = cName{first: i, last: i, typed: true}
		found = true
	}
	if !isPointer {
		name.parameters = c.next(open)
	}
	return name, found
}

// hasParameters reports whether a bracket holds declarations and not values.
func (c *cReader) hasParameters(open int) bool {
	first := open + 1
	if !c.isWord(first) {
		return c.word(first) == ")"
	}
	isType := !c.isName(first) || c.isWord(first+1) || c.is(first+1, "*", "**", "&", "::", "<")
	return isType || c.word(open-1) == "(" && c.is(first+1, ",", ")")
}

// oldStyleBody returns the brace that follows the declarations of a K&R
// definition's parameters, or 0 if the bracket opens no list of such.
func (c *cReader) oldStyleBody(open int) int {
	i := open + 1
	for c.isName(i) && c.word(i+1) == "," {
		i += 2
	}
	if !c.isName(i) || c.word(i+1) != ")" || !c.isWord(i+2) {
		return 0
	}
	limit := min(i+cLookahead, len(c.tokens))
	for left := (i-open)/2 + 1; left > 0; left-- {
		i = c.find(i+1, limit, ";", "{")
		if c.word(i) != ";" {
			break
		}
		if c.word(i+1) == "{" {
			return i + 1
		}
	}
	return 0
}

// cReserved lists the words that the grammar of C++ does not accept as a name,
// although C code may declare or #define them.
var cReserved = strings.Fields(`operator template virtual mutable constexpr consteval constinit thread_local alignas noreturn
	__attribute__ __declspec __based __cdecl __clrcall __stdcall __fastcall __thiscall __vectorcall __inline __inline__
	__forceinline __extension__ __restrict__ __thread`)

// showData puts back a variable's name. If it is reserved, its last letter
// becomes "$", which cUndisguise undoes.
func (c *cReader) showData(name int) {
	c.show(name)
	if c.is(name, cReserved...) {
		c.finish(name, "$")
	}
}

func cUndisguise(name string) string {
	if stem, disguised := strings.CutSuffix(name, "$"); disguised {
		for _, word := range cReserved {
			if word[:len(word)-1] == stem {
				return word
			}
		}
	}
	return name
}
