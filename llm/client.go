package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"irisd/llm/schema"
)

// defaultTimeout leaves room for a reasoning model, or a local one on a CPU.
const defaultTimeout = 5 * time.Minute

// A Client asks one model. It is safe for concurrent use.
type Client struct {
	vendor   vendor
	model    string
	server   *endpoint // nil for a program
	protocol protocol  // nil for a program and for Ollama
	forms    []form    // the configured one first
	timeout  time.Duration
	sleep    func(context.Context, time.Duration) error

	transport transport

	identity *identity
	effort   string // as configured

	credential credential
	// mayOmitStore allows dropping "store": false if the server rejects it. It is
	// set only for a compatible server, since a provider would keep the requests.
	mayOmitStore bool

	answered atomic.Bool   // whether any request has succeeded
	quirks   atomic.Uint32 // those found so far
	throttle throttle
	cuts     *cutDetector // nil for a provider's own server, which never cuts a prompt

	schemas      boundedMap[string, *schema.Schema]
	prefixesSent boundedMap[prefix, time.Time]

	warnMu sync.Mutex
	warned map[string]bool
	onWarn func(string)
}

// New checks the configuration and returns a client, without calling the
// server. It reads no environment, but net/http honours the proxy variables.
func New(cfg Config) (*Client, error) {
	name, model, _ := strings.Cut(cfg.Model, ":")
	switch {
	case !cfg.IsProgram() && (cfg.Provider() == "" || strings.TrimSpace(model) == ""):
		return nil, fmt.Errorf("cannot use the model %q; write claude-code, codex, command:NAME, ollama:NAME, "+
			"anthropic:NAME, gemini:NAME or openai:NAME, the last for a compatible server too", cfg.Model)
	case cfg.Context != 0 && cfg.Context < smallestContext:
		return nil, fmt.Errorf("a context of %d tokens has no room for a question and its answer; give %d or more", cfg.Context, smallestContext)
	case cfg.Timeout < 0:
		return nil, fmt.Errorf("the timeout %s is negative; give a positive one", cfg.Timeout)
	case cfg.RequestsPerMinute < 0 || cfg.TokensPerMinute < 0:
		return nil, errors.New("a limit on requests or tokens a minute is negative; give a positive one, or 0 for none")
	}
	if err := checkEffort(cfg.Effort); err != nil {
		return nil, err
	}
	if cfg.IsProgram() {
		return newProgramClient(cfg)
	}
	if cfg.IsOllama() {
		return newOllamaClient(cfg, model)
	}
	credential, err := cfg.credential()
	if err != nil {
		return nil, err
	}
	v := vendors[name]
	c, err := newClient(cfg, model, v)
	if err != nil {
		return nil, err
	}
	server, err := newEndpoint(cmp.Or(cfg.BaseURL, v.baseURL), credential.key)
	if err != nil {
		return nil, err
	}
	c.server = server
	c.protocol = v.newProtocol(server, model, credential.key, c.identity)
	c.credential = credential
	c.mayOmitStore = name != "anthropic" && !cfg.atProvider()
	c.transport = httpTransport{server: server, protocol: c.protocol}
	if server.roots[0] != v.baseURL {
		c.cuts = &cutDetector{}
	}
	return c, nil
}

// newClient returns what every client has, whatever its transport.
func newClient(cfg Config, model string, v vendor) (*Client, error) {
	forms, err := v.formsFrom(cfg.Form)
	if err != nil {
		return nil, fmt.Errorf("%s %w", cfg.Model, err)
	}
	return &Client{
		vendor:   v,
		model:    model,
		forms:    forms,
		identity: identify(model),
		effort:   cfg.effort(),
		timeout:  cmp.Or(cfg.Timeout, defaultTimeout),
		sleep:    sleep,
		throttle: throttle{maxRequests: cfg.RequestsPerMinute, maxTokens: cfg.TokensPerMinute},
		warned:   map[string]bool{},
		onWarn:   cfg.Warn,
	}, nil
}

// Server names the server, or is empty for a program or the provider's own. It holds no
// credentials, and is the same for a base URL with and without the API's version.
func (c *Client) Server() string {
	if c.server == nil {
		return ""
	}
	roots := c.server.roots
	if roots[0] == c.vendor.baseURL {
		return ""
	}
	return roots[max(0, slices.IndexFunc(roots, versionSegment().MatchString))]
}

func (c *Client) warn(message string) {
	c.warnMu.Lock()
	defer c.warnMu.Unlock()
	if c.onWarn != nil && !c.warned[message] {
		c.warned[message] = true
		c.onWarn(message)
	}
}

// object is a JSON object whose keys may come in any order. The order of a
// schema's keys matters, so schemas are sent as json.RawMessage.
type object = map[string]any

func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // requests are checked first, and the rest is plain data
	}
	return data
}
