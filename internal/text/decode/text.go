// Package decode turns a file's bytes into text.
//
// UTF-8 is taken as it is. Every other encoding is left to the chardet library,
// which knows byte order marks and guesses the rest. A few characters are too
// few to guess well from, so they may come out wrong.
package decode

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
)

// ErrBinary is returned for data that is not text in any known encoding.
var ErrBinary = errors.New("binary data")

const bom = "\uFEFF"

// Text returns raw as UTF-8, with LF line ends and no byte order mark. The
// encoding is "" for plain UTF-8, and otherwise names how raw was read.
func Text(raw []byte) (text, encoding string, err error) {
	// UTF-16 and binary data can be valid UTF-8 too, but they have NUL bytes.
	if utf8.Valid(raw) && (bytes.IndexByte(raw, 0) < 0 || !isBinary(raw)) {
		if bytes.HasPrefix(raw, []byte(bom)) {
			encoding = "UTF-8 with BOM"
		}
		return normalise(raw), encoding, nil
	}
	// Guessing is slow, and a repository has many images and archives. UTF-16 and UTF-32 have
	// control bytes too, but they begin with a mark or else are mostly ASCII and NULs.
	if !hasWideMark(raw) && isBinary(bytes.ReplaceAll(raw, []byte{0}, nil)) {
		return "", "", ErrBinary
	}
	decoded, encoding := convert(raw)
	if isBinary(decoded) {
		return "", "", ErrBinary
	}
	return normalise(decoded), encoding, nil
}

func hasWideMark(raw []byte) bool {
	raw = bytes.TrimPrefix(raw, []byte{0, 0})
	return bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || bytes.HasPrefix(raw, []byte{0xFE, 0xFF})
}

// decoderNames maps the names that chardet reports but cannot look up to those
// of decoders that read the same bytes.
var decoderNames = map[string]string{"CP932": "Shift_JIS", "CP949": "EUC-KR", "TIS-620": "windows-874"}

// convert decodes anything but valid UTF-8. What cannot be read becomes U+FFFD.
func convert(raw []byte) (decoded []byte, encoding string) {
	encoding = chardet.Detect(raw).Charset
	codec, _ := lookup.LookupEncoding(cmp.Or(decoderNames[encoding], encoding))
	if codec == nil || isDamagedUTF8(raw) {
		return bytes.ToValidUTF8(raw, []byte("\uFFFD")), "UTF-8 with invalid bytes"
	}
	decoded, _ = codec.NewDecoder().Bytes(raw) // These decoders never fail.
	return decoded, encoding
}

// isDamagedUTF8 reports whether raw has no more invalid bytes than it has
// well-formed continuation bytes. Detectors rule out UTF-8 at the first
// invalid byte, which would garble every other character of such a file. NUL
// bytes mean UTF-16 or UTF-32, in which UTF-8 sequences occur by chance.
func isDamagedUTF8(raw []byte) bool {
	valid := bytes.ToValidUTF8(raw, nil)
	invalid := len(raw) - len(valid)
	continuations := len(valid) - utf8.RuneCount(valid)
	return invalid <= continuations && bytes.IndexByte(raw, 0) < 0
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
