package httpapi

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/serve/nightly"
	"irisd/store"
)

func function(n int) string { return fmt.Sprintf("def step%d():\n    return %[1]d\n", n) }

func TestBodyLimit(t *testing.T) {
	f, body := newFixture(t, nil), analyzeBody("a.py", "", cart)
	body += strings.Repeat(" ", 4<<20-len(body))
	f.do(analyzeRoute, body).want(200)
	f.do(analyzeRoute, body+" ").want(413)
	for _, route := range []string{analyzeRoute, "POST /api/v1/concordance"} {
		f.doWith(t.Context(), route, io.MultiReader(strings.NewReader(body+" "))).want(413) // of no stated length
	}
}

func TestConcurrencyLimits(t *testing.T) {
	g := newGate()
	f := newFixture(t, g.answer, func(_ *Config, l *limits) { l.analyses, l.requests = 1, 2 })
	var callers sync.WaitGroup
	callers.Go(func() { f.post("a.py", cart).want(200) })
	<-g.asked
	f.post("a.py", function(1)).want(429).wantHeader("Retry-After", "1")
	f.get("stats").want(200)
	callers.Go(func() { f.post("a.py", cart).want(200) })
	f.await(`irisd_analyses_total{outcome="shared"} 1`)
	f.get("stats").want(429)
	f.do(healthRoute, "").want(200)
	close(g.opened)
	callers.Wait()
	f.post("a.py", function(1)).want(200)
}

func TestDailySpendOutlastsARestart(t *testing.T) {
	for name, limit := range map[string]func(*Config, *limits){
		"tokens": func(c *Config, _ *limits) { c.DailyTokens = 5000 },
		"cost":   func(c *Config, _ *limits) { c.DailyCost = 0.006 },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakellm.Analyst, limit)
			n, tokens := 0, 0
			for r := f.post("a.py", function(n)); r.Code == 200 && n < 100; r = f.post("a.py", function(n)) {
				n, tokens = n+1, tokens+int(r.at("metadata.input_tokens").Num+r.at("metadata.output_tokens").Num)
			}
			spent, err := f.db.Spent(today)
			f.must(err)
			if n < 2 || len(f.model.Calls()) != n || spent.Tokens != tokens || tokens > f.config.DailyTokens || spent.Dollars > f.config.DailyCost {
				t.Fatalf("%d replies of %d tokens made %d calls and spent %+v", n, tokens, len(f.model.Calls()), spent)
			}
			config := f.config
			config.DB, err = store.Open(f.dbPath)
			f.must(err)
			f.start(config, defaultLimits)
			f.post("a.py", function(n)).want(429).wantHeader("Retry-After", "3600")
			f.post("a.py", function(0)).want(200)
			f.now = func() time.Time { return today.Add(time.Hour) }
			f.post("a.py", function(n)).want(200)
		})
	}
}

func TestSpendIsReservedBeforeSending(t *testing.T) {
	g := newGate()
	f := newFixture(t, g.answer)
	var caller sync.WaitGroup
	caller.Go(func() { f.post("a.py", cart).want(200) })
	<-g.asked
	reserved, err := f.db.Spent(today)
	if err != nil || reserved.Tokens == 0 || reserved.Dollars == 0 {
		t.Errorf("reserved %+v: %v", reserved, err)
	}
	if rest := f.config.DailyTokens - reserved.Tokens; f.openAccount().Reserve(rest+1, 0) == nil || f.openAccount().Reserve(rest, 0) != nil {
		t.Errorf("another account did not find exactly %d tokens left", rest)
	}
	f.post("a.py", function(1)).want(429)
	close(g.opened)
	caller.Wait()
}

func TestRetriesAreReservedToo(t *testing.T) {
	f := newFixture(t, failing(fakellm.BrokenJSON), func(c *Config, _ *limits) { c.DailyTokens = 2500 })
	f.post("a.py", cart).want(429)
	if spent, err := f.db.Spent(today); err != nil || spent.Tokens == 0 || spent.Tokens > 2500 || len(f.model.Calls()) != 1 {
		t.Errorf("%d calls spent %+v: %v", len(f.model.Calls()), spent, err)
	}
}

func TestScanCapsApplyToEachText(t *testing.T) {
	f := newFixture(t, fakellm.Analyst, func(c *Config, _ *limits) { c.Options.MaxTokens = new(2500) })
	for n := range 8 {
		f.post("a.py", function(n)).want(200)
	}
	newFixture(t, fakellm.Analyst, func(c *Config, _ *limits) { c.Options.MaxTokens = new(10) }).post("a.py", cart).want(429)
}

func TestAPanicCostsOneRequest(t *testing.T) {
	f := newFixture(t, nil, func(c *Config, l *limits) {
		c.Status = func() []nightly.Status { panic("private text") }
		l.requests, l.queries = 1, 1
	})
	f.get("repositories").want(500)
	f.get("algorithms").want(200)

	scanner := f.analyst.scanner
	f.analyst.scanner = nil
	f.post("a.py", cart).want(500)
	f.analyst.scanner = scanner
	f.post("a.py", cart).want(200)
	f.await("irisd_panics_total 2")
	if strings.Contains(f.logs.String(), "private text") {
		t.Error("the panic's value is in the log")
	}
}

func TestServeDrains(t *testing.T) {
	for name, patient := range map[string]bool{"in time": true, "out of time": false} {
		t.Run(name, func(t *testing.T) {
			g := newGate()
			f := newFixture(t, g.answer, func(_ *Config, l *limits) {
				if !patient {
					l.drain = time.Millisecond
				}
			})
			listener, err := Listen("127.0.0.1:0", "")
			f.must(err)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			go func() {
				<-g.asked
				if stop(); !patient {
					<-t.Context().Done()
				}
				close(g.opened)
			}()
			served := make(chan error)
			go func() { served <- f.Serve(ctx, listener) }()
			response, err := http.Post("http://"+listener.Addr().String()+"/api/iris/analyze", "application/json", strings.NewReader(analyzeBody("a.py", "", cart)))
			if err == nil {
				defer response.Body.Close()
			}
			if answered := err == nil && response.StatusCode == http.StatusOK; answered != patient {
				t.Errorf("the reply was %v, %v", response, err)
			}
			f.must(<-served)
			f.post("a.py", function(1)).want(503)
		})
	}
}
