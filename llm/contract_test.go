package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
)

const answerJSON = `{"z":"é","a":1}`

// A target is a provider and a form, which must all keep the same contract.
type target struct{ provider, form string }

func eachTarget(t *testing.T, test func(*testing.T, target)) {
	for provider, v := range vendors {
		for _, f := range v.forms {
			t.Run(provider+"/"+f.name, func(t *testing.T) { test(t, target{provider, f.name}) })
		}
	}
}

func (tg target) config(server *fakellm.Server) Config {
	return Config{Model: tg.provider + ":m", Form: tg.form, BaseURL: server.URL, APIKey: fakellm.Key}
}

func (tg target) client(t *testing.T, server *fakellm.Server) *Client {
	c, _ := client(t, tg.config(server))
	return c
}

func lastCall(server *fakellm.Server) fakellm.Call {
	calls := server.Calls()
	return calls[len(calls)-1]
}

func TestAnswer(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Text: answerJSON, Input: 30, CachedInput: 10, CacheWrite: 5, Output: 7, Reasoning: 3})
		req := question
		req.Temperature = new(0.0)
		req.Messages = append([]Message{{"user", "Hello"}, {"assistant", "Yes?"}}, req.Messages...)
		got, err := tg.client(t, server).Complete(t.Context(), req)

		want := tally{answerJSON, Usage{Input: 30, CachedInput: 10, CacheWrite: 5, Output: 7, Reasoning: 3}, 1, 0}
		if tg.provider == "gemini" {
			want.used.CacheWrite = 0
		}
		if err != nil || tallyOf(got) != want || got.Form != tg.form || len(got.Problems) > 0 {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
		call := lastCall(server)
		if call.Provider != tg.provider || call.Model != "m" || call.MaxOutput != 100 || call.Temperature == nil || call.CacheMarked ||
			call.System != got.System || !strings.HasPrefix(call.System, req.System) || call.User != "Hello\n"+question.Messages[0].Text {
			t.Errorf("the server received %s", call.Body)
		}
		sent := string(call.Schema)
		if tg.form == "json" {
			_, sent, _ = strings.Cut(call.System, ":\n")
		} else if call.Form != tg.form || call.System != req.System {
			t.Errorf("the server received %s", call.Body)
		}
		if sent != string(got.Schema) || strings.Index(sent, `"z"`) > strings.Index(sent, `"a"`) {
			t.Errorf("sent the schema %s, and reported %s", sent, got.Schema)
		}
	})
}

func TestFreeText(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Text: "```json\n1\n```"})
		got, err := tg.client(t, server).Complete(t.Context(), Request{Messages: question.Messages})
		if call := lastCall(server); err != nil || got.Text != "```json\n1\n```" || got.Form+call.Form+call.System != "" || call.Temperature != nil {
			t.Errorf("got %+v, %v for %s", got, err, call.Body)
		}
	})
}

func TestOriginalSchemaIsEnforced(t *testing.T) {
	req := question
	req.Schema = &Schema{"a name, spaced", json.RawMessage(`{"type":"object","required":["n"],"properties":{
		"n":{"type":"integer","minimum":5},"note":{"oneOf":[{"type":"string","minLength":2},{"type":"integer"}]}}}`)}
	eachTarget(t, func(t *testing.T, tg target) {
		raw := `{"n":1}`
		if tg == (target{"openai", "native"}) {
			raw = `{"n":1,"note":null}`
		}
		got, err := tg.client(t, script(t, fakellm.Response{Text: raw})).Complete(t.Context(), req)
		if err != nil || got.Form != tg.form || got.Raw != raw || got.Text != `{"n":1}` || len(got.Problems) != 1 || got.Problems[0].Keyword != "minimum" {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestAwkwardSchemasAreAccepted(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		c := tg.client(t, script(t, fakellm.Response{Text: "{}"}))
		for _, raw := range []string{
			`{"type":"array","items":{"enum":[1,2]},"minItems":2}`,
			`{"oneOf":[{"const":"a"},{"type":["integer","null"]}]}`,
			`{"type":"object","additionalProperties":{"type":"string"}}`,
			`{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#"}}},"required":["kids"]}`,
		} {
			got, err := c.Complete(t.Context(), Request{Messages: question.Messages, Schema: &Schema{JSON: json.RawMessage(raw)}})
			if err != nil || got.Form != tg.form && len(got.Warnings) == 0 {
				t.Errorf("%s: got the form %q, %v", raw, got.Form, err)
			}
		}
	})
}

func TestServerWithoutUsage(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Fault: fakellm.RateLimited}, fakellm.Response{Text: "ok"})
		server.SetQuirks(fakellm.Quirks{NoUsage: true, ErrorsIn200: true})
		got, err := tg.client(t, server).Complete(t.Context(), promptOf(3000))
		if want := (tally{"ok", Usage{}, 2, 1}); err != nil || tallyOf(got) != want {
			t.Errorf("got %+v, %v; want %+v", tallyOf(got), err, want)
		}
	})
}

