package pipeline

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/record"
	"irisd/llm/trace"
)

var providers = []string{"openai", "anthropic", "gemini"}

// newProviderFixture has files that take both stages, and several requests.
func newProviderFixture(t *testing.T, provider string, answer func(fakellm.Call) fakellm.Response) (*fixture, *fakellm.Server) {
	f := newFixture(t, 11)
	f.write("vague.py", functions("parcel", 10)+"def f(x):\n    y = x + 1\n    return y\n")
	server := f.serve(answer)
	f.options.Model.Model, f.options.RequestFiles, f.options.Prices = provider+":fake", 2, []string{"1/5"}
	return f, server
}

var allAnalysed = record.FileCounts{Analyzed: 12}

// wantCleanResults compares a scan with an undisturbed one.
func (f *fixture) wantCleanResults(report *Report) {
	f.Helper()
	provider, _, _ := strings.Cut(f.options.Model.Model, ":")
	other, _ := newProviderFixture(f.T, provider, fakellm.Analyst)
	clean := other.scan(allAnalysed)
	for i, e := range clean.Entries {
		got, want := f.result(report.Entries[i]), other.result(e)
		if got.Trail, want.Trail = (record.Trail{}), (record.Trail{}); !reflect.DeepEqual(got, want) {
			f.Errorf("%s is %+v, want %+v", e.Path, got, want)
		}
	}
}

// sometimes gives one of the responses to three calls in ten.
func sometimes(responses ...fakellm.Response) func(fakellm.Call) fakellm.Response {
	var mu sync.Mutex
	random, calls := rand.New(rand.NewPCG(1, 1)), 0
	return func(c fakellm.Call) fakellm.Response {
		mu.Lock()
		defer mu.Unlock()
		if calls++; calls%10 == 1 || calls%10 == 4 || calls%10 == 7 {
			return responses[random.IntN(len(responses))]
		}
		return fakellm.Analyst(c)
	}
}

func TestFaultsChangeNoResult(t *testing.T) {
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			f, _ := newProviderFixture(t, provider, sometimes(
				fakellm.Response{Fault: fakellm.RateLimited}, fakellm.Response{Fault: fakellm.ServerError}, fakellm.Response{Fault: fakellm.Hang},
				fakellm.Response{Fault: fakellm.CutConnection}, fakellm.Response{Fault: fakellm.BrokenJSON}, fakellm.Response{Text: `{"files":[{`}))
			f.options.RequestFiles, f.options.Jobs, f.options.Model.Timeout = 1, 16, time.Second
			report := f.scan(allAnalysed)
			f.options.RequestFiles = 2
			f.wantCleanResults(report)
		})
	}
}

func TestAnAnswerThatBreaksTheSchemaIsUnusable(t *testing.T) {
	f := newFixture(t, 1)
	f.serve(func(fakellm.Call) fakellm.Response {
		return fakellm.Response{Text: `{"files":[{"file":1,"intent":"Prints invoices","blocks":[{"ids":[1]}],"read":[]}]}`}
	})
	wantText(t, f.scan(record.FileCounts{Failed: 1}).Entries[0].Failed, "breaks the schema at /files/0/blocks/0")
}

func TestAKilledBatchIsPickedUpAtHalfPrice(t *testing.T) {
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			f, server := newProviderFixture(t, provider, fakellm.Analyst)
			server.Hold()
			ctx, cancel := context.WithCancel(t.Context())
			f.options.Batch, f.options.Note = true, func(string) { cancel() }
			if report, err := f.try(ctx); !errors.Is(err, context.Canceled) || report.Files.Pending != 12 {
				t.Fatalf("got %+v, %v", report, err)
			}
			f.options.Note = func(string) { server.Release() }
			report := f.scan(allAnalysed)
			asked := map[string]bool{}
			for _, call := range server.Calls() {
				for _, file := range call.Files() {
					if asked[call.SchemaName+file.Path] {
						t.Errorf("%s was paid for twice", file.Path)
					}
					asked[call.SchemaName+file.Path] = true
				}
			}
			f.wantCleanResults(report)
			if full := float64(report.Tokens.Input+5*report.Tokens.Output) / 1e6; *report.Cost < 0.49*full || *report.Cost > 0.51*full {
				t.Errorf("the cost is %v, want half of %v", *report.Cost, full)
			}
			if again := f.scan(record.FileCounts{Cached: 12}); again.Requests != 0 {
				t.Errorf("a finished job was collected again")
			}
		})
	}
}

func TestBatchItemsAreResubmittedWithinTheCap(t *testing.T) {
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) {
			f, _ := newProviderFixture(t, provider, sometimes(fakellm.Response{Fault: fakellm.Expired}, fakellm.Response{Fault: fakellm.ServerError}))
			limit := 4500
			f.options.Batch, f.options.MaxTokens = true, &limit
			for scans := 1; ; scans++ {
				report, err := f.try(t.Context())
				if used := report.Tokens.Input + report.Tokens.Output; used > limit || scans > 20 || report.Files.Failed > report.Files.Pending {
					t.Fatalf("scan %d used %d tokens and left %+v: %v", scans, used, report.Files, err)
				}
				if err == nil {
					if f.wantCleanResults(report); scans == 1 {
						t.Error("the cap never applied")
					}
					return
				}
			}
		})
	}
}

func TestSecretsStayOutAndTracesHoldTheSchema(t *testing.T) {
	token, password := "ghp_"+strings.Repeat("a1B2", 9), "hunter"+"2"
	for _, provider := range providers {
		f, server := newProviderFixture(t, provider, fakellm.Analyst)
		f.write("f00.py", "# "+token+"\ndef connect(password='"+password+"'):\n    return open('"+fakellm.Key+"')\n")
		f.options.Trace = filepath.Join(t.TempDir(), "spans.jsonl")
		report := f.scan(allAnalysed)

		spans, err := os.ReadFile(f.options.Trace)
		if err != nil {
			t.Fatal(err)
		}
		source, err := f.db.Source(report.Entries[0].Hash)
		if err != nil {
			t.Fatal(err)
		}
		all := source + string(spans)
		for _, call := range server.Calls() {
			all += string(call.Body)
		}
		for _, secret := range []string{token, password, fakellm.Key} {
			if strings.Contains(all, secret) {
				t.Errorf("%s: %s got out", provider, secret)
			}
		}
		calls, err := trace.Read(spans)
		if err != nil || len(calls) != report.Requests {
			t.Fatalf("%s: %d spans for %d requests: %v", provider, len(calls), report.Requests, err)
		}
		for _, call := range calls {
			if call.Provider != provider || !strings.Contains(string(call.Schema), `"files"`) {
				t.Errorf("%s: a span has the provider %q and the schema %s", provider, call.Provider, call.Schema)
			}
		}
	}
}
