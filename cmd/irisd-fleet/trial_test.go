package main

// A trial is a whole fleet: real servers, worker processes, git over HTTP and a fake model.

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/fleettest"
	"irisd/internal/dev/gittest"
	"irisd/internal/serve/fleet"
)

const (
	gitPassword = "fleettest-git-password"
	// sourceMark is in the name of every function.
	sourceMark        = "Confidential"
	filesInRepository = 5
	workerTimeout     = 6 * time.Second
	// modelDelay makes a scan last for several saves.
	modelDelay = 100 * time.Millisecond
)

type trial struct {
	*operator
	temporal *fleettest.Temporal
	// gitRoot holds the repositories, which gitURL serves.
	gitRoot, gitURL string
	names           []string

	mu      sync.Mutex
	workers []*worker
	asks    []ask
	lines   []logLine
	// onAsk is told of each request before it is answered.
	onAsk func(count int, from *worker)
}

// A worker is one process. It has a model server of its own, which tells its requests from others'.
type worker struct {
	process *os.Process
	// slot is its machine, which a new process takes over.
	slot       int
	isReplaced bool
	// ended is closed once exit is set.
	ended chan struct{}
	exit  error
}

type ask struct {
	worker               *worker
	repository, question string
	at                   time.Time
	tokens               int
}

type logLine struct {
	worker          *worker
	Time            time.Time
	Msg, Repository string
	Attempt         int
	AsOf            time.Time `json:"as_of"`
}

func newTrial(t testing.TB, repositories int) *trial {
	tr := &trial{temporal: fleettest.StartTemporal(t, "--db-filename", "temporal.db"), operator: newOperator(t), gitRoot: t.TempDir()}
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + tr.gitRoot, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != gitPassword {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	tr.gitURL = server.URL
	for i := range repositories {
		tr.names = append(tr.names, fmt.Sprintf("shop%04d", i))
		tr.commit(tr.names[i], "first")
	}
	tr.env = append(tr.env, "KEY="+fakellm.Key, "AWS_ACCESS_KEY_ID="+fleettest.KeyID, "AWS_SECRET_ACCESS_KEY="+fleettest.Secret)
	return tr
}

// commit gives a repository files that no other has, so that each question is one repository's.
func (tr *trial) commit(name, version string) {
	files := map[string]string{}
	for i := range filesInRepository {
		function := fmt.Sprintf("%s_%s_%s_%d", sourceMark, name, version, i)
		files[fmt.Sprintf("cart/%s_%d.go", name, i)] = "package cart\n\nfunc " + function + "(n int) int { return n }\n"
	}
	// Ruby is parsed in a child process.
	files["cart/"+name+".rb"] = fmt.Sprintf("def %s_%s_%s(n)\n  n\nend\n", strings.ToLower(sourceMark), name, version)
	gittest.Commit(tr.TB, filepath.Join(tr.gitRoot, name), files)
}

func (tr *trial) url(name string) string {
	return strings.Replace(tr.gitURL, "://", "://reader:"+gitPassword+"@", 1) + "/" + name
}

// configureFleet has each scan send one request at a time, so that one request's arrival
// shows that the answer before it is stored.
func (tr *trial) configureFleet(settings string, others ...string) {
	text := fmt.Sprintf(`model = 'openai:fake'
		base_url = 'http://127.0.0.1:1'
		api_key_env = 'KEY'
		price = ['1/1']
		jobs = 1
		request_files = 1
		schedule = 'TZ=Asia/Tokyo 0 4 29 2 *'
		[fleet]
		address = %q
		save_every = '200ms'
		worker_timeout = %q
		at_once = 8
		%s
		`, tr.temporal.Address, workerTimeout, settings)
	for _, name := range append(others, tr.names...) {
		text += fmt.Sprintf("[[repository]]\nurl = %q\n", tr.url(name))
	}
	tr.configure(text)
}

var repositoryName = regexp.MustCompile(`shop\d{4}`)

func (tr *trial) cacheOf(slot int) string { return filepath.Join(tr.home, fmt.Sprint("cache", slot)) }

func (tr *trial) startWorker(slot int) *worker {
	w := &worker{slot: slot, ended: make(chan struct{})}
	model := fakellm.New(tr.TB, func(c fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(c)
		response.Input, response.Output = c.InputTokens(), 50
		tr.mu.Lock()
		tr.asks = append(tr.asks, ask{w, repositoryName.FindString(c.User), c.SchemaName + c.User, time.Now(), response.Input + response.Output})
		count, onAsk := len(tr.asks), tr.onAsk
		tr.mu.Unlock()
		if onAsk != nil {
			onAsk(count, w)
		}
		time.Sleep(modelDelay)
		return response
	})
	command := exec.Command(os.Args[0], "worker")
	command.Env = append([]string{
		asProgramVariable + "=1", "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GORACE=halt_on_error=1",
		"XDG_CACHE_HOME=" + tr.cacheOf(slot), "IRISD_BASE_URL=" + model.URL, "IRISD_API_KEY_ENV=KEY",
	}, tr.env...)
	log, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		tr.Fatal(err)
	}
	tr.mu.Lock()
	w.process = command.Process
	tr.workers = append(tr.workers, w)
	tr.mu.Unlock()
	go func() {
		defer close(w.ended)
		tr.readLog(w, log)
		w.exit = command.Wait()
	}()
	tr.Cleanup(w.kill)
	return w
}

