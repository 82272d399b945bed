package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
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
	for _, other := range []error{ErrTruncated, ErrOverflow, ErrRefused, ErrUnavailable, ErrResubmit} {
		if errors.Is(err, other) != errors.Is(kind, other) {
			t.Errorf("got the error %v, want the kind %v", err, kind)
		}
	}
}

// A tally is the part of a reply that can be compared.
type tally struct {
	text           string
	used           Usage
	attempts, lost int
}

func tallyOf(r Reply) tally { return tally{r.Text, r.Usage, r.Attempts, r.Lost} }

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
		{Config{Model: "openai:m", BaseURL: local, TokensPerMinute: -1}, "negative"},
		{Config{Model: "gemini:m", BaseURL: local, Form: "tool"}, "native, openapi, json"},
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
		"no messages":    {},
		`"robot"`:        {Messages: []Message{{"robot", "hi"}}},
		`the schema "s"`: {Messages: question.Messages, Schema: &Schema{"s", json.RawMessage(`{`)}},
		"temperature":    {Messages: question.Messages, Temperature: new(-1.0)},
		"negative":       {Messages: question.Messages, MaxOutput: -1},
	} {
		reply, err := c.Complete(t.Context(), req)
		wantError(t, err, nil, want)
		if reply.Attempts > 0 {
			t.Errorf("%v: tried %d times", err, reply.Attempts)
		}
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
		"missing or wrong":    {Model: "openai:m", BaseURL: server.URL, APIKey: fakellm.Key + "2"},
		"no API key was sent": {Model: "openai:m", BaseURL: server.URL},
		"ends in /v1":         at(server.URL + "/elsewhere"),
		"http://":             at(strings.Replace(server.URL, "http", "https", 1)),
	} {
		c, waits := client(t, cfg)
		_, err := c.Complete(t.Context(), question)
		wantError(t, err, ErrUnavailable, phrase)
		if len(*waits) > 0 {
			t.Errorf("%v: retried", err)
		}
	}
}
