package store

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A process that has used the file for turnLength leaves it alone for
// pauseLength, which is long enough for any waiting process to poll it.
const (
	pollInterval = 2 * time.Millisecond
	pauseLength  = 10 * time.Millisecond
	turnLength   = 200 * time.Millisecond
)

// An access is a way to hold the file.
type access bool

const (
	reading access = false
	writing access = true
)

// turns queues the goroutines of one process, which flock would leave to poll
// against each other, and makes them give way to other processes.
type turns struct {
	holders  sync.RWMutex
	released atomic.Pointer[time.Time]

	pausing sync.Mutex
	began   time.Time // of the current turn; guarded by pausing
}

// take waits until this goroutine may lock the file.
func (t *turns) take(mode access) {
	t.giveWay()
	if mode == writing {
		t.holders.Lock()
	} else {
		t.holders.RLock()
	}
}

func (t *turns) release(mode access) {
	t.released.Store(new(time.Now()))
	if mode == writing {
		t.holders.Unlock()
	} else {
		t.holders.RUnlock()
	}
}

// giveWay ends a turn that has run out. It costs nothing if the file has been
// idle anyway.
func (t *turns) giveWay() {
	t.pausing.Lock()
	defer t.pausing.Unlock()
	if time.Since(t.began) < turnLength {
		return
	}
	t.holders.Lock()
	defer t.holders.Unlock()
	if released := t.released.Load(); released != nil {
		time.Sleep(pauseLength - time.Since(*released))
	}
	t.began = time.Now()
}

// openLocked opens the file that is at path once the lock is won, and returns
// its size. It takes the same flock as bbolt, which then finds it already held:
// bbolt itself polls too seldom to notice a short pause.
func openLocked(path string, mode access, timeout time.Duration) (*os.File, int64, error) {
	deadline := time.Now().Add(timeout)
	for {
		file, size, err := tryLock(path, mode)
		if !errors.Is(err, errLocked) {
			return file, size, err
		}
		if time.Now().After(deadline) {
			return nil, 0, fmt.Errorf("%w, and has done for %v", err, timeout)
		}
		time.Sleep(pollInterval)
	}
}

// tryLock returns errLocked if it is worth trying again.
func tryLock(path string, mode access) (_ *os.File, size int64, err error) {
	flag, lock := os.O_RDONLY, syscall.LOCK_SH
	if mode == writing {
		flag, lock = os.O_RDWR, syscall.LOCK_EX
	}
	// Without O_NONBLOCK, opening a FIFO would wait for ever.
	file, err := os.OpenFile(path, flag|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	err = syscall.Flock(int(file.Fd()), lock|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, 0, errLocked
	} else if err != nil {
		return nil, 0, fmt.Errorf("cannot lock it (%w); choose a file on a local disk", err)
	}
	held, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		return nil, 0, errLocked // Its last holder put another file in its place.
	}
	switch {
	case !held.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%w, nor a regular file", errForeign)
	case held.Size() == 0: // bbolt would make a database of it.
		return nil, 0, fmt.Errorf("%w but an empty file", errForeign)
	}
	return file, held.Size(), nil
}

// unlock frees a file that bbolt may have left mapped, in which case closing it
// alone would keep the lock. It does nothing to a file that is closed.
func unlock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	file.Close()
}
