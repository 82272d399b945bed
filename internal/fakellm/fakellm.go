// Package fakellm is a model server for tests. It speaks OpenAI's chat
// completions protocol on loopback, and rejects a wrong key, a malformed request
// or a schema that strict mode forbids. The test decides every answer, which
// need not follow the schema.
package fakellm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the only API key that the server accepts.
const Key = "sk-fakellm-not-a-real-key"

// A Call is a request that the server accepted.
type Call struct {
	Model string
	// System and User hold the messages of each role, joined by newlines.
	System, User string
	SchemaName   string
	Schema       json.RawMessage
	MaxOutput    int
	Body         []byte
}

// A Response is what the server makes of a call.
type Response struct {
	Text string
	// Input and Output are the usage. Zero is replaced by an estimate.
	Input, Output int
	// CachedInput is the part of Input that was read from a cache.
	CachedInput int
	Fault       Fault
}

// A Fault is a way to fail. The zero Fault is a success.
type Fault int

// The faults. Those with an HTTP status that may be retried ask for a wait of
// one millisecond, which keeps tests quick.
const (
	Truncated     Fault = iota + 1 // Text, ended by the token limit
	Refused                        // a refusal in place of Text
	Overflow                       // HTTP 400: the prompt exceeds the context
	RateLimited                    // HTTP 429
	ServerError                    // HTTP 500
	NoCredit                       // HTTP 429: the account is empty
	UnknownModel                   // HTTP 404
	BrokenJSON                     // HTTP 200 with half a body
	CutConnection                  // the connection closes part-way through the body
	Hang                           // no reply until the client leaves or the test ends
)

// A Server is a running fake.
type Server struct {
	// URL is the base URL to give a client.
	URL string

	answer func(Call) Response
	ended  <-chan struct{}

	mu    sync.Mutex
	calls []Call
}

// New starts a server that stops with the test. It calls answer once for each
// accepted request, concurrently if the requests are concurrent.
func New(t testing.TB, answer func(Call) Response) *Server {
	t.Helper()
	s := &Server{answer: answer, ended: t.Context().Done()}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, http.StatusNotFound, invalidRequest, "unknown_url", "Unknown request URL: "+r.Method+" "+r.URL.Path)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Calls returns the accepted requests so far, in order of arrival, including
// those that met a fault.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client has left
	}
	if given := r.Header.Get("Authorization"); given != "Bearer "+Key {
		writeError(w, http.StatusUnauthorized, invalidRequest, "invalid_api_key", "Incorrect API key provided: "+given)
		return
	}
	call, err := parseCall(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, invalidRequest, "", err.Error())
		return
	}
	s.mu.Lock()
	s.calls = append(s.calls, call)
	s.mu.Unlock()

	res := s.answer(call)
	if res.Fault == Hang {
		select {
		case <-r.Context().Done():
		case <-s.ended:
		}
		panic(http.ErrAbortHandler)
	}
	writeResponse(w, call, res)
}
