package trace

// This file reads a call from the attributes of its span.

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"irisd/llm"
)

func readCall(s *span) Call {
	a := s.attributes
	c := Call{
		TraceID: s.traceID, SpanID: s.id, Name: s.name, Start: timeOf(s.start), End: timeOf(s.end),
		Usage: llm.Usage{
			Input:       a.count(keyInputTokens, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
			CachedInput: a.count(keyCacheRead, "gen_ai.usage.cache_read.input_tokens"),
			CacheWrite:  a.count(keyCacheWrite, "gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation.input_tokens"),
			Output:      a.count(keyOutputTokens, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
			Reasoning:   a.count(keyReasoning),
		},
	}
	if s.failed {
		c.Error = cmp.Or(s.failure, a["error.type"], "the call failed")
	}
	if text := a[keyParameters]; text != "" && text != hidden && !parse(text).IsObject() {
		c.warn("%s is not a JSON object of a usable size; a limit on the length of attributes may have cut it", keyParameters)
	}
	r := readRequest(a)
	c.Model = cmp.Or(a.first(keyModel, "llm.request.model_name", "gen_ai.request.model", "gen_ai.response.model"),
		r.get("model", "model_name").Str)
	c.Provider = providerOf(a, c.Model)
	if c.Provider == gemini {
		c.Model = modelFolder.ReplaceAllString(c.Model, "")
	}
	temperature := cmp.Or(r.get("temperature").Raw, a["gen_ai.request.temperature"])
	if t, err := strconv.ParseFloat(temperature, 64); err == nil && json.Valid([]byte(temperature)) {
		c.Temperature = &t
	}
	limit := r.get("max_completion_tokens", "max_output_tokens", "maxOutputTokens", "max_tokens", "maxTokens")
	c.MaxOutput = cmp.Or(int(max(limit.Int(), 0)), a.count("gen_ai.request.max_tokens"))

	found := findSchema(a, r)
	c.Form = found.form
	c.SchemaName = cmp.Or(found.name, a[keySchemaName])
	c.readInput(a, r)
	c.readOutput(a)
	c.adoptSchema(found)
	return c
}

// modelFolder matches what precedes a model's own name in Google's resource names.
var modelFolder = regexp.MustCompile(`^(.*/)?models/`)

// providerOf names whose API a call used, whichever cloud served it.
func providerOf(a attributes, model string) string {
	names := []string{
		strings.ToLower(a.first(keyProvider, "gen_ai.provider.name")),
		strings.ToLower(a.first(keySystem, "gen_ai.system")),
	}
	has := func(text string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	said := strings.TrimSpace(strings.Join(names, " "))
	model = strings.ToLower(model)
	switch {
	case has(said, "anthropic"), has(model, "claude") && !has(said, "openai"):
		return anthropic
	case has(said, "google", "gemini", "vertex", "gcp"):
		return gemini
	case has(said, "openai", "azure"), openAIModel.MatchString(model) && said == "":
		return openAI
	case has(model, "gemini"):
		return gemini
	}
	return cmp.Or(names...)
}

var openAIModel = regexp.MustCompile(`(^|/)(gpt-|o\d)`)

// A request is the objects that may hold a call's parameters, best first.
type request []gjson.Result

func readRequest(a attributes) (r request) {
	objects := []gjson.Result{parse(a[keyParameters])}
	// The input is either the whole request, or a prompt that happens to be JSON.
	input := parse(a[keyInput])
	if a["input.mime_type"] != "text/plain" && field(input, "messages", "contents", "model").Exists() {
		objects = append(objects, input)
	}
	for _, o := range objects {
		r = append(r, o)
		for _, name := range []string{"generation_config", "generationConfig", "config", "inferenceConfig", "extra_body", "kwargs"} {
			if inner := o.Get(name); inner.IsObject() {
				r = append(r, inner)
			}
		}
	}
	return r
}

// get returns the first value at any of the paths.
func (r request) get(paths ...string) gjson.Result {
	for _, o := range r {
		if found := field(o, paths...); found.Exists() {
			return found
		}
	}
	return gjson.Result{}
}
