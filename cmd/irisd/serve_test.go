package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

// A service is irisd serve, running until stop or the end of the test.
type service struct {
	*user
	lines chan map[string]any
	seen  []map[string]any
	stop  func()
}

func (u *user) serve(args ...string) *service {
	ctx, cancel := context.WithTimeout(u.Context(), time.Minute)
	reader, writer := io.Pipe()
	s, environ := &service{user: u, lines: make(chan map[string]any, 1000)}, u.environ()
	var running sync.WaitGroup
	running.Go(func() {
		defer writer.Close()
		if status := run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), environ, io.Discard, writer); status != exitDone {
			u.Errorf("serve ended with %d", status)
		}
	})
	running.Go(func() {
		defer close(s.lines)
		for lines := bufio.NewScanner(reader); lines.Scan(); {
			var line map[string]any
			if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
				u.Errorf("the log is not JSON: %s", lines.Text())
			}
			s.lines <- line
		}
	})
	s.stop = func() { cancel(); running.Wait() }
	u.Cleanup(s.stop)
	return s
}

// await takes a line from the log, in any order, and returns it as JSON.
func (s *service) await(message string, repository any) string {
	s.Helper()
	for i := 0; ; i++ {
		if i == len(s.seen) {
			line, open := <-s.lines
			if !open {
				s.Fatalf("no %q of %v in %v", message, repository, s.seen)
			}
			s.seen = append(s.seen, line)
		}
		if line := s.seen[i]; line["msg"] == message && line["repository"] == repository {
			s.seen[i] = nil
			text, _ := json.Marshal(line)
			return string(text)
		}
	}
}

func TestServeWatchesAPathWhileOtherCommandsWork(t *testing.T) {
	u := newUser(t, shop)
	name := filepath.Base(u.dir)
	s := u.serve(".", "--watch", "--schedule", "never")
	var listening struct{ Address string }
	if err := json.Unmarshal([]byte(s.await("listening", nil)), &listening); err != nil {
		t.Fatal(err)
	}
	response, err := http.Get("http://" + listening.Address + "/health")
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("health: %v, %v", response, err)
	}
	response.Body.Close()

	wantFields(t, s.await("run finished", name), map[string]string{"files.analyzed": "2"})
	wantText(t, u.ok("show", "cart/total.go"), "Total")
	wantFields(t, u.ok("scan", "--json"), map[string]string{"files.cached": "2"})
	gittest.Write(t, u.dir, map[string]string{"tax/rate.go": "package tax\n\nfunc Rate() int { return 20 }\n"})
	wantFields(t, s.await("run finished", name), map[string]string{"files.analyzed": "1", "files.cached": "2"})
	wantText(t, u.ok("show", "tax/rate.go"), "Rate")
	if _, err := os.Stat(filepath.Join(u.env["HOME"], ".local/share/irisd/reports", name+".html")); err != nil {
		t.Error(err)
	}
}

func TestServeGivesEachRepositoryItsOwnSettings(t *testing.T) {
	u := newUser(t, shop)
	model, remote := fakellm.New(t, fakellm.Analyst), t.TempDir()
	gittest.Commit(t, remote, shop)
	u.configure(fmt.Sprintf(`exclude = ['*.py']
		schedule = 'never'
		[[repository]]
		path = '%s/cart'
		model = 'openai:fake'
		base_url = '%s'
		api_key_env = 'OPENAI_API_KEY'
		report = 'cart.md'
		[[repository]]
		url = 'file://%s'
		name = 'remote'
		exclude = ['!*.py']
		[[repository]]
		url = 'file://%[3]s/gone.git'
		[[playground]]
		model = 'openai:other'
		base_url = '%[2]s'`, u.dir, model.URL, remote))
	s := u.serve()
	s.await("run failed", "gone")
	s.await("run finished", "cart")
	wantFields(t, s.await("run finished", "remote"), map[string]string{"requests": "0", "files.skipped": "1", "files.failed": "0"})
	wantFields(t, u.ok("show", "cart/total.go", "--json"), map[string]string{"metadata.analyst": `"openai:fake"`})
	page, _ := os.ReadFile(filepath.Join(u.env["HOME"], ".config/irisd/cart.md"))
	wantText(t, string(page), "total.go")
}

