//go:build linux

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"irisd/internal/record"
)

// statTrustDelay is how old a file must be before a scan trusts its size and times
// instead of hashing it again.
const statTrustDelay = 2100 * time.Millisecond

// A usage is what one command took, together with its children.
type usage struct {
	cpu, wall time.Duration
	// The peaks are in bytes. Resident memory includes the mapped pages of the
	// program and the database, and anonymous memory is heaps and stacks.
	resident, anonymous int64
	stdout              string
}

func (c usage) cores() float64 { return c.cpu.Seconds() / c.wall.Seconds() }

// measure runs a command in an environment without the user's settings.
func measure(b *testing.B, command ...string) usage {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir()}
	start := time.Now()
	check(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var c usage
	for samples := time.Tick(25 * time.Millisecond); ; {
		select {
		case <-samples:
			resident, anonymous := memoryOfTree(strconv.Itoa(cmd.Process.Pid))
			c.resident = max(c.resident, resident)
			c.anonymous = max(c.anonymous, anonymous)
		case err := <-ended:
			if err != nil {
				b.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, &stderr)
			}
			// The kernel adds the time of every child that was waited for.
			c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			c.wall = time.Since(start)
			c.stdout = stdout.String()
			return c
		}
	}
}

// memoryOfTree adds up the memory of a process and its descendants. A process that
// has just ended counts as 0.
func memoryOfTree(pid string) (resident, anonymous int64) {
	var size, shared int64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	page := int64(os.Getpagesize())
	anonymous = (resident - shared) * page
	resident *= page
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			r, a := memoryOfTree(child)
			resident += r
			anonymous += a
		}
	}
	return resident, anonymous
}

// median returns, of n runs, the one with the median processor time.
func median(n int, run func(i int) usage) usage {
	runs := make([]usage, n)
	for i := range runs {
		runs[i] = run(i)
	}
	slices.SortFunc(runs, func(a, b usage) int { return cmp.Compare(a.cpu, b.cpu) })
	return runs[n/2]
}

// scanOf decodes what scan --json printed.
func scanOf(b *testing.B, c usage) (scan record.Scan) {
	check(b, json.Unmarshal([]byte(c.stdout), &scan))
	return scan
}