func TestFaults(t *testing.T) {
	used := Usage{Input: 9, Output: 4}
	eachTarget(t, func(t *testing.T, tg target) {
		for _, tc := range []struct {
			fault  fakellm.Fault
			kind   error
			phrase string
			want   tally
		}{
			{fakellm.Truncated, ErrTruncated, "token limit", tally{"half", used, 1, 0}},
			{fakellm.Refused, ErrRefused, "another model", tally{"", used, 1, 0}},
			{fakellm.Overflow, ErrOverflow, "larger context", tally{attempts: 1}},
			{fakellm.NoCredit, ErrUnavailable, "add credit", tally{attempts: 1}},
			{fakellm.UnknownModel, ErrUnavailable, "model's name", tally{attempts: 1}},
			{fakellm.RateLimited, nil, "fewer at once", tally{attempts: maxAttempts}},
			{fakellm.ServerError, nil, "HTTP 500", tally{attempts: maxAttempts}},
			{fakellm.BrokenJSON, nil, "no usable reply", tally{attempts: maxAttempts, lost: maxAttempts}},
			{fakellm.CutConnection, nil, "broke", tally{attempts: maxAttempts, lost: maxAttempts}},
		} {
			c, waits := client(t, tg.config(script(t, fakellm.Response{Text: "half", Input: 9, Output: 4, Fault: tc.fault})))
			got, err := c.Complete(t.Context(), question)
			wantError(t, err, tc.kind, tc.phrase)
			if tallyOf(got) != tc.want {
				t.Errorf("%v: got %+v, want %+v", err, tallyOf(got), tc.want)
			}
			if tc.fault == fakellm.RateLimited && (*waits)[0] > 2*time.Millisecond {
				t.Errorf("chose to wait %s, despite the hint", (*waits)[0])
			}
		}
	})
}

func TestWrongKey(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		cfg := tg.config(script(t))
		cfg.APIKey += "2"
		cfg.KeyVariable = "MY_KEY"
		c, _ := client(t, cfg)
		_, err := c.Complete(t.Context(), question)
		wantError(t, err, ErrUnavailable, "set MY_KEY")
	})
}

func TestBaseURLs(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Text: answerJSON})
		bare := strings.TrimSuffix(server.URL, "/v1")
		whole := map[string]string{"openai": "/v1/chat/completions", "anthropic": "/v1/messages", "gemini": "/v1beta"}
		for _, suffix := range []string{"", "/", "/v1/", whole[tg.provider]} {
			cfg := tg.config(server)
			cfg.BaseURL = bare + suffix
			c, _ := client(t, cfg)
			if got, err := c.Complete(t.Context(), question); err != nil || got.Attempts != 1 {
				t.Errorf("with %q: got %+v, %v", suffix, tallyOf(got), err)
			}
		}
	})
}

func TestEveryBilledResendIsAnnounced(t *testing.T) {
	errSpent := errors.New("spent")
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Fault: fakellm.BrokenJSON})
		server.SetQuirks(fakellm.Quirks{RejectForms: []string{tg.form}})
		req := question
		req.BeforeRetry = func(soFar Reply) error {
			if soFar.Lost != len(server.Calls()) {
				t.Errorf("told of %d lost attempts, after %d", soFar.Lost, len(server.Calls()))
			}
			if soFar.Lost == 2 {
				return errSpent
			}
			return nil
		}
		if _, err := tg.client(t, server).Complete(t.Context(), req); !errors.Is(err, errSpent) || len(server.Calls()) != 2 {
			t.Errorf("got %v after %d calls", err, len(server.Calls()))
		}
	})
}