func TestServeEndsCleanlyInARunAndTakesItUpAgain(t *testing.T) {
	u := newUser(t, shop)
	asked := make(chan struct{}, 10)
	hanging := fakellm.New(t, func(fakellm.Call) fakellm.Response {
		asked <- struct{}{}
		return fakellm.Response{Fault: fakellm.Hang}
	})
	s := u.serve("cart", "--model", "openai:fake", "--base-url", hanging.URL)
	s.await("run started", "cart")
	<-asked
	wantFields(t, u.ok("scan", "mail", "--json"), map[string]string{"files.analyzed": "1"})
	wantText(t, u.ok("show", "mail/send.py"), "send_receipt")
	s.stop()
	s.await("run interrupted", "cart")

	s = u.serve("cart", "--model", "openai:fake", "--base-url", fakellm.New(t, fakellm.Analyst).URL)
	wantFields(t, s.await("run started", "cart"), map[string]string{"reason": `"interrupted"`})
	s.await("run finished", "cart")
}

func TestServeChecksEverySettingAtTheStart(t *testing.T) {
	const cart = "[[repository]]\npath = 'DIR/cart'\n"
	for file, want := range map[string]string{
		cart + "shedule = '@daily'":         "cart): there is no setting shedule; the nearest is schedule",
		cart + "schedule = 'often'":         `cart): schedule cannot be "often"`,
		cart + "max_cost = 'little'":        `cart): max_cost cannot be "little"`,
		cart + "strategy = 'x'":             `cart): there is no strategy "x"`,
		cart + "report = 'DIR/cart/a.html'": "never writes in a repository",
		cart + "report = 'a.pdf'":           "ends in .html or .md",
		cart + "name = '../a'":              "only letters",
		cart + "rev = 'main'\nwatch = true": "only a work tree",
		cart + cart:                         "is served already",
		"keep = '1y'":                       `keep cannot be "1y"`,
		"[[repositories]]":                  "the nearest is repository",
		"[repository]\npath = 'a'":          "[[repository]]",
		"[[repository]]":                    "repository 1: give it either a path or a url",
		"[[repository]]\npath = 'x'":        "(x): stat",
		"[[playground]]":                    "playground 1: name a model",
		"[[repository]]\nurl = 'https://me:s3cret@127.0.0.1:1/a'\njobs = -1":                  "(https://127.0.0.1:1/a): the number of jobs",
		"model = 'openai:a'\nbase_url = 'http://127.0.0.1:1'\n" + cart + "model = 'gemini:b'": "give gemini:b its own",
	} {
		u := newUser(t, shop)
		u.configure(strings.ReplaceAll(file, "DIR", u.dir))
		_, stderr := u.run(exitUsage, "serve", "--listen", "127.0.0.1:0")
		wantText(t, stderr, want)
	}
}

func TestServeSaysHowToMendAnError(t *testing.T) {
	u := newUser(t, shop)
	unpriced := []string{"--model", "openai:fake", "--base-url", fakellm.New(t, fakellm.Analyst).URL, "--max-cost", "1"}
	_, stderr := u.run(exitUsage, append([]string{"serve", "cart"}, unpriced...)...)
	wantText(t, stderr, "--price")
	wantText(t, u.serve(unpriced...).await("/api/iris/analyze cannot answer", nil), "--price")

	u.ok("scan", "cart")
	if err := os.Remove(filepath.Join(u.dir, "cart/total.go")); err != nil {
		t.Fatal(err)
	}
	wantText(t, u.serve("cart", "--watch").await("run failed", "cart"), "irisd scan --allow-empty")
}
