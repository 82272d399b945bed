package decode

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func expectText(t *testing.T, raw, want, wantEncoding string) {
	t.Helper()
	if text, encoding, err := Text([]byte(raw)); text != want || encoding != wantEncoding || err != nil {
		t.Errorf("Text(%q) = %q, %q, %v; want %q, %q", raw, text, encoding, err, want, wantEncoding)
	}
}

func encode(t *testing.T, codec encoding.Encoding, text string) string {
	t.Helper()
	raw, err := codec.NewEncoder().String(text)
	if err != nil {
		t.Fatalf("%q in %v: %v", text, codec, err)
	}
	return raw
}

var examples = []struct{ raw, text, encoding string }{
	{"", "", ""},
	{"a\nb\r\nc\rd\r\r\né", "a\nb\nc\nd\n\né", ""},
	{"\uFEFF// a\r\n", "// a\n", "UTF-8 with BOM"},
	{"\xFF\xFE", "", "UTF-16LE"},
	{"s = '\x00'\n", "s = '\x00'\n", ""},
	{"sep = '\x00';\n", "sep = '\x00';\n", ""},
	{"# caf\xE9\n", "# café\n", "ISO-8859-1"},
	{strings.Repeat("x = 1\n", 5000) + "# é", strings.Repeat("x = 1\n", 5000) + "# é", ""},
	{"~{ \x1B$B", "~{ \x1B$B", ""},
	{"# é \xE9\n", "# é \uFFFD\n", "UTF-8 with invalid bytes"},
	{"# é ü \xFF\n", "# é ü \uFFFD\n", "UTF-8 with invalid bytes"},
	{"\uFEFF# \xE9\n", "# \uFFFD\n", "UTF-8 with invalid bytes"},
	{"# coding: latin-1\né", "# coding: latin-1\né", ""},
}

func TestText(t *testing.T) {
	for _, e := range examples {
		expectText(t, e.raw, e.text, e.encoding)
	}
}

func TestWideEncodings(t *testing.T) {
	for name, codec := range map[string]encoding.Encoding{
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
		"UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
	} {
		for _, text := range []string{"x = 1\n", "// 合計を一つ返す 😀\nint f();\n", strings.Repeat("a😀\n ", 2000), "쎩꧃쎩꧃쎩꧃\n"} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				expectText(t, encode(t, codec, bom+strings.ReplaceAll(text, "\n", lineEnd)), text, name)
			}
		}
		unmarked := strings.Repeat("total = 1\n", 5)
		expectText(t, encode(t, codec, unmarked), unmarked, name)
	}
}

// In Shift-JIS, GBK and Big5, the last character of each sentence ends with the
// byte of a backslash.
func TestLegacyEncodings(t *testing.T) {
	for _, e := range []struct {
		name     string
		codec    encoding.Encoding
		sentence string
	}{
		{"Shift_JIS", japanese.ShiftJIS, "この機能はいつでも利用可能"},
		{"CP932", japanese.ShiftJIS, "①この機能はいつでも利用可能"},
		{"GB2312", simplifiedchinese.GBK, "如果缓存过期，则关闭连接并释放资源乗"},
		{"Big5", traditionalchinese.Big5, "使用者登入成功"},
		{"EUC-JP", japanese.EUCJP, "キャッシュが古ければ捨てる。"},
		{"EUC-KR", korean.EUCKR, "연결을 닫고 자원을 해제한다"},
		{"Windows-1251", charmap.Windows1251, "Если кэш устарел, удалить его"},
		{"KOI8-R", charmap.KOI8R, "Если кэш устарел, удалить его"},
		{"Windows-1252", charmap.Windows1252, "Le fichier n’a pas été trouvé – réessayez plus tard"},
	} {
		text := "class A { String s = \"" + e.sentence + "\"; }\n"
		expectText(t, encode(t, e.codec, text), text, e.name)
	}
}

func TestEveryRenamedEncodingHasADecoder(t *testing.T) {
	for reported, name := range decoderNames {
		if codec, err := lookup.LookupEncoding(name); codec == nil {
			t.Errorf("%s has no decoder: %v", reported, err)
		}
	}
}

func TestBinary(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, raw := range []string{
		"\x89PNG\r\n\x1A\n\x00\x00\x00\rIHDR", "\x7FELF\x02\x01\x01\x00\x00\x00", "\x00", strings.Repeat("\x00", 512),
		strings.Repeat("\x01\x00\x02\x00", 64), "\xFF\xFE\x01\x00\x02\x00", string(noise),
	} {
		if _, encoding, err := Text([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%.20q was read as %q", raw, encoding)
		}
	}
}

func TestPlainTextIsCopiedOnce(t *testing.T) {
	raw := []byte(strings.Repeat("é = 1\r\n", 1000))
	if n := testing.AllocsPerRun(10, func() { _, _, _ = Text(raw) }); n != 1 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzText(f *testing.F) {
	for _, e := range examples {
		f.Add([]byte(e.raw))
	}
	f.Add([]byte("\xFE\xFF\x00a\xD8\x00\x00\r"))
	f.Add([]byte("/* \x83\x5C\x81\x5B\x83\x58 generated */"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, encoding, err := Text(raw)
		if err != nil && !errors.Is(err, ErrBinary) {
			t.Fatal(err)
		}
		if !utf8.ValidString(text) || strings.Contains(text, "\r") || strings.HasPrefix(text, bom) {
			t.Errorf("%q is not normalised", text)
		}
		if err == nil && encoding == "" && !strings.Contains(string(raw), "\r") && text != string(raw) {
			t.Errorf("plain text became %q", text)
		}
	})
}
