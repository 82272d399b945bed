package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

const okBody = `{"choices":[{"message":{"content":"ok"},"finish_reason":"stop"}]}`

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func canned(t *testing.T, status int, body string) *httptest.Server {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func TestCompatibleServers(t *testing.T) {
	for _, tc := range []struct {
		name    string
		status  int
		body    string
		kind    error
		phrase  string
		retried bool
	}{
		{"no credit inside 200", 200, `{"error":{"code":402,"message":"Pay up"}}`, ErrUnavailable, "Pay up", false},
		{"outage inside 200", 200, `{"error":{"code":502,"message":"Upstream"}}`, nil, "HTTP 502: Upstream", true},
		{"wrong path inside 200", 200, `{"error":"Unexpected endpoint or method."}`, ErrUnavailable, "/v1", false},
		{"failed choice", 200, `{"choices":[{"message":{"content":"a"},"finish_reason":"error"}]}`, nil, "part-way", true},
		{"no choices", 200, `{}`, nil, "no choices", true},
		{"empty answer", 200, `{"choices":[{"message":{"content":null},"finish_reason":"stop"}]}`, nil, "empty answer", false},
		{"all spent on reasoning", 200, `{"choices":[{"message":{},"finish_reason":"length"}]}`, ErrTruncated, "limit", false},
		{"filtered answer", 200, `{"choices":[{"message":{},"finish_reason":"content_filter"}]}`, ErrRefused, "filter", false},
		{"web page", 200, "\n<!doctype html>", ErrUnavailable, "base URL", false},
		{"redirect", 307, "", ErrUnavailable, "HTTP 307", false},
		{"overflow by type", 400, `{"error":{"code":400,"type":"exceed_context_size_error","message":"Big"}}`, ErrOverflow, "Big", false},
		{"overflow at top level", 400, `{"object":"error","message":"The maximum context length is 9"}`, ErrOverflow, "is 9", false},
		{"filtered prompt", 400, `{"error":{"code":"content_filter","message":"No"}}`, ErrRefused, "No", false},
		{"forbidden", 403, "Go away", ErrUnavailable, "Go away", false},
		{"unknown model", 404, `{"error":"model 'x' not found"}`, ErrUnavailable, "model's name", false},
		{"above any rate limit", 429, `{"error":{"message":"Request too large for m"}}`, ErrOverflow, "send less", false},
		{"gateway page", 502, "<html>Bad gateway</html>", nil, "(HTTP 502)", true},
		{"tokens a minute", 429, `{"error":{"message":"Slow down: the input token count is high"}}`, nil, "limiting", true},
		{"invalid field", 422, `{"detail":[{"msg":"Too hot"}]}`, nil, "Too hot", false},
		{"upstream's words", 400, `{"error":{"message":"Provider error","metadata":{"raw":"prompt is too long"}}}`, ErrOverflow, "Provider", false},
		{"spending limit", 429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`, ErrUnavailable, "credit", false},
		{"wrong region", 400, `[{"error":{"status":"FAILED_PRECONDITION","message":"Not here"}}]`, ErrUnavailable, "Not here", false},
		{"echoed key", 400, "bad\n\x1b" + fakellm.Key, nil, "bad ***", false},
		{"long message", 400, strings.Repeat("é", 5000), nil, "é…)", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, _ := client(t, at(canned(t, tc.status, tc.body).URL))
			reply, err := c.Complete(t.Context(), question)
			wantError(t, err, tc.kind, tc.phrase)
			if retried := reply.Attempts > 1; retried != tc.retried {
				t.Errorf("tried %d times", reply.Attempts)
			}
		})
	}
}

func TestURLCredentialsAreSentButNotShown(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, "%s %s %s %s", user, password, r.URL.Query().Get("key"), r.Header.Get("Authorization"))
	})
	base := strings.Replace(server.URL, "//", "//login:pass%2Fword@", 1) + "/v1?key=token"
	c, _ := client(t, Config{Model: "openai:m", BaseURL: base})
	_, err := c.Complete(t.Context(), question)
	wantError(t, err, nil, server.URL+" rejected the request (HTTP 400: *** *** *** Basic ***)")

	server.Close()
	_, err = c.Complete(t.Context(), question)
	wantError(t, err, ErrUnavailable, "cannot reach "+server.URL+" (dial")
}

func TestOutputLimitName(t *testing.T) {
	for model, want := range map[string]string{
		"coder:7b":     `"max_tokens":100`,
		"gpt-5.6-luna": `"max_completion_tokens":100`,
		"gpt-6-future": `"max_completion_tokens":100`, // unknown to go-openai, so the server must say
	} {
		server := script(t, fakellm.Response{Text: "ok"})
		c, _ := client(t, Config{Model: "openai:" + model, BaseURL: server.URL, APIKey: fakellm.Key})
		if _, err := c.Complete(t.Context(), question); err != nil {
			t.Fatalf("%s: %v", model, err)
		}
		if body := server.Calls()[0].Body; !strings.Contains(string(body), want) {
			t.Errorf("%s: sent %s, want %s", model, body, want)
		}
	}
}

func TestServerOverridesRetry(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Should-Retry", "false")
		w.WriteHeader(http.StatusInternalServerError)
	})
	c, _ := client(t, at(server.URL))
	if reply, err := c.Complete(t.Context(), question); err == nil || reply.Attempts != 1 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestAzure(t *testing.T) {
	server := script(t, fakellm.Response{Text: answerJSON})
	resource := strings.TrimSuffix(server.URL, "/v1")
	for suffix, deployment := range map[string]string{
		"/openai/deployments/mine": "mine",
		"/openai/deployments/mine/chat/completions?api-version=2025-01-01": "mine",
		"?api-version=2024-10-21":        "coder:7b",
		"/openai/v1?api-version=preview": "coder:7b",
	} {
		c, _ := client(t, at(resource+suffix))
		if _, err := c.Complete(t.Context(), question); err != nil || lastCall(server).Model != deployment {
			t.Errorf("%s: got %v, and the call %+v", suffix, err, server.Calls())
		}
	}
}

// These clients make no request.
func TestHostedRoutes(t *testing.T) {
	for base, want := range map[string]string{
		"https://r.openai.azure.com/": "https://r.openai.azure.com/openai/v1",
		"https://openrouter.ai":       "https://openrouter.ai/api/v1",
	} {
		c, _ := client(t, at(base))
		p, err := c.prepare(question, c.forms, 0)
		if err != nil {
			t.Fatal(err)
		}
		pinned := strings.Contains(string(encode(c.protocol.body(p))), `"provider":{"require_parameters":true}`)
		if c.server.roots[0] != want || pinned != strings.Contains(base, "openrouter") {
			t.Errorf("%s: got the roots %v, and require_parameters %t", base, c.server.roots, pinned)
		}
	}
}

func TestWhatIsLost(t *testing.T) {
	for _, tc := range []struct {
		status int
		body   string
		lost   bool
	}{
		{500, `{}`, false},
		{504, `{}`, true},
		{200, `{"error":{"code":429}}`, false},
		{200, `{"error":{"code":502}}`, true},
		{200, `{"choices":[{"message":{},"finish_reason":"stop"}]}`, true},
		{200, "<html>", false},
	} {
		c, _ := client(t, at(canned(t, tc.status, tc.body).URL))
		reply, _ := c.Complete(t.Context(), question)
		if tc.lost && reply.Lost != reply.Attempts || !tc.lost && reply.Lost != 0 {
			t.Errorf("%+v: got %+v", tc, tallyOf(reply))
		}
	}
}
