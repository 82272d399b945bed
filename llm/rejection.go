package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Statuses that net/http has no name for.
const (
	statusProxyTimeout = 524 // Cloudflare
	statusOverloaded   = 529 // Anthropic
)

// Codes and types of error, and phrases for the servers that give neither.
var (
	badKeyCodes   = []string{"invalid_api_key", "authentication_error", "API_KEY_INVALID", "UNAUTHENTICATED"}
	noCreditCodes = []string{
		"insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
		"project_spend_limit_exceeded", "organization_usage_limit_exceeded", "billing_hard_limit_reached",
		"billing_error", "enforced_spend_limit_reached",
	}
	noCreditPhrases = []string{"credit balance", "api usage limits", "spend limit", "spending cap", "credits are depleted"}
	overflowCodes   = []string{"context_length_exceeded", "exceed_context_size_error", "string_above_max_length"}
	overflowPhrases = []string{
		"maximum context length", "context size", "context window", "context limit", "maximum model length",
		"exceeds the context length", "prompt is too long", "request too large", "input token count", "payload size exceeds",
	}
	refusalCodes = []string{"content_filter", "content_policy_violation", "invalid_prompt"}
	noModelCodes = []string{"model_not_found", "DeploymentNotFound"}
)

// A rejection is a failure that a server reported, in any protocol.
type rejection struct {
	status  int
	header  http.Header
	codes   []string // every code, type and reason that it gave
	message string
	param   string
	delay   time.Duration // Gemini's wait hint
	daily   bool          // Gemini's quota for the day is spent
	late    bool          // it came inside a success
	isJSON  bool
	webPage bool
}

// Error leaves out the server's words, which may repeat a secret.
func (r *rejection) Error() string { return fmt.Sprintf("HTTP %d", r.status) }

// rejectionIn returns the failure in a response, or nil. The providers put an
// object under "error"; other servers put a string there, or the object's fields
// at the top level, or send plain text, and some do so with HTTP 200.
func rejectionIn(status int, header http.Header, body []byte) *rejection {
	body = bytes.TrimSpace(body)
	r := &rejection{status: status, header: header, late: status/100 == 2, webPage: bytes.HasPrefix(body, []byte("<"))}
	if r.late && !r.webPage && !holdsError(body) {
		return nil
	}
	var fields object
	r.isJSON = json.Unmarshal(bytes.Trim(body, "[]"), &fields) == nil // Google may send a list of one
	if inner, ok := fields["error"].(object); ok {
		fields = inner
	}
	r.read(fields)
	if r.message == "" && !r.webPage && (!r.isJSON || fields["detail"] != nil || listAt(fields["message"], "detail") != nil) {
		r.message = string(body)
	}
	return r
}

// holdsError reports whether the body of a success is an error after all. A job,
// or a line of its results, is not, even if it tells of one.
func holdsError(body []byte) bool {
	var envelope struct {
		Error, Name any
		CustomID    any `json:"custom_id"`
	}
	return json.Unmarshal(body, &envelope) == nil && envelope.Error != nil && envelope.Name == nil && envelope.CustomID == nil
}

func (r *rejection) read(fields object) {
	r.codes = []string{textAt(fields, "code"), textAt(fields, "type"), textAt(fields, "status"), textAt(fields["details"], "error_code")}
	r.message, r.param = cmp.Or(textAt(fields, "message"), textAt(fields, "error"), textAt(fields, "detail")), textAt(fields, "param")
	if upstream := textAt(fields["metadata"], "raw"); upstream != "" { // OpenRouter
		r.message += ": " + upstream
	}
	if status, ok := fields["code"].(float64); ok && r.late && status >= 400 && status < 600 {
		r.status = int(status)
	}
	for _, detail := range listAt(fields, "details") {
		r.codes = append(r.codes, textAt(detail, "reason"))
		r.delay = max(r.delay, duration(strings.TrimSuffix(textAt(detail, "retryDelay"), "s"), time.Second))
		for _, violation := range listAt(detail, "violations") {
			r.daily = r.daily || strings.Contains(textAt(violation, "quotaId"), "PerDay")
		}
	}
}

// textAt and listAt return a field of a JSON object, if it has that type.
func textAt(value any, name string) string {
	fields, _ := value.(object)
	s, _ := fields[name].(string)
	return s
}

func listAt(value any, name string) []any {
	fields, _ := value.(object)
	items, _ := fields[name].([]any)
	return items
}

func (r *rejection) hasCode(codes ...string) bool {
	return slices.ContainsFunc(r.codes, func(code string) bool { return slices.Contains(codes, code) })
}

