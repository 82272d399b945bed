package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"irisd/internal/fakellm"
)

const schemaJSON = `{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"integer"}},"required":["z","a"],"additionalProperties":false}`

var question = Request{
	System:    "Be brief.",
	Messages:  []Message{{"user", "Qu'est-ce que <c'est> ? 🙂"}},
	Schema:    &Schema{"answer", json.RawMessage(schemaJSON)},
	MaxOutput: 100,
}

// client returns a client that records its waits instead of sleeping.
func client(t *testing.T, cfg Config) (*Client, *[]time.Duration) {
	t.Helper()
	c, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	waits := new([]time.Duration)
	c.sleep = func(_ context.Context, wait time.Duration) error {
		*waits = append(*waits, wait)
		return nil
	}
	return c, waits
}

func at(baseURL string) Config {
	return Config{Model: "openai:coder:7b", BaseURL: baseURL, APIKey: fakellm.Key}
}

// script starts a server that gives the responses in turn, repeating the last.
func script(t *testing.T, responses ...fakellm.Response) *fakellm.Server {
	var calls atomic.Int64
	return fakellm.New(t, func(fakellm.Call) fakellm.Response {
		return responses[min(int(calls.Add(1)), len(responses))-1]
	})
}

// wantError checks that err is of one kind only (of none, for nil), mentions a
// phrase, and keeps the key to itself.
func wantError(t *testing.T, err, kind error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), fakellm.Key) {
		t.Fatalf("got the error %v, want one with %q and without the key", err, phrase)
	}
	for _, other := range []error{ErrTruncated, ErrOverflow, ErrRefused, ErrUnavailable} {
		if errors.Is(err, other) != errors.Is(kind, other) {
			t.Errorf("got the error %v, want the kind %v", err, kind)
		}
	}
}

func TestComplete(t *testing.T) {
	server := script(t, fakellm.Response{Text: `{"z":"é","a":1}`, Input: 30, CachedInput: 10, Output: 7})
	c, _ := client(t, at(server.URL))
	got, err := c.Complete(t.Context(), question)
	if want := (Reply{`{"z":"é","a":1}`, Usage{30, 10, 7}, 1, 0}); err != nil || got != want {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	call := server.Calls()[0]
	if call.Model != "coder:7b" || call.System != question.System || call.User != question.Messages[0].Text ||
		call.SchemaName != "answer" || string(call.Schema) != schemaJSON || call.MaxOutput != 100 ||
		!strings.Contains(string(call.Body), `"strict":true`) {
		t.Errorf("the server received %s", call.Body)
	}
}

func TestBadConfig(t *testing.T) {
	const local = "http://127.0.0.1:1/v1"
	for _, tc := range []struct {
		cfg  Config
		want string
	}{
		{Config{Model: "gpt-6-luna", BaseURL: local}, "openai:NAME"},
		{Config{Model: "openai:", BaseURL: local}, "openai:NAME"},
		{Config{Model: "other:m", BaseURL: local}, "openai:NAME"},
		{Config{Model: "openai:m", BaseURL: local, APIKey: fakellm.Key + "\nmore"}, "stray character"},
		{Config{Model: "openai:m", BaseURL: local, Timeout: -1}, "timeout"},
		{at("localhost:11434"), "base URL"},
		{at("http:///v1"), "base URL"},
		{at("http://me:" + fakellm.Key + "@127.0.0.1:port/v1"), "base URL"},
	} {
		_, err := New(tc.cfg)
		wantError(t, err, nil, tc.want)
	}
	_, err := New(Config{Model: "openai:m", APIKey: " \n"})
	wantError(t, err, ErrUnavailable, "OPENAI_API_KEY")
}

func TestBadRequest(t *testing.T) {
	c, _ := client(t, at(script(t, fakellm.Response{Text: "ok"}).URL))
	for want, req := range map[string]Request{
		"no messages":          {},
		`"robot"`:              {Messages: []Message{{"robot", "hi"}}},
		"not valid JSON":       {Messages: question.Messages, Schema: &Schema{"s", json.RawMessage(`{`)}},
		"additionalProperties": {Messages: question.Messages, Schema: &Schema{"s", json.RawMessage(`{"type":"object"}`)}},
	} {
		reply, err := c.Complete(t.Context(), req)
		wantError(t, err, nil, want)
		if reply.Attempts > 1 {
			t.Errorf("%v: tried %d times", err, reply.Attempts)
		}
	}
}

func TestFaults(t *testing.T) {
	used := Usage{Input: 9, Output: 4}
	for _, tc := range []struct {
		fault  fakellm.Fault
		kind   error
		phrase string
		want   Reply
	}{
		{fakellm.Truncated, ErrTruncated, "token limit", Reply{"half", used, 1, 0}},
		{fakellm.Refused, ErrRefused, "cannot help", Reply{"", used, 1, 0}},
		{fakellm.Overflow, ErrOverflow, "larger context", Reply{Attempts: 1}},
		{fakellm.NoCredit, ErrUnavailable, "add credit", Reply{Attempts: 1}},
		{fakellm.UnknownModel, ErrUnavailable, "model's name", Reply{Attempts: 1}},
		{fakellm.RateLimited, nil, "fewer at once", Reply{Attempts: maxAttempts}},
		{fakellm.ServerError, nil, "HTTP 500", Reply{Attempts: maxAttempts}},
		{fakellm.BrokenJSON, nil, "no usable chat completion", Reply{Attempts: maxAttempts, Lost: maxAttempts}},
		{fakellm.CutConnection, nil, "broke", Reply{Attempts: maxAttempts, Lost: maxAttempts}},
	} {
		t.Run(tc.phrase, func(t *testing.T) {
			c, _ := client(t, at(script(t, fakellm.Response{Text: "half", Input: 9, Output: 4, Fault: tc.fault}).URL))
			got, err := c.Complete(t.Context(), question)
			wantError(t, err, tc.kind, tc.phrase)
			if got != tc.want {
				t.Errorf("got %+v, want %+v", got, tc.want)
			}
		})
	}
}

func TestKeyAndAddress(t *testing.T) {
	server := script(t, fakellm.Response{Text: "ok"})
	for _, suffix := range []string{"/", "/chat/completions", "?api-version=1"} {
		c, _ := client(t, at(server.URL+suffix))
		if _, err := c.Complete(t.Context(), question); err != nil {
			t.Errorf("with %q: %v", suffix, err)
		}
	}
	for phrase, cfg := range map[string]Config{
		"OPENAI_API_KEY":   {Model: "openai:m", BaseURL: server.URL, APIKey: fakellm.Key + "2"},
		"missing or wrong": {Model: "openai:m", BaseURL: server.URL},
		"not a chat model": {Model: "openai:text-davinci-003", BaseURL: server.URL},
		"ends in /v1":      at(strings.TrimSuffix(server.URL, "/v1")),
		"http://":          at(strings.Replace(server.URL, "http", "https", 1)),
	} {
		c, waits := client(t, cfg)
		_, err := c.Complete(t.Context(), question)
		wantError(t, err, ErrUnavailable, phrase)
		if len(*waits) > 0 {
			t.Errorf("%v: retried", err)
		}
	}
}
