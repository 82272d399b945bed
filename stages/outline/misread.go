package outline

import (
	"strings"

	"irisd/internal/text/lazy"
)

// In Shift-JIS, GBK and Big5, the second byte of a character can be that of a
// backslash. A file with only a few such characters may be decoded as another
// encoding, and the backslash then escapes the quote that closes a string.
var strayBackslash = lazy.Regexp(`([^[:ascii:]])\\(["'])`)

// extractWithoutStrayBackslashes parses a broken file again without those
// backslashes. It returns nil unless that finds more definitions or no error.
func (f *File) extractWithoutStrayBackslashes(broken *rawFile) *rawFile {
	if !strings.Contains(f.Text, `\"`) && !strings.Contains(f.Text, `\'`) {
		return nil
	}
	text := strayBackslash().ReplaceAllString(f.Text, "$1 $2")
	if text == f.Text {
		return nil
	}
	mended := f.language.newFile(text)
	found, err := mended.extract()
	if err != nil || found.Broken && found.definitions() <= broken.definitions() {
		return nil
	}
	f.Tokens = mended.Tokens
	return found
}