func (r *rejection) mentions(phrases ...string) bool {
	message := strings.ToLower(r.message + " " + r.param)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

func (r *rejection) badKey() bool {
	return r.status == http.StatusUnauthorized || r.hasCode(badKeyCodes...) || r.mentions("api key not valid", "api key expired")
}

func (r *rejection) noCredit() bool {
	return r.status == http.StatusPaymentRequired || r.hasCode(noCreditCodes...) || r.mentions(noCreditPhrases...)
}

func (r *rejection) overflow() bool {
	if r.status == http.StatusTooManyRequests { // only if no wait would make room for it
		return r.mentions("request too large")
	}
	return r.status == http.StatusRequestEntityTooLarge || r.hasCode(overflowCodes...) || r.mentions(overflowPhrases...)
}

func (r *rejection) filtered() bool {
	return r.hasCode(refusalCodes...) || r.status == http.StatusForbidden && r.mentions("flagged")
}

func (r *rejection) noModel() bool {
	return r.hasCode(noModelCodes...) || r.mentions("not a valid model") ||
		r.status == http.StatusNotFound && !r.unknownPath() && r.mentions("model", "no endpoints found")
}

// wrongAddress reports whether something other than the API may have answered.
func (r *rejection) wrongAddress() bool {
	return r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed || r.status == http.StatusNotImplemented ||
		r.status/100 == 3 || r.status/100 == 2 && (r.webPage || r.mentions("unexpected endpoint"))
}

// unknownPath tells a path that leads nowhere from a thing that is not there.
func (r *rejection) unknownPath() bool {
	return r.status != http.StatusNotFound || !r.isJSON || r.hasCode("unknown_url") || r.mentions("invalid url", "unknown request url")
}

func (r *rejection) crowded() bool {
	return r.status == http.StatusTooManyRequests || r.status == statusOverloaded
}

// mayBeBilled reports whether a model may have run: behind a gateway that gave
// up on it, before failing part-way, or for a filter.
func (r *rejection) mayBeBilled() bool {
	return r.status == http.StatusGatewayTimeout || r.status == statusProxyTimeout || r.filtered() ||
		r.late && r.status/100 != 4 && !r.wrongAddress() && !r.hasCode("invalid_request_error")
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

// explain words a rejection and gives it its kind. It returns other errors as
// they are.
func (c *Client) explain(err error) error {
	r, ok := errors.AsType[*rejection](err)
	if !ok {
		return err
	}
	base, variable, said := c.server.origin, c.credential.source, r.Error()
	if message := c.server.quote(r.message); message != "" {
		said += ": " + message
	}
	switch {
	case r.badKey() && c.credential.key == "":
		return noKeySent(base, r.Error())
	case r.badKey():
		// The server's words are left out, because they quote part of the key.
		return fmt.Errorf("%w: the API key is missing or wrong for %s (HTTP %d); set %s to a valid one", ErrUnavailable, base, r.status, variable)
	case r.noCredit():
		return fmt.Errorf("%w: the account at %s is out of credit (%s); add credit or raise its spending limit", ErrUnavailable, base, said)
	case r.daily:
		return fmt.Errorf("%w: today's quota at %s is used up (%s); try again tomorrow, or add credit to raise it", ErrUnavailable, base, said)
	case r.overflow():
		return fmt.Errorf("%w (%s); send less, or use a model with a larger context", ErrOverflow, said)
	case r.filtered():
		return refused(said)
	case r.noModel():
		return fmt.Errorf("%w: %s does not offer %q (%s); check the model's name", ErrUnavailable, base, c.model, said)
	case r.status == http.StatusForbidden && c.credential.key == "":
		return noKeySent(base, said)
	case r.status == http.StatusForbidden || r.hasCode("FAILED_PRECONDITION"):
		return fmt.Errorf("%w: %s denies access (%s); check that the key in %s may use %s", ErrUnavailable, base, said, variable, c.model)
	case r.wrongAddress():
		return fmt.Errorf("%w: %s does not serve this API (%s); check the base URL, which usually ends in /v1", ErrUnavailable, base, said)
	case !r.mayPass():
		return fmt.Errorf("%s rejected the request (%s); check that %s supports what was asked", base, said, c.model)
	}
	failure := &transient{
		cause:  fmt.Sprintf("%s failed (%s)", base, said),
		advice: "try again later",
		hint:   cmp.Or(waitHint(r.header, time.Now()), r.delay),
		free:   r.crowded(),
	}
	if r.status == http.StatusTooManyRequests {
		failure.cause = fmt.Sprintf("%s is limiting requests (%s)", base, said)
		failure.advice = "send fewer at once, or try again later"
	}
	return failure
}
