package pipeline

import (
	"context"
	"fmt"
	"time"

	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/llm"
	"irisd/store"
)

const (
	// batchWindow is larger than window, since every round may take hours.
	batchWindow = 8192
	// maxResubmits is how often a request goes into a new job.
	maxResubmits = 8

	firstPoll = 200 * time.Millisecond
	lastPoll  = time.Minute
)

// A job is a batch at the provider, with the requests that are in it.
type job struct {
	*record.Job
	requests []*request
}

// jobOwner keeps a scan from waiting for jobs that cannot answer its questions.
func (d *dispatcher) jobOwner() record.Key {
	return record.KeyOf(d.scan.Root, d.options.Model.Model, d.options.Model.BaseURL)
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
	if err := ctx.Err(); err != nil {
		return job{}, err
	}
	items := make([]llm.BatchItem, len(requests))
	for i, r := range requests {
		items[i] = llm.BatchItem{ID: r.id, Request: d.compose(r)}
	}
	// A job that was made but never heard of would be paid for twice.
	id, taken, err := d.client.Submit(context.WithoutCancel(ctx), items)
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
	schemas := map[string]*llm.Schema{}
	for _, r := range j.requests {
		schemas[r.id] = d.schema(r)
	}
	results, done, err := d.client.Collect(ctx, j.ID, schemas)
	for pause := firstPoll; wait && !done && err == nil; pause = min(pause*3/2, lastPoll) {
		select {
		case <-time.After(pause):
			results, done, err = d.client.Collect(ctx, j.ID, schemas)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil || !done {
		return false, err
	}
	for _, r := range j.requests {
		r.reply, r.err = results[r.id].Reply, results[r.id].Err
		r.reply.Attempts, r.started = 1, j.Submitted
		if d.conclude(r); r.fatal != nil {
			return false, r.fatal
		}
	}
	var batch store.Batch
	batch.DeleteJob(j.Job)
	return true, d.db.Commit(&batch)
}

// resumeJobs takes the answers of the jobs that earlier scans left, so that no
// question is paid for twice. It waits for them only in a scan with batches.
func (r *run) resumeJobs(ctx context.Context) error {
	if r.model == nil || r.options.DryRun {
		return nil
	}
	d := newDispatcher(r)
	stored, err := r.db.Jobs(d.jobOwner())
	if err != nil {
		return err
	}
	for _, old := range stored {
		j := job{old, requestsOf(old)}
		if err := d.recall(j.requests); err != nil {
			return err
		}
		r.options.note(fmt.Sprintf("Picking up batch %s of %d requests.", j.ID, len(j.requests)))
		done, err := d.collect(ctx, j, r.options.Batch)
		if err != nil {
			return err
		}
		if !done {
			r.warn(fmt.Sprintf("batch %s is still running, so its questions were asked again; scan with --batch to wait for a batch instead", j.ID))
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
		requests[i] = &request{id: item.ID, batched: true}
		for _, q := range item.Questions {
			question := &wire.Question{Stage: wire.Stage(item.Stage), Key: q.Key, Units: q.Units}
			requests[i].pack = append(requests[i].pack, &query{Question: question})
		}
	}
	return requests
}
