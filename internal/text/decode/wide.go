package decode

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// wideCharsets has UTF-32 first: its little-endian mark begins with UTF-16's.
var wideCharsets = []struct {
	charset
	mark string
}{
	{charset{"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}, "\xFF\xFE\x00\x00"},
	{charset{"UTF-32BE", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}, "\x00\x00\xFE\xFF"},
	{charset{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, "\xFF\xFE"},
	{charset{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}, "\xFE\xFF"},
}

// fromWide decodes UTF-16 and UTF-32. The name is "" for anything else.
func fromWide(raw []byte) (decoded []byte, name string) {
	const sampleSize = 4096
	sample := raw[:min(len(raw), sampleSize)]
	for _, c := range wideCharsets {
		if bytes.HasPrefix(raw, []byte(c.mark)) {
			name = c.name
			decoded = c.decode(raw)
			break
		}
	}
	for _, c := range wideCharsets {
		if name == "" && len(raw)%len(c.mark) == 0 && readsAsSource(c.decode(sample)) {
			decoded, name = c.decode(raw), c.name
		}
	}
	if isBinary(decoded) {
		return nil, ""
	}
	return decoded, name
}

// readsAsSource reports whether a fair share of a decoded sample is ASCII.
// Decoding with the wrong width or byte order yields next to none.
func readsAsSource(sample []byte) bool {
	ascii, other := 0, 0
	for _, r := range string(sample) {
		if r < utf8.RuneSelf {
			ascii++
		} else {
			other++
		}
	}
	// The end of the sample may cut one character in two.
	return ascii > 2 && ascii*4 > other && bytes.Count(sample, []byte("\uFFFD")) <= 1 && !isBinary(sample)
}
