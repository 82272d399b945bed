package isolate

import (
	"bufio"
	"encoding/gob"
	"os"
	"runtime"
	"syscall"
	"time"
)

// childVariable names, in a child's environment, the function that it serves.
const childVariable = "IRISD_CHILD_PROCESS"

// The exit statuses of a child that ends itself.
const (
	exitTime   = 70
	exitMemory = 71
)

const watchInterval = 100 * time.Millisecond

// serve answers calls until its input closes.
func serve[In, Out any](f func(In) Out) int {
	decoder, encoder := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(os.Stdout)
	for {
		var c call[In]
		if decoder.Decode(&c) != nil {
			return 0
		}
		stop := watch(c.Limits)
		output := f(c.Input)
		stop()
		if encoder.Encode(output) != nil {
			return 1
		}
	}
}

// watch ends the process once it passes the limits. Nothing else can stop a C
// function, and this works even if the parent is gone.
func watch(limits Limits) (stop func()) {
	before, _ := usage()
	done := make(chan struct{})
	timer := time.AfterFunc(watchInterval, func() {
		for {
			switch cpu, memory := usage(); {
			case cpu-before > limits.CPU:
				os.Exit(exitTime)
			case memory > limits.Memory:
				os.Exit(exitMemory)
			}
			select {
			case <-done:
				return
			case <-time.After(watchInterval):
			}
		}
	})
	return func() {
		timer.Stop()
		close(done)
	}
}

// usage returns the processor time so far, and the peak of resident memory.
func usage() (cpu time.Duration, memory int64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // it cannot fail with these arguments
	cpu = time.Duration(u.Utime.Nano() + u.Stime.Nano())
	if runtime.GOOS == "darwin" {
		return cpu, u.Maxrss
	}
	return cpu, u.Maxrss << 10
}