func TestUnreliableServer(t *testing.T) {
	faults := []fakellm.Fault{fakellm.RateLimited, fakellm.ServerError, fakellm.BrokenJSON, fakellm.CutConnection}
	eachTarget(t, func(t *testing.T, tg target) {
		random := rand.New(rand.NewPCG(1, 2))
		var responses []fakellm.Response
		for len(responses) < 100 {
			res := fakellm.Response{Text: answerJSON}
			if random.Float64() < 0.3 {
				res.Fault = faults[random.IntN(len(faults))]
			}
			responses = append(responses, res)
		}
		c := tg.client(t, script(t, responses...))
		for range 30 {
			if got, err := c.Complete(t.Context(), question); err != nil || got.Text != answerJSON {
				t.Fatalf("got %+v, %v", got, err)
			}
		}
	})
}

func TestFallbacks(t *testing.T) {
	for _, tc := range []struct {
		model, form string
		rejected    []string
		want, sent  string
		warnings    int
	}{
		{"openai:m", "", []string{"native"}, "json", "json", 1},
		{"openai:m", "", []string{"native", "json"}, "json", "", 2},
		{"anthropic:claude-3-haiku", "", nil, "tool", "tool", 1},
		{"anthropic:claude-sonnet-5-5", "tool", nil, "native", "native", 2}, // and the temperature
		{"anthropic:m", "", []string{"native", "tool"}, "json", "", 2},
		{"gemini:m", "", []string{"native"}, "openapi", "openapi", 1},
		{"gemini:m", "openapi", []string{"openapi"}, "native", "native", 1},
		{"gemini:m", "", []string{"native", "openapi", "json"}, "json", "", 3},
	} {
		t.Run(fmt.Sprint(tc.model, tc.rejected), func(t *testing.T) {
			server := script(t, fakellm.Response{Text: answerJSON})
			server.SetQuirks(fakellm.Quirks{RejectForms: tc.rejected, Fenced: tc.want == "json"})
			var warnings []string
			c, _ := client(t, Config{Model: tc.model, Form: tc.form, BaseURL: server.URL, APIKey: fakellm.Key, Warn: func(w string) { warnings = append(warnings, w) }})
			req := question
			req.Temperature = new(0.5)
			for range 2 {
				got, err := c.Complete(t.Context(), req)
				if err != nil || got.Text != answerJSON || got.Form != tc.want || lastCall(server).Form != tc.sent || got.Attempts != 1 || got.Lost != 0 {
					t.Fatalf("got %+v, %v", got, err)
				}
				server.SetQuirks(fakellm.Quirks{}) // the client must remember
			}
			if len(warnings) != tc.warnings {
				t.Errorf("warned %q", warnings)
			}
		})
	}
}

func TestCacheMarks(t *testing.T) {
	for _, tc := range []struct {
		model  string
		tokens int
		pays   bool
	}{
		{"anthropic:claude-haiku-5-5", 600, true},
		{"anthropic:claude-haiku-4-5", 2000, false},
		{"openai:gpt-6-luna", 2000, true},
		{"openai:gpt-6-luna", 600, false},
		{"openai:gpt-4.1", 2000, false},
	} {
		server := script(t, fakellm.Response{Text: answerJSON})
		c, _ := client(t, Config{Model: tc.model, BaseURL: server.URL, APIKey: fakellm.Key})
		req := question
		req.System = strings.Repeat("Go. ", tc.tokens)
		for _, want := range []bool{false, tc.pays} {
			_, err := c.Complete(t.Context(), req)
			call := lastCall(server)
			explicit := strings.Contains(string(call.Body), `"prompt_cache_options":{"mode":"explicit"}`)
			if err != nil || call.CacheMarked != want || call.System != req.System || explicit != strings.Contains(tc.model, "luna") {
				t.Errorf("%+v: got %v, marked %t, explicit %t", tc, err, call.CacheMarked, explicit)
			}
		}
	}
}
