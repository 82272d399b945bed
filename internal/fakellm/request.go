package fakellm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	schemaName     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	reasoningModel = regexp.MustCompile(`^(o[134]|gpt-[56])`)
)

// A request is declared here, not borrowed from a client library, so that the
// library's mistakes are not shared. Any other parameter is rejected.
type request struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string  `json:"role"`
		Content *string `json:"content"`
	} `json:"messages"`
	MaxTokens           int      `json:"max_tokens"`
	MaxCompletionTokens int      `json:"max_completion_tokens"`
	Temperature         *float64 `json:"temperature"`
	Stream              bool     `json:"stream"`
	ResponseFormat      *struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			Strict      bool            `json:"strict"`
			Schema      json.RawMessage `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

func parseCall(body []byte) (Call, error) {
	var req request
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&req); err != nil {
		return Call{}, fmt.Errorf("cannot parse the request: %w", err)
	}
	if err := cmp.Or(req.checkParameters(), req.checkMessages()); err != nil {
		return Call{}, err
	}
	call := Call{
		Model:     req.Model,
		System:    req.textOf("system"),
		User:      req.textOf("user"),
		MaxOutput: cmp.Or(req.MaxCompletionTokens, req.MaxTokens),
		Body:      body,
	}
	if format := req.ResponseFormat; format != nil {
		call.SchemaName, call.Schema = format.JSONSchema.Name, format.JSONSchema.Schema
	}
	return call, req.checkFormat()
}

func (r *request) checkParameters() error {
	reasons := reasoningModel.MatchString(r.Model)
	switch {
	case r.Model == "":
		return errors.New("the model parameter is missing")
	case r.Stream:
		return errors.New("this server does not stream")
	case r.MaxTokens < 0 || r.MaxCompletionTokens < 0:
		return errors.New("the token limit must be positive")
	case r.MaxTokens > 0 && (reasons || r.MaxCompletionTokens > 0):
		return errors.New("'max_tokens' is not supported here; use 'max_completion_tokens' instead")
	case reasons && r.Temperature != nil && *r.Temperature != 1:
		return errors.New("this model supports only the default 'temperature'")
	}
	return nil
}

func (r *request) checkMessages() error {
	if len(r.Messages) == 0 {
		return errors.New("'messages' is empty")
	}
	for i, m := range r.Messages {
		if m.Role != "system" && m.Role != "user" && m.Role != "assistant" {
			return fmt.Errorf("'messages[%d].role' cannot be %q", i, m.Role)
		}
		if m.Content == nil {
			return fmt.Errorf("'messages[%d].content' must be a string", i)
		}
	}
	return nil
}

func (r *request) checkFormat() error {
	format := r.ResponseFormat
	if format == nil || format.Type == "text" {
		return nil
	}
	if format.Type != "json_schema" {
		return fmt.Errorf("'response_format.type' cannot be %q", format.Type)
	}
	s := format.JSONSchema
	if !schemaName.MatchString(s.Name) {
		return fmt.Errorf("'response_format.json_schema.name' must match %s", schemaName)
	}
	if !s.Strict {
		return nil
	}
	if err := checkStrict(s.Schema); err != nil {
		return fmt.Errorf("invalid schema for response_format '%s': %w", s.Name, err)
	}
	return nil
}

func (r *request) textOf(role string) string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, *m.Content)
		}
	}
	return strings.Join(texts, "\n")
}
