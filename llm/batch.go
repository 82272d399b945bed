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

// maxDownloads is how often results with an unreadable line are fetched before
// that line is given up. Fetching again is free, whereas resubmitting is billed.
const maxDownloads = 3

// errStoreField means that the server refused to start a job because of the
// "store" field, so the job can safely be submitted again without it.
var errStoreField = errors.New(`the server does not take "store"`)

// A BatchItem is one request of a batch. Its ID is any text that no other item
// of the job has. Its BeforeRetry is not used.
type BatchItem struct {
	ID      string
	Request Request
}

// A BatchResult is what [Client.Complete] would have returned for an item, with
// two exceptions. A prompt that the server cut is not noticed, and Reply.System
// is empty: get it from [Client.Describe] before submitting.
type BatchResult struct {
	Reply Reply
	Err   error
}

// Submit starts a job with as many of the first items as one job may hold, and
// returns its name, which is all that [Client.Collect] needs to find it. It
// never repeats a request that may have started a job. A [QueueFullError] may come
// from here, or later as the result of every item.
func (c *Client) Submit(ctx context.Context, items []BatchItem) (job string, taken int, err error) {
	if c.server == nil {
		return "", 0, fmt.Errorf("%s %w", c.model, ErrNoBatches)
	}
	known := c.knownQuirks()
	first := c.firstForm(known)
	entries, err := c.entries(items, first, known)
	if err != nil {
		return "", 0, err
	}
	var start httpCall
	err = c.retryStep(ctx, func(ctx context.Context) (err error) {
		start, err = c.protocol.prepareJob(ctx, entries)
		return err
	})
	if err == nil {
		err = c.retry(ctx, func() (err error) {
			job, err = c.start(ctx, start)
			return err
		}, nil)
	}
	if _, full := errors.AsType[*QueueFullError](err); full {
		c.deleteUpload(ctx, start.upload)
	}
	if errors.Is(err, errStoreField) && !known.has(noStoreField) {
		c.adopt(omitStore)
		return c.Submit(ctx, items)
	}
	if err != nil {
		return "", 0, fmt.Errorf("cannot submit a batch: %w", err)
	}
	// The job's name records its form, because Collect needs the form to restore
	// the answers and may run in another process.
	if first != c.vendor.forms[0] {
		job += "#" + first.name
	}
	return job, len(entries), nil
}

// firstForm returns the best form that the server is not known to reject.
func (c *Client) firstForm(known quirks) form {
	for _, f := range c.forms {
		if !known.has(f.ruledOutBy) {
			return f
		}
	}
	return jsonForm
}

// batchForms are the forms that a job's items may have. They ignore the quirks
// that a client has found, so the client that collects a job gets the same ones.
func batchForms(first form) []form { return []form{first, jsonForm} }

