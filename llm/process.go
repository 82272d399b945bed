package llm

// This file finds and runs programs, bounds what they print, and keeps secrets
// out of what is quoted from them.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"irisd/internal/source/secret"
	"irisd/internal/text/lazy"
)

const (
	maxStderrBytes = 64 << 10
	// exitGrace is how long a program has to end once it is told to, and how
	// long its children may hold its output open after it has ended.
	exitGrace = 2 * time.Second
)

// secretName matches the names of variables and flags whose values are never quoted.
var secretName = lazy.Regexp(`(?i)key|token|secret|passw|credential`)

// FindProgram returns the path of a program on an environment's PATH, or "". It
// passes over relative folders, which could lead into a repository.
func FindProgram(name string, environ []string) string {
	for _, folder := range filepath.SplitList(getenv(environ, "PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path := executableAt(filepath.Join(folder, name)); path != "" {
			return path
		}
	}
	return ""
}

// executableAt returns the program at a path, or "". A batch file of Windows does
// not count, since it would be run by a shell that interprets its arguments.
func executableAt(path string) string {
	found, err := exec.LookPath(path)
	extension := strings.ToLower(filepath.Ext(found))
	if err != nil || extension == ".bat" || extension == ".cmd" {
		return ""
	}
	return found
}

func getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if variable, value, _ := strings.Cut(entry, "="); sameVariable(variable, name) {
			return value
		}
	}
	return ""
}

// A finished is a run of a program that ended by itself.
type finished struct {
	stdout, stderr []byte
	state          *os.ProcessState
}

// run runs the program in an empty folder below scratch, and leaves none of its
// processes behind. A status other than 0 is not an error. The variables replace
// those of the same name in its environment.
func (p *program) run(ctx context.Context, scratch string, args []string, stdin []byte, variables ...string) (*finished, error) {
	path, err := p.config.programPath()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp(scratch, "empty-")
	if err != nil {
		return nil, fmt.Errorf("%w: cannot make a folder for %s (%w); check TMPDIR", ErrUnavailable, p.name, err)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	stdout := &cappedBuffer{limit: maxBodyBytes, onFull: stop}
	stderr := &tailBuffer{limit: maxStderrBytes}
	cmd := exec.CommandContext(running, path, args...)
	cmd.Dir = folder
	cmd.Env = slices.Concat(p.environ, variables, []string{"PWD=" + folder})
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = exitGrace
	err = runAsGroup(cmd)
	if cmd.Process != nil && len(stdin) > 0 {
		noteDeparture(ctx)
	}
	switch {
	case ctx.Err() != nil && err != nil:
		// The client turns this into a timeout, or into the context's error.
		return nil, &transientError{cause: p.name + " was stopped", advice: "try again"}
	case stdout.full:
		return nil, p.failed(fmt.Sprintf("it printed more than %d MiB", maxBodyBytes>>20))
	case cmd.ProcessState == nil:
		if wrapper, ok := errors.AsType[*fs.PathError](err); ok {
			err = wrapper.Err // the wrapper repeats the whole path
		}
		return nil, fmt.Errorf("%w: cannot start %s (%w); check that it runs by itself, and that a script begins with a #! line", ErrUnavailable, p.name, err)
	}
	return &finished{stdout: stdout.data, stderr: stderr.data, state: cmd.ProcessState}, nil
}

// describe says how a run ended, and quotes the end of its standard error.
func (p *program) describe(f *finished) string {
	if said := p.quote(string(f.stderr)); said != "" {
		return f.state.String() + ": " + said
	}
	return f.state.String()
}

// quote makes a program's text safe to put in a message: one short line, with no
// secrets and no terminal control codes. It keeps the end, where the cause usually is.
func (p *program) quote(text string) string {
	text = secret.MaskText(text, p.secrets()...)
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.TrimSuffix(strings.Join(words, " "), "."))
	if len(line) > maxQuoted {
		return "…" + string(line[len(line)-maxQuoted:])
	}
	return string(line)
}

// secrets returns the values that the program may have been given as keys.
func (p *program) secrets() []string {
	secrets := []string{p.config.APIKey}
	for _, entry := range slices.Concat(p.config.Environ, p.config.Command) {
		if name, value, _ := strings.Cut(entry, "="); secretName().MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	for i := 1; i < len(p.config.Command); i++ {
		if flag := p.config.Command[i-1]; strings.HasPrefix(flag, "-") && secretName().MatchString(flag) {
			secrets = append(secrets, p.config.Command[i])
		}
	}
	return secrets
}

// A cappedBuffer keeps what is written to it up to a limit, and then calls onFull.
type cappedBuffer struct {
	data   []byte
	limit  int
	full   bool
	onFull func()
}

func (b *cappedBuffer) Write(more []byte) (int, error) {
	if len(b.data)+len(more) > b.limit {
		b.full = true
		b.onFull()
		return 0, errors.New("too much output")
	}
	b.data = append(b.data, more...)
	return len(more), nil
}

// A tailBuffer keeps the last bytes that were written to it.
type tailBuffer struct {
	data  []byte
	limit int
}

func (b *tailBuffer) Write(more []byte) (int, error) {
	b.data = append(b.data, more...)
	b.data = b.data[max(0, len(b.data)-b.limit):]
	return len(more), nil
}
