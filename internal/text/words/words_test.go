package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for identifier, want := range map[string]string{
		"":                   "",
		"__":                 "",
		"x":                  "x",
		"parseHTTPHeader_v2": "parse HTTP Header v2",
		"__init__":           "init",
		"MAX_LINE_LENGTH":    "MAX LINE LENGTH",
		"#private$field":     "private field",
		"SHA256Sum":          "SHA256 Sum",
		"utf8ToUTF16":        "utf8 To UTF16",
		"b64encode":          "b64encode",
		"listURLs":           "list URLs",
		"userIDsOf":          "user IDs Of",
		"listAPIs":           "list APIs",
		"URLIsValid":         "URL Is Valid",
		"parseIPv6Address":   "parse IPv6 Address",
		"größeÄndern":        "größe Ändern",
		"名前_取得":              "名前 取得",
		"Reads it, twice.":   "Reads it twice",
		"bad\xffbyte":        "bad byte",
	} {
		if got := strings.Join(Split(identifier), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", identifier, got, want)
		}
	}
}

func TestStemJoinsFormsOfOneWordOnly(t *testing.T) {
	families := []string{
		"parse parses parsed parsing Parser PARSERS",
		"entry entries",
		"copy copies copied copying",
		"scan scanner scanning scanned",
		"call calls called caller",
		"class classes",
		"match matches matcher",
		"connect connection connections",
		"iterate iterator iteration",
		"compress compression compressor",
		"string strings",
		"str",
		"add added adding",
		"id IDs",
		"status statuses",
		"state states",
		"is",
	}
	taken := map[string]string{}
	for _, family := range families {
		forms := strings.Fields(family)
		stem := Stem(forms[0])
		if other, ok := taken[stem]; ok {
			t.Errorf("%q and %q share the stem %q", other, forms[0], stem)
		}
		taken[stem] = forms[0]
		for _, form := range forms {
			if got := Stem(form); got != stem {
				t.Errorf("Stem(%q) = %q, want %q", form, got, stem)
			}
		}
	}
}

func TestIsFiller(t *testing.T) {
	for word, want := range map[string]bool{"the": true, "whether": true, "cart": false, "get": false, "": false} {
		if got := IsFiller(word); got != want {
			t.Errorf("IsFiller(%q) = %v, want %v", word, got, want)
		}
	}
}

func TestOuter(t *testing.T) {
	for text, want := range map[string][2]string{"parseHTTPHeader_v2": {"parse", "v2"}, "_one_": {"one", "one"}, "--": {}} {
		if first, last := Outer(text); [2]string{first, last} != want {
			t.Errorf("Outer(%q) = %q, %q, want %q", text, first, last, want)
		}
	}
}
