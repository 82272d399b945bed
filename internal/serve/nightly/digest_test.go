package nightly

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"irisd/internal/query/digest"
)

// noteDigests has a scheduler write digests at 04:00 UTC, and lists when it wrote each.
func noteDigests(t *testing.T, s *Scheduler) *[]string {
	var written []string
	s.Digest = &DigestSettings{Schedule: must(ParseSchedule("TZ=UTC 0 4 * * *")), File: filepath.Join(t.TempDir(), "digest.html")}
	s.log = slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.MessageKey && a.Value.String() == "digest written" {
			written = append(written, time.Now().UTC().Format("2/15:04"))
		}
		return a
	}}))
	return &written
}

func TestOneDigestANight(t *testing.T) {
	for _, c := range []struct {
		schedule string
		takes    time.Duration
		want     string
	}{
		{"TZ=UTC 0 4 * * *", 30 * time.Minute, "1/00:30 1/04:30 2/04:30"},
		{"TZ=UTC 0 5 * * *", 30 * time.Minute, "1/00:30 1/05:30 2/05:30"},
		{"TZ=UTC 0 2 * * *", 30 * time.Minute, "1/00:30 1/04:10 2/04:10"},
		{"TZ=UTC 0 15 * * *", 30 * time.Minute, "1/00:30 1/04:10 2/04:10"},
		{"@every 1h", 30 * time.Minute, "1/00:30 1/04:30 2/04:30"},
		{"never", 30 * time.Minute, "1/00:30 1/04:10 2/04:10"},
		{"TZ=UTC 0 4 * * *", 20 * time.Hour, "1/06:00 1/12:00 2/10:00"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := daily(newDB(t), "a", "b")
			s.loops[1].Schedule = must(ParseSchedule(c.schedule))
			note(s.loops[0], func() { time.Sleep(10 * time.Minute) })
			note(s.loops[1], func() { time.Sleep(c.takes) })
			written := noteDigests(t, s)
			runFor(t, s, 2*day)
			wantRuns(t, written, c.want)
		})
	}
}

func TestOverdue(t *testing.T) {
	monday := time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		schedule       string
		scanned, asked time.Duration
		isOverdue      bool
	}{
		{"0 4 * * *", -20 * time.Hour, 9 * time.Hour, true},
		{"0 4 * * *", -20 * time.Hour, 4*time.Hour + 10*time.Minute, false}, // It may be running.
		{"0 4 * * *", 3 * time.Hour, 9 * time.Hour, false},                  // Cron ran it earlier.
		{"0 4 * * 1-5", -3*day + 4*time.Hour, 2 * time.Hour, false},
		{"0 4 * * 1-5", -3*day + 4*time.Hour, 9 * time.Hour, true},
	} {
		fresh := must(ParseSchedule("TZ=UTC " + c.schedule)).freshAfter(monday.Add(c.asked))
		if monday.Add(c.scanned).Before(fresh) != c.isOverdue {
			t.Errorf("%+v: fresh after %s", c, fresh)
		}
	}
}

func TestAFailedPostIsInTheNextAndNoneIsRepeated(t *testing.T) {
	status := http.StatusBadGateway
	posts := make(chan digest.Digest, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var d digest.Digest
		must(0, json.NewDecoder(r.Body).Decode(&d))
		w.WriteHeader(status)
		posts <- d
	}))
	defer receiver.Close()
	s := daily(newDB(t), "a")
	s.Digest = &DigestSettings{Schedule: s.loops[0].Schedule, Webhook: must(NewWebhook(receiver.URL))}
	start := time.Now()
	if s.giveDigest(t.Context(), start) == nil {
		t.Error("the post did not fail")
	}
	failed := <-posts
	status = http.StatusOK
	must(0, s.giveDigest(t.Context(), start))
	second := <-posts
	if last := second.Problems[len(second.Problems)-1]; last.Kind != digest.FailedWebhook || !second.Since.Equal(failed.Since) {
		t.Errorf("after a failure since %s: %+v", failed.Since, second)
	}
	must(0, s.giveDigest(t.Context(), start)) // as after a restart
	must(0, s.giveDigest(t.Context(), time.Now()))
	if third := <-posts; len(posts) > 0 || len(third.Problems) != 1 || third.Since.Before(start) {
		t.Errorf("%d more posts after %+v", len(posts), third)
	}
}

func TestAWebhooksURLStaysSecret(t *testing.T) {
	ended := make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved/hush":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/slow/hush":
			<-ended
		case "/gone/hush":
			http.Error(w, r.URL.Path, http.StatusGone)
		default:
			t.Error("the redirect was followed")
		}
	}))
	defer receiver.Close()
	defer close(ended)
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	untrusted.StartTLS()
	defer untrusted.Close()
	db := newDB(t)
	for address, want := range map[string]string{
		receiver.URL + "/moved": "no redirect", receiver.URL + "/slow": "did not answer", receiver.URL + "/gone": "HTTP 410", untrusted.URL: "certificate",
	} {
		webhook := must(NewWebhook(address + "/hush"))
		if want == "did not answer" {
			webhook.timeout = 10 * time.Millisecond
		}
		err := webhook.Post(t.Context(), db, &digest.Digest{})
		if err == nil {
			t.Fatalf("%s: no error", address)
		}
		for _, said := range []string{err.Error(), must(db.Failures(""))[0].Reason} {
			if !strings.Contains(said, want) || strings.Contains(said, "hush") || strings.Contains(said, "127.0.0.1") {
				t.Errorf("%s: %s", address, said)
			}
		}
	}
	for _, address := range []string{"hush", "ftp://hush.invalid/a", "http:///hush", "http://hush.invalid/%zz"} {
		if _, err := NewWebhook(address); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestAFleetsScheduleIsExpectedInUTC(t *testing.T) {
	// It is Monday at 07:00 there, and the fleet's run of Monday is still ten hours away.
	now := time.Date(2026, 3, 9, 7, 0, 0, 0, time.FixedZone("", 13*60*60))
	friday := time.Date(2026, 3, 6, 4, 0, 0, 0, time.UTC)
	expected := Expected([]Status{{Schedule: "0 4 * * 1-5", ByFleet: true}, {Schedule: "never", ByFleet: true}}, now)
	if !expected[0].ByFleet || !expected[0].FreshAfter.Equal(friday) || !expected[1].FreshAfter.IsZero() {
		t.Errorf("expected %+v", expected)
	}
}
