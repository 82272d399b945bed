package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"
)

const openAIBaseURL = "https://api.openai.com/v1"

// openAI speaks the chat completions protocol, to OpenAI or a compatible server.
type openAI struct {
	*endpoint
	api   *openai.Client
	model string
	// legacyLimit chooses max_tokens over max_completion_tokens. Some servers
	// silently ignore the newer name, whereas those that need it say so; a
	// compatible server therefore gets the older one until it objects.
	legacyLimit atomic.Bool
}

func newOpenAI(model, baseURL, key string) (*openAI, error) {
	key = strings.TrimSpace(key)
	if key == "" && baseURL == "" {
		return nil, fmt.Errorf("%w: openai:%s needs an API key; set OPENAI_API_KEY, or give the base URL of a server that needs none", ErrUnavailable, model)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("the API key holds a line break or another stray character; set OPENAI_API_KEY to the key alone")
	}
	server, err := newEndpoint(cmp.Or(baseURL, openAIBaseURL), key)
	if err != nil {
		return nil, err
	}
	server.base = strings.TrimSuffix(server.base, "/chat/completions") // often pasted whole

	o := &openAI{endpoint: server, model: model}
	cfg := openai.DefaultConfig(key)
	cfg.BaseURL, cfg.HTTPClient = server.base, o
	o.api = openai.NewClientWithConfig(cfg)
	// go-openai will not send max_tokens to a name it takes for a reasoning model.
	blocked := openai.NewReasoningValidator().Validate(o.chatRequest(Request{MaxOutput: 1}, true)) != nil
	o.legacyLimit.Store(server.base != openAIBaseURL && !blocked)
	return o, nil
}

func (o *openAI) send(ctx context.Context, req Request) (string, Usage, error) {
	legacy := o.legacyLimit.Load()
	res, err := o.api.CreateChatCompletion(ctx, o.chatRequest(req, legacy))
	if r, ok := errors.AsType[*rejection](err); ok && legacy && r.wantsNewLimit() {
		o.legacyLimit.Store(false)
		return o.send(ctx, req)
	}
	if err != nil {
		return "", Usage{}, o.explain(err)
	}
	used := Usage{Input: res.Usage.PromptTokens, Output: res.Usage.CompletionTokens}
	if details := res.Usage.PromptTokensDetails; details != nil {
		used.CachedInput = details.CachedTokens
	}
	if len(res.Choices) == 0 {
		return "", used, o.garbled("it has no choices")
	}
	text, err := o.answer(res.Choices[0])
	return text, used, err
}

func (o *openAI) chatRequest(req Request, legacyLimit bool) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{Model: o.model}
	if req.System != "" {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: req.System})
	}
	for _, m := range req.Messages {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: m.Text})
	}
	if legacyLimit {
		chat.MaxTokens = req.MaxOutput //nolint:staticcheck // deprecated, but the only name that some servers read
	} else {
		chat.MaxCompletionTokens = req.MaxOutput
	}
	if s := req.Schema; s != nil {
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: s.Name, Schema: s.JSON, Strict: true},
		}
	}
	return chat
}

// answer returns a choice's text, and the failures that arrive as HTTP 200.
func (o *openAI) answer(choice openai.ChatCompletionChoice) (string, error) {
	text := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	switch {
	case choice.Message.Refusal != "":
		return "", fmt.Errorf("%w (%s); try another model", ErrRefused, o.quote(choice.Message.Refusal))
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return "", fmt.Errorf("%w (a content filter stopped it); try another model", ErrRefused)
	case choice.FinishReason == openai.FinishReasonLength:
		return text, fmt.Errorf("%w at its token limit; allow more output, or give the model a larger context", ErrTruncated)
	case choice.FinishReason == "error":
		return "", o.garbled("the model failed part-way")
	case strings.TrimSpace(text) == "":
		return "", fmt.Errorf("%s gave an empty answer; try again, or try another model", o.model)
	}
	return text, nil
}

// Do is go-openai's HTTP client. It picks out failures before the library sees
// them, since that takes any HTTP 200 for a success and knows one shape of error.
func (o *openAI) Do(req *http.Request) (*http.Response, error) {
	res, err := o.exchange(req)
	if err != nil {
		return nil, &sendError{err}
	}
	if r := rejectionIn(res); r != nil {
		return nil, r
	}
	return &http.Response{StatusCode: res.status, Header: res.header, Body: io.NopCloser(bytes.NewReader(res.body))}, nil
}

// A sendError carries the endpoint's own error through go-openai.
type sendError struct{ error }

// explain words any error of CreateChatCompletion.
func (o *openAI) explain(err error) error {
	if r, ok := errors.AsType[*rejection](err); ok {
		return o.explainRejection(r)
	}
	if s, ok := errors.AsType[*sendError](err); ok {
		return s.error
	}
	if errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		return fmt.Errorf("%w: %s is not a chat model; choose another", ErrUnavailable, o.model)
	}
	return o.garbled(o.quote(err.Error()))
}

func (o *openAI) garbled(reason string) error {
	return &transient{
		cause:  fmt.Sprintf("%s sent no usable chat completion (%s)", o.base, reason),
		advice: "check the base URL and the server's log",
	}
}
