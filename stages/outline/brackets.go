package outline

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
// the one that closes it. It is 0 for any other token, and around a mismatch.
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
				closers[opener], open = i, open[:len(open)-1]
			default:
				open = open[:0]
			}
		}
	}
	return closers
}
