package llm

// This file speaks Ollama's own API. Its OpenAI-compatible one cannot set the size of
// the context, and cuts a prompt that does not fit without saying so.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"irisd/internal/text/lazy"
	"irisd/llm/schema"
)

const (
	// ollamaContext is the context that a model is loaded with, unless the user or the
	// model has chosen another. It holds all but the longest files whole, and a larger
	// one takes gigabytes more memory.
	ollamaContext = 16 << 10
	// ollamaTimeout allows for loading the model, and for running it on a CPU.
	ollamaTimeout = 20 * time.Minute
)

var (
	ollamaForms = []form{nativeForm(schema.OpenAI), jsonForm}
	// ownContext finds the size that a Modelfile has set, among the model's parameters.
	ownContext = lazy.Regexp(`(?m)^num_ctx\s+(\d{1,8})\s*$`)
	// ollamaLevels are Ollama's values of "think" for each effort.
	ollamaLevels = map[string]any{
		"none": false, "minimal": "low", "low": "low", "medium": "medium", "high": "high", "xhigh": "high", "max": "high",
	}
)

// IsOllama reports whether the model is one that Ollama runs.
func (cfg Config) IsOllama() bool {
	name, _, _ := strings.Cut(cfg.Model, ":")
	return name == "ollama"
}

// ollamaURL reads OLLAMA_HOST by the rules of Ollama's own client. Every part is optional.
func ollamaURL(setting string) string {
	setting = strings.Trim(strings.TrimSpace(setting), `"'`)
	if setting == "ollama.com" {
		setting = "https://ollama.com"
	}
	scheme, rest, hasScheme := strings.Cut(setting, "://")
	usualPort := "11434"
	switch {
	case !hasScheme:
		scheme = "http"
		rest = setting
	case scheme == "http":
		usualPort = "80"
	case scheme == "https":
		usualPort = "443"
	}
	address, path, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = usualPort
	}
	// The server reads the same variable, where these mean every address of this machine.
	switch host {
	case "", "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	return scheme + "://" + net.JoinHostPort(host, port) + "/" + path
}

// ollama is the transport to an Ollama server.
type ollama struct {
	server  *endpoint
	model   string
	context int // as configured, or 0
	warn    func(string)
	// described is kept, since a change of the context's size loads the model again.
	described atomic.Pointer[ollamaModel]
}

// An ollamaModel is what requests need to know of a model.
type ollamaModel struct {
	context int
	thinks  bool
}

// newOllamaClient returns a client of the server at the base URL, or else at OLLAMA_HOST.
func newOllamaClient(cfg Config, model string) (*Client, error) {
	c, err := newClient(cfg, model, vendor{forms: ollamaForms})
	if err != nil {
		return nil, err
	}
	credential, err := cfg.credential()
	if err != nil {
		return nil, err
	}
	server, err := newEndpoint(cmp.Or(cfg.BaseURL, ollamaURL(getenv(cfg.Environ, "OLLAMA_HOST"))), credential.key)
	if err != nil && cfg.BaseURL == "" {
		return nil, errors.New("OLLAMA_HOST is not a valid address; write it like 127.0.0.1:11434")
	}
	if err != nil {
		return nil, err
	}
	// Users know the server by the URLs of both its APIs.
	server.roots = []string{strings.TrimSuffix(strings.TrimSuffix(server.base, "/v1"), "/api") + "/api"}
	if credential.key != "" {
		server.header.Set("Authorization", "Bearer "+credential.key)
	}
	c.server = server
	c.credential = credential
	c.timeout = cmp.Or(cfg.Timeout, ollamaTimeout)
	c.cuts = &cutDetector{} // an old server ignores "truncate"
	c.transport = &ollama{server: server, model: model, context: cfg.Context, warn: c.warn}
	return c, nil
}

