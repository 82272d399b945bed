// Package isolate runs a function in child processes, so that C code which
// crashes, hangs or eats memory costs one call and not the program.
//
// A child is the running executable, started again. It is no sandbox: it has
// the program's rights.
package isolate

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

// idleTime is how long a child waits for more work before it is ended.
const idleTime = 30 * time.Second

// The ways in which a call can fail.
var (
	ErrCrashed = errors.New("crashed")
	ErrTime    = errors.New("took too long")
	ErrMemory  = errors.New("took too much memory")
)

// Limits bound one call.
type Limits struct {
	// CPU is processor time, so a busy machine does not make a call fail.
	CPU time.Duration
	// Memory is in bytes.
	Memory int64
}

type call[In any] struct {
	Limits Limits
	Input  In
}

// A Func is a function that runs in children. It is safe for concurrent use,
// and has as many children as there are calls at once.
type Func[In, Out any] struct{ name string }

// Register makes f callable in a child. It must be called from an init
// function, since in a child started for name it serves calls and never
// returns. In and Out travel by encoding/gob.
func Register[In, Out any](name string, f func(In) Out) *Func[In, Out] {
	if os.Getenv(childVariable) == name {
		os.Exit(serve(f))
	}
	return &Func[In, Out]{name}
}

// Call runs the function.
func (f *Func[In, Out]) Call(input In, limits Limits) (Out, error) {
	var output Out
	if c := takeIdle(f.name); c != nil {
		// An earlier call may be to blame if this child dies, so a new one then tries again.
		err := c.call(call[In]{limits, input}, &output, limits)
		if !errors.Is(err, ErrCrashed) && !errors.Is(err, ErrMemory) {
			return output, err
		}
	}
	c, err := start(f.name)
	if err != nil {
		return output, fmt.Errorf("cannot start a process: %w", err)
	}
	var fresh Out
	err = c.call(call[In]{limits, input}, &fresh, limits)
	return fresh, err
}

type child struct {
	name    string
	process *exec.Cmd
	stdin   io.Closer
	encoder *gob.Encoder
	decoder *gob.Decoder
	retire  *time.Timer
}

func start(name string) (*child, error) {
	// On Linux this is the same program even after an upgrade has replaced the file.
	path := "/proc/self/exe"
	if runtime.GOOS != "linux" {
		var err error
		path, err = os.Executable()
		if err != nil {
			return nil, err
		}
	}
	process := exec.Command(path)
	process.Args = []string{os.Args[0], name}
	process.Env = slices.Concat(loaderVariables(), tuning, []string{childVariable + "=" + name})
	// In a group of its own, a child does not see the terminal's Ctrl-C.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	return &child{name: name, process: process, stdin: stdin, encoder: gob.NewEncoder(stdin), decoder: gob.NewDecoder(bufio.NewReader(stdout))}, nil
}

// tuning suits a process that makes many small C calls and allocations, and
// frees them all after each call.
var tuning = []string{
	"GOMAXPROCS=1", "GOTRACEBACK=none", "GOGC=400", "GODEBUG=cgocheck=0",
	"GLIBC_TUNABLES=glibc.malloc.tcache_count=8192:glibc.malloc.mxfast=0:glibc.malloc.trim_threshold=33554432:glibc.malloc.top_pad=4194304",
}

// loaderVariables is all of the environment that a child inherits, so it sees no API key.
func loaderVariables() []string {
	var kept []string
	for _, name := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GOCOVERDIR"} {
		if value, set := os.LookupEnv(name); set {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

// call makes one call, and then makes the child idle or ends it.
func (c *child) call(input, output any, limits Limits) error {
	// A child ends itself at its limits. This timer kills one that has failed to.
	backstop := time.AfterFunc(time.Minute+20*limits.CPU, func() { _ = c.process.Process.Kill() })
	err := c.encoder.Encode(input)
	if err == nil {
		err = c.decoder.Decode(output)
	}
	inTime := backstop.Stop()
	if err == nil && inTime {
		c.rest()
		return nil
	}
	_ = c.process.Process.Kill() // This fails if the child has already ended.
	switch status := c.end(); {
	case status == exitTime || !inTime:
		return ErrTime
	case status == exitMemory:
		return ErrMemory
	default:
		return ErrCrashed
	}
}

// end waits for the child, which exits when its input closes, and returns its
// exit status.
func (c *child) end() int {
	c.stdin.Close()
	_ = c.process.Wait() // The error only repeats the status.
	return c.process.ProcessState.ExitCode()
}

var idle struct {
	sync.Mutex
	children []*child
}

// rest makes a child idle. It is ended if no call takes it within idleTime.
func (c *child) rest() {
	idle.Lock()
	defer idle.Unlock()
	idle.children = append(idle.children, c)
	c.retire = time.AfterFunc(idleTime, func() {
		if take(func(other *child) bool { return other == c }) != nil {
			c.end()
		}
	})
}

func takeIdle(name string) *child { return take(func(c *child) bool { return c.name == name }) }

// take removes the idle child that matches and was used last, or returns nil.
func take(matches func(*child) bool) *child {
	idle.Lock()
	defer idle.Unlock()
	for i, c := range slices.Backward(idle.children) {
		if matches(c) {
			idle.children = slices.Delete(idle.children, i, i+1)
			c.retire.Stop()
			return c
		}
	}
	return nil
}

// Shutdown ends the idle children. They would end with the program anyway, but
// only those that it waits for are counted in its use of the processor.
func Shutdown() {
	for {
		c := take(func(*child) bool { return true })
		if c == nil {
			return
		}
		c.end()
	}
}
