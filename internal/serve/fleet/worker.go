package fleet

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"irisd/internal/serve/fleet/storage"
	"irisd/internal/serve/unattended"
	"irisd/pipeline"
)

const (
	// stopPatience is the time that a worker which is told to stop has to save its work.
	stopPatience        = 5 * time.Minute
	heartbeatsInTimeout = 4
)

// WorkerOptions are one worker's own settings.
type WorkerOptions struct {
	// Slots limits the repositories that it scans at once.
	Slots int
	// Build tells this program from others that might scan differently.
	Build string
	Log   *slog.Logger
}

// A Worker runs workflows and jobs.
type Worker struct {
	*Fleet
	WorkerOptions
	scratch scratchArea
	// night returns the holder of a night's budget.
	night func(id string) budgetHolder
}

// NewWorker checks that this machine has all that the repositories' scans need, such as their models' keys.
func (f *Fleet) NewWorker(options WorkerOptions) (*Worker, error) {
	if options.Slots < 1 {
		return nil, fmt.Errorf("the number of slots is %d; give 1 or more", options.Slots)
	}
	scratch, err := newScratchArea(f.env)
	if err != nil {
		return nil, err
	}
	for _, r := range f.settings.Repositories {
		if _, err := pipeline.New(withCaps(r.Options, f.plan().Caps)); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	return &Worker{Fleet: f, WorkerOptions: options, scratch: scratch}, nil
}

// withCaps lowers the caps of one repository to the night's, so that a scan knows what it could never afford.
func withCaps(options pipeline.Options, night Caps) pipeline.Options {
	caps := night.and(Caps{options.MaxTokens, options.MaxCost})
	options.MaxTokens = caps.MaxTokens
	options.MaxCost = caps.MaxCost
	return options
}

// Run returns when ctx has ended and the jobs under way have saved their work.
func (w *Worker) Run(ctx context.Context) error {
	if err := w.checkStorage(ctx); err != nil {
		return err
	}
	if err := w.scratch.sweep(); err != nil {
		return err
	}
	return retryWhileDown(ctx, w.Log, w.poll)
}

// poll takes work from Temporal until ctx ends. Once it has begun, the SDK waits out any outage.
func (w *Worker) poll(ctx context.Context) error {
	client, err := w.connect(ctx, w.Log)
	if err != nil {
		return err
	}
	defer client.Close()
	w.night = func(id string) budgetHolder { return remoteNight{client, id} }
	fatal := make(chan error, 1)
	poller := worker.New(client, w.settings.TaskQueue, worker.Options{
		MaxConcurrentActivityExecutionSize: w.Slots,
		WorkerStopTimeout:                  stopPatience,
		// The SDK would hold a heartbeat back until it was nearly too late.
		MaxHeartbeatThrottleInterval: w.settings.WorkerTimeout / heartbeatsInTimeout,
		// Scans keep every core busy, so a workflow may have to wait for one.
		DeadlockDetectionTimeout: 10 * time.Second,
		// Otherwise the worker that holds a workflow would take its job too, and the load would be uneven.
		DisableEagerActivities: true,
		OnFatalError:           sendFirst(fatal),
	})
	w.register(poller)
	if err := poller.Start(); err != nil {
		return w.temporalError(err)
	}
	w.Log.Info("working", "task_queue", w.settings.TaskQueue, "repositories", len(w.byID), "slots", w.Slots)
	select {
	case <-ctx.Done():
	case cause := <-fatal:
		err = w.temporalError(cause)
	}
	poller.Stop()
	w.Log.Info("stopped")
	return err
}

func sendFirst(errs chan<- error) func(error) {
	return func(err error) {
		select {
		case errs <- err:
		default:
		}
	}
}

// A registry is a Temporal worker, or the SDK's test environment.
type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}

func (w *Worker) register(r registry) {
	r.RegisterWorkflowWithOptions(runNight, workflow.RegisterOptions{Name: nightWorkflow})
	r.RegisterWorkflowWithOptions(runRepository, workflow.RegisterOptions{Name: repositoryWorkflow})
	r.RegisterActivityWithOptions(w.page, activity.RegisterOptions{Name: pageActivity})
	r.RegisterActivityWithOptions(w.attempt, activity.RegisterOptions{Name: jobActivity})
}

// attempt is the activity. It is the only way from a job to Temporal's history,
// and lets nothing through but an outcome.
func (w *Worker) attempt(ctx context.Context, o order) (Outcome, error) {
	number := int(activity.GetInfo(ctx).Attempt)
	repository := w.byID[o.Repository]
	if repository == nil {
		// Another worker may have a newer file.
		return "", retryLater(failedUnknown, o, number)
	}
	scanCtx, stop := keepAlive(ctx, o.WorkerTimeout/heartbeatsInTimeout)
	defer stop()
	j := &job{
		Worker: w, order: o, repository: repository,
		token: storage.Token{Started: o.Started, Attempt: number},
		log:   w.Log.With("repository", repository.Name, "attempt", number),
	}
	outcome := failedWorker
	err := unattended.CatchPanic(j.log, func() (err error) {
		outcome, err = j.run(scanCtx)
		return err
	})
	j.logEnd(outcome, err)
	switch {
	case outcome == interrupted && temporal.IsCanceledError(context.Cause(ctx)):
		return "", temporal.NewCanceledError()
	case outcome == interrupted:
		return "", temporal.NewApplicationError(reasons[outcome], string(outcome))
	case mayPass(outcome, err):
		return "", retryLater(outcome, o, number)
	}
	return outcome, nil
}

func retryLater(outcome Outcome, o order, attempt int) error {
	return temporal.NewApplicationErrorWithOptions(reasons[outcome], string(outcome), temporal.ApplicationErrorOptions{
		NonRetryable:   attempt >= mostFailingAttempts,
		NextRetryDelay: o.WorkerTimeout / 8 * time.Duration(attempt),
	})
}

// keepAlive sends heartbeats until stop is called. The context that it returns
// also ends when the worker is told to stop.
func keepAlive(ctx context.Context, interval time.Duration) (_ context.Context, stop func()) {
	scanCtx, interrupt := context.WithCancel(ctx)
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		stopping := activity.GetWorkerStopChannel(ctx)
		for {
			select {
			case <-time.After(interval):
				activity.RecordHeartbeat(ctx)
			case <-stopping:
				stopping = nil
				interrupt()
			case <-stopped:
				return
			}
		}
	})
	return scanCtx, func() {
		interrupt()
		close(stopped)
		beating.Wait()
	}
}
