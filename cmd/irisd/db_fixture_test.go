package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/store"
)

// TestAsChild is no test. It is irisd, for those that need a process of it.
func TestAsChild(t *testing.T) {
	line := os.Getenv("TEST_CHILD_ARGS")
	if line == "" {
		return
	}
	if size, err := strconv.ParseUint(os.Getenv("TEST_FILE_LIMIT"), 10, 64); err == nil {
		succeed(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
	}
	os.Args = strings.Split("irisd\n"+line, "\n")
	main()
}

type process struct {
	*exec.Cmd
	said strings.Builder
}

// start runs a command in a process that ends with the test at the latest.
func (u *user) start(args ...string) *process {
	u.Helper()
	self, err := os.Executable()
	succeed(u.T, err)
	p := &process{Cmd: exec.CommandContext(u.Context(), self, "-test.run=^TestAsChild$")}
	p.Env = append(u.environ(), "TEST_CHILD_ARGS="+strings.Join(args, "\n"), "GORACE=atexit_sleep_ms=0")
	p.Stdout, p.Stderr = &p.said, &p.said
	succeed(u.T, p.Start())
	return p
}

// finish waits for a process that must end with a status.
func (u *user) finish(p *process, status int) string {
	u.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		u.Fatalf("the process ended with %v, want status %d\n%s", err, status, &p.said)
	}
	return p.said.String()
}

// try runs a command that may end in any way.
func (u *user) try(args ...string) (status int, stdout, stderr string) {
	var out, log strings.Builder
	status = run(u.Context(), args, u.environ(), &out, &log)
	return status, out.String(), log.String()
}

// newDatabase has the commands use a file that is not there yet.
func (u *user) newDatabase() string {
	u.env["IRISD_DB"] = filepath.Join(u.TempDir(), "irisd.db")
	return u.env["IRISD_DB"]
}

// records checks the database, and counts what it holds.
func (u *user) records() store.Counts {
	u.Helper()
	var health store.Health
	succeed(u.T, json.Unmarshal([]byte(u.ok("db", "check", "--json")), &health))
	return health.Records
}

// publish serves files as a git repository on loopback, and returns its URL.
func (u *user) publish(files map[string]string) (url string, commit func(map[string]string)) {
	dir := u.TempDir()
	gittest.Run(u, dir, "init")
	commit = func(files map[string]string) {
		gittest.Commit(u, dir, files)
		gittest.Run(u, dir, "update-server-info")
	}
	commit(files)
	server := httptest.NewServer(http.StripPrefix("/shop", http.FileServer(http.Dir(filepath.Join(dir, ".git")))))
	u.Cleanup(server.Close)
	return server.URL + "/shop", commit
}

// modules returns n different files about a topic, in three folders.
func modules(topic string, n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		var text strings.Builder
		for j := range 3 + i%4 {
			fmt.Fprintf(&text, "def load_%s_%d_%d(key):\n    \"\"\"Loads part %[3]d of %[1]s %[2]d.\"\"\"\n    return key * %d\n\n", topic, i, j, i*j)
		}
		files[fmt.Sprintf("part%d/%s%d.py", i%3, topic, i)] = text.String()
	}
	return files
}

// questionsIn counts how often each question was asked.
func questionsIn(calls []fakellm.Call) map[string]int {
	asked := map[string]int{}
	for _, call := range calls {
		for _, file := range call.Files() {
			asked[call.SchemaName+strings.TrimSpace(file.View)]++
		}
	}
	return asked
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bytesOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	succeed(t, err)
	return data
}

func wantSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}
