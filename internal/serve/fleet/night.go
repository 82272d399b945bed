package fleet

// This file is the night's workflow. Temporal replays it, so it must be deterministic, and
// a change to the order of its steps must wait until no night is running.

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// These names are in Temporal's histories and schedules.
const (
	nightWorkflow      = "Night"
	repositoryWorkflow = "Repository"
	pageActivity       = "Page"
	jobActivity        = "Job"
	grantUpdate        = "grant"
	releaseSignal      = "release"
	resultSignal       = "result"
	summaryQuery       = "summary"
)

const (
	// eventsInRun keeps a run's history quick to replay, and far below Temporal's limits.
	eventsInRun = 1000
	// mostFailures bounds the state that each run hands to the next.
	mostFailures = 1000
	// lookEvery is how often the night looks for children that will never report.
	lookEvery = 10 * time.Minute
)

// A plan is the settings that apply gives every night.
type plan struct {
	AtOnce                           int
	Caps                             Caps
	WorkerTimeout, RepositoryTimeout time.Duration
}

func (f *Fleet) plan() plan {
	s := f.settings
	return plan{AtOnce: s.AtOnce, Caps: Caps{s.MaxTokens, s.MaxCost}, WorkerTimeout: s.WorkerTimeout, RepositoryTimeout: s.RepositoryTimeout}
}

// A night is the state of the workflow, which each of its runs hands to the next.
type night struct {
	plan
	Started time.Time
	Total   int
	Counts  Counts
	// Spent is that of the repositories that have ended.
	Spent    Amount
	Failures []result
	// Lists has each listDigest that a page came with, so that status can tell of a worker with an old file.
	Lists []string

	// Waiting is the rest of the last page, and After the id at its end.
	Waiting     []string
	After       string
	HasLastPage bool
	Running     []*child

	// isHandedOn says that this run has passed its state to the next, and may change it no more.
	isHandedOn bool
}

// A child is a repository under way.
type child struct {
	Repository string
	// Deadline is when Temporal will have ended its workflow.
	Deadline time.Time
	// Held is each attempt's part of the budget.
	Held []Amount `json:",omitempty"`
}

// A summary is the answer to the night's query, and its result.
type summary struct {
	Started        time.Time
	Cancelled      bool
	Total, Running int
	Counts         Counts
	Caps           Caps
	Taken          Amount
	Failures       []result
	Lists          []string
}

// runNight keeps AtOnce repositories under way until all have ended. Its children
// outlive the run that started them, and report by a signal to whichever run is current.
func runNight(ctx workflow.Context, n *night) (summary, error) {
	if n.Started.IsZero() {
		n.Started = workflow.GetInfo(ctx).WorkflowStartTime
	}
	if err := n.setHandlers(ctx); err != nil {
		return summary{}, err
	}
	// Only the wait below heeds a cancellation, so that no step is left half done.
	steady, _ := workflow.NewDisconnectedContext(ctx)
	workflow.Go(steady, n.expireChildren)
	releases := workflow.GetSignalChannel(ctx, releaseSignal)
	results := workflow.GetSignalChannel(ctx, resultSignal)
	hasWork := func() bool {
		return releases.Len()+results.Len() > 0 || n.mayStart() || n.isOver() || isLong(ctx)
	}
	for {
		// Signals are read just before the run may end, since an unread one would be lost.
		n.receive(releases, results)
		switch {
		case temporal.IsCanceledError(ctx.Err()):
			return n.cancel(steady), nil
		case n.isOver():
			return n.summary(), nil
		case isLong(ctx):
			n.isHandedOn = true
			return summary{}, workflow.NewContinueAsNewError(ctx, nightWorkflow, n)
		case n.mayStart():
			if err := n.startChildren(steady); err != nil {
				return summary{}, err
			}
		default:
			_ = workflow.Await(ctx, hasWork) // It fails only if the night is cancelled.
		}
	}
}

// setHandlers sets handlers that never block, so none is under way when a run ends.
func (n *night) setHandlers(ctx workflow.Context) error {
	if err := workflow.SetQueryHandler(ctx, summaryQuery, func() (summary, error) { return n.summary(), nil }); err != nil {
		return err
	}
	return workflow.SetUpdateHandler(ctx, grantUpdate, func(_ workflow.Context, request grantRequest) (grant, error) {
		if n.isHandedOn {
			return grant{}, errors.New("ask the night's next run")
		}
		return n.grant(request), nil
	})
}

func isLong(ctx workflow.Context) bool {
	info := workflow.GetInfo(ctx)
	return info.GetCurrentHistoryLength() >= eventsInRun || info.GetContinueAsNewSuggested()
}