func (c *Client) entries(items []BatchItem, first form, known quirks) ([]json.RawMessage, error) {
	if len(items) == 0 {
		return nil, errors.New("the batch has no items; add one")
	}
	var entries []json.RawMessage
	size := 0
	seen := map[string]bool{}
	for _, item := range items[:min(len(items), c.vendor.jobItems)] {
		id := wireID(item.ID)
		if seen[id] {
			return nil, fmt.Errorf("two items of the batch have the ID %q; give each its own", item.ID)
		}
		seen[id] = true
		p, err := c.prepare(item.Request, batchForms(first), known)
		if err != nil {
			return nil, fmt.Errorf("the item %q of the batch: %w", item.ID, err)
		}
		entry := encode(c.protocol.entry(id, p))
		size += len(entry) + 1
		if size > c.vendor.jobBytes {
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
	if id == "" || len(id) > maxName || notInName().MatchString(id) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	}
	return id
}

// start makes one attempt to create a job. It returns a transient error only if
// the job was certainly not created, so that a retry cannot create it twice.
func (c *Client) start(ctx context.Context, start httpCall) (string, error) {
	var job struct{ ID, Name string }
	err := c.withTimeout(ctx, func(ctx context.Context) error {
		err := c.server.decode(ctx, start, &job)
		if err == nil && job.ID == "" && job.Name == "" {
			return c.server.badReply("it does not name the job")
		}
		return err
	})
	if r, ok := errors.AsType[*rejection](err); ok {
		r.ofJob = true
		if c.mayOmitStore && r.blamesRequest() && r.namesStore() {
			return "", fmt.Errorf("%w: %w", errStoreField, c.explain(err))
		}
	}
	err = c.explain(err)
	if failure, ok := errors.AsType[*transientError](err); ok && !failure.free && ctx.Err() == nil {
		return "", fmt.Errorf("%s; the job may have started even so, so look for it in the provider's console", failure.cause)
	}
	return cmp.Or(job.ID, job.Name), err
}

// retryStep retries a step that is safe to repeat.
func (c *Client) retryStep(ctx context.Context, step func(context.Context) error) error {
	return c.retry(ctx, func() error { return c.explain(c.withTimeout(ctx, step)) }, nil)
}

// A jobState is what one poll found.
type jobState struct {
	done     bool
	outcomes map[string]outcome
	// unlisted is why the items without an outcome failed, or nil if that is unknown.
	unlisted error
	damaged  bool // some results could not be read
	// upload is the path of the file that holds the job's prompts, if one does.
	upload string
}

// An outcome is the body of an item's success, or else its failure.
type outcome struct {
	body []byte
	err  error
}

// notRun is the failure of an item that was never started, and so is free.
func notRun(why string) error { return &transientError{cause: "the job ended as " + why, free: true} }

func (s *jobState) readLines(lines []byte, read func(line []byte) (string, outcome, error)) {
	for line := range bytes.Lines(lines) {
		if id, o, err := read(line); err == nil && id != "" {
			s.outcomes[id] = o
		} else if len(bytes.TrimSpace(line)) > 0 {
			s.damaged = true
			s.unlisted = nil // the unreadable line may be that of an item that ran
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
// An item that expired, was cancelled, is missing or met a temporary
// failure has [ErrResubmit]. Its Reply.Lost is 1 if it may have been billed. After
// an error from Collect itself, even [ErrNoJob], the job may be alive and should
// be asked for again. The file that was uploaded for a done job is deleted.
func (c *Client) Collect(ctx context.Context, job string, schemas map[string]*Schema) (results map[string]BatchResult, done bool, err error) {
	if c.server == nil {
		return nil, false, fmt.Errorf("%s %w", c.model, ErrNoBatches)
	}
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
	if state.unlisted == nil {
		state.unlisted = &transientError{cause: "the provider has no result for it"}
	}
	results = map[string]BatchResult{}
	for id, s := range schemas {
		o, listed := state.outcomes[wireID(id)]
		if !listed {
			o.err = state.unlisted
		}
		results[id] = c.result(o, s, forms[0])
	}
	return results, true, nil
}

func (c *Client) poll(ctx context.Context, id string) (state jobState, err error) {
	for range maxDownloads {
		err = c.retryStep(ctx, func(ctx context.Context) (err error) {
			state, err = c.protocol.poll(ctx, id)
			if isGone(err) {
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
	err := c.withTimeout(ctx, func(ctx context.Context) error {
		_, err := c.server.do(ctx, httpCall{method: http.MethodDelete, path: path, limit: maxBodyBytes})
		return err
	})
	if err != nil && !isGone(err) {
		c.warn(fmt.Sprintf("the prompts of a batch are still at %s (%v); delete that file in the provider's console", c.server.sanitize(path), err))
	}
}

// result reads the outcome of one item, in a job that was submitted in the form first.
func (c *Client) result(o outcome, s *Schema, first form) BatchResult {
	var reply Reply
	var text string
	var used Usage
	err := o.err
	if err == nil {
		text, used, err = c.protocol.answer(o.body)
	}
	reply.addAttempt(used.consistent(), err)
	// The job does not say whether a temperature was sent, so assume that one was.
	p, schemaErr := c.chooseForm(Request{Schema: s, Temperature: new(0.0)}, batchForms(first), 0)
	if schemaErr != nil {
		return BatchResult{reply, schemaErr}
	}
	p.describe(&reply)
	reply.System = ""
	if r, ok := errors.AsType[*rejection](err); ok {
		p.forms = c.forms
		p.quirks |= c.knownQuirks() & (noNative | noTool | noOpenAPI)
		// Trying one effort after another would take a job each, so a rejected one is dropped.
		p.quirks |= noEffortNone | noEffortMinimal | noEffortAboveHigh
		if w, ok := p.workaroundFor(r); ok {
			w.once = false // only the client's quirks carry it over to the next job
			c.adopt(w)
			err = &transientError{cause: "the request must be sent in another shape: " + c.server.sanitize(r.message)}
		}
	}
	err = c.finish(p, &reply, text, err)
	if failure, ok := errors.AsType[*transientError](err); ok {
		err = fmt.Errorf("%w (%s); submit the item again", ErrResubmit, failure.cause)
	}
	return BatchResult{reply, err}
}
