package dispatch

import (
	"sync"

	"irisd/store"
)

// A committer lets the batches that arrive during one commit share the next.
// Requests end in waves, and would otherwise each wait for the disk in turn.
type committer struct {
	db      *store.DB
	writing sync.Mutex

	mu   sync.Mutex
	next *commitGroup
}

type commitGroup struct {
	batches []*store.Batch
	once    sync.Once
	err     error
}

// commit returns once the batch is stored.
func (c *committer) commit(batch *store.Batch) error {
	c.mu.Lock()
	if c.next == nil {
		c.next = &commitGroup{}
	}
	group := c.next
	group.batches = append(group.batches, batch)
	c.mu.Unlock()

	group.once.Do(func() {
		c.writing.Lock()
		defer c.writing.Unlock()
		c.mu.Lock()
		c.next = nil
		c.mu.Unlock()
		group.err = c.db.Commit(group.batches...)
	})
	return group.err
}
