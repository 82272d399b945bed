// Package age reads how long ago something was, as users write it.
package age

import (
	"strconv"
	"time"
)

// mostDigits keeps even a count of weeks within a Duration.
const mostDigits = 4

var units = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// Parse reads a count and one of the units s, m, h, d and w, as in 12h or 7d.
func Parse(text string) (age time.Duration, ok bool) {
	digits := len(text) - 1
	if digits < 1 || digits > mostDigits {
		return 0, false
	}
	count, err := strconv.ParseUint(text[:digits], 10, 16)
	unit, isUnit := units[text[digits]]
	if err != nil || !isUnit {
		return 0, false
	}
	return time.Duration(count) * unit, true
}
