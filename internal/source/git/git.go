// Package git reads revisions and history by running git. No other package runs it.
//
// A scanned repository is not trusted: no program named in its configuration
// is run, nothing is fetched into it or written to it, and nothing prompts. The
// caller's GIT_DIR and its kin are not passed on. Git's own refusal of a
// repository that belongs to somebody else is respected, and comes back as an
// error. Only a Mirror uses the network, and it needs git 2.31 or later.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// timeout bounds one command, since a FIFO in place of a repository's index
// or configuration would block git for ever.
const timeout = time.Minute

// safeOptions outrank the repository's configuration. Filters and diff drivers
// cannot be switched off as a class, so no command here may look at the
// content of the work tree.
var safeOptions = []string{
	"--no-pager",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
}

var safeEnvironment = []string{
	"GIT_OPTIONAL_LOCKS=0",
	"GIT_LITERAL_PATHSPECS=1",
	"GIT_TERMINAL_PROMPT=0",
	"GIT_NO_LAZY_FETCH=1",
	"GIT_ALLOW_PROTOCOL=", // stops lazy fetches in a git too old for the above
	"LC_ALL=C",
}

// inherited lists the variables of git's that are passed on: they say where
// the user's own configuration is, and nothing of a repository.
var inherited = []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}

func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(inherited, name)
	})
	return append(env, safeEnvironment...)
}

// A call says how to run git. Only dir is required.
type call struct {
	dir     string
	env     []string // outranks the safe environment
	input   string
	stdout  io.Writer // if set, it takes the output, and none is returned
	timeout time.Duration
}

func in(dir string) call { return call{dir: dir} }

func (c call) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, givenOptions(ctx), args)...)
	cmd.Dir = c.dir
	cmd.Env = append(environment(), c.env...)
	cmd.WaitDelay = time.Second
	detach(cmd)
	return cmd
}

// output runs git to its end, and returns what it printed.
func (c call) output(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.timeout, timeout))
	defer cancel()

	var out, complaints strings.Builder
	cmd := c.command(ctx, args...)
	cmd.Stdin = strings.NewReader(c.input)
	cmd.Stdout = cmp.Or(c.stdout, io.Writer(&out))
	cmd.Stderr = &complaints
	err = cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // git succeeded, but a shared ssh connection lives on with its pipes
	} else if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return out.String(), complaints.String(), err
}

// run returns git's standard output, or an error with its first complaint.
func (c call) run(ctx context.Context, args ...string) (string, error) {
	stdout, stderr, err := c.output(ctx, args...)
	if err == nil {
		return stdout, nil
	}
	if complaint, _, _ := strings.Cut(stderr, "\n"); complaint != "" {
		err = fmt.Errorf("%s (%w)", complaint, err)
	}
	return "", fmt.Errorf("git %s in %s: %w", args[0], c.dir, err)
}

// lookUp runs a query that prints one line, or exits with status 1 when there
// is no answer.
func (c call) lookUp(ctx context.Context, args ...string) (string, error) {
	out, err := c.run(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSuffix(out, "\n"), err
}
