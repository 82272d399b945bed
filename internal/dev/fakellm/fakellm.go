// Package fakellm is a model server for tests. On one loopback address it speaks
// the protocols of OpenAI, Anthropic and Gemini, with their batch interfaces. It
// rejects a wrong key, a malformed request, and a schema or parameter that the
// provider forbids. The test decides every answer, which need not follow the
// schema.
//
// Requests are declared here, not borrowed from a client, so that the client's
// mistakes are not shared. A parameter that irisd has no use for is rejected.
package fakellm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the only API key that the server accepts.
const Key = "sk-fakellm-not-a-real-key"

// A Call is a request that the server accepted.
type Call struct {
	Provider string // "openai", "anthropic" or "gemini"
	Model    string
	// System and User hold the messages of each role, joined by newlines.
	System, User string
	// Form is "native", "tool", "openapi", "json" for JSON mode, or empty.
	Form string
	// SchemaName is inferred for irisd's own schemas if the form has no name.
	SchemaName  string
	Schema      json.RawMessage
	MaxOutput   int
	Temperature *float64
	Store       *bool // nil if the request does not say whether it may be kept
	CacheMarked bool  // whether the system prompt is marked for the cache
	Batched     bool
	Body        []byte
}

// A Response is what the server makes of a call.
type Response struct {
	Text string
	// Input and Output are the usage. Zero is replaced by an estimate.
	Input, Output int
	// CachedInput and CacheWrite are parts of Input; Gemini has no CacheWrite.
	// Reasoning is a part of Output.
	CachedInput, CacheWrite, Reasoning int
	Fault                              Fault
}

// A Fault is a way to fail. The zero Fault is a success.
type Fault int

// The faults, which each protocol words in its own way. Those with an HTTP
// status that may be retried ask for a wait of one millisecond, which keeps
// tests quick. In a batch, those from BrokenJSON to Hang are a ServerError.
const (
	Truncated     Fault = iota + 1 // Text, ended by the token limit
	Refused                        // a refusal in place of Text
	Overflow                       // HTTP 400: the prompt exceeds the context
	RateLimited                    // HTTP 429
	ServerError                    // HTTP 500
	NoCredit                       // the account is empty, or the day's quota spent
	UnknownModel                   // HTTP 404
	BrokenJSON                     // HTTP 200 with half a body
	CutConnection                  // the connection closes part-way through the body
	Hang                           // no reply until the client leaves or the test ends
	Expired                        // in a batch: the item was never run
	Missing                        // in a batch: the results leave the item out
)

// Quirks make the server act like a compatible one, or an older model.
type Quirks struct {
	// RejectForms are the values of Call.Form that get HTTP 400.
	RejectForms []string
	// RejectStore gives HTTP 400 to a request that has the field "store".
	RejectStore bool
	// Context, if set, is the number of tokens to which a prompt is silently cut.
	Context int
	// NoUsage leaves the usage out.
	NoUsage bool
	// Fenced puts thoughts before an answer and a code fence round it.
	Fenced bool
	// ErrorsIn200 sends OpenAI's errors with HTTP 200 and a numeric code.
	ErrorsIn200 bool

	// Reversed lists a batch's results last first.
	Reversed bool
	// SubmitFault is met by every request to create a job. RateLimited, NoCredit
	// and UnknownModel create none; after any other, the job exists.
	SubmitFault Fault
}

// A Server is a running fake.
type Server struct {
	// URL is the base URL to give a client of any provider.
	URL string

	answer func(Call) Response
	ended  <-chan struct{}

	mu     sync.Mutex
	quirks Quirks
	calls  []Call
	batches
}

// A protocol is one provider's way of reading requests and wording replies.
type protocol interface {
	// admit checks a request's headers.
	admit(header http.Header) *failure
	// parse reads a request. The model is given if the path named one.
	parse(model string, body []byte) (Call, error)
	success(call Call, res Response, withUsage bool) object
	// fault words one of the faults from Overflow to UnknownModel.
	fault(fault Fault, model string) *failure
	invalid(message string) *failure
}

