// Package lazy compiles regular expressions on first use, so that a command
// does not pay at start-up for those that it never needs.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles the expression once. That function
// panics if the expression is invalid.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
