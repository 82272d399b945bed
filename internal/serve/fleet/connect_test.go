package fleet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"irisd/internal/config"
	"irisd/internal/dev/fleettest"
	"irisd/internal/dev/gittest"
	"irisd/internal/serve/fleet/storage"
)

func TestTheKeyAndTheCertificateGoOverTLS(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	requests := make(chan *http.Request, 100)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests <- r
		cancel()
	}))
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()
	dir := t.TempDir()
	gittest.Write(t, dir, map[string]string{
		"certificate": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		"key":         string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey))})),
	})
	f := &Fleet{settings: &config.Fleet{Address: server.Listener.Addr().String(), Namespace: "default"}, env: config.Environment{
		"TEMPORAL_API_KEY=dummy",
		authorityVariable + "=" + filepath.Join(dir, "certificate"),
		certificateVariable + "=" + filepath.Join(dir, "certificate"),
		privateKeyVariable + "=" + filepath.Join(dir, "key"),
	}}
	_, err := f.connect(ctx, discard)
	if len(requests) == 0 {
		t.Fatalf("no request came: %v", err)
	}
	if r := <-requests; r.Header.Get("Authorization") != "Bearer dummy" || len(r.TLS.PeerCertificates) != 1 {
		t.Errorf("the request has %v, and %d certificates", r.Header, len(r.TLS.PeerCertificates))
	}
}

// A deadlineServer has no schedule, and notes how long its caller would have waited for one.
type deadlineServer struct {
	workflowservice.UnimplementedWorkflowServiceServer
	allowed chan time.Duration
}

func (s *deadlineServer) DescribeSchedule(ctx context.Context, _ *workflowservice.DescribeScheduleRequest) (*workflowservice.DescribeScheduleResponse, error) {
	deadline, _ := ctx.Deadline()
	s.allowed <- time.Until(deadline)
	return nil, status.Error(codes.NotFound, "no schedule")
}

func TestOneCallMayTakeAllOfACommandsPatience(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	temporal := &deadlineServer{allowed: make(chan time.Duration, 1)}
	server := grpc.NewServer()
	workflowservice.RegisterWorkflowServiceServer(server, temporal)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	f := &Fleet{settings: &config.Fleet{Address: listener.Addr().String(), Namespace: "default", TaskQueue: "irisd"}}
	_, err := f.Status(t.Context())
	if len(temporal.allowed) == 0 {
		t.Fatalf("no call came: %v", err)
	}
	if allowed := <-temporal.allowed; allowed < callPatience/2 {
		t.Errorf("the call was given %v of %v", allowed, callPatience)
	}
}

func TestOnlyAnOutageIsWaitedFor(t *testing.T) {
	down := serviceerror.NewUnavailable("connection refused")
	silent := serviceerror.NewDeadlineExceeded("no answer")
	refused := serviceerror.NewPermissionDenied("wrong key", "")
	for name, c := range map[string]struct {
		// replies are given in turn, and then the last again and again.
		replies []error
		want    error
		waits   time.Duration
	}{
		"a restart":       {[]error{down, silent, context.DeadlineExceeded, nil}, nil, 3 * outagePause},
		"a wrong address": {[]error{down}, down, outagePatience + outagePause},
		"a wrong key":     {[]error{refused}, refused, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			calls := 0
			err := retryWhileDown(t.Context(), discard, func(context.Context) error {
				calls++
				return c.replies[min(calls, len(c.replies))-1]
			})
			if !errors.Is(err, c.want) || time.Since(start) != c.waits {
				t.Errorf("%s ended with %v after %v of the fake clock", name, err, time.Since(start))
			}
		})
	}
}

func TestRealSchedulesKeepTheirTimes(t *testing.T) {
	server := fleettest.StartTemporal(t)
	f := fleetOf(1)
	f.bucket = storage.Folder(t.TempDir())
	f.settings = &config.Fleet{Address: server.Address, Namespace: "default", TaskQueue: "irisd"}
	for schedule, isRight := range map[string]func(next time.Time) bool{
		"TZ=Asia/Tokyo 30 1 ? * sun": func(next time.Time) bool { return next.Format("Mon 15:04") == "Sat 16:30" },
		"0 4 * * *":                  func(next time.Time) bool { return next.Format("15:04") == "04:00" },
		"@monthly":                   func(next time.Time) bool { return next.Format("02 15:04") == "01 00:00" },
		"@every 1h30m":               func(next time.Time) bool { return !next.IsZero() && next.Unix()%(90*60) == 0 },
		"never":                      time.Time.IsZero,
	} {
		f.settings.Schedule = schedule
		if next := must(f.Apply(t.Context(), false)).NextNight.UTC(); !isRight(next) {
			t.Errorf("the next night of %q is at %s", schedule, next)
		}
	}
	must(0, server.Client.ScheduleClient().GetHandle(t.Context(), "irisd").Pause(t.Context(), client.SchedulePauseOptions{}))
	if !must(f.Apply(t.Context(), false)).Paused {
		t.Error("apply ended a pause")
	}
}
