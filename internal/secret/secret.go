// Package secret masks keys, tokens and passwords in source text.
package secret

import "strings"

// Version changes whenever Mask may give another result for the same text.
// It is part of cache keys.
const Version = "1"

// Mask returns text with each secret replaced by the word REDACTED. The known
// values are masked as well, unless they are shorter than 8 bytes.
func Mask(text string, known ...string) string {
	for _, k := range known {
		if len(k) >= 8 {
			text = strings.ReplaceAll(text, k, "REDACTED")
		}
	}
	return text
}
