package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query/prompts"
	"irisd/internal/query/replay"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/llm/trace"
)

const (
	// Every answer has a limit, or there would be no most that it could cost.
	defaultMaxOutput, mostOutput = 8192, 1 << 20
	// unseenTokens is room for what a provider adds to a prompt, and
	// messageTokens for what it adds to each message.
	unseenTokens, messageTokens = 1024, 16
	// playgroundRoot is the root of recorded requests that are no stored prompt.
	playgroundRoot = "playground"

	withSchema = "with the schema"
	noSchema   = "without a schema"
)

// An order asks for a draft to be sent with its schema, without it, or both.
type order struct {
	Model   string `json:"model"`
	Draft   draft  `json:"draft"`
	With    bool   `json:"with_schema"`
	Without bool   `json:"without_schema"`
}

// A pricedAnswer has no cost without both a price and the usage.
type pricedAnswer struct {
	replay.Answer
	Cost *float64 `json:"cost_usd"`
}

func readOrder(r *http.Request) (o order, err error) {
	body, err := readBody(r)
	if err != nil {
		return o, err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return o, refuse(http.StatusBadRequest, "cannot read the run (%v); reload the page", err)
	}
	switch d := o.Draft; {
	case !o.With && !o.Without:
		return o, refuse(http.StatusBadRequest, "there is nothing to run; ask for an answer with the schema, without it, or both")
	case len(d.Messages) == 0:
		return o, refuse(http.StatusBadRequest, "there is no message to send; add one")
	case d.MaxOutput < 0 || d.MaxOutput > mostOutput:
		return o, refuse(http.StatusBadRequest, "the limit on output is %d tokens; give 1 to %d", d.MaxOutput, mostOutput)
	case d.Temperature != nil && (*d.Temperature < 0 || *d.Temperature > 2):
		return o, refuse(http.StatusBadRequest, "the temperature is %g; give 0 to 2, or none", *d.Temperature)
	}
	for i, m := range o.Draft.Messages {
		if m.Role != "user" && m.Role != "assistant" {
			return o, refuse(http.StatusBadRequest, "message %d has the role %q; give user or assistant", i+1, m.Role)
		} else if strings.TrimSpace(m.Text) == "" {
			return o, refuse(http.StatusBadRequest, "message %d is empty; write it or remove it", i+1)
		}
	}
	return o, nil
}

func (d *draft) call() trace.Call {
	call := trace.Call{
		System: d.System, Schema: []byte(d.Schema), SchemaName: d.SchemaName, SpanID: d.SpanID,
		Temperature: d.Temperature, MaxOutput: cmp.Or(d.MaxOutput, defaultMaxOutput),
	}
	for _, m := range d.Messages {
		call.Messages = append(call.Messages, llm.Message(m))
	}
	return call
}

func (p *playground) run(r *http.Request) (any, error) {
	o, err := readOrder(r)
	if err != nil {
		return nil, err
	}
	model, err := p.model(o.Model)
	if err != nil {
		return nil, err
	}
	select {
	case p.runs <- struct{}{}:
		defer func() { <-p.runs }()
	default:
		return nil, busy(cap(p.runs), "runs")
	}
	call := o.Draft.call()
	var variants []replay.Variant
	var sent translation
	if o.With {
		if sent = forClient(call.Schema, model.client); sent.Error != "" {
			return nil, refuse(http.StatusBadRequest, "%s", sent.Error)
		}
		variants = append(variants, replay.Variant{Name: withSchema, Schema: call.Schema})
	}
	if o.Without {
		variants = append(variants, replay.Variant{Name: noSchema})
	}
	// Once its messages are edited, a call is recorded as text of its own.
	stored, err := p.server.tracedPrompt(call)
	if err != nil {
		return nil, err
	}
	m := &meter{
		replayer: &requestlog.Replayer{DB: p.server.db, Prompt: stored, Trace: playgroundRoot, Client: model.client, Model: model.Model},
		account:  p.server.openAccount(), price: model.priceOrFree(), costs: map[string]float64{},
	}
	input := mostInput(call) + len(sent.Schema)
	m.tokens, m.dollars = input+call.MaxOutput, m.price.Ceiling(input, call.MaxOutput)

	// Half a comparison is of little use, so all of it is covered or none is sent.
	n := len(variants)
	if err := m.account.Reserve(n*m.tokens, float64(n)*m.dollars); err != nil {
		return nil, err
	}
	answers, err := replay.Run(r.Context(), m, call, variants, p.secrets...)
	if err != nil {
		m.account.Settle(-n*m.tokens, -float64(n)*m.dollars)
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	priced := make([]pricedAnswer, n)
	for i, answer := range answers {
		answer.Error = prompts.Reason(answer.Error, "")
		answer.Text = prompts.MaskAnswer(answer.Text)
		if priced[i].Answer = answer; model.price != nil && answer.Usage != (replay.Usage{}) {
			priced[i].Cost = new(m.costs[answer.Variant])
		}
		p.server.metrics.observeSpend("playground", record.Tokens{Input: answer.Usage.Input, Output: answer.Usage.Output}, priced[i].Cost)
	}
	return priced, nil
}

// mostInput counts a token for each byte, which no model exceeds.
func mostInput(call trace.Call) int {
	tokens := unseenTokens + len(call.System)
	for _, m := range call.Messages {
		tokens += messageTokens + len(m.Text)
	}
	return tokens
}

// A meter charges the requests of one run to an account, in which the first
// attempt at each is already reserved.
type meter struct {
	replayer *requestlog.Replayer
	account  account
	price    llm.Price
	// tokens and dollars are the most that one attempt could cost.
	tokens  int
	dollars float64

	mu    sync.Mutex
	costs map[string]float64 // by variant, of the usage that was reported
}

// Complete reserves each further attempt, and then settles them all.
func (m *meter) Complete(ctx context.Context, request llm.Request) (llm.Reply, error) {
	tokens, dollars := m.tokens, m.dollars // reserved
	request.BeforeRetry = func(soFar llm.Reply) error {
		spentTokens, spentDollars := m.spent(soFar)
		moreTokens, moreDollars := max(0, spentTokens+m.tokens-tokens), max(0, spentDollars+m.dollars-dollars)
		if err := m.account.Reserve(moreTokens, moreDollars); err != nil {
			return err
		}
		tokens, dollars = tokens+moreTokens, dollars+moreDollars
		return nil
	}
	reply, err := m.replayer.Complete(ctx, request)
	spentTokens, spentDollars := m.spent(reply)
	if err == nil && reply.Usage == (llm.Usage{}) { // the server does not say
		spentTokens, spentDollars = tokens, dollars
	}
	m.account.Settle(spentTokens-tokens, spentDollars-dollars)

	variant := noSchema
	if request.Schema != nil {
		variant = withSchema
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.costs[variant] = m.price.Cost(reply.Usage)
	return reply, err
}

// spent counts in full an attempt that was lost, as it may have been billed.
func (m *meter) spent(reply llm.Reply) (tokens int, dollars float64) {
	return reply.Usage.Input + reply.Usage.Output + reply.Lost*m.tokens, m.price.Cost(reply.Usage) + float64(reply.Lost)*m.dollars
}
