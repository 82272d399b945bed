package trace

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protowire"
)

const fixtures = "../../testdata/traces/"

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	raw, err := os.ReadFile(fixtures + name)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func mustRead(t *testing.T, data []byte, want int) []Call {
	t.Helper()
	calls, err := Read(data)
	if err != nil || len(calls) != want {
		t.Fatalf("got %d calls and the error %v, want %d calls", len(calls), err, want)
	}
	return calls
}

// sameJSON takes nothing for null.
func sameJSON(a, b []byte) bool {
	var x, y any
	_, _ = json.Unmarshal(a, &x), json.Unmarshal(b, &y)
	return reflect.DeepEqual(x, y)
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}

func TestFixturesGiveTheirExpectedResults(t *testing.T) {
	paths, _ := filepath.Glob(fixtures + "*.otlp.*")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		file := filepath.Base(path)
		t.Run(file, func(t *testing.T) {
			var want Call
			name, _, _ := strings.Cut(file, ".")
			if err := json.Unmarshal(fixture(t, name+".expected.json"), &want); err != nil {
				t.Fatal(err)
			}
			if want.Provider == "" {
				mustRead(t, fixture(t, file), 0)
				return
			}
			got := mustRead(t, fixture(t, file), 1)[0]
			if got.Provider != want.Provider || got.Model != want.Model || !sameJSON(got.Schema, want.Schema) {
				t.Errorf("got %s:%s %s\nwant %s:%s %s", got.Provider, got.Model, got.Schema, want.Provider, want.Model, want.Schema)
			}
			if !strings.HasPrefix(got.System, "You review source code.") || len(got.Messages) != 1 || !strings.HasPrefix(got.Messages[0].Text, "Review this") {
				t.Errorf("the prompt is %q and %q", got.System, got.Messages)
			}
			if got.Usage.Input != 1300 || got.Usage.Output != 90 || got.Output == "" || got.Schema != nil && !json.Valid([]byte(got.Output)) {
				t.Errorf("the answer is %q, with %+v", got.Output, got.Usage)
			}
			if lost := name == "gemini_old_pydantic_class"; lost != (len(got.Warnings) > 0) {
				t.Errorf("the warnings are %q", got.Warnings)
			}
		})
	}
}

func TestEveryEncodingGivesTheSameCalls(t *testing.T) {
	one, two := fixture(t, "openai_chat_json_schema.otlp.json"), fixture(t, "gemini_response_schema.otlp.json")
	both := slices.Concat(one, two)
	want := mustRead(t, both, 2)
	spans, _ := decodeSpans(two)
	protoOne, protoTwo := fixture(t, "openai_chat_json_schema.otlp.pb"), encodeProto(spans[0])
	frame := func(m []byte) []byte { return append(binary.BigEndian.AppendUint32(nil, uint32(len(m))), m...) }
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) []byte {
		text, _ := unicode.UTF16(order, mark).NewEncoder().Bytes(both)
		return text
	}
	for name, data := range map[string][]byte{
		"array":             slices.Concat([]byte("["), one, []byte(","), two, []byte("]")),
		"leading line feed": append([]byte("\n"), both...),
		"exported twice":    slices.Concat(both, both),
		"CRLF and a mark":   append([]byte("\ufeff"), bytes.ReplaceAll(both, []byte("\n"), []byte("\r\n"))...),
		"UTF-16":            wide(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, unmarked":  wide(unicode.BigEndian, unicode.IgnoreBOM),
		"gzip":              slices.Concat(gzipped(one), gzipped(two)),
		"protobuf":          gzipped(slices.Concat(protoOne, protoTwo)),
		"framed protobuf":   slices.Concat(frame(protoOne), frame(protoTwo)),
	} {
		if got, err := Read(data); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadTracesGetClearErrors(t *testing.T) {
	line := encodeJSON()
	for _, test := range []struct{ data, want string }{
		{" \n", "is empty"},
		{"hello", "neither JSON nor protobuf"},
		{`{"type":"object"}`, "not a trace"},
		{`{"resourceSpans":5}`, "resourceSpans are not a list"},
		{`{"resourceSpans":[{"scopeSpans":[{"spans":[7]}]}]}`, "spans are not a list"},
		{string(line) + string(line[:30]), "from line 2 is broken"},
		{`{"resourceSpans":[{"scopeSpans":[{"spans":[{"attributes":7}]}]}]}`, "span 1 of the trace is not valid"},
		{string(nested(bytes.Repeat([]byte{0x12, 0}, maxSpans+1), 2, 1)), "more than 500000 spans"},
		{string(nested(bytes.Repeat([]byte{0x4a, 0}, maxAttributes+1), 2, 2, 1)), "more than 50000 attributes"},
		{strings.Repeat("\n\x00", maxDecoded), "more than 10000000 values"},
		{strings.Repeat("[", 100_000), "max depth"},
		{string(fixture(t, "openai_chat_json_schema.otlp.pb")[:900]), "cut short"},
		{string(gzipped(line)[:40]), "gzip data is damaged"},
		{strings.Repeat(string(gzipped(make([]byte, 1<<20))), MaxSize>>20+1), "larger than 128 MiB"},
	} {
		if _, err := Read([]byte(test.data)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.data, err, test.want)
		}
	}
}

// nested wraps protobuf in fields with these numbers, innermost first.
func nested(message []byte, numbers ...protowire.Number) []byte {
	for _, number := range numbers {
		message = protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), message)
	}
	return message
}

func TestIDsAndCutTextAreRead(t *testing.T) {
	const id = "00f067aa0ba902b7"
	const call = `"name":"cut \ud83d","attributes":[{"key":"llm.model_name","value":{"stringValue":"m"}}]`
	for _, written := range []string{id, strings.ToUpper(id), "APBnqgupArc="} {
		data := `{"batches":[{"instrumentationLibrarySpans":[{"spans":[{"spanId":"` + written + `",` + call + `}]}]}]}`
		if got := mustRead(t, []byte(data), 1)[0]; got.SpanID != id || got.Name != "cut \ufffd" {
			t.Errorf("with the id %s, got %+v", written, got)
		}
	}
	data := bytes.Replace(encodeProto(Call{Name: "cut é", Model: "\xff"}.span()), []byte("é"), []byte("\xc3."), 1)
	if got := mustRead(t, data, 1)[0]; got.Name != "cut ?." || got.Model != "\ufffd" {
		t.Errorf("got %+v", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"gemini_response_schema", "gemini_response_json_schema", "js_anthropic_forced_tool"} {
		spans, _ := decodeSpans(fixture(f, name+".otlp.json"))
		delete(spans[0].attributes, keyInput)
		delete(spans[0].attributes, keyOutput)
		f.Add(encodeJSON(spans...))
		f.Add(encodeProto(spans[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		calls, _ := Read(data)
		for _, call := range calls {
			if _, err := json.Marshal(call); err != nil {
				t.Fatal(err)
			}
			mustRead(t, encodeProto(call.masked(nil).span()), 1)
		}
	})
}
