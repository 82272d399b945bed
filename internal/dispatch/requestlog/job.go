package requestlog

import (
	"fmt"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// JobOwner returns the key that batch jobs are stored under. It keeps a scan from
// waiting for the jobs of another root, model or server.
func JobOwner(root, model, server string) record.Key { return record.KeyOf(root, model, server) }

// Abandon forgets the batch that holds a request, so that scans ask its
// questions again. Its requests stay on record, and the provider is not told.
func Abandon(db *store.DB, id string) (*record.Job, error) {
	held, err := Find(db, id)
	if err != nil {
		return nil, err
	}
	jobs, err := db.Jobs(JobOwner(held.Root, held.Model, held.Server))
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(jobs, func(j *record.Job) bool {
		return slices.ContainsFunc(j.Items, func(item record.JobItem) bool { return item.ID == held.ID })
	})
	if at < 0 {
		return nil, fmt.Errorf("request %s is in no batch that is under way; give the id that the scan named", id)
	}
	var batch store.Batch
	for _, item := range jobs[at].Items {
		found, err := db.Requests(item.ID)
		if err != nil {
			return nil, err
		}
		if len(found) == 1 && !found[0].Ended() {
			found[0].Error = "its batch was abandoned"
			batch.PutRequest(&found[0])
		}
	}
	batch.DeleteJob(jobs[at])
	return jobs[at], db.Commit(&batch)
}
