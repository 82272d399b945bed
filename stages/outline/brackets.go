package outline

import "strings"

// bracketStep returns by how much a token changes the number of open brackets.
func bracketStep(word string) int {
	switch word {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// closingBrackets returns, for each token that opens a bracket, the index of
// the one that closes it. The index is 0 for any other token, and for all the
// brackets that are open when one of the wrong shape closes.
func (e *editor) closingBrackets() []int {
	closers := make([]int, len(e.tokens))
	var open []int
	for i := range e.tokens {
		switch step := bracketStep(e.word(i)); {
		case step > 0:
			open = append(open, i)
		case step < 0 && len(open) > 0:
			switch opener := open[len(open)-1]; e.word(opener) + e.word(i) {
			case "()", "[]", "{}":
				closers[opener] = i
				open = open[:len(open)-1]
			default:
				open = open[:0]
			}
		}
	}
	return closers
}

// closingBracketsByShape is like closingBrackets, but pairs round, square and
// curly brackets separately, so that a stray one does not affect the others.
// It passes over the tokens for which ignore, if set, returns true.
func (e *editor) closingBracketsByShape(ignore func(i int) bool) []int {
	closers := make([]int, len(e.tokens))
	var open [3][]int
	for i, t := range e.tokens {
		bracket := strings.IndexByte("([{)]}", e.text[t.Start])
		if bracket < 0 || ignore != nil && ignore(i) {
			continue
		}
		shape := bracket % 3
		if bracket < 3 {
			open[shape] = append(open[shape], i)
		} else if last := len(open[shape]) - 1; last >= 0 {
			closers[open[shape][last]] = i
			open[shape] = open[shape][:last]
		}
	}
	return closers
}
