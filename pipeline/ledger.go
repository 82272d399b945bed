package pipeline

import (
	"fmt"
	"time"

	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/store"
)

// announce records requests that are about to be sent, so that they are known
// to have left even if the scan is killed. On an error none may be sent.
func (d *dispatcher) announce(requests ...*request) error {
	var batch store.Batch
	for i, r := range requests {
		r.record = &record.Request{
			ID: r.id, Scan: d.scan.ID, Root: d.scan.Root, SingleFile: d.scan.SingleFile, Sent: time.Now().UTC(),
			Model: d.options.Model.Model, Server: provenance.Server(d.options.Model.BaseURL), Batch: r.batched,
		}
		err := provenance.Announce(&batch, r.record, questionsOf(r.pack), d.schema(r).JSON)
		if err == nil && (batch.Size() >= commitBytes || i+1 == len(requests)) {
			err, batch = d.db.Commit(&batch), store.Batch{}
		}
		if err != nil {
			return fmt.Errorf("a request was not sent, since it could not be recorded: %w", err)
		}
	}
	return nil
}

// commit stores a request's outcome together with its answers.
func (d *dispatcher) commit(r *request) error {
	var batch store.Batch
	for i, outcome := range r.outcomes {
		if outcome.Err != nil {
			continue
		}
		if r.record != nil {
			outcome.Answer.Asked = record.Asked{Request: r.id, File: i}
		}
		batch.PutAnswer(r.pack[i].Key, outcome.Answer)
	}
	if r.record != nil {
		if err := provenance.Conclude(&batch, r.record, r.pack[0].Stage.System(), r.reply, r.err); err != nil {
			return err
		}
	}
	return d.db.Commit(&batch)
}

// recall finds the records of requests that an earlier scan sent. The answers
// of one whose record is damaged are still worth taking.
func (d *dispatcher) recall(requests []*request) error {
	for _, r := range requests {
		found, err := d.db.Requests(r.id)
		if err != nil {
			return err
		}
		if len(found) == 1 {
			r.record = &found[0]
		}
	}
	return nil
}

// preview shows a request of a dry run to whoever asked to see them.
func (d *dispatcher) preview(r *request) {
	if d.options.DryRun && d.options.Preview != nil {
		d.options.Preview(r.pack[0].Stage.System(), wire.Pack(questionsOf(r.pack)))
	}
}
