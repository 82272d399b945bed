package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/llm"
	"irisd/store"
)

const (
	// batchWindow is the largest window, since every round may take hours.
	batchWindow = 8192
	// maxResubmits is how often a request goes into a new job.
	maxResubmits = 8

	firstPoll = 200 * time.Millisecond
	lastPoll  = time.Minute
	// resultsKept is how long after a job a provider may be expected to know it.
	resultsKept = 30 * 24 * time.Hour
)

// patience is how long a provider may deny a younger job before the scan stops.
var patience = 30 * time.Second

// A job is a batch at the provider, with the requests that are in it.
type job struct {
	*record.Job
	requests []*request
}

func (d *dispatcher) jobOwner() record.Key {
	return provenance.JobOwner(d.scan.Root, d.options.Model.Model, d.client.Server())
}

// sendBatch sends one round of requests as jobs, and waits for them.
func (d *dispatcher) sendBatch(ctx context.Context, requests []*request) {
	var jobs []job
	err := ctx.Err()
	if err == nil {
		err = d.announce(requests...)
	}
	for rest := requests; len(rest) > 0 && err == nil; {
		var j job
		if j, err = d.submit(ctx, rest); err == nil {
			jobs, rest = append(jobs, j), rest[len(j.requests):]
		} else {
			d.abandon(rest, err)
		}
	}
	for _, j := range jobs {
		if _, waitErr := d.collect(ctx, j, true); err == nil {
			err = waitErr
		}
	}
	for _, r := range requests {
		if r.reply.Attempts == 0 && r.err == nil {
			// Its job may be alive, so this scan must not send it again.
			r.fatal, r.err = err, err
		}
		d.budget.settle(r)
		d.replies <- r
	}
}

// abandon records why requests are in no job. The scan stops for that cause, so
// a failure to record it would say nothing new.
func (d *dispatcher) abandon(requests []*request, cause error) {
	var batch store.Batch
	for _, r := range requests {
		r.record.Error = cause.Error()
		batch.PutRequest(r.record)
	}
	_ = d.db.Commit(&batch)
}

// submit starts a job with as many of the requests as it may hold.
func (d *dispatcher) submit(ctx context.Context, requests []*request) (job, error) {
	items := make([]llm.BatchItem, len(requests))
	for i, r := range requests {
		items[i] = llm.BatchItem{ID: r.id, Request: r.sent}
	}
	id, taken := "", 0
	err := provenance.Watch(ctx, func(ctx context.Context) (err error) {
		if err = ctx.Err(); err == nil {
			// A job that was made but never heard of would be paid for twice.
			id, taken, err = d.client.Submit(context.WithoutCancel(ctx), items)
		}
		return err
	})
	if err != nil {
		return job{}, err
	}
	j := job{&record.Job{ID: id, Owner: d.jobOwner(), Submitted: time.Now().UTC()}, requests[:taken]}
	for _, r := range j.requests {
		item := record.JobItem{ID: r.id, Stage: int(r.pack[0].Stage)}
		for _, q := range r.pack {
			item.Questions = append(item.Questions, record.JobQuestion{Key: q.Key, Units: q.Units})
		}
		j.Items = append(j.Items, item)
	}
	var batch store.Batch
	batch.PutJob(j.Job)
	if err := d.db.Commit(&batch); err != nil {
		return job{}, err
	}
	d.options.note(fmt.Sprintf("Submitted batch %s of %d requests. If this scan is stopped, the next one picks it up.", id, taken))
	return j, nil
}

// collect polls a job, once or until it is done. It then stores the answers
// and forgets the job.
func (d *dispatcher) collect(ctx context.Context, j job, wait bool) (done bool, err error) {
	results, done, err := d.poll(ctx, j, wait)
	if err != nil || !done {
		return false, err
	}
	for _, r := range j.requests {
		r.reply, r.err = results[r.id].Reply, results[r.id].Err
		r.reply.Attempts, r.started = 1, j.Submitted
		r.reply.Form, r.reply.Schema, r.reply.System = r.described.Form, r.described.Schema, r.described.System
		if d.conclude(r); r.fatal != nil {
			return false, r.fatal
		}
	}
	var batch store.Batch
	batch.DeleteJob(j.Job)
	return true, d.db.Commit(&batch)
}

