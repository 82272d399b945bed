package nightly

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"

	"irisd/internal/dev/gittest"
)

type files = map[string]string

func newTree(t *testing.T) *watcher {
	gittest.Isolate(t)
	root := must(filepath.EvalSymlinks(t.TempDir()))
	gittest.Commit(t, root, files{".gitignore": "/build\n*.tmp.go\n", "src/a.go": "package a\n"})
	return newWatcher(&Repository{Root: root}, silent)
}

func TestOnlySourceCountsAsAChange(t *testing.T) {
	w := newTree(t)
	for _, step := range []struct {
		write files
		want  bool
	}{
		{nil, true},
		{files{"build/b.go": "package b\n", "x.tmp.go": "package x\n", ".git/y.go": "package y\n"}, false},
		{files{"irisd.db": "\x00", "log": "{}", "src/a.go": "package a\n"}, false},
		{files{"src/a.go": "package b\n"}, true},
		{files{".gitignore": "/build\n"}, true},
		{files{".gitignore": "/build\n*.tmp.go\n"}, true},
		{files{".irisd.toml": "exclude = 'src'"}, true},
	} {
		gittest.Write(t, w.root, step.write)
		if got, _ := w.check(t.Context()); got != step.want {
			t.Errorf("after writing %q, a change is %v", step.write, got)
		}
	}
	must(0, os.MkdirAll(filepath.Join(w.root, "build/deep"), 0o700))
	must(0, os.MkdirAll(filepath.Join(w.root, "new/empty"), 0o700))
	want := []string{w.root, w.root + "/build", w.root + "/new", w.root + "/new/empty", w.root + "/src"}
	if got := slices.Sorted(maps.Keys(w.seen.folders())); !slices.Equal(got, want) {
		t.Errorf("watching %q, want %q", got, want)
	}
}

func TestWatchingAndPollingFollowNewFolders(t *testing.T) {
	for _, outOfWatches := range []bool{false, true} {
		w := newTree(t)
		w.pace = pace{quiet: 5 * time.Millisecond, longest: time.Second, poll: time.Hour, audit: time.Hour}
		if outOfWatches {
			w.poll = w.quiet
			w.add = func(*fsnotify.Watcher, string) error { return syscall.ENOSPC }
		}
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		changed := make(chan struct{}, 1)
		var watching sync.WaitGroup
		watching.Go(func() { w.watch(ctx, changed) })
		write := func(name, text string) func() { return func() { gittest.Write(t, w.root, files{name: text}) } }
		for i, step := range []func(){
			func() {},
			write("new/deep/b.go", "package b\n"),
			write("new/deep/b.go", "package c\n"),
			func() { must(0, os.Rename(w.root+"/new", w.root+"/moved")) },
			write("moved/deep/b.go", "package d\n"),
			func() { must(0, os.RemoveAll(w.root+"/moved")) },
		} {
			step()
			select {
			case <-changed:
			case <-ctx.Done():
				t.Errorf("step %d went unseen; out of watches: %v", i, outOfWatches)
			}
		}
		stop()
		watching.Wait()
	}
}

func TestEventsAreDebounced(t *testing.T) {
	for writes, want := range map[int]time.Duration{0: time.Hour, 4: 3 * time.Second, 100: usualPace.longest + time.Second/2} {
		synctest.Test(t, func(t *testing.T) {
			events := make(chan fsnotify.Event, writes)
			w := &watcher{pace: usualPace, notify: &fsnotify.Watcher{Events: events}}
			for i := range writes {
				defer time.AfterFunc(time.Duration(i+1)*time.Second/2, func() { events <- fsnotify.Event{Name: "a.go", Op: fsnotify.Create} }).Stop()
			}
			start := time.Now()
			if w.await(t.Context(), time.Hour); time.Since(start) != want {
				t.Errorf("%d events: looked after %v of the fake clock, want %v", writes, time.Since(start), want)
			}
		})
	}
}
