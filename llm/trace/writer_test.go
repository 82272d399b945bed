package trace

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"irisd/llm"
)

const standard = `{"type":"object","properties":{"filePath":{"type":["string","null"]}},"required":["filePath"]}`

// everyForm returns calls as they are written, and as they are read back.
func everyForm() (written, read []Call) {
	for i, pair := range strings.Fields(`openai:native openai:json openai: anthropic:native anthropic:tool anthropic:json
		gemini:native gemini:openapi gemini:json`) {
		provider, form, _ := strings.Cut(pair, ":")
		c := Call{
			Provider: provider, Model: "m", Schema: []byte(standard), SchemaName: "file", Form: form,
			System: "Be brief.", Messages: []llm.Message{{Role: "user", Text: `{"model":"é","guided_json":{}}`}},
			Temperature: new(0.5), MaxOutput: 100, Output: `{"filePath":"a"}`,
			Usage:   llm.Usage{Input: 9, CachedInput: 2, CacheWrite: 3, Output: 7, Reasoning: 1},
			TraceID: strings.Repeat("ab", 16), SpanID: strings.Repeat(string(rune('1'+i)), 16), Name: "stage",
			Start: time.Unix(100, 1).UTC(), End: time.Unix(101, 0).UTC(),
		}
		if form == "" {
			c.Schema, c.SchemaName, c.Error = nil, "", "cut short"
		}
		if read = append(read, c); form == formOpenAPI {
			c.Schema = []byte(`{"type":"OBJECT","properties":{"filePath":{"type":"STRING","nullable":true}},"required":["filePath"]}`)
		}
		written = append(written, c)
	}
	return written, read
}

func writeAll(t *testing.T, destination string, calls ...Call) error {
	t.Helper()
	w, err := NewWriter(destination, "known secret")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range calls {
		w.Write(c)
	}
	return w.Close()
}

func wantCalls(t *testing.T, data []byte, want []Call) {
	t.Helper()
	for i, got := range mustRead(t, data, len(want)) {
		if !reflect.DeepEqual(got, want[i]) {
			t.Errorf("got  %+v\nwant %+v", got, want[i])
		}
	}
}

func TestAFileIsAppendedToAndReadBack(t *testing.T) {
	written, want := everyForm()
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	for _, step := range [][2]int{{0, 0}, {0, 4}, {4, len(written)}} {
		if err := writeAll(t, path, written[step[0]:step[1]]...); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(path)
		wantCalls(t, data, want[:step[1]])
	}
	data, _ := os.ReadFile(path)
	for _, field := range []string{`"traceId":"` + written[0].TraceID, `"spanId":"1111111111111111"`, `"kind":3`, `"intValue":"9"`} {
		if !strings.Contains(string(data), field) {
			t.Errorf("the file lacks %s, as OTLP's JSON spells it", field)
		}
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %s", info.Mode())
	}
}

func TestNoSecretReachesASpan(t *testing.T) {
	const text = "a known secret"
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	messages := []llm.Message{{Role: "user", Text: text}}
	err := writeAll(t, path, Call{
		Model: text, System: text, Messages: messages, Output: text, Error: text, Name: text,
		SchemaName: text, Schema: []byte(`{"title":"` + text + `"}`),
	})
	data, _ := os.ReadFile(path)
	if err != nil || strings.Contains(string(data), "known secret") || messages[0].Text != text {
		t.Errorf("wrote %s, with the error %v", data, err)
	}
}

func TestAnEndpointGetsProtobufWithoutHoldingUpWrites(t *testing.T) {
	var received []byte
	var failOnce sync.Once
	allWritten := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-allWritten
		status := http.StatusOK
		failOnce.Do(func() { status = http.StatusServiceUnavailable })
		if body, _ := io.ReadAll(r.Body); status == http.StatusOK && r.URL.Path == "/v1/traces" && r.Header.Get("Content-Type") == "application/x-protobuf" {
			received = append(received, body...)
		}
		w.WriteHeader(status)
	}))
	w, err := NewWriter(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	written, want := everyForm()
	for _, c := range written {
		w.Write(c)
	}
	close(allWritten)
	if err := w.Close(); err != nil {
		t.Error(err)
	}
	w.Write(written[0])
	server.Close()
	wantCalls(t, received, want)
}

func TestCloseReportsLossesWithoutCredentials(t *testing.T) {
	rejection := []byte{0x0a, 2, 0x08, 1} // partial_success { rejected_spans: 1 }
	for want, handler := range map[string]http.HandlerFunc{
		"401 Unauthorized": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"307": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
		"rejected": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(rejection) },
		"EOF":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		server := httptest.NewServer(handler)
		err := writeAll(t, strings.Replace(server.URL, "//", "//me:hunter2@", 1)+"/in?key=hunter2", Call{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "1 of") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}
