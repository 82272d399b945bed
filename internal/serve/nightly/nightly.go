// Package nightly scans repositories on schedules, and when they change, and gives
// out one digest of them all.
//
// Each repository has one loop, so its runs never overlap and its failures are
// its own. Which runs were missed and how much of a budget is left are read
// from the stored scans, so a restart neither loses a run nor renews a budget.
// Two processes that serve one repository do not know of each other.
package nightly

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"irisd/internal/prune"
	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

// longestSleep bounds a wait for the next run, since timers stand still while
// the machine is asleep.
const longestSleep = time.Minute

// A Repository is something to scan, and how.
type Repository struct {
	Name string
	// Target is a path or a git URL, perhaps with credentials, and Root is what
	// its scans record.
	Target, Root string
	// The caps in Options hold for all the runs of one period of Schedule.
	Options  pipeline.Options
	Schedule Schedule
	Watch    bool
	Keep     prune.Rule
	// Report, if set, is the file to write after each run.
	Report string
	// ByFleet says that a fleet scans it, so its results are only served here.
	ByFleet bool
}

// Status is what a repository's loop is doing, as the HTTP API shows it.
type Status struct {
	Name string `json:"name"`
	Root string `json:"-"`
	// Rev is the revision that is scanned, or empty for the work tree.
	Rev      string `json:"rev,omitempty"`
	Schedule string `json:"schedule,omitempty"`
	Watch    bool   `json:"watch,omitempty"`
	Running  bool   `json:"running"`
	ByFleet  bool   `json:"-"`
	// LastRun is when the last run of this process began.
	LastRun   time.Time `json:"last_run,omitzero"`
	LastError string    `json:"last_error,omitempty"`
	NextRun   time.Time `json:"next_run,omitzero"`
}

// A Scheduler runs the loops of some repositories.
type Scheduler struct {
	// Digest, if it is set before Run, has a digest made after each night's runs.
	Digest *DigestSettings

	db    *store.DB
	log   *slog.Logger
	loops []*loop
	// progressed wakes the digest when a loop owes less than it did.
	progressed chan struct{}
}

// New returns a scheduler of repositories whose roots differ. It words the
// errors in their statuses with explain.
func New(db *store.DB, repositories []Repository, log *slog.Logger, explain func(error) string) *Scheduler {
	s := &Scheduler{db: db, log: log, progressed: make(chan struct{}, 1)}
	for _, r := range repositories {
		l := &loop{
			Repository: r,
			db:         db,
			log:        log.With("repository", r.Name),
			explain:    explain,
			now:        wallClock,
			changed:    make(chan struct{}, 1),
			progressed: s.progressed,
			status:     Status{Name: r.Name, Root: r.Root, Rev: r.Options.Rev, Schedule: r.Schedule.String(), Watch: r.Watch, ByFleet: r.ByFleet},
		}
		l.scan = l.scanWithinBudget
		s.loops = append(s.loops, l)
	}
	return s
}

// wallClock drops the monotonic reading, which stands still while the machine sleeps.
func wallClock() time.Time { return time.Now().Round(0) }

// An Observer is told of each scan. The report is nil if nothing was recorded.
type Observer func(name string, report *pipeline.Report, err error)

// Run returns when ctx has ended and the runs under way have saved their work.
func (s *Scheduler) Run(ctx context.Context, observe Observer) {
	var loops sync.WaitGroup
	for _, l := range s.loops {
		if l.ByFleet {
			l.log.Info("serving what irisd-fleet pull brings", "root", l.Root)
			continue
		}
		l.observe = observe
		loops.Go(func() { l.serve(ctx) })
		if l.Watch {
			loops.Go(func() { newWatcher(&l.Repository, l.log).watch(ctx, l.changed) })
		}
	}
	if s.Digest != nil {
		loops.Go(func() { s.serveDigests(ctx) })
	}
	loops.Wait()
}

// Status describes each repository, in the order they were given.
func (s *Scheduler) Status() []Status {
	all := make([]Status, len(s.loops))
	for i, l := range s.loops {
		l.withStatus(func(status *Status) { all[i] = *status })
	}
	return all
}

// A loop waits for the runs of one repository to come due, and makes them.
type loop struct {
	Repository
	db      *store.DB
	log     *slog.Logger
	explain func(error) string
	observe Observer
	now     func() time.Time
	scan    func(context.Context) (*pipeline.Report, error)
	changed chan struct{}
	// progressed is the scheduler's.
	progressed chan struct{}

	// scanner holds the budget of the period that ends at renewal.
	scanner *pipeline.Scanner
	renewal time.Time

	lastSweep time.Time

	mu     sync.Mutex
	status Status
	// owed is the time of the first scheduled run that has not ended. It is zero
	// until any run that is needed at the start has.
	owed time.Time
}

// settle notes that no run is owed before a time.
func (l *loop) settle(due time.Time) {
	l.mu.Lock()
	l.owed = due
	l.mu.Unlock()
	select {
	case l.progressed <- struct{}{}:
	default: // The digest has yet to look since the last time.
	}
}

func (l *loop) withStatus(use func(*Status)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	use(&l.status)
}

func (l *loop) serve(ctx context.Context) {
	start, due := l.Schedule.period(l.now())
	reason := l.reasonToRunNow(start)
	l.log.Info("serving", "root", l.Root, "model", l.Options.Model.Model, "schedule", l.Schedule.String(), "watch", l.Watch)
	uncapped := l.Options.MaxCost == nil && l.Options.MaxTokens == nil
	if l.Watch && uncapped && l.Options.Model.Model != record.LocalAnalyst {
		l.log.Warn("every change may be paid for, with no limit; set max_cost or max_tokens")
	}
	// A watched tree's first run comes when the watcher has started.
	hasStarted := !l.Watch
	for ctx.Err() == nil {
		// However many runs have come due, one makes up for them all.
		if now := l.now(); !now.Before(due) {
			_, due = l.Schedule.period(now)
			if !l.Schedule.never {
				reason = "schedule"
			}
		}
		if !l.Schedule.never {
			l.withStatus(func(s *Status) { s.NextRun = due })
		}
		if reason != "" {
			l.run(ctx, reason)
			reason = ""
			hasStarted = true
			l.settle(due)
			continue
		}
		if hasStarted {
			l.settle(due)
		}
		select {
		case <-ctx.Done():
		case <-l.changed:
			reason = reasonChange
		case <-time.After(min(due.Sub(l.now()), longestSleep)):
		}
	}
}

// reasonToRunNow says why the period that began at start still needs a run, or
// returns "". Only scans with the repository's own analyst and revision count.
func (l *loop) reasonToRunNow(start time.Time) string {
	if l.Watch {
		return "" // The watcher reports a change as soon as it starts.
	}
	scans, err := l.db.Scans(l.Root)
	if err != nil {
		return "unknown history" // The run will report the error.
	}
	var last *record.Scan
	for i := range scans {
		if scans[i].Analyst == l.Options.Model.Model && scans[i].Rev == l.Options.Rev {
			last = &scans[i]
		}
	}
	switch {
	case last == nil:
		return "first scan"
	case last.StopCause == record.Interrupted:
		return "interrupted"
	case last.StopCause == record.ModelUnavailable:
		return "unfinished" // The user may have restarted after mending the key.
	case last.Started.Before(start) && !l.Schedule.never:
		return "missed"
	}
	return ""
}
