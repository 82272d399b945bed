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

// settlingTime is how long a new file takes to have its metadata trusted.
const settlingTime = 2100 * time.Millisecond

// A cost is what one command took, together with its children.
type cost struct {
	cpu, wall time.Duration
	// The peaks are in bytes. Resident memory includes the mapped pages of the
	// program and the database, and anonymous memory is heaps and stacks.
	resident, anonymous int64
	stdout              string
}

func (c cost) cores() float64 { return c.cpu.Seconds() / c.wall.Seconds() }

// measure runs a command in an environment without the user's settings.
func measure(b *testing.B, command ...string) cost {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, &stderr, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir()}
	start := time.Now()
	check(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var c cost
	for samples := time.Tick(25 * time.Millisecond); ; {
		select {
		case <-samples:
			resident, anonymous := memoryBelow(strconv.Itoa(cmd.Process.Pid))
			c.resident, c.anonymous = max(c.resident, resident), max(c.anonymous, anonymous)
		case err := <-ended:
			if err != nil {
				b.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, &stderr)
			}
			// The kernel adds the time of every child that was waited for.
			c.cpu, c.wall, c.stdout = cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), time.Since(start), stdout.String()
			return c
		}
	}
}

// memoryBelow adds up a process and its descendants. One that has just ended
// counts as nothing.
func memoryBelow(pid string) (resident, anonymous int64) {
	var size, shared int64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	page := int64(os.Getpagesize())
	resident, anonymous = resident*page, (resident-shared)*page
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			r, a := memoryBelow(child)
			resident, anonymous = resident+r, anonymous+a
		}
	}
	return resident, anonymous
}

// median returns, of n runs, the one with the median processor time.
func median(n int, run func(i int) cost) cost {
	costs := make([]cost, n)
	for i := range costs {
		costs[i] = run(i)
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[n/2]
}

// buildIrisd returns the path of the command, built from this checkout unless
// IRISD_BENCH_BINARY names another to compare with.
func buildIrisd(b *testing.B) string {
	path := os.Getenv("IRISD_BENCH_BINARY")
	if path == "" {
		path = filepath.Join(b.TempDir(), "irisd")
		execute(b, "go", "build", "-o", path, "irisd/cmd/irisd")
	}
	return path
}

// scanOf decodes what scan --json printed.
func scanOf(b *testing.B, c cost) (scan record.Scan) {
	check(b, json.Unmarshal([]byte(c.stdout), &scan))
	return scan
}

func sizeOf(b *testing.B, path string) float64 {
	info, err := os.Stat(path)
	check(b, err)
	return float64(info.Size())
}