// awaitLog returns once a worker has logged a message.
func (tr *trial) awaitLog(w *worker, message string) {
	fleettest.Await(tr, func() error {
		if w.hasEnded() {
			tr.Fatalf("a worker ended with %v before it logged %q", w.exit, message)
		}
		tr.mu.Lock()
		defer tr.mu.Unlock()
		if !slices.ContainsFunc(tr.lines, func(l logLine) bool { return l.worker == w && l.Msg == message }) {
			return fmt.Errorf("a worker has not logged %q", message)
		}
		return nil
	})
}

func (tr *trial) readLog(w *worker, log io.Reader) {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := logLine{worker: w}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			tr.Errorf("a worker said: %s", lines.Text())
		}
		wantNoKey(tr, lines.Text())
		tr.mu.Lock()
		tr.lines = append(tr.lines, line)
		tr.mu.Unlock()
	}
}

func wantNoKey(t testing.TB, text string) {
	for _, key := range []string{gitPassword, fakellm.Key, fleettest.Secret} {
		if strings.Contains(text, key) {
			t.Errorf("%s is in %.1000s", key, text)
		}
	}
}

func (w *worker) kill() {
	_ = w.process.Kill() // It may have ended.
	<-w.ended
}

func (w *worker) hasEnded() bool {
	select {
	case <-w.ended:
		return true
	default:
		return false
	}
}

// stop ends a worker as systemd would.
func (tr *trial) stop(w *worker) {
	if w.hasEnded() {
		return
	}
	_ = w.process.Signal(syscall.SIGTERM)
	<-w.ended
	// Another fault may have killed it meanwhile.
	if w.exit != nil && !strings.Contains(w.exit.Error(), "killed") {
		tr.Errorf("SIGTERM ended a worker with %v", w.exit)
	}
}

// awaitNight calls meanwhile until the night has finished.
func (tr *trial) awaitNight(meanwhile func()) *fleet.NightStatus {
	for ended := -1; ; {
		var status fleet.Status
		// A long night may take any time, so long as it gets on.
		fleettest.Await(tr, func() error {
			meanwhile()
			var out strings.Builder
			run(tr.Context(), []string{"status", "--json"}, tr.env, &out, &out)
			if err := json.Unmarshal([]byte(out.String()), &status); err != nil || status.Night == nil {
				return errors.New(out.String())
			}
			n := status.Night
			if sum := n.Done + n.Unchanged + n.Partial + n.Spent + n.Failed; sum > ended || n.State == fleet.Finished {
				ended = sum
				return nil
			}
			time.Sleep(time.Second)
			return fmt.Errorf("the night is stuck: %+v", n)
		})
		if status.Night.State == fleet.Finished {
			return status.Night
		}
	}
}

// takeAsks returns the requests and the log so far, and forgets them.
func (tr *trial) takeAsks() (asks []ask, lines []logLine, tokens int) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	asks, lines = tr.asks, tr.lines
	tr.asks, tr.lines = nil, nil
	for _, a := range asks {
		tokens += a.tokens
	}
	return asks, lines, tokens
}
