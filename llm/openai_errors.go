package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Codes and types of error, and phrases for the servers that give neither.
var (
	noCreditCodes = []string{
		"insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
		"project_spend_limit_exceeded", "organization_usage_limit_exceeded",
	}
	overflowCodes   = []string{"context_length_exceeded", "exceed_context_size_error", "string_above_max_length"}
	overflowPhrases = []string{"maximum context length", "context size", "context window", "prompt is too long", "request too large"}
	refusalCodes    = []string{"content_filter", "content_policy_violation", "invalid_prompt"}
	noModelCodes    = []string{"model_not_found", "DeploymentNotFound"}
)

// A rejection is a failure that a chat completions server reported.
type rejection struct {
	status              int
	header              http.Header
	code, kind, message string
	webPage             bool
}

// Error leaves out the server's words, which may repeat a secret.
func (r *rejection) Error() string { return fmt.Sprintf("HTTP %d", r.status) }

// rejectionIn returns the failure in a response, or nil. OpenAI puts an object
// under "error"; other servers put a string there, or the object's fields at the
// top level, or send plain text, and some do so with HTTP 200.
func rejectionIn(res response) *rejection {
	var fields map[string]any
	isJSON := json.Unmarshal(res.body, &fields) == nil
	webPage := bytes.HasPrefix(bytes.TrimSpace(res.body), []byte("<"))
	succeeded := res.status/100 == 2
	if succeeded && fields["error"] == nil && !webPage {
		return nil
	}
	if inner, ok := fields["error"].(map[string]any); ok {
		fields = inner
	}
	text := func(name string) string { s, _ := fields[name].(string); return s }
	r := &rejection{
		status: res.status, header: res.header, webPage: webPage,
		code: text("code"), kind: text("type"), message: cmp.Or(text("message"), text("error"), text("detail")),
	}
	if !isJSON && !webPage {
		r.message = string(res.body)
	}
	if status, ok := fields["code"].(float64); ok && succeeded && status >= 400 && status < 600 {
		r.status = int(status)
	}
	return r
}

func (r *rejection) hasCode(codes ...string) bool {
	return slices.Contains(codes, r.code) || slices.Contains(codes, r.kind)
}

func (r *rejection) mentions(phrases ...string) bool {
	message := strings.ToLower(r.message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// wantsNewLimit reports whether the server asks for max_completion_tokens.
func (r *rejection) wantsNewLimit() bool {
	return r.status == http.StatusBadRequest && r.mentions("max_completion_tokens") && !r.mentions(overflowPhrases...)
}

// wrongAddress reports whether something other than a chat endpoint answered.
func (r *rejection) wrongAddress() bool {
	return r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed || r.status == http.StatusNotImplemented ||
		r.status/100 == 3 || r.status/100 == 2 && (r.webPage || r.mentions("unexpected endpoint"))
}

func (r *rejection) mayPass() bool {
	if verdict := r.header.Get("X-Should-Retry"); verdict == "true" || verdict == "false" {
		return verdict == "true"
	}
	switch r.status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	case http.StatusOK:
		return !r.hasCode("invalid_request_error")
	}
	return r.status >= http.StatusInternalServerError
}

func (o *openAI) explainRejection(r *rejection) error {
	said := r.Error()
	if message := o.quote(r.message); message != "" {
		said += ": " + message
	}
	switch {
	case r.status == http.StatusUnauthorized || r.hasCode("invalid_api_key"):
		// The server's words are left out, because they quote part of the key.
		return fmt.Errorf("%w: the API key is missing or wrong for %s (%w); set OPENAI_API_KEY to a valid one", ErrUnavailable, o.base, r)
	case r.status == http.StatusPaymentRequired || r.hasCode(noCreditCodes...):
		return fmt.Errorf("%w: the account at %s is out of credit (%s); add credit or raise its spending limit", ErrUnavailable, o.base, said)
	case r.status == http.StatusRequestEntityTooLarge || r.hasCode(overflowCodes...) || r.mentions(overflowPhrases...):
		return fmt.Errorf("%w (%s); send less, or use a model with a larger context", ErrOverflow, said)
	case r.hasCode(refusalCodes...) || r.status == http.StatusForbidden && r.mentions("flagged"):
		return fmt.Errorf("%w (%s); try another model", ErrRefused, said)
	case r.hasCode(noModelCodes...) || r.mentions("not a valid model") || r.status == http.StatusNotFound && r.mentions("model"):
		return fmt.Errorf("%w: %s does not offer %q (%s); check the model's name", ErrUnavailable, o.base, o.model, said)
	case r.status == http.StatusForbidden:
		return fmt.Errorf("%w: %s denies access (%s); check that the key in OPENAI_API_KEY may use %s", ErrUnavailable, o.base, said, o.model)
	case r.wrongAddress():
		return fmt.Errorf("%w: %s serves no chat completions (%s); check the base URL, which usually ends in /v1", ErrUnavailable, o.base, said)
	case !r.mayPass():
		return fmt.Errorf("%s rejected the request (%s); check that %s supports what was asked, such as JSON schemas", o.base, said, o.model)
	}
	failure := &transient{
		cause:    fmt.Sprintf("%s failed (%s)", o.base, said),
		advice:   "try again later",
		hint:     waitHint(r.header, time.Now()),
		rejected: true,
	}
	if r.status == http.StatusTooManyRequests {
		failure.cause = fmt.Sprintf("%s is limiting requests (%s)", o.base, said)
		failure.advice = "send fewer at once, or try again later"
	}
	return failure
}