// New starts a server that stops with the test. It calls answer once for each
// accepted request, concurrently if the requests are concurrent.
func New(t testing.TB, answer func(Call) Response) *Server {
	t.Helper()
	s := &Server{answer: answer, ended: t.Context().Done()}
	mux := http.NewServeMux()
	route := func(pattern string, p protocol, handle handler) { mux.Handle(pattern, admitted(p, handle)) }

	route("POST /v1/chat/completions", openAI{}, s.complete)
	route("POST /openai/v1/chat/completions", azure{}, s.complete)
	route("POST /openai/deployments/{deployment}/chat/completions", azure{}, s.completeAtDeployment)
	route("POST /v1/files", openAI{}, s.uploadFile)
	route("GET /v1/files/{id}/content", openAI{}, s.downloadFile)
	route("POST /v1/batches", openAI{}, s.createOpenAIJob)
	route("GET /v1/batches/{id}", openAI{}, s.showOpenAIJob)

	route("POST /v1/messages", anthropic{}, s.complete)
	route("POST /v1/messages/batches", anthropic{}, s.createAnthropicJob)
	route("GET /v1/messages/batches/{id}", anthropic{}, s.showAnthropicJob)
	route("GET /v1/messages/batches/{id}/results", anthropic{}, s.showAnthropicResults)

	route("POST /v1beta/models/{action}", gemini{}, s.act)
	route("GET /v1beta/batches/{id}", gemini{}, s.showGeminiJob)

	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		openAIFailure(http.StatusNotFound, invalidRequest, "unknown_url", "Unknown request URL: "+r.Method+" "+r.URL.Path).write(w)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// SetQuirks replaces the server's quirks.
func (s *Server) SetQuirks(q Quirks) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quirks = q
}

func (s *Server) currentQuirks() Quirks {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.quirks
}

// Calls returns the accepted requests so far, in order of arrival, including
// those that met a fault. An item of a batch arrives when its job runs.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// An exchange is a request whose key was accepted, and the way to answer it.
type exchange struct {
	protocol
	w    http.ResponseWriter
	r    *http.Request
	body []byte
}

type handler func(exchange)

func admitted(p protocol, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		if f := p.admit(r.Header); f != nil {
			f.write(w)
			return
		}
		handle(exchange{p, w, r, body})
	}
}

func (s *Server) complete(x exchange) {
	call, f := s.accept(x.protocol, x.r.PathValue("model"), x.body)
	if f != nil {
		f.write(x.w)
		return
	}
	res := s.ask(call)
	s.deliver(x, res.Fault, call.Model, x.success(call, res, !s.currentQuirks().NoUsage))
}

// formFields name each form as a server does when it rejects it.
var formFields = map[string]string{
	"openai native": "response_format of type json_schema", "openai json": "response_format",
	"anthropic native": "output_config.format", "anthropic tool": "tool_choice",
	"gemini native": "responseJsonSchema", "gemini openapi": "responseSchema", "gemini json": "JSON mode",
}

func (s *Server) accept(p protocol, model string, body []byte) (Call, *failure) {
	call, err := p.parse(model, body)
	if err != nil {
		return call, p.invalid(err.Error())
	}
	if slices.Contains(s.currentQuirks().RejectForms, call.Form) {
		return call, p.invalid(formFields[call.Provider+" "+call.Form] + " is not supported by this model")
	}
	if s.currentQuirks().RejectStore && call.Store != nil {
		return call, p.invalid("Unrecognized request argument supplied: store")
	}
	call.Body = body
	if call.SchemaName == "" {
		call.SchemaName = inferName(call)
	}
	return call, nil
}

// ask records a call, and returns the test's response with its usage filled in.
func (s *Server) ask(call Call) Response {
	s.mu.Lock()
	s.calls = append(s.calls, call)
	q := s.quirks
	s.mu.Unlock()

	res := s.answer(call)
	if res.Input == 0 {
		res.Input = estimate(len(call.System) + len(call.User) + len(call.Schema))
	}
	if res.Output == 0 {
		res.Output = estimate(len(res.Text)) + res.Reasoning
	}
	if q.Context > 0 {
		res.Input = min(res.Input, q.Context)
	}
	if q.Fenced {
		res.Text = strings.Join([]string{"<think>Let me see.</think>", "```json", res.Text, "```"}, "\n")
	}
	return res
}

// estimate counts a token for every four bytes, rounding up.
func estimate(size int) int { return (size + 3) / 4 }
