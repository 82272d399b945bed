package llm

import (
	"cmp"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"irisd/internal/text/lazy"
)

// azureVersion is the first stable version of Azure's API with JSON schemas.
const azureVersion = "2024-10-21"

var azureHost = lazy.Regexp(`\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$`)

// openAI speaks the chat completions protocol, to OpenAI or a compatible server.
type openAI struct {
	*endpoint
	model      string
	deployment string // Azure's part of the path, if any
	identity   *identity
}

func newOpenAI(server *endpoint, model, key string, id *identity) protocol {
	o := &openAI{endpoint: server, model: model, identity: id}
	o.base = strings.TrimSuffix(o.base, "/chat/completions") // users often paste the whole URL
	if key != "" {
		o.header.Set("Authorization", "Bearer "+key)
	}
	bare := o.base == o.origin
	switch {
	case azureHost().MatchString(o.host) || strings.Contains(o.base, "/openai/deployments/") || o.hasAPIVersion():
		o.routeAzure()
		o.authorizeAzure(key)
	case o.isOpenRouter() && bare:
		o.roots = []string{o.base + "/api/v1"}
	case bare || versionSegment().MatchString(o.base):
		o.expectVersion("/v1")
	default:
		o.roots = []string{o.base, o.base + "/v1"}
	}
	return o
}

func (o *openAI) isOpenRouter() bool {
	return o.host == "openrouter.ai" || strings.HasSuffix(o.host, ".openrouter.ai")
}
func (o *openAI) hasAPIVersion() bool { return strings.Contains("&"+o.rawQuery, "&api-version=") }

// routeAzure accepts a resource's URL, its /openai/v1 or a deployment's URL.
func (o *openAI) routeAzure() {
	resource, deployment, named := strings.Cut(o.base, "/openai/deployments/")
	resource = strings.TrimSuffix(resource, "/openai")
	switch {
	case !named && versionSegment().MatchString(o.base):
		o.roots = []string{o.base}
	case !named && !o.hasAPIVersion():
		o.roots = []string{resource + "/openai/v1"}
	default:
		o.roots = []string{resource + "/openai"}
		o.deployment = "/deployments/" + cmp.Or(deployment, url.PathEscape(o.model))
		if !o.hasAPIVersion() {
			o.rawQuery = strings.TrimPrefix(o.rawQuery+"&api-version="+azureVersion, "&")
		}
	}
}

// authorizeAzure moves a key to Azure's own header. An Entra token, which is a
// JWT, stays a bearer, as does the key of a gateway that only wants an api-version.
func (o *openAI) authorizeAzure(key string) {
	isToken := strings.HasPrefix(key, "eyJ") && strings.Count(key, ".") == 2
	isAzure := azureHost().MatchString(o.host) || strings.Contains(strings.TrimPrefix(o.roots[0], o.origin), "/openai")
	if key != "" && isAzure && !isToken {
		o.header.Del("Authorization")
		o.header.Set("Api-Key", key)
	}
}

func (o *openAI) path() string { return o.deployment + "/chat/completions" }

func (o *openAI) minCachedTokens() int {
	if o.identity.rules.Load().paysForCacheWrites {
		return 1024
	}
	return 0 // older models cache automatically, at no charge
}

// wantsCompletionLimit chooses max_completion_tokens over max_tokens. Some servers
// silently ignore the newer name, whereas those that need it reject the older one. So a
// compatible server gets the older name until it rejects it. OpenRouter translates it.
func (o *openAI) wantsCompletionLimit(p *preparedRequest) bool {
	return o.host == "api.openai.com" || p.quirks.has(noMaxTokens) || p.rules.completionLimit && !o.isOpenRouter()
}

// A chatRequest adds what go-openai cannot say: a temperature of zero, empty
// content, "store": false, cache breakpoints and OpenRouter's routing.
type chatRequest struct {
	openai.ChatCompletionRequest
	Messages     []object `json:"messages"`
	Temperature  *float64 `json:"temperature,omitempty"`
	Store        *bool    `json:"store,omitempty"`
	CacheOptions object   `json:"prompt_cache_options,omitempty"`
	Provider     object   `json:"provider,omitempty"`
}

func (o *openAI) body(p *preparedRequest) any {
	chat := chatRequest{Temperature: p.temperature()}
	chat.Model = o.model
	chat.ReasoningEffort = p.effort()
	if !p.quirks.has(noStoreField) {
		chat.Store = new(false)
	}
	if system := p.system(); system != "" {
		var content any = system
		if p.marksCache() {
			content = []object{{"type": "text", "text": system, "prompt_cache_breakpoint": object{"mode": "explicit"}}}
		}
		chat.Messages = append(chat.Messages, object{"role": openai.ChatMessageRoleSystem, "content": content})
	}
	for _, m := range p.Messages {
		chat.Messages = append(chat.Messages, object{"role": m.Role, "content": m.Text})
	}
	if o.minCachedTokens() > 0 && !p.quirks.has(noCacheMarks) {
		// Otherwise every whole prompt is written to the cache, at a surcharge.
		chat.CacheOptions = object{"mode": "explicit"}
	}
	if o.wantsCompletionLimit(p) {
		chat.MaxCompletionTokens = p.MaxOutput
	} else {
		chat.MaxTokens = p.MaxOutput //nolint:staticcheck // deprecated, but the only name that some servers read
	}
	switch {
	case p.translation != nil:
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: p.schemaName(), Schema: p.translation.JSON, Strict: true},
		}
	case p.jsonMode():
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	if o.isOpenRouter() && chat.ResponseFormat != nil {
		chat.Provider = object{"require_parameters": true} // or OpenRouter may route to a provider that ignores the format
	}
	return chat
}

// A chatResponse has its own usage, because go-openai's lacks cache writes.
type chatResponse struct {
	Model   string
	Choices []openai.ChatCompletionChoice
	Usage   struct {
		Prompt        int `json:"prompt_tokens"`
		Completion    int `json:"completion_tokens"`
		Total         int `json:"total_tokens"`
		PromptDetails struct {
			Cached  int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
		CompletionDetails openai.CompletionTokensDetails `json:"completion_tokens_details"`
	}
}

func (o *openAI) answer(body []byte) (string, Usage, error) {
	var res chatResponse
	if err := o.unmarshal(body, &res); err != nil {
		return "", Usage{}, err
	}
	u := res.Usage
	used := Usage{
		Input:       u.Prompt,
		CachedInput: u.PromptDetails.Cached,
		CacheWrite:  u.PromptDetails.Written,
		Output:      u.Completion,
		Reasoning:   u.CompletionDetails.ReasoningTokens,
	}
	// xAI counts reasoning in the total, but not in completion_tokens.
	if u.Total >= u.Prompt+u.Completion+used.Reasoning || used.Reasoning > u.Completion {
		used.Output += used.Reasoning
	}
	o.identity.reveal(res.Model)
	if len(res.Choices) == 0 {
		return "", used, o.badReply("it has no choices")
	}
	choice := res.Choices[0]
	text := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	used = used.withThoughts(choice.Message.ReasoningContent, text)
	switch {
	case choice.Message.Refusal != "":
		return "", used, refused(o.sanitize(choice.Message.Refusal))
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return "", used, refused("a content filter stopped it")
	case choice.FinishReason == openai.FinishReasonLength:
		return text, used, truncated()
	case choice.FinishReason == "error", choice.FinishReason == "abort", choice.FinishReason == "" && text == "":
		return "", used, o.badReply("the model failed part-way")
	}
	return text, used, nil
}
