package store

import (
	"slices"

	"irisd/internal/record"
)

func jobKey(job *record.Job) []byte {
	return slices.Concat(job.Owner[:], digestOf(job.ID))
}

// PutJob adds a batch job that is under way.
func (b *Batch) PutJob(job *record.Job) { b.put(jobs, jobKey(job), 0, toJSON(job)) }

// DeleteJob removes a job whose answers have been taken.
func (b *Batch) DeleteJob(job *record.Job) { b.delete(jobs, jobKey(job)) }

// Jobs returns the jobs of an owner.
func (db *DB) Jobs(owner record.Key) ([]*record.Job, error) {
	return loadPrefixed[record.Job](db, jobs, owner[:])
}