// poll asks for a job's results, once or until there are any. A young job that
// the provider denies is probably alive, so its questions are not asked again.
func (d *dispatcher) poll(ctx context.Context, j job, wait bool) (results map[string]llm.BatchResult, done bool, err error) {
	schemas := map[string]*llm.Schema{}
	for _, r := range j.requests {
		schemas[r.id] = d.schema(r)
	}
	var deniedAt time.Time
	for pause := firstPoll; ; pause = min(pause*3/2, lastPoll) {
		results, done, err = d.client.Collect(ctx, j.ID, schemas)
		switch {
		case !errors.Is(err, llm.ErrNoJob):
			if deniedAt = (time.Time{}); err != nil || done || !wait {
				return results, done, err
			}
		case time.Since(j.Submitted) > resultsKept:
			return j.lost(), true, nil
		case deniedAt.IsZero():
			deniedAt, pause = time.Now(), firstPoll
		case time.Since(deniedAt) > patience:
			return nil, false, fmt.Errorf("%w; check that the API key is of the account that submitted it, and scan again; if it is really gone, %s", err, j.wayOut())
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
	}
}

// lost returns the results of a job that is gone, and may have been billed.
func (j job) lost() map[string]llm.BatchResult {
	results := map[string]llm.BatchResult{}
	for _, r := range j.requests {
		results[r.id] = llm.BatchResult{Reply: llm.Reply{Lost: 1}, Err: fmt.Errorf("%w (the provider no longer keeps it)", llm.ErrResubmit)}
	}
	return results
}

func (j job) wayOut() string {
	return fmt.Sprintf("run 'irisd prompt abandon %.13s' to have its questions asked again", j.Items[0].ID)
}

// resumeJobs takes the answers of the jobs that earlier scans left, so that no
// question is paid for twice. Only a scan with batches waits for them; another
// leaves their questions pending.
func (r *run) resumeJobs(ctx context.Context) error {
	if r.model == nil || r.options.DryRun {
		return nil
	}
	d := newDispatcher(r)
	stored, err := r.db.Jobs(d.jobOwner())
	if err != nil {
		return err
	}
	r.held = map[record.Key]error{}
	for _, old := range stored {
		j := job{old, requestsOf(old)}
		for _, request := range j.requests {
			d.recall(request)
		}
		r.options.note(fmt.Sprintf("Picking up batch %s of %d requests.", j.ID, len(j.requests)))
		done, err := d.collect(ctx, j, r.options.Batch)
		if err != nil {
			return err
		}
		if !done {
			running := fmt.Errorf("batch %s is still running; scan again later, scan with --batch to wait for it, or %s", j.ID, j.wayOut())
			for _, item := range j.Items {
				for _, q := range item.Questions {
					r.held[q.Key] = running
				}
			}
			continue
		}
		for _, request := range j.requests {
			d.budget.settle(request)
			d.account(request)
			for _, q := range request.pack {
				r.resumed[q.Key] = true
			}
		}
	}
	return nil
}

// requestsOf restores as much of a job's requests as their answers need.
func requestsOf(stored *record.Job) []*request {
	requests := make([]*request, len(stored.Items))
	for i, item := range stored.Items {
		requests[i] = &request{id: item.ID, batched: true, reasoningRoom: firstReasoningRoom}
		for _, q := range item.Questions {
			question := &wire.Question{Stage: wire.Stage(item.Stage), Key: q.Key, Units: q.Units}
			requests[i].pack = append(requests[i].pack, &query{Question: question})
		}
	}
	return requests
}
