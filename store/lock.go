package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A process that has used the file for timeSlice leaves it alone for
// pauseLength, which is long enough for any waiting process to poll it.
const (
	pollInterval = 2 * time.Millisecond
	pauseLength  = 10 * time.Millisecond
	timeSlice    = 200 * time.Millisecond
)

// An access is a way to hold the file.
type access bool

const (
	reading access = false
	writing access = true
)

// A fairLock queues the goroutines of one process, which would otherwise poll
// the flock against each other, and makes them pause for other processes.
type fairLock struct {
	holders  sync.RWMutex
	released atomic.Pointer[time.Time]

	pausing sync.Mutex
	began   time.Time // when the current time slice began; guarded by pausing
}

// acquire waits until this goroutine may lock the file.
func (l *fairLock) acquire(mode access) {
	l.pauseIfDue()
	if mode == writing {
		l.holders.Lock()
	} else {
		l.holders.RLock()
	}
}

func (l *fairLock) release(mode access) {
	l.released.Store(new(time.Now()))
	if mode == writing {
		l.holders.Unlock()
	} else {
		l.holders.RUnlock()
	}
}

// pauseIfDue pauses if the time slice is over. Time for which the file has been
// idle anyway counts towards the pause.
func (l *fairLock) pauseIfDue() {
	l.pausing.Lock()
	defer l.pausing.Unlock()
	if time.Since(l.began) < timeSlice {
		return
	}
	l.holders.Lock()
	defer l.holders.Unlock()
	if released := l.released.Load(); released != nil {
		time.Sleep(pauseLength - time.Since(*released))
	}
	l.began = time.Now()
}

// openLocked opens and locks the file at path, and returns its size. It takes the
// flock before bbolt does, because bbolt polls too seldom to notice a short pause.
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
	flag := os.O_RDONLY
	lock := syscall.LOCK_SH
	if mode == writing {
		flag = os.O_RDWR
		lock = syscall.LOCK_EX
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
	switch {
	case !isFileAt(held, path): // The lock's last holder has replaced the file.
		return nil, 0, errLocked
	case !held.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%w, nor a regular file", errForeign)
	case held.Size() == 0: // bbolt would make a database of it.
		return nil, 0, fmt.Errorf("%w but an empty file", errForeign)
	}
	return file, held.Size(), nil
}

func isFileAt(file fs.FileInfo, path string) bool {
	named, err := os.Stat(path)
	return err == nil && os.SameFile(file, named)
}

// unlock unlocks and closes a file. Closing alone would keep the lock if bbolt
// has left the file mapped. It does nothing to a file that is closed already.
func unlock(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	file.Close()
}
