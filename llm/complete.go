package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Complete sends the request, and sends it again after a rate limit, a server
// error, a timeout, a broken connection or a garbled reply. If the server does
// not take the schema's form or a parameter, Complete does without, and warns.
// If ctx ends first, the error is ctx's own.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	var reply Reply
	p, err := c.plan(req, c.forms, c.known())
	if err != nil {
		return reply, err
	}
	var beforeRetry func() error
	if req.BeforeRetry != nil {
		beforeRetry = func() error { return req.BeforeRetry(reply) }
	}
	err = c.retry(ctx, func() error { return c.attempt(ctx, p, &reply) }, beforeRetry)
	return reply, err
}

// check finds the mistakes that no retry would mend.
func (r Request) check() error {
	if len(r.Messages) == 0 {
		return errors.New("the request has no messages; add one from the user")
	}
	for _, m := range r.Messages {
		if m.Role != "user" && m.Role != "assistant" {
			return fmt.Errorf(`a message has the role %q; use "user" or "assistant"`, m.Role)
		}
	}
	if t := r.Temperature; t != nil && (*t < 0 || math.IsNaN(*t) || math.IsInf(*t, 0)) {
		return fmt.Errorf("cannot use the temperature %v; give a number from 0 up", *t)
	}
	if r.MaxOutput < 0 {
		return fmt.Errorf("the limit of %d output tokens is negative; give a positive one", r.MaxOutput)
	}
	return nil
}

// attempt adds one attempt to reply. It resends only after a rejection that is
// free, and each time without something more, so it ends and bills at most once.
func (c *Client) attempt(ctx context.Context, p *plan, reply *Reply) error {
	var lessons []lesson
	for {
		p.adapt(c.known())
		pass, err := c.throttle.enter(ctx, cmp.Or(p.InputTokens, p.bytes()/bytesPerToken)+p.MaxOutput)
		if err != nil {
			return err
		}
		p.describe(reply)
		text, used, err := c.send(ctx, p)
		c.throttle.leave(pass, used, err)

		r, rejected := errors.AsType[*rejection](err)
		if rejected {
			if l, ok := p.lessonOf(r); ok {
				lessons = append(lessons, l)
				p.adapt(l.quirk)
				continue
			}
		}
		// If the request is rejected even so, the lessons were wrong guesses.
		if !rejected || r.mayPass() {
			for _, l := range lessons {
				c.learn(l)
			}
		}
		reply.Attempts++
		reply.Usage.add(used)
		if used == (Usage{}) && mayBeBilled(err) {
			reply.Lost++
		}
		if c.counts.wasCut(p, used.Input) {
			reply.Raw, reply.Text = text, ""
			return fmt.Errorf("%w (%s read only %d of about %d tokens); send less, or give the server a larger context, as with OLLAMA_CONTEXT_LENGTH",
				ErrOverflow, c.server.origin, used.Input, p.InputTokens)
		}
		return c.finish(p, reply, text, err)
	}
}

func (c *Client) send(ctx context.Context, p *plan) (text string, used Usage, err error) {
	err = c.timed(ctx, func(ctx context.Context) error {
		body, err := c.server.do(ctx, post(c.protocol.path(), encode(c.protocol.body(p))))
		if err == nil {
			text, used, err = c.protocol.answer(body)
		}
		return err
	})
	return text, used.mended(), err
}

// mayBeBilled reports whether the model may have worked on an attempt.
func mayBeBilled(err error) bool {
	if r, ok := errors.AsType[*rejection](err); ok {
		return r.mayBeBilled()
	}
	if failure, ok := errors.AsType[*transient](err); ok {
		return !failure.free
	}
	return !errors.Is(err, ErrUnavailable)
}

// finish puts an answer in reply, or words the failure that came in its place.
func (c *Client) finish(p *plan, reply *Reply, text string, err error) error {
	reply.Raw, reply.Text = text, text
	switch {
	case err != nil:
		return c.explain(err)
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s gave an empty answer; try again, or try another model", c.model)
	case p.schema == nil:
		return nil
	}
	answer := []byte(unwrap(text))
	if p.translation != nil {
		answer = p.translation.Restore(answer)
	}
	reply.Text, reply.Problems = string(answer), p.schema.Validate(answer)
	return nil
}

// unwrap removes the thoughts and the code fence that a model puts round its
// JSON when no grammar holds it back.
func unwrap(text string) string {
	rest := strings.TrimSpace(text)
	if strings.HasPrefix(rest, "<think>") {
		if _, after, closed := strings.Cut(rest, "</think>"); closed {
			rest = strings.TrimSpace(after)
		}
	}
	if json.Valid([]byte(rest)) {
		return rest
	}
	_, fenced, _ := strings.Cut(rest, "```")
	fenced = strings.TrimPrefix(fenced[:max(0, strings.LastIndex(fenced, "```"))], "json")
	if json.Valid([]byte(fenced)) {
		return strings.TrimSpace(fenced)
	}
	return text
}

func truncated() error {
	return fmt.Errorf("%w at its token limit; allow more output, or give the model a larger context", ErrTruncated)
}

func refused(reason string) error {
	return fmt.Errorf("%w (%s); try another model", ErrRefused, reason)
}
