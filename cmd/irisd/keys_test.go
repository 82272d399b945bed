package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/fakellm"
)

// denyingServer answers every request with HTTP 401. received returns their
// headers and bodies so far.
func denyingServer(t *testing.T) (url string, received func() string) {
	var mu sync.Mutex
	var requests strings.Builder
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintf(&requests, "%v %s\n", r.Header, body)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return requests.String()
	}
}

func wantNoKeySent(t *testing.T, received string) {
	t.Helper()
	if received == "" || strings.Contains(received, fakellm.Key) {
		t.Errorf("want requests without the key, but the server received %q", received)
	}
}

func TestAProvidersKeyGoesToNoOtherServer(t *testing.T) {
	u := newUser(t, shop)
	u.ok(scanWith(fakellm.New(t, fakellm.Analyst).URL)...)
	delete(u.env, "IRISD_API_KEY_ENV")
	for _, variable := range []string{"ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"} {
		u.env[variable] = fakellm.Key
	}
	for _, model := range []string{"openai:m", "anthropic:m", "gemini:m"} {
		for _, command := range [][]string{{"scan"}, {"replay", "cart/total.go"}} {
			url, received := denyingServer(t)
			_, stderr := u.run(exitFailed, append(command, "--model", model, "--base-url", url)...)
			wantText(t, stderr, "no API key was sent", "--api-key-env NAME")
			wantNoKeySent(t, received())
		}
	}
}

func TestANamedKeyGoesToItsServerAlone(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	u.env = map[string]string{"HOME": u.env["HOME"], "MY_KEY": fakellm.Key, "OPENAI_API_KEY": "another"}
	collector, received := denyingServer(t)
	u.ok(scanWith(server.URL, "--api-key-env", "MY_KEY", "--trace", collector)...)
	wantNoKeySent(t, received())
	u.ok("replay", "cart/total.go", "--model", "openai:fake", "--base-url", server.URL, "--api-key-env", "MY_KEY")

	_, stderr := u.run(exitFailed, scanWith(server.URL, "--api-key-env", "NO_KEY")...)
	wantText(t, stderr, "NO_KEY", "unset or empty", "--api-key-env NAME")
	_, stderr = u.run(exitUsage, scanWith(server.URL, "--api-key-env", fakellm.Key)...)
	wantText(t, stderr, "not the key itself", "--api-key-env NAME")
	if strings.Contains(stderr, fakellm.Key) {
		t.Errorf("the key is repeated: %s", stderr)
	}
}

func TestEveryNamedKeyIsMasked(t *testing.T) {
	keys := map[string]string{"TOP": "plum tree walk", "TABLE": "pear tree walk", "PLAY": "lime tree walk", "GEMINI_API_KEY": "date tree walk", "GOOGLE_API_KEY": "sloe tree walk"}
	u := newUser(t, map[string]string{"a.py": fmt.Sprintf("# %v\ndef a():\n    pass\n", keys)})
	u.configure("api_key_env = 'TOP'\n[[repository]]\npath = 'x'\napi_key_env = 'TABLE'\n[[playground]]\napi_key_env = 'PLAY'")
	for variable, key := range keys {
		u.env[variable] = key
	}
	server := fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL, "--strategy", "full")...)
	if prompt := server.Calls()[0].User; !strings.Contains(prompt, "TABLE") || strings.Contains(prompt, "tree walk") {
		t.Errorf("the model was shown:\n%s", prompt)
	}
}

func TestATableInheritsAKeyOnlyWithItsServer(t *testing.T) {
	for _, own := range []string{"base_url = 'OTHER'", "base_url = 'USUAL'\nmodel = 'anthropic:m'"} {
		u := newUser(t, shop)
		delete(u.env, "IRISD_API_KEY_ENV")
		usual, toUsual := denyingServer(t)
		other, toOther := denyingServer(t)
		settings := strings.NewReplacer("USUAL", usual, "OTHER", other, "DIR", u.dir)
		const top = "model = 'openai:m'\nbase_url = 'USUAL'\napi_key_env = 'OPENAI_API_KEY'\n[[repository]]\n"

		u.configure(settings.Replace(top + "path = 'DIR/cart'\n" + own))
		s := u.serve()
		wantText(t, s.await("run partly done", "cart"), "no API key was sent")
		s.stop()
		wantNoKeySent(t, toUsual()+toOther())

		u.configure(settings.Replace(top + "path = 'DIR/mail'\nmodel = 'openai:larger'"))
		s = u.serve()
		s.await("run partly done", "mail")
		s.stop()
		wantText(t, toUsual(), fakellm.Key)
	}
}
