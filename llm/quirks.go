package llm

import (
	"fmt"
	"net/http"
	"regexp"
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
)

func (q quirks) has(some quirks) bool { return q&some != 0 }

var (
	// formPhrases show that a rejection concerns the way the schema was sent.
	formPhrases = []string{
		"schema", "response_format", "response format", "output_config", "output_format", "output format",
		"structured output", "structured_output", "tool_choice", "tool choice", "tool use", "tools",
		"json_object", "json mode", "mime", "grammar", "guided", "requested parameters",
	}
	// schemaPhrases show that it concerns only this schema, not the form.
	schemaPhrases = []string{
		"invalid schema", "invalid json schema", "conversion failed", "parse grammar",
		"too complex", "too large", "too many", "format.schema", "input_schema",
	}
	// unknownFieldPhrases show that it concerns a field, which it may not name.
	unknownFieldPhrases = []string{
		"unknown field", "unknown param", "unknown name", "unrecognized", "unsupported param", "unexpected field",
		"extra inputs", "extra fields", "additional propert",
	}
	storeField = regexp.MustCompile(`(?i)\bstore\b`)

	omitStore = lesson{quirk: noStoreField, warning: `rejects "store": false, so its server's own rules say whether requests are kept`}
)

// A lesson is what a rejection shows that a request must do without.
type lesson struct {
	quirk   quirks
	once    bool   // other requests need not
	warning string // what the model does, or empty if the user need not know
}

// lessonOf returns a quirk that would explain a rejection and that the plan does
// not yet allow for. Servers agree on no code for these, so it goes by wording.
func (p *plan) lessonOf(r *rejection) (lesson, bool) {
	if !r.blamesRequest() {
		return lesson{}, false
	}
	sendsOptionalStore := p.mayOmitStore && !p.quirks.has(noStoreField)
	switch {
	case sendsOptionalStore && r.namesStore():
		return omitStore, true
	case r.mentions("max_completion_tokens") && !p.quirks.has(noMaxTokens):
		return lesson{quirk: noMaxTokens}, true
	case r.mentions("temperature") && p.temperature() != nil:
		return lesson{quirk: noTemperature, warning: "rejects the temperature, so its default applies"}, true
	case r.mentions("prompt_cache", "cache_control") && !p.quirks.has(noCacheMarks):
		return lesson{quirk: noCacheMarks}, true
	case sendsOptionalStore && r.mentions(unknownFieldPhrases...) && !r.mentions(formPhrases...):
		return omitStore, true
	case !r.mentions(formPhrases...):
	case p.translation != nil:
		next := *p
		next.adapt(p.form.barred)
		instead := fmt.Sprintf("the form %q is used", next.form.name)
		if next.form == jsonForm {
			instead = "it goes in the prompt, in JSON mode where there is one, and answers may not follow it"
		}
		warning := fmt.Sprintf("rejects the schema in the form %q, so %s", p.form.name, instead)
		return lesson{p.form.barred, r.mentions(schemaPhrases...), warning}, true
	case p.jsonMode():
		return lesson{quirk: noJSONMode, warning: "has no JSON mode, so only the prompt asks for JSON"}, true
	}
	return lesson{}, false
}

func (r *rejection) namesStore() bool { return storeField.MatchString(r.message + " " + r.param) }

// blamesRequest reports whether a request may succeed in another shape, and has
// cost nothing in this one.
func (r *rejection) blamesRequest() bool {
	if r.mayBeBilled() || r.badKey() || r.noCredit() || r.overflow() {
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

func (c *Client) known() quirks { return quirks(c.quirks.Load()) }

func (c *Client) learn(l lesson) {
	if !l.once {
		c.quirks.Or(uint32(l.quirk))
	}
	if l.warning != "" {
		c.warn(c.model + " " + l.warning)
	}
}
