package kwic

// This file works out what text every match of a regular expression contains, so
// that most files need not be read.

import (
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

// A skeleton is the text that every match of a pattern has, with marks for the
// parts that vary.
type skeleton struct {
	strings.Builder
	folded bool // some of the text may be in another case
}

// The marks in a skeleton.
const (
	anything = '\x00'
	boundary = '\x01' // stands for something that ends a word
)

func isWordRune(r rune) bool { return r >= utf8.RuneSelf || lex.IsWordByte(byte(r)) }

// requiredText returns the whole words and the pieces of text that a file must have
// for a pattern to match in it, and whether their case may differ.
func requiredText(pattern *syntax.Regexp) (words, pieces []string, folded bool) {
	var s skeleton
	s.add(pattern)
	text := string(anything) + s.String() + string(anything)
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != anything && !isWordRune(r) }) {
		if !strings.ContainsRune(run, anything) {
			words = append(words, run)
		}
	}
	return words, strings.FieldsFunc(text, func(r rune) bool { return r <= boundary }), s.folded
}

func (s *skeleton) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		s.addLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			s.add(sub)
		}
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText:
		s.WriteByte(boundary)
	case syntax.OpWordBoundary:
		// To regexp there is a boundary next to "é", but to the index that is inside a word.
	default:
		if separatesWords(re) {
			s.WriteByte(boundary)
		} else {
			s.WriteByte(anything)
		}
	}
}

func (s *skeleton) addLiteral(literal []rune, folded bool) {
	s.folded = s.folded || folded
	for _, r := range literal {
		// Folding makes "s" equal to "ſ", and lower-casing does not.
		irregular := folded && (r >= utf8.RuneSelf || unicode.SimpleFold(unicode.ToLower(r)) >= utf8.RuneSelf)
		if irregular || r <= boundary || r == utf8.RuneError {
			r = anything
		}
		s.WriteRune(r)
	}
}

// separatesWords reports whether re matches at least one character, and none that
// may stand in a word, as `\s+` does.
func separatesWords(re *syntax.Regexp) bool {
	if re.Op == syntax.OpPlus {
		re = re.Sub[0]
	}
	if re.Op != syntax.OpCharClass {
		return false
	}
	for i := 0; i < len(re.Rune); i += 2 {
		for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
			if isWordRune(r) {
				return false
			}
		}
	}
	return true
}
