package nightly

// This file makes one digest for all the repositories, once the night's runs have ended.

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"irisd/internal/query/digest"
	"irisd/internal/query/outbound"
	"irisd/internal/record"
	"irisd/internal/render/digesttext"
	"irisd/internal/serve/unattended"
)

const (
	// A run belongs to a digest's night if it is due within nightLength after the digest's time.
	nightLength = 3 * time.Hour
	// longestWait keeps one slow run from holding back the news of the others.
	longestWait = 6 * time.Hour
	// A run that takes longer than this is overdue until it ends.
	usualRunTime = time.Hour
)

// DigestSettings say when a server's digest is made, and where it goes.
type DigestSettings struct {
	// With "never", there is a digest only at the start.
	Schedule Schedule
	// File and Webhook are each optional.
	File    string
	Webhook *Webhook
	// AllRoots covers the database's other roots too.
	AllRoots bool
	CacheDir string
}

// Expected says what a digest should expect of some repositories by now.
func Expected(repositories []Status, now time.Time) []digest.Scheduled {
	var all []digest.Scheduled
	for _, r := range repositories {
		expected := digest.Scheduled{Name: r.Name, Root: r.Root, Rev: r.Rev, Running: r.Running, ByFleet: r.ByFleet}
		if r.ByFleet && r.Schedule != "never" && !strings.Contains(r.Schedule, "TZ=") {
			r.Schedule = "TZ=UTC " + r.Schedule // Temporal reads it so.
		}
		if schedule, err := ParseSchedule(r.Schedule); err == nil && !schedule.never {
			expected.FreshAfter = schedule.freshAfter(now)
		}
		all = append(all, expected)
	}
	return all
}

// lastGap returns the last scheduled time, and how long before it the one before was.
func (s Schedule) lastGap(now time.Time) (last time.Time, gap time.Duration) {
	last, _ = s.period(now)
	before, _ := s.period(last.Add(-time.Second))
	return last, last.Sub(before)
}

// freshAfter returns when a scan must have begun if it is not to be overdue. One that
// is younger than a period will do, since cron may run it at another hour.
func (s Schedule) freshAfter(now time.Time) time.Time {
	_, gap := s.lastGap(now)
	now = now.Add(-min(gap, usualRunTime))
	last, gap := s.lastGap(now)
	return earlier(last, now.Add(-gap))
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// serveDigests makes a digest at the start, and one for each time of its schedule.
func (s *Scheduler) serveDigests(ctx context.Context) {
	for {
		start, end := s.Digest.Schedule.period(wallClock())
		limit := wallClock().Add(longestWait)
		s.waitUntil(ctx, limit, func() bool { return s.isNightOver(start, end) })
		if ctx.Err() != nil {
			return
		}
		err := unattended.CatchPanic(s.log, func() error { return s.giveDigest(ctx, start) })
		if err != nil && ctx.Err() == nil {
			s.log.Error("digest failed", "error", err)
		}
		if s.Digest.Schedule.never {
			return
		}
		s.waitUntil(ctx, end, func() bool { return false })
	}
}

// waitUntil returns at a time, or sooner if ctx ends or isDone holds after some run.
func (s *Scheduler) waitUntil(ctx context.Context, limit time.Time, isDone func() bool) {
	for ctx.Err() == nil && wallClock().Before(limit) && !isDone() {
		select {
		case <-ctx.Done():
		case <-s.progressed:
		case <-time.After(min(limit.Sub(wallClock()), longestSleep)):
		}
	}
}

// isNightOver reports whether every repository has ended the runs that were due by
// the start of a digest's period, and its first in the night that follows.
func (s *Scheduler) isNightOver(start, end time.Time) bool {
	nightEnd := earlier(start.Add(nightLength), end)
	return !slices.ContainsFunc(s.loops, func(l *loop) bool {
		if l.ByFleet {
			return false
		}
		awaited := l.Schedule.times.Next(start.Add(-time.Second))
		if l.Schedule.never || !awaited.Before(nightEnd) {
			awaited = start
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		return !l.owed.After(awaited)
	})
}

// giveDigest writes the page, and posts what is new since the last post. After
// a restart within the period that began at start, it only writes the page.
func (s *Scheduler) giveDigest(ctx context.Context, start time.Time) error {
	now := wallClock()
	// The scan of a run that is under way is left to the next digest.
	until := now
	var roots []string
	for _, status := range s.Status() {
		roots = append(roots, status.Root)
		if status.Running {
			until = earlier(until, status.LastRun.Add(-time.Nanosecond))
		}
	}
	last, err := s.db.Delivery(roots)
	if err != nil {
		return err
	}
	dayAgo := now.Add(-24 * time.Hour)
	if last == nil {
		_, gap := s.Digest.Schedule.lastGap(now)
		last = &record.Delivery{Until: earlier(dayAgo, now.Add(-gap))}
		// If the first post fails, the next must still begin here.
		if err := s.db.SaveDelivery(roots, *last); err != nil {
			return err
		}
	}
	if isGiven := !last.Made.Before(start) && !last.Made.After(now); isGiven {
		s.writeDigest(ctx, earlier(last.Since, dayAgo))
		return nil
	}
	since := earlier(last.Until, now)
	// However often the page is replaced, it covers at least a day.
	s.writeDigest(ctx, earlier(since, dayAgo))
	if s.Digest.Webhook != nil {
		d, err := s.digestSince(ctx, since)
		if err != nil {
			return err
		}
		if err := s.Digest.Webhook.Post(ctx, s.db, d); err != nil {
			return err
		}
		s.log.Info("digest posted", "problems", len(d.Problems))
	}
	return s.db.SaveDelivery(roots, record.Delivery{Made: now.UTC(), Since: since.UTC(), Until: until.UTC()})
}

func (s *Scheduler) digestSince(ctx context.Context, since time.Time) (*digest.Digest, error) {
	now := wallClock()
	d, err := digest.Of(ctx, s.db, digest.Options{
		Now: now, Since: since, Scheduled: Expected(s.Status(), now), OnlyScheduled: !s.Digest.AllRoots, CacheDir: s.Digest.CacheDir,
	})
	if err == nil {
		outbound.Digest(d)
	}
	return d, err
}

// writeDigest logs and records its own failure, which must not stop the post.
func (s *Scheduler) writeDigest(ctx context.Context, since time.Time) {
	if s.Digest.File == "" {
		return
	}
	d, err := s.digestSince(ctx, since)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.Digest.File), 0o700)
	}
	if err == nil {
		err = digesttext.WriteFile(s.Digest.File, d)
	}
	if ctx.Err() != nil {
		return
	}
	if err := errors.Join(err, noteOutcome(s.db, record.Failure{Step: record.StepDigest}, err)); err != nil {
		s.log.Error("digest failed", "error", err)
		return
	}
	s.log.Info("digest written", "file", s.Digest.File, "problems", len(d.Problems))
}
