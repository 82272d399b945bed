package outline

// Objective-C is C with classes. They are reduced to the skeletons of C++
// classes, so that the C around them is outlined too.

import (
	"strings"

	"github.com/smacker/go-tree-sitter/cpp"

	"irisd/internal/text/lazy"
)

var _ = register(&Language{
	name:       "objective-c",
	version:    "2",
	extensions: []string{".mm"},
	claims: func(extension string, head func() string) bool {
		return extension == ".h" && isObjCHeader(head()) || extension == ".m" && objcSourceSign().MatchString(head())
	},
	grammar:      cpp.GetLanguage,
	syntax:       cSyntax(cKeywords),
	prepare:      prepareC,
	visit:        visitObjC,
	conventional: []string{"init", "dealloc", "description", "hash", "isEqual", "load", "initialize", "test?*", "setUp", "tearDown"},
})

var (
	objcHeaderSign = lazy.Regexp(`(?m)^[ \t]*(@(interface|protocol|import) +\w|@end\s*$|@class +[\w, ]+;|# *import *[<"].*\.h[>"])`)
	// MATLAB has the extension .m too, but no line of it begins like these.
	objcSourceSign = lazy.Regexp(`(?m)^[ \t]*(@(interface|implementation|protocol|import) |#(import|include) *[<"]|//|/\*)`)
)

// isObjCHeader leaves to C and C++ a header that tests which language includes it.
func isObjCHeader(head string) bool {
	hasMark := strings.Contains(head, "@") || strings.Contains(head, "import") // This spares most headers the search.
	return hasMark && objcHeaderSign().MatchString(head) && (!strings.Contains(head, "__OBJC__") || strings.Contains(head, "\n@end"))
}

// The skeletons of protocols and categories begin with these. The parser takes
// the last byte for white space.
const (
	objcProtocol = "class\f"
	objcCategory = "class\t"
)

func visitObjC(w *walker, n node) {
	found := w.during(func() { visitC(w, n) })
	switch {
	case len(found) == 0:
	case strings.HasPrefix(n.text(), objcProtocol):
		found[0].Syntax = "protocol_declaration"
	case strings.HasPrefix(n.text(), objcCategory):
		found[0].Syntax = "extension_declaration"
	}
}

// objc writes the skeleton of what only Objective-C has at token i. It returns
// the last token, or i-1 if there is no such thing.
func (c *cReader) objc(i, to int, in cScope) int {
	if in.inRecord && c.is(i, "-", "+") {
		return c.objcMethod(i, to)
	}
	if c.word(i) != "@" {
		return i - 1
	}
	last := i + 1
	switch word := c.word(i + 1); {
	case c.is(i+1, "interface", "implementation", "protocol") && !in.inRecord && c.isName(i+2) && !c.is(i+3, ";", ","):
		return c.objcClass(i, to)
	case word == "property" && c.word(i+2) == "(":
		last = c.closer(i + 2) // The rest reads as a field.
	case c.is(i+1, "class", "protocol", "synthesize", "dynamic", "compatibility_alias", "import"):
		last = c.find(i+2, to, ";")
		if word == "import" && last < to {
			c.quotedName(i, i+2, last, "")
			return last
		}
	}
	c.hide(i, last)
	return last
}

// objcClass writes the skeleton of all from an @interface or the like to its @end.
func (c *cReader) objcClass(i, to int) int {
	name := i + 2
	end := name
	for end < to && (c.word(end) != "@" || c.word(end+1) != "end") {
		end = c.closer(end) + 1
	}
	if end >= to {
		return to // The parser reports it.
	}
	keyword := "class"
	if c.word(i+1) == "protocol" {
		keyword = objcProtocol
	}
	members := name + 1
	for depth := 0; members < end && (depth > 0 || c.is(members, ":", "(", "<") || c.word(members-1) == ":"); members = c.closer(members) + 1 {
		depth += strings.Count(c.word(members), "<") - strings.Count(c.word(members), ">")
		if c.word(members) == "(" {
			keyword = objcCategory
		}
	}
	members = min(members, end)
	headEnd := c.end(members - 1)
	if c.word(members) == "{" {
		members = c.next(members) // instance variables
	}
	c.hide(i, members-1)
	c.write(i, keyword)
	c.show(name)
	c.scope(members, end, cScope{inRecord: true})
	c.put(headEnd, "{")
	c.hide(end, end+1)
	c.finish(end, "}")
	c.finish(end+1, ";")
	return end + 1
}

// objcMethod writes a method as "F name { };", under the first word of its selector.
func (c *cReader) objcMethod(i, to int) int {
	name := i + 1
	if c.word(name) == "(" {
		name = c.next(name)
	}
	body := c.find(name, to, "{", ";")
	if c.word(body) == ";" && c.word(body+1) == "{" {
		body++
	}
	last := c.closer(body)
	if last >= to {
		return to
	}
	c.hide(i, last)
	if !c.isWord(name) || c.start(name) == c.end(i) {
		return last
	}
	c.write(i, cMethod)
	c.showData(name)
	c.write(last, ";")
	if c.start(last) > c.end(body) {
		c.show(body)
		c.put(c.start(last)-1, "}")
	}
	return last
}

// objcEnum writes the skeleton of "typedef NS_ENUM(Type, Name) { … }", whose
// brace is at token body. It reports whether the declaration is one.
func (c *cReader) objcEnum(i, body int) bool {
	macro := c.find(i, body, "NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM", "CF_ENUM", "CF_OPTIONS")
	name := c.closer(macro+1) - 1
	if macro == body || c.word(body) != "{" || c.word(name-1) != "," || !c.isName(name) {
		return false
	}
	c.hide(i, body)
	c.write(i, cStartMark)
	c.write(macro, "enum")
	c.show(name)
	c.enumerators(body)
	return true
}
