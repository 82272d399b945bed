package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"irisd/internal/text/lazy"
)

const (
	anthropicVersion = "2023-06-01"
	// anthropicMaxOutput is sent if the caller sets no limit, since the API requires one.
	anthropicMaxOutput = 8192
)

// Models whose shortest cached prefix is not 1,024 tokens.
var (
	cachesFrom512  = lazy.Regexp(`haiku-5|opus-5|fable|mythos`)
	cachesFrom4096 = lazy.Regexp(`haiku-4|opus-4-[56]`)
)

// anthropicStatuses maps the type of an error in a batch to the HTTP status that
// a single request would have got.
var anthropicStatuses = map[string]int{
	"invalid_request_error": http.StatusBadRequest,
	"authentication_error":  http.StatusUnauthorized,
	"billing_error":         http.StatusPaymentRequired,
	"permission_error":      http.StatusForbidden,
	"not_found_error":       http.StatusNotFound,
	"request_too_large":     http.StatusRequestEntityTooLarge,
	"rate_limit_error":      http.StatusTooManyRequests,
}

// anthropic speaks the Messages protocol.
type anthropic struct {
	*endpoint
	model string
}

func newAnthropic(server *endpoint, model, key string, _ *identity) protocol {
	server.base = strings.TrimSuffix(server.base, "/messages")
	server.expectVersion("/v1")
	server.header.Set("Anthropic-Version", anthropicVersion)
	if key != "" {
		server.header.Set("X-Api-Key", key)
	}
	return &anthropic{server, model}
}

func (a *anthropic) path() string { return "/messages" }

func (a *anthropic) minCachedTokens() int {
	switch {
	case cachesFrom512().MatchString(a.model):
		return 512
	case cachesFrom4096().MatchString(a.model):
		return 4096
	}
	return 1024
}

func (a *anthropic) body(p *preparedRequest) any {
	var messages []object
	for _, m := range p.Messages {
		messages = append(messages, object{"role": m.Role, "content": m.Text})
	}
	body := object{"model": a.model, "max_tokens": cmp.Or(p.MaxOutput, anthropicMaxOutput), "messages": messages}
	if system := p.system(); p.marksCache() {
		body["system"] = []object{{"type": "text", "text": system, "cache_control": object{"type": "ephemeral"}}}
	} else if system != "" {
		body["system"] = system
	}
	if t := p.temperature(); t != nil {
		body["temperature"] = t
	}
	output := object{}
	switch effort := p.effort(); effort {
	case "":
	case "none":
		body["thinking"] = object{"type": cmp.Or(p.rules.thinkingOff, "disabled")}
	default:
		body["thinking"] = object{"type": "adaptive"}
		output["effort"] = strings.Replace(effort, "minimal", "low", 1)
	}
	switch p.form.name {
	case "native":
		output["format"] = object{"type": "json_schema", "schema": p.translation.JSON}
	case "tool":
		// The tool is not strict, because the models that need this form have no strict mode.
		body["tools"] = []object{{"name": p.schemaName(), "description": "Gives the answer.", "input_schema": p.translation.JSON}}
		body["tool_choice"] = object{"type": "tool", "name": p.schemaName(), "disable_parallel_tool_use": true}
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	return body
}

type anthropicMessage struct {
	Content []struct {
		Type, Text string
		Input      json.RawMessage
	}
	StopReason  string                    `json:"stop_reason"`
	StopDetails struct{ Category string } `json:"stop_details"`
	Usage       struct {
		Input         int `json:"input_tokens"` // without the cache's part
		CacheRead     int `json:"cache_read_input_tokens"`
		CacheWrite    int `json:"cache_creation_input_tokens"`
		Output        int `json:"output_tokens"`
		OutputDetails struct {
			Thinking int `json:"thinking_tokens"`
		} `json:"output_tokens_details"`
	}
}

func (m *anthropicMessage) text() string {
	var text strings.Builder
	for _, block := range m.Content {
		switch block.Type {
		case "tool_use":
			return string(block.Input)
		case "text":
			text.WriteString(block.Text)
		}
	}
	return text.String()
}

func (a *anthropic) answer(body []byte) (string, Usage, error) {
	var m anthropicMessage
	if err := a.unmarshal(body, &m); err != nil {
		return "", Usage{}, err
	}
	u := m.Usage
	used := Usage{
		Input:       u.Input + u.CacheRead + u.CacheWrite,
		CachedInput: u.CacheRead,
		CacheWrite:  u.CacheWrite,
		Output:      u.Output,
		Reasoning:   u.OutputDetails.Thinking,
	}
	switch {
	case m.StopReason == "refusal":
		return "", used, refused("category: " + cmp.Or(a.sanitize(m.StopDetails.Category), "none given"))
	case m.StopReason == "schema_enforcement_failed":
		return "", used, fmt.Errorf("%w: the provider could not hold it to the schema", ErrNoAnswer)
	case m.StopReason == "max_tokens" || m.StopReason == "model_context_window_exceeded":
		return m.text(), used, truncated()
	case m.StopReason == "pause_turn" || m.StopReason == "" && m.text() == "":
		return "", used, a.badReply("the message is unfinished")
	}
	return m.text(), used, nil
}

func (a *anthropic) entry(id string, p *preparedRequest) any {
	return object{"custom_id": id, "params": a.body(p)}
}

func (a *anthropic) prepareJob(_ context.Context, entries []json.RawMessage) (httpCall, error) {
	return post("/messages/batches", encode(object{"requests": entries})), nil
}

func (a *anthropic) poll(ctx context.Context, id string) (jobState, error) {
	var job struct {
		Status string `json:"processing_status"`
	}
	path := "/messages/batches/" + url.PathEscape(id)
	if err := a.decode(ctx, get(path), &job); err != nil {
		return jobState{}, err
	}
	if job.Status == "" {
		return jobState{}, a.badReply("the job has no status")
	}
	if job.Status != "ended" {
		return jobState{}, nil
	}
	// The job's results_url is not followed: the key goes to one server only.
	lines, err := a.do(ctx, get(path+"/results"))
	if err != nil {
		return jobState{}, err
	}
	state := jobState{done: true, outcomes: map[string]outcome{}}
	state.readLines(lines, anthropicOutcome)
	return state, nil
}

func anthropicOutcome(line []byte) (id string, o outcome, err error) {
	var item struct {
		ID     string `json:"custom_id"`
		Result struct {
			Type           string
			Message, Error json.RawMessage
		}
	}
	if err := json.Unmarshal(line, &item); err != nil {
		return "", o, err
	}
	switch item.Result.Type {
	case "expired":
		o.err = notRun("expired")
	case "canceled":
		o.err = notRun("cancelled")
	case "errored":
		r := rejectionIn(http.StatusInternalServerError, nil, item.Result.Error)
		for _, code := range r.codes {
			r.status = cmp.Or(anthropicStatuses[code], r.status)
		}
		o.err = r
	default:
		o.body = item.Result.Message
	}
	return item.ID, o, nil
}
