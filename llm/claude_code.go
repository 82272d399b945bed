package llm

// This file runs Claude Code for one turn. Its flags and events are those that
// the Claude Agent SDK uses.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/text/lazy"
)

const (
	// maxArgumentBytes is below Linux's limit on one argument.
	maxArgumentBytes = 120 << 10
	// claudeSteps bounds the turns for a structured answer. That is a call of a built-in tool, and
	// Claude Code counts the step after it as a turn too. The third allows for one correction.
	claudeSteps = 3
	// minClaudeOutput leaves room for an answer beside the 1,024 tokens that thinking needs.
	minClaudeOutput = 2048
)

var (
	claudeBilling = lazy.Regexp(`^ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL|PROFILE)$|^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)$`)

	// claudeOverrides are variables that would overrule the flags, or make Claude
	// Code act as part of a session that irisd was started from.
	claudeOverrides = []string{"CLAUDECODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_EFFORT_LEVEL"}

	// claudeFlags leave Claude Code with no tools, instructions, hooks, servers or
	// history. Its flag --bare would do much of that, but ignores a subscription.
	claudeFlags = []string{
		"--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--tools", "", "--safe-mode", "--setting-sources=", "--strict-mcp-config", "--disable-slash-commands",
		"--no-session-persistence",
	}
)

type claudeCode struct{ agent }

func newClaudeCode(p *program) driver {
	a := newAgent(p, "claude auth login", claudeBilling())
	p.environ = slices.DeleteFunc(p.environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(claudeOverrides, name)
	})
	// Without this, an @path in source would attach that file of the user's. Versions
	// since 2.1.248 are also told so by client_composed.
	p.environ = append(p.environ, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	return claudeCode{a}
}

func (c claudeCode) ask(ctx context.Context, req *preparedRequest, scratch string) (string, Usage, error) {
	c.warnOfWithheld()
	args, err := c.arguments(req, scratch)
	if err != nil {
		return "", Usage{}, err
	}
	message := object{
		"type":               "user",
		"message":            object{"role": "user", "content": conversation(req.Messages)},
		"parent_tool_use_id": nil,
		"client_composed":    true,
	}
	var variables []string
	if req.MaxOutput > 0 {
		variables = append(variables, "CLAUDE_CODE_MAX_OUTPUT_TOKENS="+strconv.Itoa(max(req.MaxOutput, minClaudeOutput)))
	}
	f, err := c.run(ctx, scratch, args, append(encode(message), '\n'), variables...)
	if err != nil {
		return "", Usage{}, err
	}
	return c.read(f)
}

func (c claudeCode) arguments(req *preparedRequest, scratch string) ([]string, error) {
	system, err := c.writeFile(scratch, "system.txt", instructions(req))
	if err != nil {
		return nil, err
	}
	args := append(slices.Clone(claudeFlags), "--system-prompt-file", system)
	if c.model != "" {
		args = append(args, "--model", c.model)
	}
	if effort := c.config.agentEffort(); effort != "" {
		if asked := c.config.Effort; asked != "" && asked != effort {
			c.client.warn(fmt.Sprintf("%s has no effort %q, so it is given %q", c.name, asked, effort))
		}
		args = append(args, "--effort", effort)
	}
	if req.translation == nil {
		return append(args, "--max-turns", "1"), nil
	}
	if len(req.translation.JSON) > maxArgumentBytes {
		return nil, fmt.Errorf("the schema is too large for an argument of %s; send it in the form \"json\"", c.name)
	}
	return append(args, "--max-turns", strconv.Itoa(claudeSteps), "--json-schema", string(req.translation.JSON)), nil
}

// A claudeEvent holds the fields that matter of any line of output.
type claudeEvent struct {
	Type, Subtype string

	APIKeySource string // of "system"
	Error        string // of "assistant"
	RateLimit    struct {
		Status         string
		IsUsingOverage bool
	} `json:"rate_limit_info"`

	// The rest are of "result".
	IsError          bool `json:"is_error"`
	Result           string
	StructuredOutput json.RawMessage `json:"structured_output"`
	Errors           []string
	StopReason       string `json:"stop_reason"`
	TerminalReason   string `json:"terminal_reason"`
	Usage            struct {
		Input      int `json:"input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		Output     int `json:"output_tokens"`
	}
	ModelUsage map[string]struct {
		InputTokens, CacheReadInputTokens, CacheCreationInputTokens, OutputTokens, ThinkingTokens int
	}
}

// used prefers the usage by model, which also counts thinking, and the calls that
// Claude Code makes beside the turn.
func (e claudeEvent) used() Usage {
	used := Usage{}
	for _, m := range e.ModelUsage {
		used.add(Usage{
			Input: m.InputTokens, CachedInput: m.CacheReadInputTokens, CacheWrite: m.CacheCreationInputTokens,
			Output: m.OutputTokens, Reasoning: m.ThinkingTokens,
		})
	}
	if used == (Usage{}) {
		used = Usage{Input: e.Usage.Input, CachedInput: e.Usage.CacheRead, CacheWrite: e.Usage.CacheWrite, Output: e.Usage.Output}
	}
	used.Input += used.CachedInput + used.CacheWrite // Anthropic counts them apart
	return used
}

func (c claudeCode) read(f *finished) (string, Usage, error) {
	var result claudeEvent
	var code string // of the last failure
	for event := range events[claudeEvent](f.stdout) {
		switch event.Type {
		case "system":
			if !slices.Contains([]string{"", "none", "oauth"}, event.APIKeySource) {
				c.warnOfKey()
			}
		case "rate_limit_event":
			if event.RateLimit.IsUsingOverage {
				c.warnOfBilling(c.name + " has used up your plan's allowance, and is drawing on paid usage credits; interrupt irisd to stop that")
			} else if event.RateLimit.Status == "rejected" {
				code = "rate_limit"
			}
		case "assistant":
			code = cmp.Or(event.Error, code)
		case "result":
			result = event
		}
	}
	if result.Type == "" {
		return "", Usage{}, c.explainExit(f)
	}
	used := result.used()
	switch {
	case result.StopReason == "refusal":
		return "", used, refused("refusal")
	case result.IsError || result.Subtype != "success":
		return "", used, c.failure(result, code)
	case len(result.StructuredOutput) > 0 && string(result.StructuredOutput) != "null":
		return string(result.StructuredOutput), used, nil
	case result.StopReason == "max_tokens":
		return result.Result, used, truncated()
	}
	return result.Result, used, nil
}

func (c claudeCode) failure(result claudeEvent, code string) error {
	words := cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype)
	said := c.quote(words)
	if result.TerminalReason == "prompt_too_long" {
		return tooLong(said)
	}
	switch code {
	case "rate_limit", "billing_error":
		return c.usageLimit(said)
	case "authentication_failed":
		return c.signedOut()
	case "oauth_org_not_allowed", "account_on_hold", "verification_required", "cloud_credential_error":
		return fmt.Errorf("%w: %s may not use this account (%s); start claude to see what it needs", ErrUnavailable, c.name, said)
	case "model_not_found":
		return c.noModel(said)
	case "max_output_tokens":
		return truncated()
	case "overloaded", "server_error":
		return c.busy(said)
	}
	return c.explain(words, said)
}
