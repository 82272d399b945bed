package outline

// This file holds what the lex.Syntax of several languages share.

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

// The forms that most languages inherited from C.
var (
	cComments = []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/"}}
	cStrings  = []lex.Delimiters{{Open: `"`, Close: `"`}, {Open: "'", Close: "'"}}
)

// endOfWord returns the end of the run of word bytes at an offset.
func endOfWord(src string, at int) int {
	for at < len(src) && lex.IsWordByte(src[at]) {
		at++
	}
	return at
}

// endOfText returns the end of the first closer from an offset on, or of src.
func endOfText(src string, at int, closer string) int {
	if i := strings.Index(src[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(src)
}

// endOfQuotedName returns the end of the name in backticks at an offset, or 0
// if its line does not close it.
func endOfQuotedName(src string, at int) int {
	if n := strings.IndexAny(src[at+1:], "`\n"); n > 0 && src[at+1+n] == '`' {
		return at + n + 2
	}
	return 0
}

// endOfCharacter returns the end of the character at an offset, with any backslash before it.
func endOfCharacter(src string, at int) int {
	if lex.ByteAt(src, at) == '\\' {
		at++
	}
	_, size := utf8.DecodeRuneInString(src[at:])
	return at + size
}
