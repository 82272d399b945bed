package pipeline

import (
	"fmt"
	"time"

	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/internal/tokens"
	"irisd/internal/wire"
	"irisd/llm"
	"irisd/store"
)

// announce composes and records requests, so that they are known to have
// left even if the scan is killed. On an error none may be sent.
func (d *dispatcher) announce(requests ...*request) error {
	var batch store.Batch
	for i, r := range requests {
		r.record = &record.Request{
			ID: r.id, Scan: d.scan.ID, Root: d.scan.Root, SingleFile: d.scan.SingleFile, Sent: time.Now().UTC(),
			Model: d.options.Model.Model, Server: d.client.Server(), Batch: r.batched,
		}
		err := d.compose(r)
		if err == nil {
			err = provenance.Announce(&batch, r.record, questionsOf(r.pack), r.described)
		}
		if err == nil && (batch.Size() >= commitBytes || i+1 == len(requests)) {
			err, batch = d.commits.commit(&batch), store.Batch{}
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
	return d.commits.commit(&batch)
}

// recall restores what an earlier scan sent in a request, and the most that it
// could cost. The answers of one whose record is damaged are still worth taking.
func (d *dispatcher) recall(r *request) {
	if p, err := provenance.Load(d.db, r.id); err == nil {
		r.record, r.sent.Messages = &p.Request, p.Call().Messages
		r.described = llm.Reply{Form: p.Form, Schema: p.Schema, System: p.IR.Texts()[0]}
		// Only the pack's sums matter, so its first question stands for them all.
		message := p.IR.Texts()[1]
		r.pack[0].Tokens, r.pack[0].WideBytes = tokens.Count(message), wire.WideBytes(message)
	} else {
		r.pack[0].Tokens = d.options.RequestTokens
	}
	r.worst = d.budget.worst(r)
}

// preview shows a request of a dry run to whoever asked to see them.
func (d *dispatcher) preview(r *request) {
	if !d.options.DryRun || d.options.Preview == nil {
		return
	}
	if r.fatal = d.compose(r); r.fatal == nil {
		d.options.Preview(provenance.System(r.pack[0].Stage.System(), r.described), wire.Pack(questionsOf(r.pack)))
	}
}
