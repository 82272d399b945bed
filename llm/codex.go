package llm

// This file runs Codex for one turn, with "codex exec".

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pelletier/go-toml/v2"

	"irisd/internal/text/lazy"
)

var (
	codexBilling = lazy.Regexp(`^(CODEX_API_KEY|OPENAI_API_KEY|OPENAI_BASE_URL)$`)

	// The user's MCP servers, hooks and providers are in the configuration that is ignored.
	codexFlags = []string{
		"exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check", "--sandbox", "read-only",
	}
	// Codex has no one switch for its tools. These are given as settings and not with
	// --disable, which fails for a feature that the installed version lacks.
	codexFeaturesOff = []string{
		"shell_tool", "unified_exec", "shell_snapshot", "code_mode", "code_mode_only", "view_image", "image_generation",
		"standalone_web_search", "apps", "plugins", "hooks", "memories", "goals", "multi_agent", "multi_agent_v2",
		"tool_suggest", "request_permissions_tool",
	}
	// These leave out forced_login_method, which would delete a sign-in with an API key.
	codexSettings = []string{
		`web_search="disabled"`, `approval_policy="never"`, `history.persistence="none"`, "project_doc_max_bytes=0",
		"skills.include_instructions=false", "tools.update_plan.enabled=false", "include_environment_context=false",
		"include_permissions_instructions=false", "include_apps_instructions=false",
	}
	// codexToolItems are the items of a turn that reached beyond its prompt.
	codexToolItems = []string{"command_execution", "mcp_tool_call", "collab_tool_call", "web_search"}
)

type codex struct {
	agent
	signInChecked atomic.Bool
}

func newCodex(p *program) driver { return &codex{agent: newAgent(p, "codex login", codexBilling())} }

func (c *codex) ask(ctx context.Context, req *preparedRequest, scratch string) (string, Usage, error) {
	c.warnOfWithheld()
	if err := c.checkSignIn(ctx, scratch); err != nil {
		return "", Usage{}, err
	}
	args, err := c.arguments(req, scratch)
	if err != nil {
		return "", Usage{}, err
	}
	f, err := c.run(ctx, scratch, args, []byte(conversation(req.Messages)))
	if err != nil {
		return "", Usage{}, err
	}
	return c.read(f)
}

// checkSignIn asks how Codex is signed in, since a turn does not say who pays for it.
func (c *codex) checkSignIn(ctx context.Context, scratch string) error {
	if c.signInChecked.Load() {
		return nil
	}
	f, err := c.run(ctx, scratch, []string{"login", "status"}, nil)
	if err != nil {
		return err
	}
	switch status := string(f.stdout) + string(f.stderr); {
	case strings.Contains(status, "Not logged in"):
		return c.signedOut()
	case strings.Contains(status, "API key"):
		c.warnOfKey()
	case !strings.Contains(status, "ChatGPT"):
		c.warnOfBilling(c.name + " does not say that it is signed in with ChatGPT, so requests may be billed; check with codex login status")
	}
	c.signInChecked.Store(true)
	return nil
}

func (c *codex) arguments(req *preparedRequest, scratch string) ([]string, error) {
	system, err := c.writeFile(scratch, "system.txt", instructions(req))
	if err != nil {
		return nil, err
	}
	// A string of JSON is also one of TOML.
	settings := append(slices.Clone(codexSettings), "model_instructions_file="+string(encode(system)))
	for _, feature := range codexFeaturesOff {
		settings = append(settings, "features."+feature+"=false")
	}
	if effort := c.config.agentEffort(); effort != "" {
		settings = append(settings, "model_reasoning_effort="+string(encode(effort)))
	}
	if store := c.credentialStore(); store != "" {
		settings = append(settings, "cli_auth_credentials_store="+string(encode(store)))
	}
	args := slices.Clone(codexFlags)
	for _, setting := range settings {
		args = append(args, "--config", setting)
	}
	if c.model != "" {
		args = append(args, "--model", c.model)
	}
	if req.translation != nil {
		schema, err := c.writeFile(scratch, "schema.json", req.translation.JSON)
		if err != nil {
			return nil, err
		}
		args = append(args, "--output-schema", schema)
	}
	return append(args, "-"), nil
}

// credentialStore returns where the user has told Codex to keep its sign-in, or "".
// It is the one setting of theirs that must hold, or a sign-in in a keyring is not found.
func (c *codex) credentialStore() string {
	home := cmp.Or(getenv(c.environ, "HOME"), getenv(c.environ, "USERPROFILE"))
	folder := cmp.Or(getenv(c.environ, "CODEX_HOME"), filepath.Join(home, ".codex"))
	if !filepath.IsAbs(folder) {
		return ""
	}
	var settings struct {
		Store string `toml:"cli_auth_credentials_store"`
	}
	data, err := os.ReadFile(filepath.Join(folder, "config.toml"))
	if err != nil || toml.Unmarshal(data, &settings) != nil {
		return ""
	}
	return settings.Store
}

// A codexEvent holds the fields that matter of any line of output.
type codexEvent struct {
	Type    string
	Message string                      // of "error"
	Error   struct{ Message string }    // of "turn.failed"
	Item    struct{ Type, Text string } // of "item.started" and "item.completed"
	Usage   struct {                    // of "turn.completed"
		Input      int `json:"input_tokens"`
		CacheRead  int `json:"cached_input_tokens"`
		CacheWrite int `json:"cache_write_input_tokens"`
		Output     int `json:"output_tokens"`
		Reasoning  int `json:"reasoning_output_tokens"`
	}
}

func (c *codex) read(f *finished) (text string, used Usage, err error) {
	var failure, tool string
	completed := false
	for event := range events[codexEvent](f.stdout) {
		switch {
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			text = event.Item.Text
		case slices.Contains(codexToolItems, event.Item.Type):
			tool = event.Item.Type
		case event.Type == "error", event.Type == "turn.failed":
			// An error may only announce a retry, after which the turn completes.
			failure = cmp.Or(event.Error.Message, event.Message, failure)
		case event.Type == "turn.completed":
			completed = true
			u := event.Usage
			used = Usage{Input: u.Input, CachedInput: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output, Reasoning: u.Reasoning}
		}
	}
	switch {
	case tool != "":
		// The answer could hold what the tool read, which was never masked.
		return "", used, fmt.Errorf("%w: %s used a tool (%s) although its tools were switched off, so its answer is discarded; "+
			"check for settings that your administrator enforces, or use another model", ErrUnavailable, c.name, tool)
	case completed:
		return text, used, nil
	case strings.Contains(failure, "flagged"):
		return "", used, refused(c.quote(failure))
	case failure != "":
		return "", used, c.explain(failure, c.quote(failure))
	}
	return "", used, c.explainExit(f)
}
