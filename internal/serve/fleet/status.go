package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"
)

const (
	// queryPatience is enough for Temporal to pass a query from a dead worker to a live one.
	queryPatience = 15 * time.Second
	// readsAtOnce limits the run records that a command fetches at once.
	readsAtOnce = 16
)

// A Status tells how the running or the last night went.
type Status struct {
	// Night is nil if there has been none, or Temporal no longer keeps it.
	Night     *NightStatus `json:"night"`
	NextNight time.Time    `json:"next_night,omitzero"`
	Paused    bool         `json:"paused,omitempty"`
}

// A State is how far a night has got.
type State string

// The states. Only the first three have figures.
const (
	Running   State = "running"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Waiting   State = "waiting" // it is open, but no worker answers
	Aborted   State = "aborted" // it was terminated, or it failed
)

// A NightStatus describes one night.
type NightStatus struct {
	// ID is that of its workflow.
	ID      string    `json:"id"`
	State   State     `json:"state"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`

	Repositories int `json:"repositories"`
	Running      int `json:"running"`
	Counts
	// Charged is what counts against the caps: what was spent, and what running or dead workers hold.
	Charged Amount `json:"charged"`
	Caps
	// OtherSettings says that a worker had other repositories, or other settings for them, than this machine.
	OtherSettings bool `json:"other_settings,omitempty"`
	// Failures are sorted by name. Beyond the first thousand, they are only counted.
	Failures []Failure `json:"failures"`
}

// A Failure is a repository that failed.
type Failure struct {
	ID string `json:"id"`
	// Name is the ID if the configuration no longer lists it.
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Status asks Temporal about the night, and the storage for the reasons of its failures.
func (f *Fleet) Status(ctx context.Context) (*Status, error) {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	server, err := f.connect(ctx, discard)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	schedule, err := server.ScheduleClient().GetHandle(ctx, f.settings.TaskQueue).Describe(ctx)
	if isNotFound(err) {
		return nil, fmt.Errorf("there is no schedule %q in Temporal's namespace %q; run irisd-fleet apply", f.settings.TaskQueue, f.settings.Namespace)
	}
	if err != nil {
		return nil, f.temporalError(err)
	}
	status := &Status{}
	status.NextNight, status.Paused = nextNight(schedule)
	if id := lastNight(schedule); id != "" {
		status.Night, err = f.describeNight(ctx, server, id)
	}
	if err != nil && !isNotFound(err) {
		return nil, f.temporalError(err)
	}
	return status, nil
}

func isNotFound(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }

func (f *Fleet) describeNight(ctx context.Context, server client.Client, id string) (*NightStatus, error) {
	described, err := server.DescribeWorkflow(ctx, id, "")
	if err != nil {
		return nil, err
	}
	n := &NightStatus{ID: id, Failures: []Failure{}}
	if described.WorkflowCloseTime != nil {
		n.Ended = *described.WorkflowCloseTime
	}
	var s summary
	switch described.Status {
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		if err := server.GetWorkflow(ctx, id, "").Get(ctx, &s); err != nil {
			return nil, err
		}
		n.State = Finished
		if s.Cancelled {
			n.State = Cancelled
		}
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		n.Ended = time.Time{}
		n.State = Waiting
		if querySummary(ctx, server, id, &s) == nil {
			n.State = Running
		}
	default:
		n.State = Aborted
	}
	n.Started = s.Started
	n.Repositories = s.Total
	n.Running = s.Running
	n.Counts = s.Counts
	n.Charged = s.Taken
	n.Caps = s.Caps
	n.OtherSettings = slices.ContainsFunc(s.Lists, func(list string) bool { return list != f.list })
	n.Failures = f.explainFailures(ctx, id, s.Failures)
	return n, nil
}

func querySummary(ctx context.Context, server client.Client, id string, s *summary) error {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	answer, err := server.QueryWorkflow(ctx, id, "", summaryQuery)
	if err != nil {
		return err
	}
	return answer.Get(s)
}

// explainFailures falls back on the outcome's own words where the run record
// cannot be read, or is not of that failure.
func (f *Fleet) explainFailures(ctx context.Context, night string, results []result) []Failure {
	failures := make([]Failure, len(results))
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for i, r := range results {
		failures[i] = Failure{ID: r.Repository, Name: r.Repository, Reason: reasons[r.Outcome]}
		if repository := f.byID[r.Repository]; repository != nil {
			failures[i].Name = repository.Name
		}
		reads.Go(func() error {
			run, err := readRecord(ctx, f.shelf(r.Repository))
			switch {
			case err != nil:
				failures[i].Reason += ". Its record could not be read, since " + err.Error()
			case run.Night == night && run.Outcome == r.Outcome:
				failures[i].Reason = run.Reason
			}
			return nil
		})
	}
	_ = reads.Wait()
	slices.SortFunc(failures, func(a, b Failure) int { return cmp.Compare(a.Name, b.Name) })
	return failures
}
