package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"irisd/llm/schema"
)

// bytesPerToken is a fair guess for code and English.
const bytesPerToken = 4

// A form is a way to send a schema.
type form struct {
	name    string
	dialect schema.Dialect
	barred  quirks // what rules it out
}

// jsonForm puts the schema in the prompt, so nothing rules it out.
var jsonForm = form{name: "json"}

// formsFrom returns the vendor's forms with the named one first.
func (v vendor) formsFrom(first string) ([]form, error) {
	var names []string
	for i, f := range v.forms {
		if f.name == first || first == "" {
			return slices.Concat([]form{f}, v.forms[:i], v.forms[i+1:]), nil
		}
		names = append(names, f.name)
	}
	return nil, fmt.Errorf("has no schema form %q; choose one of %s", first, strings.Join(names, ", "))
}

// A plan is a request as it is to be sent, given what the server does not take.
type plan struct {
	Request
	schema *schema.Schema // nil for free text
	forms  []form
	cached bool // whether the system prompt is worth marking for the cache

	mayOmitStore bool // as in the client

	quirks      quirks
	form        form                // zero for free text
	translation *schema.Translation // nil unless the server is given the schema
	skipped     []schema.Warning    // why forms could not express the schema
}

func (c *Client) plan(req Request, forms []form, known quirks) (*plan, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	p, err := c.planSchema(req.Schema, forms)
	if err != nil {
		return nil, err
	}
	p.Request = req
	p.cached = c.prefixes.worthCaching(req, c.protocol.minCached())
	p.adapt(known)
	if len(p.skipped) > 0 {
		c.warn(fmt.Sprintf("the schema %q is sent in the form %q: %s", req.Schema.Name, p.form.name, p.skipped[0].Message))
	}
	return p, nil
}

func (c *Client) planSchema(s *Schema, forms []form) (*plan, error) {
	p := &plan{Request: Request{Schema: s}, forms: forms, mayOmitStore: c.mayOmitStore}
	if s == nil {
		return p, nil
	}
	var err error
	if p.schema, err = c.schemas.parse(s.JSON); err != nil {
		return nil, fmt.Errorf("cannot use the schema %q: %w", s.Name, err)
	}
	return p, nil
}

// adapt takes on more quirks, and chooses the first form that they allow and
// that can express the schema.
func (p *plan) adapt(more quirks) {
	p.quirks |= more
	if p.schema == nil || p.form.name != "" && !p.quirks.has(p.form.barred) {
		return
	}
	for _, f := range p.forms {
		if f == jsonForm {
			break
		}
		if p.quirks.has(f.barred) {
			continue
		}
		translation, err := p.schema.Translate(f.dialect)
		if err == nil {
			p.form, p.translation = f, translation
			return
		}
		p.quirks |= f.barred
		p.skipped = append(p.skipped, schema.Warning{Message: err.Error()})
	}
	p.form, p.translation = jsonForm, nil
}

func (p *plan) jsonMode() bool { return p.form == jsonForm && !p.quirks.has(noJSONMode) }

func (p *plan) marksCache() bool { return p.cached && !p.quirks.has(noCacheMarks) }

func (p *plan) temperature() *float64 {
	if p.quirks.has(noTemperature) {
		return nil
	}
	return p.Temperature
}

func (p *plan) system() string {
	if p.form != jsonForm {
		return p.System
	}
	instruction := "Answer with JSON alone. It must follow this JSON Schema:\n" + string(p.schema.JSON())
	if p.System == "" {
		return instruction
	}
	return p.System + "\n\n" + instruction
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// schemaName is the schema's name within the rules of every provider.
func (p *plan) schemaName() string {
	name := notInName.ReplaceAllString(cmp.Or(p.Schema.Name, "answer"), "_")
	return name[:min(len(name), maxName)]
}

// maxName is the longest name of a schema, a tool or an item of a batch.
const maxName = 64

// bytes is the size of the caller's prompt.
func (p *plan) bytes() int {
	size := len(p.System)
	for _, m := range p.Messages {
		size += len(m.Text)
	}
	return size
}

// Describe returns the Form, Schema, System and Warnings that a request would
// have if it were sent now, alone or in a batch. It sends nothing. Alone, it may
// yet go in another form, if the server rejects this one.
func (c *Client) Describe(req Request, batched bool) (Reply, error) {
	forms, known := c.forms, c.known()
	if batched {
		forms = batchForms(c.firstForm(known))
	}
	p, err := c.planSchema(req.Schema, forms)
	if err != nil {
		return Reply{}, err
	}
	p.Request = req
	p.adapt(known)
	var reply Reply
	p.describe(&reply)
	return reply, nil
}

// describe records in reply what is sent.
func (p *plan) describe(reply *Reply) {
	reply.Form, reply.System, reply.Warnings = p.form.name, p.system(), p.skipped
	switch {
	case p.translation != nil:
		reply.Schema, reply.Warnings = p.translation.JSON, slices.Concat(p.skipped, p.translation.Warnings)
	case p.schema != nil:
		reply.Schema = p.schema.JSON()
	}
}

// A schemaCache saves compiling the same few schemas for every request.
type schemaCache struct {
	mu     sync.Mutex
	parsed map[string]*schema.Schema
}

// maxRemembered bounds each of a client's memories, which then starts afresh.
const maxRemembered = 256

func (c *schemaCache) parse(raw json.RawMessage) (*schema.Schema, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s, ok := c.parsed[string(raw)]; ok {
		return s, nil
	}
	s, err := schema.Parse(raw)
	if err != nil {
		return nil, err
	}
	if c.parsed == nil || len(c.parsed) == maxRemembered {
		c.parsed = map[string]*schema.Schema{}
	}
	c.parsed[string(raw)] = s
	return s, nil
}
