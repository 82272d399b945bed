package llm

// This file holds what the coding agents share: an environment in which they use
// the user's subscription, and the meaning of their failures.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"irisd/internal/text/lazy"
)

// withheldVariable matches the variables that no agent is given: keys, and all that
// chooses a provider, an address or a cloud account.
var withheldVariable = lazy.Regexp(`(?i)^(ANTHROPIC_|OPENAI_|AWS_|AZURE_|GOOGLE_|CLOUD_ML_|CLAUDE_CODE_USE_)|API_KEY`)

// These recognise a failure by the words of either agent.
var (
	usageLimitPhrases = []string{
		"usage limit", "you've hit your", "you've reached your", "out of usage", "out of extra usage", "out of credits",
		"spend cap", "quota exceeded", "credit balance", "upgrade to plus", "doesn't include usage", "429 too many requests",
	}
	signedOutPhrases = []string{
		"not logged in", "/login", "sign in again", "log in again", "401 unauthorized", "invalid api key", "token has expired",
	}
	unknownFlagPhrases = []string{"unknown option", "unexpected argument", "unrecognized subcommand"}
	noModelPhrases     = []string{"model is not supported", "model_not_found", "issue with the selected model"}
	busyPhrases        = []string{
		"overloaded", "at capacity", "high demand", "stream disconnected", "connection error", "connection failed",
		"unable to connect", "timed out", "unexpected status 5", "api error: 5",
	}
)

// An Allowance is what a cap must allow for when a coding agent answers a request.
// It is zero for any other model.
type Allowance struct {
	// Instructions is the most tokens that the agent is thought to add to a prompt.
	// No flag removes them.
	Instructions int
	// ExtraSteps is how many more times it may call its model. Each call sends the
	// prompt again, with the output so far.
	ExtraSteps int
	// Reasoning is the least room for reasoning that a request should have.
	Reasoning int
}

// Allowance returns what the model may use beyond a plain request to a server.
func (cfg Config) Allowance() Allowance {
	kind, _ := cfg.programKind()
	return kind.allowance
}

// An agent is the part of a driver that the coding agents have in common.
type agent struct {
	*program
	// signIn is the command that signs the user in.
	signIn string
	// withheld names the variables that were set, and would have led to a bill.
	withheld []string
}

// newAgent takes the keys out of the program's environment. billing matches the
// variables among them that this agent would have used.
func newAgent(p *program, signIn string, billing *regexp.Regexp) agent {
	a := agent{program: p, signIn: signIn}
	p.environ = nil
	for _, entry := range p.config.Environ {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case !withheldVariable().MatchString(name) && name != p.config.KeyVariable:
			p.environ = append(p.environ, entry)
		case value != "" && billing.MatchString(name):
			a.withheld = append(a.withheld, name)
		}
	}
	slices.Sort(a.withheld)
	return a
}

func (a agent) warnOfWithheld() {
	if len(a.withheld) > 0 {
		a.client.warn(fmt.Sprintf("%s runs without %s, so that it uses your subscription", a.name, strings.Join(a.withheld, " and ")))
	}
}

// warnOfBilling tells the user, once, that requests cost money.
func (a agent) warnOfBilling(message string) {
	a.client.warn(message)
	if a.config.Billing != nil && a.billing.CompareAndSwap(false, true) {
		a.config.Billing(message)
	}
}

func (a agent) warnOfKey() {
	a.warnOfBilling(fmt.Sprintf("%s is signed in with an API key, so each request is billed to it; to use a subscription, run %s", a.name, a.signIn))
}

// agentEffort returns the level of reasoning to ask for, or "" to leave it to the agent.
// Unless the user chose one it is "low", the least that all of their models take.
func (cfg Config) agentEffort() string {
	kind, _ := cfg.programKind()
	rules := modelRules{least: kind.leastEffort}
	return rules.effortFor(cmp.Or(cfg.Effort, "low"))
}

// instructions returns the system prompt. It is never empty, since the agent
// would then use its own, which is long and about editing code.
func instructions(req *preparedRequest) []byte {
	if system := req.system(); strings.TrimSpace(system) != "" {
		return []byte(system)
	}
	return []byte("Answer the user's message.")
}

// events yields the lines of output that are JSON of the right shape. An agent
// may print notices between them, and adds kinds of events with each release.
func events[E any](output []byte) iter.Seq[E] {
	return func(yield func(E) bool) {
		for line := range bytes.Lines(output) {
			var event E
			if json.Unmarshal(line, &event) == nil && !yield(event) {
				return
			}
		}
	}
}

// explain turns the words in which an agent failed into an error for the user.
// said is how they are quoted.
func (a agent) explain(words, said string) error {
	words = strings.ToLower(strings.ReplaceAll(words, "’", "'"))
	switch {
	case containsAny(words, usageLimitPhrases):
		return a.usageLimit(said)
	case containsAny(words, signedOutPhrases):
		return a.signedOut()
	case containsAny(words, unknownFlagPhrases):
		return fmt.Errorf("%w: this version of %s lacks a flag that is needed (%s); update it", ErrUnavailable, a.name, said)
	case containsAny(words, noModelPhrases):
		return a.noModel(said)
	case containsAny(words, overflowPhrases):
		return tooLong(said)
	case containsAny(words, busyPhrases):
		return a.busy(said)
	}
	return a.failed(said)
}

// explainExit is for a run that ended without saying why in its events.
func (a agent) explainExit(f *finished) error {
	if len(bytes.TrimSpace(f.stderr)) == 0 && !bytes.HasPrefix(f.stdout, []byte("{")) {
		f.stderr = f.stdout[max(0, len(f.stdout)-maxStderrBytes):]
	}
	return a.explain(string(f.stderr), "no answer, "+a.describe(f))
}

func (a agent) usageLimit(said string) error {
	return fmt.Errorf("%w: %s has reached a usage limit (%s); finished work is kept, so run the same command again once the limit resets", ErrUnavailable, a.name, said)
}

// signedOut leaves out the agent's words, which may quote part of a key.
func (a agent) signedOut() error {
	return fmt.Errorf("%w: %s is not signed in; run %s, then try again", ErrUnavailable, a.name, a.signIn)
}

func (a agent) noModel(said string) error {
	return fmt.Errorf("%w: %s does not offer this model (%s); check the model's name", ErrUnavailable, a.name, said)
}

// busy counts as unreachable, since the agent has already retried by itself.
func (a agent) busy(said string) error {
	return &transientError{
		cause:       fmt.Sprintf("%s got no answer from its service (%s)", a.name, said),
		advice:      "check the network, or try again later",
		unreachable: true,
	}
}
