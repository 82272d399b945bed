package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/llm"
)

// commit completes the scan's record, and stores it with its snapshot. The graph comes
// last, since any query can make it again.
func (sc *scan) commit(ctx context.Context, s *snapshot, summaries []record.Summary, stopped error) error {
	spent := sc.analyst.Spent()
	sc.record.Files = s.counts
	sc.record.Requests = spent.Requests
	sc.record.Tokens = spent.Tokens
	sc.record.Cost = spent.Cost
	sc.record.Stopped = describeStop(stopped)
	sc.record.StopCause = classifyStop(stopped)
	if !sc.options.DryRun && !sc.record.Comparison {
		// A scan that was interrupted is recorded too, and must not lose its identity.
		sc.record.Identity = query.Identify(context.WithoutCancel(ctx), sc.record.Root, sc.record.Commit, &sc.previous.Scan)
	}
	sc.record.Finished = time.Now().UTC()

	if !slices.Equal(s.statDigests, sc.previous.statDigests) || sc.previous.Series() != sc.record.Series() {
		if err := sc.recorder.saveStatDigests(s.statDigests); err != nil {
			return err
		}
	}
	if sc.options.Automatic && sc.isUnchanged() {
		*sc.record = sc.previous.Scan
	} else if err := sc.recorder.saveScan(ctx, s.entries, summaries); err != nil {
		return err
	}
	if s.graph == nil {
		return nil
	}
	if err := s.graph.Save(sc.record); err != nil {
		sc.warnLinksLeft(err)
	}
	return nil
}

// isUnchanged reports whether the last scan found the same files at the same commit.
func (sc *scan) isUnchanged() bool {
	last, now := sc.previous, sc.record
	if last.ID == "" || last.Rev != now.Rev || last.Commit != now.Commit || last.Uncommitted != now.Uncommitted {
		return false
	}
	// A subfolder's later scan may have found an edit that has since been undone.
	if place, err := query.Locate(sc.db, now.Root); err != nil || now.Rev == "" && len(place.Warnings()) > 0 {
		return false
	}
	return last.hasSameEntries()
}

func classifyStop(cause error) record.StopCause {
	switch {
	case errors.Is(cause, context.Canceled):
		return record.Interrupted
	case errors.Is(cause, llm.ErrUnavailable):
		return record.ModelUnavailable
	}
	return ""
}

func describeStop(cause error) string {
	switch {
	case cause == nil:
		return ""
	case errors.Is(cause, context.Canceled):
		return "interrupted"
	}
	return cause.Error()
}
