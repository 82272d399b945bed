package record

import "time"

// A Job is a batch that a provider has accepted, and whose answers are not yet
// stored. It holds what another process needs in order to take them.
type Job struct {
	// ID is the provider's.
	ID string `json:"id"`
	// Owner digests the root, the model and the server.
	Owner     Key       `json:"owner"`
	Submitted time.Time `json:"submitted"`
	Items     []JobItem `json:"items"`
}

// A JobItem is one request of a job.
type JobItem struct {
	ID        string        `json:"id"`
	Stage     int           `json:"stage"`
	Questions []JobQuestion `json:"questions"`
}

// A JobQuestion has the key under which to cache an answer, and the unit numbers
// that are valid in it.
type JobQuestion struct {
	Key   Key   `json:"key"`
	Units []int `json:"units,omitempty"`
}
