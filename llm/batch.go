package llm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// maxDownloads is how often results with a broken line are fetched before the
// rest of them is accepted. Fetching is free, and resubmitting is not.
const maxDownloads = 3

// errStoreField means that no job was started, and one without the field may be.
var errStoreField = errors.New(`the server does not take "store"`)

// A BatchItem is one request of a batch. Its ID is any text that no other item
// of the job has. Its BeforeRetry is not used.
type BatchItem struct {
	ID      string
	Request Request
}

// A BatchResult is what [Client.Complete] would have returned for an item,
// except that a cut prompt is not noticed, and that a job does not give back
// Reply.System: ask [Client.Describe] for it before submitting.
type BatchResult struct {
	Reply Reply
	Err   error
}

// Submit starts a job with as many of the first items as one job may hold, and
// returns its name, which is all that [Client.Collect] needs to find it. It
// never repeats a request that may have started a job.
func (c *Client) Submit(ctx context.Context, items []BatchItem) (job string, taken int, err error) {
	known := c.known()
	first := c.firstForm(known)
	entries, err := c.entries(items, first, known)
	if err != nil {
		return "", 0, err
	}
	var start call
	err = c.persist(ctx, func(ctx context.Context) (err error) {
		start, err = c.protocol.stage(ctx, entries)
		return err
	})
	if err == nil {
		err = c.retry(ctx, func() (err error) {
			job, err = c.start(ctx, start)
			return err
		}, nil)
	}
	if errors.Is(err, errStoreField) && !known.has(noStoreField) {
		c.learn(omitStore)
		return c.Submit(ctx, items)
	}
	if err != nil {
		return "", 0, fmt.Errorf("cannot submit a batch: %w", err)
	}
	// Answers are restored according to their form, perhaps by another process.
	if first != c.vendor.forms[0] {
		job += "#" + first.name
	}
	return job, len(entries), nil
}

// firstForm returns the best form that the server is not known to reject.
func (c *Client) firstForm(known quirks) form {
	for _, f := range c.forms {
		if !known.has(f.barred) {
			return f
		}
	}
	return jsonForm
}

// batchForms are the forms of a job's items. They do not depend on what a client
// has learnt, so that any client finds the same.
func batchForms(first form) []form { return []form{first, jsonForm} }

func (c *Client) entries(items []BatchItem, first form, known quirks) ([]json.RawMessage, error) {
	if len(items) == 0 {
		return nil, errors.New("the batch has no items; add one")
	}
	var entries []json.RawMessage
	size, seen := 0, map[string]bool{}
	for _, item := range items[:min(len(items), c.vendor.jobItems)] {
		id := wireID(item.ID)
		if seen[id] {
			return nil, fmt.Errorf("two items of the batch have the ID %q; give each its own", item.ID)
		}
		seen[id] = true
		p, err := c.plan(item.Request, batchForms(first), known)
		if err != nil {
			return nil, fmt.Errorf("the item %q of the batch: %w", item.ID, err)
		}
		entry := encode(c.protocol.entry(id, p))
		if size += len(entry) + 1; size > c.vendor.jobBytes {
			break
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%w (the item %q is larger than a batch may be); send less", ErrOverflow, items[0].ID)
	}
	return entries, nil
}

// wireID returns an item's ID if every provider allows it, or else its digest.
func wireID(id string) string {
	if id == "" || len(id) > maxName || notInName.MatchString(id) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	}
	return id
}

// start makes one attempt to create a job. Its error is transient only if there
// certainly is none.
func (c *Client) start(ctx context.Context, start call) (string, error) {
	var job struct{ ID, Name string }
	err := c.timed(ctx, func(ctx context.Context) error {
		if err := c.server.decode(ctx, start, &job); err != nil || job.ID != "" || job.Name != "" {
			return err
		}
		return c.server.garbled("it does not name the job")
	})
	if r, ok := errors.AsType[*rejection](err); ok && c.mayOmitStore && r.blamesRequest() && r.namesStore() {
		return "", fmt.Errorf("%w: %w", errStoreField, c.explain(err))
	}
	err = c.explain(err)
	if failure, ok := errors.AsType[*transient](err); ok && !failure.free && ctx.Err() == nil {
		return "", fmt.Errorf("%s; the job may have started even so, so look for it in the provider's console", failure.cause)
	}
	return cmp.Or(job.ID, job.Name), err
}

// persist retries a step that is safe to repeat.
func (c *Client) persist(ctx context.Context, step func(context.Context) error) error {
	return c.retry(ctx, func() error { return c.explain(c.timed(ctx, step)) }, nil)
}

// A jobState is what one poll found.
type jobState struct {
	done     bool
	outcomes map[string]outcome
	// rest is the outcome of the items not listed, if the job accounts for them.
	rest    *outcome
	damaged bool // some results could not be read
	// upload is the path of the file that holds the job's prompts, if one does.
	upload string
}

