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

// A vendor is what is known of a provider before it is asked anything.
type vendor struct {
	baseURL      string
	keyVariables []string
	forms        []form // in order of preference
	// The most that one batch may hold, leaving room for its envelope.
	jobItems, jobBytes int
	connect            func(server *endpoint, model, key string) protocol
}

var vendors = map[string]vendor{
	"openai": {
		"https://api.openai.com/v1", []string{"OPENAI_API_KEY"},
		[]form{{"native", schema.OpenAI, noNative}, jsonForm},
		50_000, 190e6, newOpenAI,
	},
	"anthropic": {
		"https://api.anthropic.com/v1", []string{"ANTHROPIC_API_KEY"},
		[]form{{"native", schema.Anthropic, noNative}, {"tool", schema.Anthropic, noTool}, jsonForm},
		100_000, 250e6, newAnthropic,
	},
	"gemini": {
		"https://generativelanguage.googleapis.com/v1beta", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		[]form{{"native", schema.Gemini, noNative}, {"openapi", schema.GeminiOpenAPI, noOpenAPI}, jsonForm},
		50_000, 19e6, newGemini,
	},
}

// A protocol is one provider's wire format. It is safe for concurrent use.
// A failure that may pass is a *transient, and one that the server reported is
// a *rejection.
type protocol interface {
	// path is where a request is posted, and body what is posted there.
	path() string
	body(p *plan) any
	// answer reads the body of a success.
	answer(body []byte) (text string, used Usage, err error)
	// minCached is the shortest prefix, in tokens, that is worth marking for the
	// cache, or 0 if none is.
	minCached() int

	// entry is one request of a batch.
	entry(id string, p *plan) any
	// stage prepares a job without starting it, so it is safe to repeat. It
	// returns the call that starts it.
	stage(ctx context.Context, entries []json.RawMessage) (call, error)
	poll(ctx context.Context, id string) (jobState, error)
}

// A Client asks one model. It is safe for concurrent use.
type Client struct {
	vendor   vendor
	model    string
	server   *endpoint
	protocol protocol
	forms    []form // the configured one first
	timeout  time.Duration
	sleep    func(context.Context, time.Duration) error

	credential credential
	// mayOmitStore says that requests have "store": false, and may do without.
	// A provider would then keep them, so only a compatible server is indulged.
	mayOmitStore bool

	answered atomic.Bool   // whether any request has succeeded
	quirks   atomic.Uint32 // those learnt so far
	throttle throttle
	schemas  schemaCache
	prefixes prefixLog
	counts   *countLog // nil for a provider's own server, which cuts no prompt

	warnMu sync.Mutex
	warned map[string]bool
	onWarn func(string)
}

// New checks the configuration and returns a client, without calling the
// server. It reads no environment, though requests honour HTTPS_PROXY and its
// kin as net/http does.
func New(cfg Config) (*Client, error) {
	name, model, _ := strings.Cut(cfg.Model, ":")
	v, known := vendors[name]
	switch {
	case !known || strings.TrimSpace(model) == "":
		return nil, fmt.Errorf("cannot use the model %q; write anthropic:NAME, gemini:NAME or openai:NAME, the last for a compatible server too", cfg.Model)
	case cfg.Timeout < 0:
		return nil, fmt.Errorf("the timeout %s is negative; give a positive one", cfg.Timeout)
	case cfg.RequestsPerMinute < 0 || cfg.TokensPerMinute < 0:
		return nil, errors.New("a limit on requests or tokens a minute is negative; give a positive one, or 0 for none")
	}
	credential, err := cfg.credential()
	if err != nil {
		return nil, err
	}
	forms, err := v.formsFrom(cfg.Form)
	if err != nil {
		return nil, fmt.Errorf("%s %w", cfg.Model, err)
	}
	server, err := newEndpoint(cmp.Or(cfg.BaseURL, v.baseURL), credential.key)
	if err != nil {
		return nil, err
	}
	c := &Client{
		vendor: v, model: model, server: server, protocol: v.connect(server, model, credential.key), forms: forms,
		credential: credential, mayOmitStore: name != "anthropic" && !cfg.atProvider(),
		timeout: cmp.Or(cfg.Timeout, defaultTimeout), sleep: sleep,
		throttle: throttle{maxRequests: cfg.RequestsPerMinute, maxTokens: cfg.TokensPerMinute},
		warned:   map[string]bool{}, onWarn: cfg.Warn,
	}
	if server.roots[0] != v.baseURL {
		c.counts = &countLog{}
	}
	return c, nil
}

// Server names the server, or is empty for the provider's own. It holds no
// credentials, and is the same for a base URL with and without the API's version.
func (c *Client) Server() string {
	roots := c.server.roots
	if roots[0] == c.vendor.baseURL {
		return ""
	}
	return roots[max(0, slices.IndexFunc(roots, versionSegment.MatchString))]
}

func (c *Client) warn(message string) {
	c.warnMu.Lock()
	defer c.warnMu.Unlock()
	if c.onWarn != nil && !c.warned[message] {
		c.warned[message] = true
		c.onWarn(message)
	}
}

// object is a JSON object whose keys may come in any order. A schema's may not,
// so it stays a json.RawMessage.
type object = map[string]any

func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // requests are checked first, and the rest is plain data
	}
	return data
}