func (n *night) hasStartedAll() bool { return n.HasLastPage && len(n.Waiting) == 0 }
func (n *night) mayStart() bool      { return !n.hasStartedAll() && len(n.Running) < n.AtOnce }
func (n *night) isOver() bool        { return n.hasStartedAll() && len(n.Running) == 0 }

func (n *night) running(repository string) *child {
	for _, c := range n.Running {
		if c.Repository == repository {
			return c
		}
	}
	return nil
}

// receive reads releases first, since a job sends its release before its result is known.
func (n *night) receive(releases, results workflow.ReceiveChannel) {
	for r := (release{}); releases.ReceiveAsync(&r); {
		n.release(r)
	}
	for r := (result{}); results.ReceiveAsync(&r); {
		n.end(r)
	}
}

// end takes a repository out of the window. Whatever it still holds is spent.
func (n *night) end(r result) {
	c := n.running(r.Repository)
	if c == nil {
		return
	}
	n.Running = slices.DeleteFunc(n.Running, func(other *child) bool { return other == c })
	n.Spent = n.Spent.plus(c.held())
	isFailure := n.Counts.add(r.Outcome)
	if isFailure && len(n.Failures) < mostFailures {
		n.Failures = append(n.Failures, r)
	}
}

// startChildren fills the window from one page. It waits until Temporal has started
// each child, since one that is still to start would be lost if the run ended.
func (n *night) startChildren(ctx workflow.Context) error {
	if len(n.Waiting) == 0 {
		if err := n.nextPage(ctx); err != nil {
			return err
		}
	}
	batch := n.Waiting[:min(len(n.Waiting), n.AtOnce-len(n.Running))]
	n.Waiting = n.Waiting[len(batch):]
	futures := make([]workflow.ChildWorkflowFuture, len(batch))
	for i, repository := range batch {
		futures[i] = n.startChild(ctx, repository)
	}
	for i, repository := range batch {
		if err := futures[i].GetChildWorkflowExecution().Get(ctx, nil); temporal.IsWorkflowExecutionAlreadyStartedError(err) {
			n.end(result{repository, failedBusy})
			continue
		}
		// While this run lasts, it need not wait for the deadline of a child that was terminated.
		workflow.Go(ctx, func(ctx workflow.Context) {
			if err := futures[i].Get(ctx, nil); err != nil {
				n.end(result{repository, failedSilent})
			}
		})
	}
	return nil
}

func (n *night) startChild(ctx workflow.Context, repository string) workflow.ChildWorkflowFuture {
	lifetime := n.jobLifetime() + grace
	n.Running = append(n.Running, &child{Repository: repository, Deadline: workflow.Now(ctx).Add(lifetime)})
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:               repositoryWorkflowID(ctx, repository),
		WorkflowExecutionTimeout: lifetime,
		ParentClosePolicy:        enums.PARENT_CLOSE_POLICY_ABANDON,
	})
	order := order{plan: n.plan, Night: workflow.GetInfo(ctx).WorkflowExecution.ID, Repository: repository}
	return workflow.ExecuteChildWorkflow(ctx, repositoryWorkflow, order)
}

// repositoryWorkflowID is the same every night. Temporal runs one workflow at a time under an id.
func repositoryWorkflowID(ctx workflow.Context, repository string) string {
	return workflow.GetInfo(ctx).TaskQueueName + "-" + repository
}

func (n *night) expireChildren(ctx workflow.Context) {
	for workflow.Sleep(ctx, lookEvery) == nil {
		for _, c := range slices.Clone(n.Running) {
			if workflow.Now(ctx).After(c.Deadline) {
				n.end(result{c.Repository, failedSilent})
			}
		}
	}
}

// cancel asks the children to stop. Each saves what it has paid for.
func (n *night) cancel(ctx workflow.Context) summary {
	var requests []workflow.Future
	for _, c := range n.Running {
		requests = append(requests, workflow.RequestCancelExternalWorkflow(ctx, repositoryWorkflowID(ctx, c.Repository), ""))
	}
	for _, request := range requests {
		_ = request.Get(ctx, nil) // It fails for a child that has just ended.
	}
	s := n.summary()
	s.Cancelled = true
	s.Running = 0
	return s
}

func (n *night) summary() summary {
	return summary{
		Started: n.Started, Total: n.Total, Running: len(n.Running),
		Counts: n.Counts, Caps: n.Caps, Taken: n.taken(), Failures: n.Failures, Lists: n.Lists,
	}
}
