package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"irisd/internal/query/prompts"
	"irisd/internal/query/replay"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/llm/trace"
)

const (
	// Every answer has a limit, so that its cost can be reserved.
	defaultMaxOutput = 8192
	mostOutput       = 1 << 20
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
	prepared, err := p.prepare(o, model)
	if err != nil {
		return nil, err
	}
	answers, err := prepared.Run(r.Context(), p.server.db)
	if _, refused := errors.AsType[replay.Refusal](err); refused {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	} else if err != nil {
		return nil, err
	}
	var priced []pricedAnswer
	for _, answer := range answers {
		answer.Error = prompts.Reason(answer.Error, "")
		answer.Text = prompts.MaskAnswer(answer.Text)
		cost := answer.Cost(model.price)
		priced = append(priced, pricedAnswer{answer, cost})
		p.server.metrics.observeSpend("playground", record.Tokens{Input: answer.Usage.Input, Output: answer.Usage.Output}, cost)
	}
	return priced, nil
}

func (p *playground) prepare(o order, model *playgroundModel) (*replay.Replay, error) {
	r := &replay.Replay{
		Call: o.Draft.call(), Root: playgroundRoot, Client: model.client, Model: model.Model,
		Rules: p.server.config.Options.Rules, Secrets: p.secrets,
		Budget: &replay.Budget{Account: p.server.openAccount(), Price: *cmp.Or(model.price, &llm.Price{})},
	}
	if o.With {
		sent := forClient(r.Call.Schema, model.client)
		if sent.Error != "" {
			return nil, refuse(http.StatusBadRequest, "%s", sent.Error)
		}
		r.Budget.SchemaSize = len(sent.Schema)
		r.Variants = append(r.Variants, replay.Variant{Name: withSchema, Schema: r.Call.Schema})
	}
	if o.Without {
		r.Variants = append(r.Variants, replay.Variant{Name: noSchema})
	}
	reader, err := p.server.promptReader(&call{})
	if err == nil {
		r.Stored, err = reader.OfCall(r.Call)
	}
	return r, err
}
