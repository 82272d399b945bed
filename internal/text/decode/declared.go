package decode

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

var (
	shiftJIS    = charset{"Shift-JIS", japanese.ShiftJIS}
	eucJP       = charset{"EUC-JP", japanese.EUCJP}
	gb18030     = charset{"GB18030", simplifiedchinese.GB18030}
	big5        = charset{"Big5", traditionalchinese.Big5}
	eucKR       = charset{"EUC-KR", korean.EUCKR}
	windows1251 = charset{"Windows-1251", charmap.Windows1251}
	windows1252 = charset{"Windows-1252", charmap.Windows1252}
)

// declaration matches the comment by which Python, Ruby, Emacs and Vim learn a
// file's encoding, on the first line or the second.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\A(?:.*\n)??[ \t\f]*(?:#|//|/\*|;|--|<\?php).*?coding[ \t]*[:=][ \t]*([\w.-]+)`)
})

// declared returns the legacy encoding that raw says it is in.
func declared(raw []byte) (charset, bool) {
	const headSize = 512
	head := normalise(bytes.ToLower(raw[:min(len(raw), headSize)]))
	match := declaration().FindStringSubmatch(head)
	if match == nil {
		return charset{}, false
	}
	c, ok := charsets()[squeeze(match[1])]
	return c, ok
}

// squeeze drops what varies between spellings of an encoding's name, such as
// the line ends that Emacs appends.
func squeeze(name string) string {
	name = strings.ToLower(name)
	for _, lineEnd := range []string{"-unix", "-dos", "-mac"} {
		name = strings.TrimSuffix(name, lineEnd)
	}
	return strings.NewReplacer("-", "", "_", "", " ", "", "windows", "cp", "ibm", "cp").Replace(name)
}

// charsets maps squeezed names to encodings. The indices in x/text would cost
// time at every start, and lack the names that Python and Emacs use.
var charsets = sync.OnceValue(func() map[string]charset {
	known := make(map[string]charset)
	for _, codec := range charmap.All {
		if table, ok := codec.(*charmap.Charmap); ok {
			name := strings.NewReplacer(" Code Page ", "", " ", "-").Replace(table.String())
			known[squeeze(name)] = charset{name, codec}
		}
	}
	for aliases, c := range map[string]charset{
		"shiftjis sjis cp932 ms932 cp31j japaneseshiftjis": shiftJIS,
		"eucjp ujis cp51932 eucjpms japaneseiso8bit":       eucJP,
		"gb18030 gbk gb2312 cp936 euccn chinesegbk":        gb18030,
		"big5 cp950 big5hkscs chinesebig5":                 big5,
		"euckr cp949 uhc koreaniso8bit":                    eucKR,
		"latin1 latin l1 isolatin1":                        known["iso88591"],
		"latin2 l2 isolatin2":                              known["iso88592"],
		"latin5 l5 isolatin5":                              known["iso88599"],
		"latin9 l9 isolatin9":                              known["iso885915"],
		"macroman":                                         known["macintosh"],
	} {
		for alias := range strings.FieldsSeq(aliases) {
			known[alias] = c
		}
	}
	return known
})
