// Package git is the only place that runs git.
//
// A scanned repository is not trusted: no program named in its configuration
// is run, nothing is fetched or written, and nothing prompts. The caller's
// GIT_DIR and its kin are not passed on. Git's own refusal of a repository
// that belongs to somebody else is respected, and comes back as an error.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// patience bounds one command, since a FIFO in place of a repository's index
// or configuration would block git for ever.
const patience = time.Minute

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

// run runs git in dir and returns its standard output.
func run(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, args)...)
	cmd.Dir, cmd.Env = dir, environment()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second

	err := cmd.Run()
	if err == nil {
		return stdout.String(), nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if complaint, _, _ := strings.Cut(stderr.String(), "\n"); complaint != "" {
		err = fmt.Errorf("%s (%w)", complaint, err)
	}
	return "", fmt.Errorf("git %s in %s: %w", args[0], dir, err)
}

// lookUp runs a query that prints one line, or exits with status 1 when there
// is no answer.
func lookUp(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := run(ctx, dir, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSuffix(out, "\n"), err
}
