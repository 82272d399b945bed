// Package decode turns a file's bytes into text, and tells source that people
// wrote from generated, minified and vendored code.
//
// Valid UTF-8 is always taken as such, whatever it declares. A legacy encoding
// that is not declared is guessed, and a few characters are too few to guess
// well from; the ASCII around them survives either way.
package decode

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// ErrBinary is returned for data that is not text in any known encoding.
var ErrBinary = errors.New("binary data")

const bom = "\uFEFF"

// Text returns raw as UTF-8, with LF line ends and no byte order mark. The
// encoding is "" for plain UTF-8, and otherwise names what was found or guessed.
func Text(raw []byte) (text, encoding string, err error) {
	if bytes.IndexByte(raw, 0) < 0 && utf8.Valid(raw) {
		text, encoding = fromUTF8(raw)
		return text, encoding, nil
	}
	if decoded, name := fromWide(raw); name != "" {
		return normalise(decoded), name, nil
	}
	if isBinary(raw) {
		return "", "", ErrBinary
	}
	if utf8.Valid(raw) {
		text, encoding = fromUTF8(raw)
		return text, encoding, nil
	}
	decoded, name := fromLegacy(raw)
	return normalise(decoded), name, nil
}

func fromUTF8(raw []byte) (text, name string) {
	if bytes.HasPrefix(raw, []byte(bom)) {
		name = "UTF-8 with BOM"
	}
	return normalise(raw), name
}

// fromLegacy decodes text that is not valid UTF-8.
func fromLegacy(raw []byte) (decoded []byte, name string) {
	marked := bytes.HasPrefix(raw, []byte(bom))
	if c, ok := declared(raw); ok && !marked {
		// A file that was converted often keeps its old declaration.
		if decoded = c.decode(raw); !bytes.ContainsRune(decoded, utf8.RuneError) {
			return decoded, c.name
		}
	}
	if marked || isMostlyUTF8(raw) {
		return bytes.ToValidUTF8(raw, []byte("\uFFFD")), "UTF-8 with invalid bytes"
	}
	c := guess(raw)
	return c.decode(raw), c.name
}

// A charset is an encoding under the name that results give it.
type charset struct {
	name  string
	codec encoding.Encoding
}

func (c charset) decode(raw []byte) []byte {
	// These decoders replace what they cannot read, and never fail.
	decoded, _ := c.codec.NewDecoder().Bytes(raw)
	return decoded
}

// normalise copies UTF-8 without its byte order marks and carriage returns.
func normalise(data []byte) string {
	data = bytes.TrimLeft(data, bom)
	var text strings.Builder
	text.Grow(len(data))
	for {
		line, rest, found := bytes.Cut(data, []byte("\r"))
		text.Write(line)
		if !found {
			return text.String()
		}
		text.WriteByte('\n')
		data = bytes.TrimPrefix(rest, []byte("\n"))
	}
}

// isBinary reports whether data has more control bytes than a few strays in
// string literals. One byte in ten of compressed data is a control byte.
func isBinary(data []byte) bool {
	const escape, strays = 0x1B, 3
	controls := 0
	for _, c := range data {
		if c < '\t' || '\r' < c && c < ' ' && c != escape {
			controls++
		}
	}
	return controls*4 > len(data) || controls > strays && controls*50 > len(data)
}

// isMostlyUTF8 reports whether raw's well-formed multi-byte sequences outweigh
// its bad bytes. East Asian encodings often form two-byte sequences by chance,
// so those count half unless they are Latin.
func isMostlyUTF8(raw []byte) bool {
	const lastLatin = 'ſ'
	balance := 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		switch {
		case size == 2 && r > lastLatin:
			balance++
		case size > 1:
			balance += 2
		case r == utf8.RuneError:
			balance -= 2
		}
		raw = raw[size:]
	}
	return balance >= 0
}
