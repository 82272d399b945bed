package irindex_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"irisd/irindex"
)

func nest(depth int) *irindex.Prompt {
	p := irindex.New().Text("x")
	for range depth {
		p = irindex.New().Nest("n", p)
	}
	return p
}

func TestParseRefusesWithTheReason(t *testing.T) {
	good := string(marshal(t, irindex.Render("", irindex.New().Text("é ").Value("k", "v"))))
	edited := func(old, replacement string) []byte { return []byte(strings.Replace(good, old, replacement, 1)) }
	for reason, data := range map[string][]byte{
		"is not within":                       readVector(t, "invalid/byte-offsets"),
		"is not in source_prompt":             readVector(t, "invalid/dangling-id"),
		"overlaps source_map":                 readVector(t, "invalid/overlap"),
		"differs from value":                  readVector(t, "invalid/nested-header-unshifted"),
		"it is empty":                         nil,
		"not JSON: line 2":                    []byte("{\n?"),
		"more follows":                        []byte(good + "{}"),
		"top level: not an object":            []byte("[]"),
		"missing field ir_id":                 edited(`"ir_id"`, `"IR_ID"`),
		"start is not an integer: 0.0":        edited(`"start":0`, `"start":0.0`),
		"key should be 0":                     edited(`"key":0,"path"`, `"key":"0","path"`),
		`path ["k"] does not lead`:            edited(`"path":[]`, `"path":["k"]`),
		"has 0 spans, and should have 1":      edited(`"source_map"`, `"source_map":[],"other"`),
		"chunk_index names no valid chunk":    edited(`"chunk_index":0,"chunk_id"`, `"chunk_index":99999999999999999999,"chunk_id"`),
		`unknown conversion "x"`:              edited(`"conversion":null`, `"conversion":"x"`),
		"and 2 more problems":                 edited(`"source_map":[`, `"source_map":[`+strings.Repeat("1,", 1002)),
		"nested too deeply":                   []byte(strings.Repeat("[", 100_000)),
		"prompts are nested more than 1000 d": marshal(t, irindex.Render("", nest(1001))),
		"too large":                           make([]byte, 128<<20+1),
	} {
		if _, err := irindex.Parse(data); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %.300v, want %q", err, reason)
		}
	}
}

func TestParseReadsAnyUnicodeEncoding(t *testing.T) {
	want := parse(t, readVector(t, "unicode"))
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	} {
		data, err := e.NewEncoder().Bytes(marshal(t, want))
		if err != nil {
			t.Fatal(err)
		}
		if got := parse(t, data); !reflect.DeepEqual(got.Spans(), want.Spans()) {
			t.Errorf("%v gives other spans", e)
		}
	}
}

func TestParseKeepsUnknownFields(t *testing.T) {
	data := strings.ReplaceAll(string(readVector(t, "flat")), `"filename"`, `"hash": 7, "column": [1], "filename"`)
	wantJSON(t, "the document", parse(t, []byte(data)), json.RawMessage(data))
}

func FuzzParse(f *testing.F) {
	for _, name := range vectorNames {
		f.Add(readVector(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ir, err := irindex.Parse(data)
		if err != nil {
			return
		}
		for _, s := range ir.Spans() {
			if at, _ := ir.At(s.Chunk, s.Start); s.Start < s.End && !reflect.DeepEqual(at, s) {
				t.Errorf("the start of %+v leads to %+v", s, at)
			}
		}
		if again := parse(t, marshal(t, ir)); fmt.Sprint(again.CheckTiling()) != fmt.Sprint(ir.CheckTiling()) {
			t.Error("writing the document moved its gaps")
		}
	})
}
