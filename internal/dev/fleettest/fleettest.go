// Package fleettest starts a real Temporal server and a real S3 store on loopback.
// A test that asks for one is skipped unless the environment names its program.
package fleettest

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
)

// The S3 store has one bucket, and accepts one key.
const (
	Bucket = "irisd"
	KeyID  = "fleettest"
	Secret = "fleettest-not-a-real-secret"
)

// patience only ends a test that would otherwise hang.
const patience = 5 * time.Minute

// Await calls check until it returns nil.
func Await(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func program(t testing.TB, variable string) string {
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s names no program", variable)
	}
	return path
}

// freePort keeps below the ports that the system gives to outgoing connections,
// one of which might take it before the server does. So it cannot be seeded.
func freePort() string {
	for {
		port := strconv.Itoa(10_000 + rand.IntN(20_000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			listener.Close()
			return port
		}
	}
}

// start runs a server in dir until the test ends, or the returned function kills it.
func start(t testing.TB, dir string, env []string, path string, args ...string) (kill func()) {
	log, err := os.CreateTemp(dir, "log")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	server := exec.Command(path, args...)
	server.Dir = dir
	server.Env = append([]string{"HOME=" + dir, "TMPDIR=" + dir}, env...)
	server.Stdout = log
	server.Stderr = log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	t.Cleanup(func() {
		kill()
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the log of %s ends:\n%s", filepath.Base(path), text[max(0, len(text)-2000):])
		}
	})
	return kill
}

// Temporal is a development server.
type Temporal struct {
	Address string
	Client  client.Client

	t            testing.TB
	program, dir string
	flags        []string
	kill         func()
}

// StartTemporal starts the program that TEST_TEMPORAL names. Without its web pages, it calls no other server.
func StartTemporal(t testing.TB, flags ...string) *Temporal {
	s := &Temporal{t: t, flags: flags, program: program(t, "TEST_TEMPORAL"), dir: t.TempDir(), Address: "127.0.0.1:" + freePort()}
	var err error
	s.Client, err = client.NewLazyClient(client.Options{HostPort: s.Address, Logger: temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Client.Close)
	s.start()
	return s
}

func (s *Temporal) start() {
	host, port, _ := strings.Cut(s.Address, ":")
	args := append([]string{"server", "start-dev", "--headless", "--ip", host, "--port", port}, s.flags...)
	s.kill = start(s.t, s.dir, nil, s.program, args...)
	Await(s.t, func() error {
		_, err := s.Client.CheckHealth(s.t.Context(), nil)
		return err
	})
}

// Restart kills the server, and starts it again. It forgets all unless it was given --db-filename.
func (s *Temporal) Restart() {
	s.DownDuring(func() {})
}

// DownDuring restarts the server, and calls meanwhile while it is down.
func (s *Temporal) DownDuring(meanwhile func()) {
	s.kill()
	meanwhile()
	s.start()
}

// Runs returns the history of each run of a workflow's last execution, newest first.
func (s *Temporal) Runs(workflowID string) (runs []*history.History) {
	for runID := ""; len(runs) == 0 || runID != ""; {
		run := &history.History{}
		events := s.Client.GetWorkflowHistory(s.t.Context(), workflowID, runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		for events.HasNext() {
			event, err := events.Next()
			if err != nil {
				s.t.Fatal(err)
			}
			run.Events = append(run.Events, event)
		}
		runs = append(runs, run)
		runID = run.Events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId()
	}
	return runs
}

// StartS3 starts the SeaweedFS that TEST_WEED names, and returns its endpoint.
func StartS3(t testing.TB) string {
	weed, dir, port := program(t, "TEST_WEED"), t.TempDir(), freePort()
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=256", "-volume.max=32", "-filer.localSocket=filer.sock",
		"-s3", "-s3.port=" + port, "-s3.port.grpc=" + freePort(), "-s3.port.iceberg=0", "-s3.localSocket=s3.sock",
	}
	for _, part := range []string{"master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%s", part, freePort()), fmt.Sprintf("-%s.port.grpc=%s", part, freePort()))
	}
	start(t, dir, []string{"AWS_ACCESS_KEY_ID=" + KeyID, "AWS_SECRET_ACCESS_KEY=" + Secret}, weed, args...)
	s3, err := minio.New("127.0.0.1:"+port, &minio.Options{Creds: credentials.NewStaticV4(KeyID, Secret, ""), MaxRetries: 1})
	if err != nil {
		t.Fatal(err)
	}
	Await(t, func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		_ = s3.MakeBucket(ctx, Bucket, minio.MakeBucketOptions{}) // An earlier try may have made it.
		_, err := s3.PutObject(ctx, Bucket, "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{})
		return err
	})
	return "http://127.0.0.1:" + port
}
