package main

// The script commands that run "irisd serve" and call it.

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// scriptPatience only keeps a broken script from hanging; nothing is timed by it.
const scriptPatience = 2 * time.Minute

type scriptedServer struct {
	process *exec.Cmd
	log     string
	address string
	ended   chan struct{}
}

func scriptServe(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "serve start [ARG...], or serve stop"
	checkScriptUsage(ts, !negated && len(args) >= 1, usage)
	state := stateOfScript(ts)
	switch {
	case args[0] == "start" && state.server == nil:
		state.server = startScriptedServer(ts, args[1:])
	case args[0] == "stop" && state.server != nil:
		state.server.stop(ts)
		state.server = nil
	default:
		ts.Fatalf("usage: %s", usage)
	}
}

func startScriptedServer(ts *testscript.TestScript, args []string) *scriptedServer {
	log, err := os.CreateTemp(ts.Getenv("TMPDIR"), "serve")
	ts.Check(err)
	defer log.Close()
	server := &scriptedServer{
		process: irisdInScript(ts, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...),
		log:     log.Name(),
		ended:   make(chan struct{}),
	}
	server.process.Stderr = log
	ts.Check(server.process.Start())
	go func() {
		_ = server.process.Wait() // stop reads the status from ProcessState
		close(server.ended)
	}()
	ts.Defer(func() {
		_ = server.process.Process.Kill() // it has usually ended already
		<-server.ended
	})
	server.waitUntil(ts, "a listening line", func() bool {
		server.address = gjson.Get(ts.ReadFile(server.log), `..#(msg=="listening").address`).Str
		return server.address != ""
	})
	ts.Setenv("ADDRESS", server.address)
	return server
}

func (s *scriptedServer) waitUntil(ts *testscript.TestScript, what string, done func() bool) {
	deadline := time.After(scriptPatience)
	for !done() {
		select {
		case <-s.ended:
			ts.Fatalf("the server ended before %s:\n%s", what, ts.ReadFile(s.log))
		case <-deadline:
			ts.Fatalf("gave up waiting for %s:\n%s", what, ts.ReadFile(s.log))
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// stop ends the server as a service manager does, and prints its log.
func (s *scriptedServer) stop(ts *testscript.TestScript) {
	ts.Check(s.process.Process.Signal(syscall.SIGTERM))
	select {
	case <-s.ended:
	case <-time.After(scriptPatience):
		ts.Fatalf("the server ignores SIGTERM:\n%s", ts.ReadFile(s.log))
	}
	_, err := io.WriteString(ts.Stdout(), ts.ReadFile(s.log))
	ts.Check(err)
	if !s.process.ProcessState.Success() {
		ts.Fatalf("the server ended with %s, want status 0", s.process.ProcessState)
	}
}

func scriptHTTP(ts *testscript.TestScript, negated bool, args []string) {
	const usage = "http [-H 'NAME: VALUE']... [-until PATTERN] STATUS METHOD PATH [BODY], after serve start"
	header := http.Header{}
	until := ""
	for len(args) >= 2 && (args[0] == "-H" || args[0] == "-until") {
		if args[0] == "-H" {
			name, value, _ := strings.Cut(args[1], ": ")
			header.Add(name, value)
		} else {
			until = args[1]
		}
		args = args[2:]
	}
	server := stateOfScript(ts).server
	checkScriptUsage(ts, !negated && server != nil && (len(args) == 3 || len(args) == 4), usage)
	pattern, err := regexp.Compile("(?m)" + until)
	ts.Check(err)
	body := strings.Join(args[3:], "")

	var reply scriptedReply
	server.waitUntil(ts, "a reply that matches "+until, func() bool {
		reply = server.call(ts, args[1], args[2], header, body)
		return pattern.Match(reply.body)
	})
	_, err = ts.Stdout().Write(reply.body)
	ts.Check(err)
	ts.Check(reply.header.Write(ts.Stderr()))
	if strconv.Itoa(reply.status) != args[0] {
		ts.Fatalf("the HTTP status is %d, want %s", reply.status, args[0])
	}
}

type scriptedReply struct {
	status int
	header http.Header
	body   []byte
}

func (s *scriptedServer) call(ts *testscript.TestScript, method, path string, header http.Header, body string) scriptedReply {
	request, err := http.NewRequest(method, "http://"+s.address+path, strings.NewReader(body))
	ts.Check(err)
	request.Header = header
	request.Host = header.Get("Host")
	request.Close = true
	client := http.Client{Timeout: scriptPatience}
	response, err := client.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	ts.Check(err)
	return scriptedReply{status: response.StatusCode, header: response.Header, body: content}
}
