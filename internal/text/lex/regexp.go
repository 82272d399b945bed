package lex

// maxRegexp bounds the search for a closing slash, which keeps lexing linear.
const maxRegexp = 2000

// SlashRegexp is a Matcher for regular expressions written between slashes. A
// slash opens one wherever a value could not have just ended.
func SlashRegexp(src string, at int, before []Token) (int, Kind) {
	if at+1 == len(src) || src[at+1] == '/' || src[at+1] == '*' || endsValue(src, before) {
		return 0, 0
	}
	inClass := false
	for i := at + 1; i < min(len(src), at+maxRegexp) && src[i] != '\n'; i++ {
		switch src[i] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if inClass {
				continue
			}
			end := i + 1
			for end < len(src) && IsWordByte(src[end]) {
				end++
			}
			return end, String
		}
	}
	return 0, 0
}

// endsValue reports whether the last token of code can end a value, so that a slash would divide.
func endsValue(src string, before []Token) bool {
	// A long run of comments is not worth searching.
	for i := len(before) - 1; i >= max(0, len(before)-16); i-- {
		switch text := before[i].Text(src); before[i].Kind {
		case Comment:
		case Keyword:
			return text == "this" || text == "self"
		case Operator:
			// "<" is for the closing tags of JSX.
			return text == ")" || text == "]" || text == "}" || text == "++" || text == "--" || text == "<"
		case String:
			return text[len(text)-1] != '{'
		default:
			return true
		}
	}
	return false
}