func (o *ollama) describe(ctx context.Context) (*ollamaModel, error) {
	if m := o.described.Load(); m != nil {
		return m, nil
	}
	var shown struct {
		Parameters   string
		Capabilities []string
		RemoteHost   string         `json:"remote_host"`
		Info         map[string]any `json:"model_info"`
	}
	if err := o.call(ctx, "/show", object{"model": o.model}, &shown); err != nil {
		return nil, err
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, "completion") {
		return nil, fmt.Errorf("%w: %s cannot chat; choose another from `ollama list`", ErrUnavailable, o.model)
	}
	if shown.RemoteHost != "" {
		o.warn(fmt.Sprintf("Ollama sends the requests for %s on to %s, and irisd does not know their price", o.model, o.server.sanitize(shown.RemoteHost)))
	}
	own := 0
	if match := ownContext().FindStringSubmatch(shown.Parameters); match != nil {
		own, _ = strconv.Atoi(match[1]) // it is a few digits
	}
	m := &ollamaModel{context: cmp.Or(o.context, own, ollamaContext), thinks: slices.Contains(shown.Capabilities, "thinking")}
	architecture := textAt(shown.Info, "general.architecture")
	if trained, _ := shown.Info[architecture+".context_length"].(float64); trained > 0 {
		m.context = min(m.context, int(trained))
	}
	o.described.Store(m)
	return m, nil
}

func (o *ollama) send(ctx context.Context, p *preparedRequest) (string, Usage, error) {
	m, err := o.describe(ctx)
	if err != nil {
		return "", Usage{}, err
	}
	var res struct {
		Message    struct{ Content, Thinking string }
		Done       bool
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	if err := o.call(ctx, "/chat", o.body(p, m), &res); err != nil {
		return "", Usage{}, err
	}
	text := res.Message.Content
	used := Usage{Input: res.Input, Output: res.Output}.withThoughts(res.Message.Thinking, text)
	switch {
	case res.DoneReason == "length":
		return text, used, truncated()
	case !res.Done && text != "":
		// Ollama gives up in this way on a model that keeps repeating one token.
		return text, used, truncated()
	case !res.Done:
		return "", used, o.server.badReply("the model failed part-way")
	}
	return text, used, nil
}

func (o *ollama) body(p *preparedRequest, m *ollamaModel) object {
	var messages []object
	if system := p.system(); system != "" {
		messages = append(messages, object{"role": "system", "content": system})
	}
	for _, message := range p.Messages {
		messages = append(messages, object{"role": message.Role, "content": message.Text})
	}
	options := object{"num_ctx": m.context}
	if p.MaxOutput > 0 {
		options["num_predict"] = p.MaxOutput
	}
	if t := p.temperature(); t != nil {
		options["temperature"] = t
	}
	// Without truncate and shift, what does not fit is an error, and is not dropped.
	body := object{"model": o.model, "messages": messages, "options": options, "stream": false, "truncate": false, "shift": false}
	switch {
	case p.translation != nil:
		body["format"] = p.translation.JSON
	case p.jsonMode():
		body["format"] = "json"
	}
	if effort := p.effort(); m.thinks && effort != "" {
		body["think"] = ollamaLevels[effort]
	}
	return body
}

// call posts to the server, and names the command that mends a failure, if one does.
func (o *ollama) call(ctx context.Context, path string, body object, into any) error {
	err := o.server.decode(ctx, post(path, encode(body)), into)
	if failure, ok := errors.AsType[*transientError](err); ok && failure.unreachable {
		failure.advice = "start Ollama with `ollama serve`, or set OLLAMA_HOST to where it runs"
	}
	r, ok := errors.AsType[*rejection](err)
	switch {
	case !ok:
		return err
	case r.noModel():
		return fmt.Errorf("%w: Ollama at %s does not have %s; get it with `ollama pull %[3]s`", ErrUnavailable, o.server.origin, o.model)
	case r.wrongAddress():
		return fmt.Errorf("%w: %s is not an Ollama server (%s); check OLLAMA_HOST or the base URL", ErrUnavailable, o.server.origin, r.Error())
	case r.mentions("more system memory", "out of memory"):
		return fmt.Errorf("%w: Ollama cannot load %s (%s); give a smaller --context, or choose a smaller model",
			ErrUnavailable, o.model, o.server.sanitize(r.message))
	}
	return err
}
