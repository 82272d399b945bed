package llm

// This file finds out how many tokens a model's context holds.

import (
	"cmp"
	"context"
	"strconv"

	"irisd/internal/text/lazy"
)

// smallestContext is the least that a user may configure.
const smallestContext = 2048

// statedContext finds the size in an overflow's message, as worded by OpenAI, vLLM and
// OpenRouter; LM Studio; llama.cpp; and Anthropic.
var statedContext = lazy.Regexp(`(?i)(?:maximum context length (?:is|of) |context length of only |context size \(|\d(?: tokens)? > )(\d{3,8})\b`)

// LikelyContext returns the size of the model's context as far as it is known without
// asking a server, or else 0.
func (cfg Config) LikelyContext() int {
	if cfg.IsOllama() {
		return cmp.Or(cfg.Context, ollamaContext)
	}
	return cfg.Context
}

// ContextSize asks the server for the size of the model's context, which is free. It
// returns 0 for a server that cannot be asked.
func (c *Client) ContextSize(ctx context.Context) (size int, err error) {
	server, canSay := c.transport.(*ollama)
	if !canSay {
		return 0, nil
	}
	err = c.retryStep(ctx, func(ctx context.Context) error {
		model, err := server.describe(ctx)
		if err == nil {
			size = model.context
		}
		return err
	})
	return size, err
}

// A ContextError is an [ErrOverflow] for which the server stated its context.
type ContextError struct {
	error
	// Tokens is the most that a prompt and its answer may have together.
	Tokens int
}

func (e ContextError) Unwrap() error { return e.error }

// withStatedContext adds to an overflow the size that the server's message states, if any.
func withStatedContext(overflow error, message string) error {
	match := statedContext().FindStringSubmatch(message)
	if match == nil {
		return overflow
	}
	size, _ := strconv.Atoi(match[1]) // it is a few digits
	return ContextError{error: overflow, Tokens: size}
}
