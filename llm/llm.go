// Package llm asks a language model for one answer at a time.
//
// A [Client] retries what may pass, and says of the rest whether it concerns
// one request or all of them. Prompts are sent exactly as given, and only to
// the configured server. Errors never hold the API key or a URL's credentials.
// An answer is not checked against its schema.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// Errors of [Client.Complete], for use with [errors.Is].
var (
	// ErrTruncated means that the answer reached its limit before its end.
	ErrTruncated = errors.New("the answer was cut short")
	// ErrOverflow means that the request is more than the model can take.
	ErrOverflow = errors.New("the prompt is too long for the model")
	// ErrRefused means that the model, or a filter before it, would not answer.
	ErrRefused = errors.New("the model refused to answer")
	// ErrUnavailable means that no later request can succeed either: the key,
	// account, model or URL is at fault, or the server cannot be reached.
	ErrUnavailable = errors.New("the model is unavailable")
)

// defaultTimeout leaves room for a reasoning model, or a local one on a CPU.
const defaultTimeout = 5 * time.Minute

// A Config says which model to ask, and where.
type Config struct {
	// Model is "openai:NAME". NAME may hold colons.
	Model string
	// BaseURL names a compatible server to use instead of the provider's own.
	BaseURL string
	// APIKey may be empty if BaseURL is set.
	APIKey string
	// Timeout limits each attempt. Zero means five minutes.
	Timeout time.Duration
}

// A Message is one turn of a conversation. Role is "user" or "assistant".
type Message struct{ Role, Text string }

// A Schema is the JSON Schema that an answer must follow. It is sent as it is,
// in strict mode: objects must require all their properties and allow no others.
// Some servers enforce it without showing it to the model, so the prompt should
// describe the answer too.
type Schema struct {
	Name string
	JSON json.RawMessage
}

// A Request is one question to a model.
type Request struct {
	System   string
	Messages []Message
	// Schema is nil for an answer in free text.
	Schema *Schema
	// MaxOutput limits the answer's tokens, reasoning included. Zero leaves
	// that to the server.
	MaxOutput int
	// BeforeRetry, if set, is told what the attempts so far have used. An error
	// from it ends the request, and is returned.
	BeforeRetry func(soFar Reply) error
}

// Usage counts tokens as the server reported them.
type Usage struct {
	Input       int // CachedInput included
	CachedInput int
	Output      int // reasoning included
}

func (u *Usage) add(v Usage) {
	u.Input += v.Input
	u.CachedInput += v.CachedInput
	u.Output += v.Output
}

// A Reply is a model's answer and what it took to get it.
type Reply struct {
	// Text is what arrived of the answer, even beside [ErrTruncated].
	Text string
	// Usage is summed over the attempts, and is set beside an error too.
	Usage    Usage
	Attempts int
	// Lost counts the attempts that may have been billed, but whose usage never
	// arrived.
	Lost int
}

// A provider speaks one protocol. It is safe for concurrent use.
type provider interface {
	// send makes one attempt. An error that may pass is a *transient.
	send(ctx context.Context, req Request) (text string, used Usage, err error)
}

// A Client asks one model. It is safe for concurrent use.
type Client struct {
	provider provider
	timeout  time.Duration
	sleep    func(context.Context, time.Duration) error
	answered atomic.Bool // whether any request has succeeded
}

// New checks the configuration and returns a client, without calling the
// server. It reads no environment, though requests honour HTTPS_PROXY and its
// kin as net/http does.
func New(cfg Config) (*Client, error) {
	vendor, name, _ := strings.Cut(cfg.Model, ":")
	if vendor != "openai" || strings.TrimSpace(name) == "" {
		return nil, fmt.Errorf("cannot use the model %q; write openai:NAME, for a compatible server too", cfg.Model)
	}
	if cfg.Timeout < 0 {
		return nil, fmt.Errorf("the timeout %s is negative; give a positive one", cfg.Timeout)
	}
	p, err := newOpenAI(name, cfg.BaseURL, cfg.APIKey)
	if err != nil {
		return nil, err
	}
	return &Client{provider: p, timeout: cmp.Or(cfg.Timeout, defaultTimeout), sleep: sleep}, nil
}

// check finds the mistakes that no retry would mend.
func (r Request) check() error {
	if len(r.Messages) == 0 {
		return errors.New("the request has no messages; add one from the user")
	}
	for _, m := range r.Messages {
		if m.Role != "user" && m.Role != "assistant" {
			return fmt.Errorf(`a message has the role %q; use "user" or "assistant"`, m.Role)
		}
	}
	if r.Schema != nil && !json.Valid(r.Schema.JSON) {
		return fmt.Errorf("the schema %q is not valid JSON; correct it", r.Schema.Name)
	}
	return nil
}
