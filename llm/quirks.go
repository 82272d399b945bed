package llm

// This file works out from a rejection which parameter a server does not take.

import (
	"fmt"
	"net/http"

	"irisd/internal/text/lazy"
)

// quirks is a set of things that a server does not take.
type quirks uint32

const (
	noNative quirks = 1 << iota
	noTool
	noOpenAPI
	noJSONMode
	noMaxTokens // it wants max_completion_tokens
	noTemperature
	noCacheMarks
	noStoreField
	noEffortNone
	noEffortMinimal
	noEffortAboveHigh
	noEffort
)

func (q quirks) has(some quirks) bool { return q&some != 0 }

var (
	// formPhrases show that a rejection concerns the way the schema was sent.
	formPhrases = []string{
		"schema", "response_format", "response format", "output_config", "output_format", "output format",
		"structured output", "structured_output", "tool_choice", "tool choice", "tool use", "tools",
		"json_object", "json mode", "mime", "grammar", "guided", "requested parameters",
	}
	// schemaPhrases show that a rejection concerns only this schema, not its form.
	schemaPhrases = []string{
		"invalid schema", "invalid json schema", "conversion failed", "parse grammar",
		"too complex", "too large", "too many", "format.schema", "input_schema",
	}
	// unknownFieldPhrases show that a rejection concerns a field, perhaps unnamed.
	unknownFieldPhrases = []string{
		"unknown field", "unknown param", "unknown name", "unrecognized", "unsupported param", "unexpected field",
		"extra inputs", "extra fields", "additional propert",
	}
	storeField = lazy.Regexp(`(?i)\bstore\b`)

	omitStore = workaround{quirk: noStoreField, warning: `rejects "store": false, so its server's own rules say whether requests are kept`}
)

// A workaround is a change that may get a rejected request accepted.
type workaround struct {
	quirk   quirks
	once    bool   // whether it is for this request only
	warning string // follows the model's name; empty if the user need not know
}

// workaroundFor returns a workaround for a rejection that the request has not
// tried yet. Servers share no codes for these faults, so it reads their messages.
func (p *preparedRequest) workaroundFor(r *rejection) (workaround, bool) {
	if !r.blamesRequest() {
		return workaround{}, false
	}
	sendsOptionalStore := p.mayOmitStore && !p.quirks.has(noStoreField)
	switch {
	case sendsOptionalStore && r.namesStore():
		return omitStore, true
	case r.mentions("max_completion_tokens") && !p.quirks.has(noMaxTokens):
		return workaround{quirk: noMaxTokens}, true
	case r.mentions("temperature") && p.temperature() != nil:
		return workaround{quirk: noTemperature, warning: "rejects the temperature, so its default applies"}, true
	case r.mentions("prompt_cache", "cache_control") && !p.quirks.has(noCacheMarks):
		return workaround{quirk: noCacheMarks}, true
	case p.effort() != "" && r.mentions(effortPhrases...) && !r.mentions(schemaPhrases...):
		return p.nextEffort(), true
	case sendsOptionalStore && r.mentions(unknownFieldPhrases...) && !r.mentions(formPhrases...):
		return omitStore, true
	case p.effort() != "" && r.mentions(unknownFieldPhrases...) && !r.mentions(formPhrases...):
		return omitEffort, true
	case p.effort() != "" && r.mentions("requested parameters"): // OpenRouter does not say which
		return omitEffort, true
	case !r.mentions(formPhrases...):
	case p.translation != nil:
		next := *p
		next.adapt(p.form.ruledOutBy)
		instead := fmt.Sprintf("the form %q is used", next.form.name)
		if next.form == jsonForm {
			instead = "it goes in the prompt, in JSON mode where there is one, and answers may not follow it"
		}
		warning := fmt.Sprintf("rejects the schema in the form %q, so %s", p.form.name, instead)
		return workaround{quirk: p.form.ruledOutBy, once: r.mentions(schemaPhrases...), warning: warning}, true
	case p.jsonMode():
		return workaround{quirk: noJSONMode, warning: "has no JSON mode, so only the prompt asks for JSON"}, true
	}
	return workaround{}, false
}

func (r *rejection) namesStore() bool { return storeField().MatchString(r.message + " " + r.param) }

// blamesRequest reports whether the rejection was free, and the request may
// succeed with other parameters.
func (r *rejection) blamesRequest() bool {
	if r.mayBeBilled() || r.badKey() || r.noCredit() || r.accountFault() != "" || r.queueFull() || r.overflow() {
		return false
	}
	switch r.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusNotImplemented:
		return true
	case http.StatusNotFound: // OpenRouter, when no provider takes the parameters
		return r.mentions("no endpoints found")
	case http.StatusInternalServerError: // llama.cpp and Ollama
		return r.mentions("response_format", "json_schema", "json schema", "parse grammar")
	}
	return false
}

func (c *Client) knownQuirks() quirks { return quirks(c.quirks.Load()) }

// adopt warns of a workaround, and applies it to later requests too.
func (c *Client) adopt(w workaround) {
	if !w.once {
		c.quirks.Or(uint32(w.quirk))
	}
	if w.warning != "" {
		c.warn(c.model + " " + w.warning)
	}
}
