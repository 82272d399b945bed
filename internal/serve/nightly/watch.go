package nightly

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A pace is how soon a watcher looks at its tree.
type pace struct {
	// quiet is the wait after the last event, and longest that after the first.
	quiet, longest time.Duration
	// poll is the time between looks without watches. With them it is audit, for
	// what they miss, such as another machine's writes.
	poll, audit time.Duration
}

var usualPace = pace{quiet: time.Second, longest: 30 * time.Second, poll: 10 * time.Second, audit: 5 * time.Minute}

// A watcher tells when the source in a work tree has changed. An event only
// prompts it to look, and it looks with a scan's eyes. So .git, ignored files,
// logs and irisd's own database never cause a run.
type watcher struct {
	pace
	root      string
	generated bool
	log       *slog.Logger

	seen    *survey           // nil before the first look
	notify  *fsnotify.Watcher // nil when polling
	add     func(*fsnotify.Watcher, string) error
	failing bool
}

func newWatcher(r *Repository, log *slog.Logger) *watcher {
	return &watcher{pace: usualPace, root: r.Root, generated: r.Options.Generated, log: log, add: (*fsnotify.Watcher).Add}
}

// watch signals once at the start, since the tree may have changed unwatched,
// and then after each change. It never waits for a signal to be taken.
func (w *watcher) watch(ctx context.Context, changed chan<- struct{}) {
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		w.fallBack(err)
	}
	defer w.close()
	for ctx.Err() == nil {
		differs, wait := w.look(ctx)
		if differs {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
		w.await(ctx, wait)
	}
}

// look reports whether the source differs from the last look, and how long the
// next may wait.
func (w *watcher) look(ctx context.Context) (differs bool, wait time.Duration) {
	var now *survey
	err := contain(w.log, func() (err error) {
		now, err = takeSurvey(ctx, w.root, w.generated, w.seen)
		return err
	})
	if err != nil {
		if !w.failing && ctx.Err() == nil {
			w.log.Warn("cannot watch for now", "error", err)
		}
		w.failing = true
		return false, w.poll
	}
	differs = w.seen == nil || !now.sameSource(w.seen)
	w.seen, w.failing = now, false
	switch grew := w.notify != nil && w.follow(now.folders()); {
	case grew:
		return differs, w.quiet // for what was written before its folder was watched
	case w.notify == nil:
		return differs, w.poll
	}
	return differs, w.audit
}

// follow watches just these folders, and reports whether any is new.
func (w *watcher) follow(folders map[string]bool) (grew bool) {
	for _, watched := range w.notify.WatchList() {
		if !folders[watched] {
			_ = w.notify.Remove(watched) // it may have gone with its folder
		}
		delete(folders, watched)
	}
	for folder := range folders {
		switch err := w.add(w.notify, folder); {
		case err == nil:
			grew = true
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission):
			w.fallBack(err)
			return false
		}
	}
	return grew
}

// await returns after limit, or sooner once events have come and died down.
func (w *watcher) await(ctx context.Context, limit time.Duration) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.notify != nil {
		events, failures = w.notify.Events, w.notify.Errors
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	var deadline time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			return
		case err := <-failures:
			w.log.Info("some file events were lost, so looking at the whole tree", "error", err)
		case event := <-events:
			if !w.mayMatter(event) {
				continue
			}
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(w.longest)
		}
		timer.Reset(min(w.quiet, time.Until(deadline)))
	}
}

// mayMatter passes over writes to files that a scan leaves out, so that a busy
// log neither costs a look nor holds one up.
func (w *watcher) mayMatter(event fsnotify.Event) bool {
	switch name := filepath.Base(event.Name); {
	case name == ".git":
		return false
	case event.Op != fsnotify.Write || name == ".gitignore" || w.seen == nil:
		return true
	}
	state, listed := w.seen.files[event.Name]
	return listed && state.mayBeSource(event.Name)
}

func (w *watcher) fallBack(cause error) {
	w.log.Warn("out of file watches, so polling instead; on Linux, raise fs.inotify.max_user_watches and max_user_instances", "every", w.poll.String(), "error", cause)
	w.close()
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
		w.notify = nil
	}
}
