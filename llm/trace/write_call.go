package trace

// This file describes a call as a span.

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"irisd/internal/source/secret"
	"irisd/llm"
)

// masked returns the call with no secret in any text that reaches a span.
func (c Call) masked(known []string) Call {
	// Names get the lighter masking, since a model's name may look like a secret.
	for _, name := range []*string{&c.Provider, &c.Model, &c.SchemaName, &c.Name} {
		*name = secret.Mask(*name, known...)
	}
	texts := []*string{&c.System, &c.Output, &c.Error}
	c.Messages = slices.Clone(c.Messages)
	for i := range c.Messages {
		texts = append(texts, &c.Messages[i].Text)
	}
	for _, text := range texts {
		*text = secret.MaskText(*text, known...)
	}
	c.Schema = secret.MaskSchema(c.Schema, known...)
	if !parse(string(c.Schema)).IsObject() {
		c.Schema = nil
	}
	return c
}

// span describes a call as its provider's own instrumentor would.
func (c Call) span() *span {
	a := attributes{keyKind: "LLM", keyProvider: c.Provider, keySystem: c.Provider, keyModel: c.Model, keySchemaName: c.SchemaName}
	if c.Provider == gemini {
		a[keyProvider] = "google"
		a[keySystem] = ""
	}
	c.describeParameters(a)
	c.describeMessages(a)
	for key, n := range map[string]int{
		keyInputTokens: c.Usage.Input, keyCacheRead: c.Usage.CachedInput, keyCacheWrite: c.Usage.CacheWrite,
		keyOutputTokens: c.Usage.Output, keyReasoning: c.Usage.Reasoning,
		"llm.token_count.total": c.Usage.Input + c.Usage.Output,
	} {
		if n > 0 {
			a[key] = strconv.Itoa(n)
		}
	}
	maps.DeleteFunc(a, func(_, value string) bool { return value == "" })

	end := cmp.Or(c.End, c.Start, time.Now())
	return &span{
		traceID: idOrNew(c.TraceID, traceIDSize), id: idOrNew(c.SpanID, spanIDSize), name: cmp.Or(c.Name, c.SchemaName, "completion"),
		start: uint64(cmp.Or(c.Start, end).UnixNano()), end: uint64(end.UnixNano()),
		failed: c.Error != "", failure: c.Error, attributes: a,
	}
}

func (c Call) describeParameters(a attributes) {
	p := object{"model": c.Model}
	if t := c.Temperature; t != nil && !math.IsNaN(*t) && !math.IsInf(*t, 0) {
		p["temperature"] = *t
	}
	if c.MaxOutput > 0 {
		names := map[string]string{openAI: "max_completion_tokens", gemini: "max_output_tokens"}
		p[cmp.Or(names[c.Provider], "max_tokens")] = c.MaxOutput
	}
	if c.Provider == gemini && (c.Schema != nil || c.Form == formJSON) && c.Form != formTool {
		p["response_mime_type"] = "application/json"
	}
	switch {
	case c.Form == formJSON:
		a[keyPromptSchema] = string(c.Schema)
		if c.Provider != gemini && c.Provider != anthropic {
			p["response_format"] = object{"type": "json_object"}
		}
	case c.Schema == nil:
	case c.Form == formTool:
		p["tool_choice"] = object{"type": "tool", "name": c.answerName()}
		a["llm.tools.0.tool.json_schema"] = marshal(object{"name": c.answerName(), "input_schema": c.Schema})
	case c.Form == formOpenAPI:
		p["response_schema"] = c.Schema
	case c.Provider == gemini:
		p["response_json_schema"] = c.Schema
	case c.Provider == anthropic:
		p["output_config"] = object{"format": object{"type": "json_schema", "schema": c.Schema}}
	default:
		named := object{"name": c.answerName(), "strict": true, "schema": c.Schema}
		p["response_format"] = object{"type": "json_schema", "json_schema": named}
	}
	a[keyParameters] = marshal(p)
}

func (c Call) answerName() string { return cmp.Or(c.SchemaName, "answer") }

func (c Call) describeMessages(a attributes) {
	messages := c.Messages
	if c.System != "" {
		messages = slices.Concat([]llm.Message{{Role: "system", Text: c.System}}, messages)
	}
	for i, m := range messages {
		prefix := fmt.Sprintf("llm.input_messages.%d.message.", i)
		a[prefix+"role"] = m.Role
		a[prefix+"content"] = m.Text
		// Viewers show the input in their lists of spans, so it is the last message.
		a[keyInput] = m.Text
		a["input.mime_type"] = "text/plain"
	}
	if c.Output == "" {
		return
	}
	a[keyOutput] = c.Output
	a["output.mime_type"] = "text/plain"
	if json.Valid([]byte(c.Output)) {
		a["output.mime_type"] = "application/json"
	}
	const prefix = "llm.output_messages.0.message."
	a[prefix+"role"] = "assistant"
	if c.Form == formTool && c.Schema != nil {
		a[prefix+"tool_calls.0.tool_call.function.name"] = c.answerName()
		a[prefix+"tool_calls.0.tool_call.function.arguments"] = c.Output
	} else {
		a[prefix+"content"] = c.Output
	}
}

// idOrNew returns id if it is size bytes in hexadecimal, not all zero.
func idOrNew(id string, size int) string {
	if raw, err := hex.DecodeString(id); err == nil && len(raw) == size && strings.Trim(id, "0") != "" {
		return hex.EncodeToString(raw)
	}
	raw := make([]byte, size)
	rand.Read(raw)
	return hex.EncodeToString(raw)
}
