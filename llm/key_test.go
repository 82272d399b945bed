package llm

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func TestAProvidersKeyIsOnlyForItsOwnHost(t *testing.T) {
	environment := map[string]string{"OPENAI_API_KEY": "openai", "ANTHROPIC_API_KEY": "anthropic", "GOOGLE_API_KEY": "google", "MINE": "mine"}
	for _, c := range []struct{ model, url, variable, want string }{
		{"openai:m", "", "", "openai"},
		{"openai:m", "https://API.openai.com:443/v1/", "", "openai"},
		{"openai:m", "https://eu.api.openai.com/v1", "", "openai"},
		{"anthropic:m", "https://api.anthropic.com", "", "anthropic"},
		{"gemini:m", "https://generativelanguage.googleapis.com/v1", "", "google"},
		{"openai:m", "http://api.openai.com/v1", "", ""},
		{"openai:m", "https://api.openai.com:8443/v1", "", ""},
		{"openai:m", "https://api.openai.com.example.com/v1", "", ""},
		{"openai:m", "https://api.openai.com@example.com/v1", "", ""},
		{"openai:m", "https://example.com/api.openai.com", "", ""},
		{"openai:m", "https://myapi.openai.com", "", ""},
		{"openai:m", "https://shop.openai.azure.com", "", ""},
		{"openai:m", "https://generativelanguage.googleapis.com/v1beta/openai", "", ""},
		{"anthropic:m", "http://127.0.0.1:8080", "", ""},
		{"local", "", "", ""},
		{"openai:m", "http://127.0.0.1:8080", "MINE", "mine"},
		{"openai:m", "", "MINE", "mine"},
		{"openai:m", "", "UNSET", ""},
	} {
		cfg := Config{Model: c.model, BaseURL: c.url, KeyVariable: c.variable}
		if got := cfg.KeyFrom(func(name string) string { return environment[name] }); got != c.want {
			t.Errorf("%+v: got the key %q", c, got)
		}
	}
}

func TestBadKeyVariable(t *testing.T) {
	_, err := New(Config{Model: "openai:m", KeyVariable: "MY_KEY"})
	wantError(t, err, ErrUnavailable, "set MY_KEY")
	for _, pasted := range []string{fakellm.Key, "gsk_notAReal0Key", "AIzaNotARealKey", "0123456789abcdef", "ABCDEF0123456789ABCDEF0123456789"} {
		_, err := New(Config{Model: "openai:m", KeyVariable: pasted})
		wantError(t, err, nil, "not the key itself")
		if strings.Contains(err.Error(), pasted) {
			t.Errorf("the key is repeated: %v", err)
		}
	}
}

// answering returns the address of a server that gives every request one status,
// and a body that repeats the request's URL.
func answering(t *testing.T, status int) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf("no luck at %s, that is %s", r.RequestURI, r.URL.Path), status)
	}).URL
}

func TestDenialSaysThatNoKeyWasSent(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		c, _ := client(t, Config{Model: "openai:m", BaseURL: answering(t, status)})
		_, err := c.Complete(t.Context(), question)
		wantError(t, err, ErrUnavailable, "no API key was sent")
		wantError(t, err, ErrUnavailable, "name it with api_key_env")
		if !errors.As(err, new(KeyVariableError)) {
			t.Errorf("%v is not a KeyVariableError", err)
		}
	}
}

func TestErrorsNameOnlyTheSchemeAndHost(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	origins := []string{closed.URL}
	for _, status := range []int{200, 302, 400, 401, 402, 403, 404, 413, 429, 500} {
		origins = append(origins, answering(t, status))
	}
	items, _ := batchOf("a")
	for provider := range vendors {
		for _, origin := range origins {
			url := strings.Replace(origin, "//", "//s3cret-user:s3cret-password@", 1) + "/s3cret%2Bpath/v1?a=b&key=s3cret%2Bquery"
			c, _ := client(t, Config{Model: provider + ":m", BaseURL: url})
			_, alone := c.Complete(t.Context(), question)
			_, _, batched := c.Submit(t.Context(), items)
			for _, err := range []error{alone, batched} {
				if err == nil || strings.Contains(err.Error(), "s3cret") {
					t.Errorf("%s: got the error %v", provider, err)
				}
			}
		}
	}
}
