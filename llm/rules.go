package llm

// This file holds what is known of each family of models that reason.

import (
	"regexp"
	"strings"
	"sync/atomic"

	"irisd/internal/text/lazy"
)

// modelRules are the facts about a family of models. The zero value is for a model
// that does not reason, or of which nothing is known.
type modelRules struct {
	// names is matched against a name in lower case, in which each dot or
	// underscore has become a dash.
	names func() *regexp.Regexp
	// least is the least effort that the models take, and usual is the one that
	// they use when none is sent.
	least, usual string
	// completionLimit says that they want max_completion_tokens.
	completionLimit bool
	// paysForCacheWrites says that OpenAI charges for writing to their cache.
	paysForCacheWrites bool
	// thinkingOff is Anthropic's type of thinking for no effort, if not "disabled".
	thinkingOff string
	// thinkingBudget says that Gemini wants a number of tokens, not a level.
	thinkingBudget bool
}

// knownModels is searched in order. The efforts are from the providers' SDKs and
// their pages on each model, as of December 2026.
var knownModels = []modelRules{
	{names: family(`gpt-5.*-chat`), completionLimit: true},
	{names: family(`gpt-5(-\d)?-pro`), usual: "high", completionLimit: true},
	{names: family(`gpt-6-(luna|sol|1-terra)|gpt-5-[6-9]`), least: "none", usual: "medium", completionLimit: true, paysForCacheWrites: true},
	{names: family(`gpt-[6-9]`), least: "low", usual: "medium", completionLimit: true, paysForCacheWrites: true},
	{names: family(`gpt-5.*-codex|o[134]`), least: "low", usual: "medium", completionLimit: true},
	{names: family(`gpt-5-5`), least: "none", usual: "medium", completionLimit: true},
	{names: family(`gpt-5-[1-4]`), least: "none", usual: "none", completionLimit: true},
	{names: family(`gpt-5`), least: "minimal", usual: "medium", completionLimit: true},
	{names: family(`gpt-oss`), least: "low", usual: "medium"},

	{names: family(`claude-sonnet-5-5`), least: "none", usual: "high", thinkingOff: "between_tools"},
	{names: family(`claude-haiku-5-5`), least: "none", usual: "medium"},
	{names: family(`claude-opus-5-5`), least: "low", usual: "medium"},
	{names: family(`claude-(sonnet|opus)-5`), least: "none", usual: "high"},
	{names: family(`claude-(fable|mythos)`), least: "low", usual: "high"},

	{names: family(`gemini-2-5-pro`), least: "minimal", usual: "medium", thinkingBudget: true},
	{names: family(`gemini-2-5-flash-lite`), least: "none", usual: "none", thinkingBudget: true},
	{names: family(`gemini-2-5-flash`), least: "none", usual: "medium", thinkingBudget: true},
	{names: family(`gemini-3(-\d)?-flash-lite`), least: "minimal", usual: "minimal"},
	{names: family(`gemini-3(-[1-6])?-flash`), least: "minimal", usual: "medium"},
	{names: family(`gemini-[3-9]`), least: "low", usual: "medium"},
}

// family matches whole words of a name. So it finds the model in a gateway's
// "openai/gpt-6-luna", and in a deployment that is called "prod-gpt-6-luna-eu".
func family(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(`\b(` + pattern + `)\b`)
}

var toDashes = strings.NewReplacer(".", "-", "_", "-")

func rulesFor(model string) (rules *modelRules, known bool) {
	name := toDashes.Replace(strings.ToLower(model))
	for i := range knownModels {
		if knownModels[i].names().MatchString(name) {
			return &knownModels[i], true
		}
	}
	return &modelRules{}, false
}

// An identity says which rules apply to a client's model. It is safe for concurrent use.
type identity struct{ rules atomic.Pointer[modelRules] }

func identify(model string) *identity {
	rules, _ := rulesFor(model)
	id := &identity{}
	id.rules.Store(rules)
	return id
}

// reveal takes the rules of the model that a reply names. The name of a deployment
// need not say what is deployed, and may even name the model that it had before.
func (id *identity) reveal(model string) {
	if rules, known := rulesFor(model); known {
		id.rules.Store(rules)
	}
}