// An outcome is the body of an item's success, or else its failure.
type outcome struct {
	body []byte
	err  error
}

// notRun is the failure of an item that was never started, and so is free.
func notRun(why string) error { return &transient{cause: "the job ended as " + why, free: true} }

func (s *jobState) readLines(lines []byte, read func(line []byte) (string, outcome, error)) {
	for line := range bytes.Lines(lines) {
		if id, o, err := read(line); err == nil && id != "" {
			s.outcomes[id] = o
		} else if len(bytes.TrimSpace(line)) > 0 {
			s.damaged, s.rest = true, nil
		}
	}
}

// isGone reports whether the provider says that it has no such job or file.
func isGone(err error) bool {
	r, ok := errors.AsType[*rejection](err)
	return ok && (r.status == http.StatusGone || !r.unknownPath())
}

// Collect asks once whether a job is done, and if so returns a result for every
// item. It may be repeated, and from another process. schemas has an entry for
// each item's ID, which is nil for an answer in free text.
//
// An item that expired, was cancelled, is missing or failed in a way that may
// pass has [ErrResubmit]. Its Reply.Lost is 1 if it may have been billed. After
// an error from Collect itself, even [ErrNoJob], the job may be alive and should
// be asked for again. The file that was uploaded for a done job is deleted.
func (c *Client) Collect(ctx context.Context, job string, schemas map[string]*Schema) (results map[string]BatchResult, done bool, err error) {
	id, formName, _ := strings.Cut(job, "#")
	forms, err := c.vendor.formsFrom(formName)
	if err != nil || id == "" {
		return nil, false, fmt.Errorf("%q is not a job of this provider; give the name that it was submitted under", job)
	}
	state, err := c.poll(ctx, id)
	if err != nil {
		return nil, false, fmt.Errorf("cannot collect the batch %s: %w", id, err)
	}
	if !state.done {
		return nil, false, nil
	}
	c.deleteUpload(ctx, state.upload)
	missing := cmp.Or(state.rest, &outcome{err: &transient{cause: "the provider has no result for it"}})
	results = map[string]BatchResult{}
	for id, s := range schemas {
		o, listed := state.outcomes[wireID(id)]
		if !listed {
			o = *missing
		}
		results[id] = c.result(o, s, forms[0])
	}
	return results, true, nil
}

func (c *Client) poll(ctx context.Context, id string) (state jobState, err error) {
	for range maxDownloads {
		err = c.persist(ctx, func(ctx context.Context) (err error) {
			if state, err = c.protocol.poll(ctx, id); isGone(err) {
				return fmt.Errorf("%w (%s)", ErrNoJob, err.Error())
			}
			return err
		})
		if err != nil || !state.damaged {
			break
		}
	}
	return state, err
}

// deleteUpload makes one attempt, since the answers do not depend on it.
func (c *Client) deleteUpload(ctx context.Context, path string) {
	if path == "" {
		return
	}
	err := c.timed(ctx, func(ctx context.Context) error {
		_, err := c.server.do(ctx, call{method: http.MethodDelete, path: path, limit: maxBodyBytes})
		return err
	})
	if err != nil && !isGone(err) {
		c.warn(fmt.Sprintf("the prompts of a finished batch are still at %s (%v); delete that file in the provider's console", c.server.quote(path), err))
	}
}

func (c *Client) result(o outcome, s *Schema, first form) BatchResult {
	reply, text, err := Reply{Attempts: 1}, "", o.err
	if err == nil {
		text, reply.Usage, err = c.protocol.answer(o.body)
		reply.Usage = reply.Usage.mended()
	}
	if reply.Usage == (Usage{}) && mayBeBilled(err) {
		reply.Lost = 1
	}
	p, planErr := c.planSchema(s, batchForms(first))
	if planErr != nil {
		return BatchResult{reply, planErr}
	}
	p.adapt(0)
	p.describe(&reply)
	reply.System = ""
	if r, ok := errors.AsType[*rejection](err); ok {
		// Whether a temperature was sent is no longer known: suppose so.
		p.Temperature, p.forms = new(float64), c.forms
		p.quirks |= c.known() & (noNative | noTool | noOpenAPI)
		if l, ok := p.lessonOf(r); ok {
			l.once = false // the next job has no other way to know
			c.learn(l)
			err = &transient{cause: "the request must be sent in another shape: " + c.server.quote(r.message)}
		}
	}
	err = c.finish(p, &reply, text, err)
	if failure, ok := errors.AsType[*transient](err); ok {
		err = fmt.Errorf("%w (%s); submit the item again", ErrResubmit, failure.cause)
	}
	return BatchResult{reply, err}
}
