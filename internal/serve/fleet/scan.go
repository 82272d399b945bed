package fleet

// This file runs a job's scan, and judges how it ended.

import (
	"context"
	"errors"
	"time"

	"irisd/internal/dispatch"
	"irisd/internal/serve/fleet/storage"
	"irisd/internal/serve/unattended"
	"irisd/pipeline"
	"irisd/store"
)

// errTooLong is the cause of a scan that was stopped for its time.
var errTooLong = errors.New(reasons[failedTime])

// scan is a plain scan, but within the night's budget, and saved as it goes.
func (j *job) scan(ctx, saveCtx context.Context) (scanned *pipeline.Report, hasPaid bool, err error) {
	// A scan takes a cancellation for an interruption, and records it as one. It would not a deadline.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	limit := time.AfterFunc(j.order.RepositoryTimeout, func() { stop(errTooLong) })
	defer limit.Stop()

	options := withCaps(j.repository.Options, j.order.Caps)
	account := &account{
		ctx: ctx, night: j.night(j.order.Night),
		repository: j.order.Repository, attempt: j.token.Attempt,
		caps: Caps{options.MaxTokens, options.MaxCost},
	}
	options.Account = account
	options.CacheDir = j.dir
	options.Note = func(text string) { j.log.Info(text) }
	scanner, err := pipeline.New(options)
	if err != nil {
		return nil, false, err
	}
	stopSaving := j.saveWhile(saveCtx, account.isPaying, stop)
	err = unattended.CatchPanic(j.log, func() (err error) {
		scanned, err = scanner.Scan(ctx, j.db, j.repository.Target)
		return err
	})
	stopSaving()
	if options.Batch && err != nil && !isOverBudget(err) {
		account.forfeit() // A batch may still be with the provider, who will bill for it.
	}
	if failure := account.close(saveCtx); failure != nil {
		j.log.Warn("the night was not told what was spent, so it counts all that was granted", "error", failure)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return scanned, account.isPaying(), err
}

// judge returns the outcome of a scan, and the error that goes with it.
func (j *job) judge(scanned *pipeline.Report, stopped error) (Outcome, error) {
	switch {
	case errors.Is(stopped, errTooLong):
		return failedTime, stopped
	case isStorageFailure(stopped):
		return failedStorage, stopped
	case errors.As(stopped, new(*store.Error)):
		return failedWorker, stopped
	case scanned == nil:
		return failedScan, stopped
	case isOverBudget(stopped):
		return Spent, stopped
	case stopped != nil:
		return failedScan, stopped
	case scanned.Files.Failed > 0 || j.hasFailedSummary(scanned):
		return Partial, nil
	}
	return Done, nil
}

func (j *job) hasFailedSummary(scanned *pipeline.Report) bool {
	if len(scanned.Warnings) == 0 {
		return false // Each has a warning.
	}
	_, summaries, err := j.db.Contents(scanned.Snapshot, "")
	for _, summary := range summaries {
		if summary.Failed {
			return true
		}
	}
	return err != nil
}

func isOverBudget(err error) bool {
	return errors.Is(err, dispatch.ErrBudget) || errors.Is(err, dispatch.ErrSmallBudget)
}

func isStorageFailure(err error) bool {
	return errors.As(err, new(*storage.Error)) || errors.Is(err, storage.ErrSuperseded)
}
