package secret

// This file tells the expressions of plain source, and the words of a sentence, from
// the passwords that may stand in the same place.

import "strings"

// sentenceWords follow "password is" or the name of a flag in ordinary sentences.
var sentenceWords = setOf(`a an and or not that this these those their your our his her one any some all each it in on at of to for
	from with without via when if as by also only still now then here there again too very sent kept known given shown hidden
	lost reset read written chosen forgotten blank present absent optional mandatory necessary unique long short strong safe
	insecure sensitive case ok okay fine good bad different flag option argument parameter field value below above`)

// isSentenceWord reports whether a word would go on a sentence, as a participle does.
func isSentenceWord(text string) bool {
	text = strings.TrimRight(text, ".:!?")
	isInflected := lower.all(text) && len(text) <= len("authenticated") && hasSuffix(text, "ed", "able", "ible")
	return sentenceWords.has(text) || stateWords.has(text) || isInflected
}

// looksOdd reports whether a value has more in it than words and small numbers.
func looksOdd(value string) bool {
	alone := scanner{text: value}
	alone.findInChunks(0, len(value), inLiteral)
	return len(alone.found) > 0 || looksRandom(value)
}

// lineBefore returns what precedes i on its line, up to a limit.
func (s *scanner) lineBefore(i int) string {
	before := s.clip(i-maxBare, i)
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// continuesSentence reports whether a value that follows a word is part of a sentence.
func (s *scanner) continuesSentence(at span) bool {
	value := s.slice(at)
	before := s.lineBefore(at.start)
	switch {
	case hasSuffix(before, " to `", " or `"): // the token that we pass to `verify`
		return !contains(before, "set ", "change", "default") && !looksOdd(value)
	case strings.HasSuffix(strings.TrimSuffix(before, `"`), "dentified by "), strings.HasSuffix(before, "dentified as "):
		isSQL := contains(s.clip(at.start-maxBare, at.start), "create user", "alter user", "create role", "grant ")
		return !isSQL && !looksOdd(value)
	}
	return s.at(at.start-1) == ' ' && letter.has(s.at(at.start-2)) && isSentenceWord(value)
}

// isOperand reports whether a value in plain source is code, which is stored as it is.
// Whatever its name, a value without quotes is code unless it looks odd, or stands in a
// string, a comment or a command.
func (s *scanner) isOperand(at span) bool {
	if s.style != PlainSource || !s.stored || isQuote(s.at(at.start-1)) {
		return false
	}
	line := scanner{text: s.lineBefore(at.start)}
	state := line.stateAt(len(line.text))
	if state.quote != 0 || state.comment || s.isCommandValue(at.start) || s.isTemplatedSetting(at) {
		return false
	}
	value := s.slice(at)
	isSelector := (word | dot).all(value) && dot.occurs(value) && !looksRandom(value)
	return isSelector || strings.ContainsAny(value, " ([<") || !looksOdd(value)
}

// isCommandValue reports whether the value at i is that of a variable of the
// environment, a flag, or a parameter of a URL or a connection string.
func (s *scanner) isCommandValue(i int) bool {
	if s.at(i-1) != '=' {
		return false
	}
	start := base64URL.back(s.text, i-1, maxName)
	name := s.text[start : i-1]
	return name != "" && (!lower.occurs(name) || name[0] == '-' || s.atAny(start-1, "?&;") || leadingWords.has(s.wordBefore(start)))
}

// isTemplatedSetting reports whether a word ends a line of a template, and is no
// variable of the lines around it, as in database.yml.erb.
func (s *scanner) isTemplatedSetting(at span) bool {
	value := s.slice(at)
	if !lower.all(value) || !s.atAny(at.end, "\r\n") {
		return false
	}
	around := s.clip(at.start-4*maxBare, at.end+4*maxBare)
	return contains(around, "<%", "{{") && strings.Count(around, value) == 1
}
