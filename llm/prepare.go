package llm

// This file decides how a request is sent: in which form its schema goes, and
// which parameters are left out.

import (
	"cmp"
	"fmt"
	"slices"

	"irisd/internal/text/lazy"
	"irisd/llm/schema"
)

const (
	// bytesPerToken is a fair guess for code and English.
	bytesPerToken = 4
	// maxName is the longest name of a schema, a tool or an item of a batch.
	maxName = 64
)

// A preparedRequest is a request that has been adapted to the server's quirks.
type preparedRequest struct {
	Request
	schema       *schema.Schema // nil for free text
	forms        []form         // those to choose from, best first
	cached       bool           // whether the system prompt is worth marking for the cache
	mayOmitStore bool
	rules        *modelRules
	askedEffort  string

	// These change as the request is adapted.
	quirks      quirks
	form        form                // zero for free text
	translation *schema.Translation // nil if the schema goes in the prompt, or there is none
	skipped     []schema.Warning    // why better forms could not express the schema
}

// prepare checks a request that is about to be sent, and adapts it.
func (c *Client) prepare(req Request, forms []form, known quirks) (*preparedRequest, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	p, err := c.chooseForm(req, forms, known)
	if err != nil {
		return nil, err
	}
	p.cached = c.worthCaching(req)
	if len(p.skipped) > 0 {
		c.warn(fmt.Sprintf("the schema %q is sent in the form %q: %s", req.Schema.Name, p.form.name, p.skipped[0].Message))
	}
	return p, nil
}

// chooseForm adapts a request without checking it, warning, or recording it as sent.
func (c *Client) chooseForm(req Request, forms []form, known quirks) (*preparedRequest, error) {
	p := &preparedRequest{Request: req, forms: forms, mayOmitStore: c.mayOmitStore, rules: c.identity.rules.Load(), askedEffort: c.effort}
	if req.Schema != nil {
		parsed, err := c.parseSchema(req.Schema.JSON)
		if err != nil {
			return nil, fmt.Errorf("cannot use the schema %q: %w", req.Schema.Name, err)
		}
		p.schema = parsed
	}
	p.adapt(known)
	return p, nil
}

// adapt takes on more quirks, and chooses the first form that they allow and
// that can express the schema.
func (p *preparedRequest) adapt(more quirks) {
	p.quirks |= more
	formStillWorks := p.form.name != "" && !p.quirks.has(p.form.ruledOutBy)
	if p.schema == nil || formStillWorks {
		return
	}
	for _, f := range p.forms {
		if f == jsonForm {
			break
		}
		if p.quirks.has(f.ruledOutBy) {
			continue
		}
		translation, err := p.schema.Translate(f.dialect)
		if err == nil {
			p.form = f
			p.translation = translation
			return
		}
		p.quirks |= f.ruledOutBy
		p.skipped = append(p.skipped, schema.Warning{Message: err.Error()})
	}
	p.form = jsonForm
	p.translation = nil
}

func (p *preparedRequest) jsonMode() bool { return p.form == jsonForm && !p.quirks.has(noJSONMode) }

func (p *preparedRequest) marksCache() bool { return p.cached && !p.quirks.has(noCacheMarks) }

func (p *preparedRequest) temperature() *float64 {
	if p.quirks.has(noTemperature) {
		return nil
	}
	return p.Temperature
}

func (p *preparedRequest) system() string {
	if p.form != jsonForm {
		return p.System
	}
	instruction := "Answer with JSON alone. It must follow this JSON Schema:\n" + string(p.schema.JSON())
	if p.System == "" {
		return instruction
	}
	return p.System + "\n\n" + instruction
}

var notInName = lazy.Regexp(`[^a-zA-Z0-9_-]`)

// schemaName is the schema's name, changed so that every provider accepts it.
func (p *preparedRequest) schemaName() string {
	name := notInName().ReplaceAllString(cmp.Or(p.Schema.Name, "answer"), "_")
	return name[:min(len(name), maxName)]
}

// bytes is the size of the caller's prompt.
func (p *preparedRequest) bytes() int {
	size := len(p.System)
	for _, m := range p.Messages {
		size += len(m.Text)
	}
	return size
}

// Describe returns the Form, Schema, System and Warnings that a request would
// have if it were sent now, alone or in a batch. It sends nothing. A request that
// is sent alone may still change its form, if the server rejects this one.
func (c *Client) Describe(req Request, batched bool) (Reply, error) {
	known := c.knownQuirks()
	forms := c.forms
	if batched {
		forms = batchForms(c.firstForm(known))
	}
	var reply Reply
	p, err := c.chooseForm(req, forms, known)
	if err == nil {
		p.describe(&reply)
	}
	return reply, err
}

// describe records in reply what is sent.
func (p *preparedRequest) describe(reply *Reply) {
	reply.Form = p.form.name
	reply.System = p.system()
	reply.Warnings = p.skipped
	switch {
	case p.translation != nil:
		reply.Schema = p.translation.JSON
		reply.Warnings = slices.Concat(p.skipped, p.translation.Warnings)
	case p.schema != nil:
		reply.Schema = p.schema.JSON()
	}
}
