package llm

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"irisd/internal/dev/fakellm"
)

// batchOf returns items that have the given IDs, and ask about them.
func batchOf(ids ...string) (items []BatchItem, schemas map[string]*Schema) {
	schemas = map[string]*Schema{}
	for _, id := range ids {
		req := question
		req.Messages = []Message{{"user", id}}
		items, schemas[id] = append(items, BatchItem{id, req}), req.Schema
	}
	return items, schemas
}

func echo(c fakellm.Call) fakellm.Response {
	faults := map[string]fakellm.Fault{
		"expires": fakellm.Expired, "fails": fakellm.ServerError, "overflows": fakellm.Overflow, "is missing": fakellm.Missing,
		"is refused": fakellm.Refused, "is cut": fakellm.Truncated, "is unpaid": fakellm.NoCredit,
	}
	return fakellm.Response{Text: `{"z":` + strconv.Quote(c.User) + `,"a":1}`, Input: 9, Output: 4, Fault: faults[c.User]}
}

func submit(t *testing.T, c *Client, items []BatchItem) string {
	t.Helper()
	job, taken, err := c.Submit(t.Context(), items)
	if err != nil || taken != len(items) {
		t.Fatalf("took %d of %d items: %v", taken, len(items), err)
	}
	return job
}

func collect(t *testing.T, c *Client, job string, schemas map[string]*Schema) map[string]BatchResult {
	t.Helper()
	results, done, err := c.Collect(t.Context(), job, schemas)
	if err != nil || !done || len(results) != len(schemas) {
		t.Fatalf("got %v, %t, %v", results, done, err)
	}
	return results
}

func TestBatch(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := fakellm.New(t, echo)
		server.SetQuirks(fakellm.Quirks{Reversed: true})
		server.Hold()
		ids := []string{"plain", "src/é.go:1", strings.Repeat("long", 20)}
		items, schemas := batchOf(ids...)
		job := submit(t, tg.client(t, server), items)

		later := target{provider: tg.provider}.client(t, server)
		if _, done, err := later.Collect(t.Context(), job, schemas); done || err != nil {
			t.Fatalf("a held job is done: %t, %v", done, err)
		}
		server.Release()
		for id, r := range collect(t, later, job, schemas) {
			want := tally{echo(fakellm.Call{User: id}).Text, Usage{Input: 9, Output: 4}, 1, 0}
			if r.Err != nil || tallyOf(r.Reply) != want || r.Reply.Form != tg.form || len(r.Reply.Problems) > 0 {
				t.Errorf("%s: got %+v", id, r)
			}
		}
		if jobs, count := server.Submitted(); jobs != 1 || count != len(ids) || !lastCall(server).Batched {
			t.Errorf("submitted %d jobs and %d items", jobs, count)
		}
		server.Forget()
		_, _, err := later.Collect(t.Context(), job, schemas)
		wantError(t, err, ErrNoJob, "HTTP 404")
	})
}

func TestBatchFailures(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		c := tg.client(t, fakellm.New(t, echo))
		for id, kind := range map[string]error{
			"expires": ErrResubmit, "fails": ErrResubmit, "is missing": ErrResubmit, "overflows": ErrOverflow,
			"is refused": ErrRefused, "is cut": ErrTruncated, "is unpaid": ErrUnavailable,
		} {
			items, schemas := batchOf(id, "works")
			results := collect(t, c, submit(t, c, items), schemas)
			wantError(t, results[id].Err, kind, "")
			if lost := results[id].Reply.Lost; results["works"].Err != nil || (lost == 1) != (id == "is missing") {
				t.Errorf("%s: got %+v", id, results)
			}
		}
	})
}

func TestBatchFallsBackToAnotherForm(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := fakellm.New(t, echo)
		server.SetQuirks(fakellm.Quirks{RejectForms: []string{tg.form}})
		c := tg.client(t, server)
		items, schemas := batchOf("one", "two")
		for _, r := range collect(t, c, submit(t, c, items), schemas) {
			if tg != (target{"anthropic", "json"}) { // which sends nothing to reject
				wantError(t, r.Err, ErrResubmit, "another shape")
			}
		}
		for _, r := range collect(t, c, submit(t, c, items), schemas) {
			if r.Err != nil {
				t.Error(r.Err)
			}
		}
	})
}

func TestSubmitNeverMakesTwoJobs(t *testing.T) {
	items, _ := batchOf("one")
	eachTarget(t, func(t *testing.T, tg target) {
		for fault, want := range map[fakellm.Fault]int{fakellm.ServerError: 1, fakellm.CutConnection: 1, fakellm.BrokenJSON: 1, fakellm.RateLimited: 0} {
			server := fakellm.New(t, echo)
			server.SetQuirks(fakellm.Quirks{SubmitFault: fault})
			c, waits := client(t, tg.config(server))
			_, taken, err := c.Submit(t.Context(), items)
			if jobs, _ := server.Submitted(); err == nil || taken != 0 || jobs != want || (len(*waits) > 0) != (want == 0) {
				t.Errorf("fault %d: made %d jobs after %d waits: %v", fault, jobs, len(*waits), err)
			}
		}
	})
}

func TestSubmitTakesWhatFits(t *testing.T) {
	c := target{provider: "gemini"}.client(t, fakellm.New(t, echo))
	items, _ := batchOf("a", "b", "c", "c")
	_, _, err := c.Submit(t.Context(), items)
	wantError(t, err, nil, "its own")

	entries, _ := c.entries(items[:1], c.forms[0], 0)
	for room, want := range map[int]int{0: 0, 1: 1, 2: 2, 9: 3} {
		c.vendor.jobItems, c.vendor.jobBytes = 3, room*(len(entries[0])+1)
		if _, taken, err := c.Submit(t.Context(), items); taken != want || errors.Is(err, ErrOverflow) != (want == 0) {
			t.Errorf("with room for %d, took %d: %v", room, taken, err)
		}
	}
}

func TestWrongAddressDoesNotLoseAJob(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		cfg := tg.config(fakellm.New(t, echo))
		cfg.BaseURL += "/elsewhere"
		c, _ := client(t, cfg)
		_, _, err := c.Collect(t.Context(), "batch_1", nil)
		wantError(t, err, ErrUnavailable, "base URL")
	})
}

func TestBrokenResultsAreFetchedAgain(t *testing.T) {
	const line = `{"custom_id":%q,"result":{"type":"succeeded","message":{"content":[{"type":"text","text":"1"}],"stop_reason":"end_turn"}}}` + "\n"
	for broken, want := range map[int]error{1: nil, maxDownloads: ErrResubmit} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/results") {
				fmt.Fprint(w, `{"processing_status":"ended"}`)
				return
			}
			lines := fmt.Sprintf(line+line, "a", "b")
			if broken--; broken >= 0 {
				lines = lines[:len(lines)-9]
			}
			fmt.Fprint(w, lines)
		})
		c, _ := client(t, Config{Model: "anthropic:m", BaseURL: server.URL})
		if results := collect(t, c, "job", map[string]*Schema{"a": nil, "b": nil}); results["a"].Err != nil || !errors.Is(results["b"].Err, want) {
			t.Errorf("got %+v, want %v", results, want)
		}
	}
}

func TestTheUploadIsDeletedOnceItsResultsAreRead(t *testing.T) {
	var deleted atomic.Int32
	var readable atomic.Bool
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch route := r.Method + " " + r.URL.Path; {
		case route == "GET /v1/batches/job":
			fmt.Fprint(w, `{"status":"completed","input_file_id":"in","output_file_id":"out"}`)
		case route == "DELETE /v1/files/in":
			deleted.Add(1)
		case !readable.Load():
			http.Error(w, `{"error":{"message":"No such file."}}`, http.StatusNotFound)
		}
	})
	c, _ := client(t, Config{Model: "openai:m", BaseURL: server.URL + "/v1"})
	_, _, err := c.Collect(t.Context(), "job", nil)
	wantError(t, err, ErrNoJob, "HTTP 404")
	readable.Store(true)
	if collect(t, c, "job", nil); deleted.Load() != 1 {
		t.Errorf("the upload was deleted %d times", deleted.Load())
	}
}

func TestDescribeMatchesWhatIsSent(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := fakellm.New(t, echo)
		c := tg.client(t, server)
		items, _ := batchOf("one")
		described, err := c.Describe(items[0].Request, true)
		if submit(t, c, items); err != nil || described.Form != tg.form || described.System != lastCall(server).System {
			t.Errorf("got %+v, %v", described, err)
		}
	})
}

func TestServerIsTheSameForEverySpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"openai", "http://me:secret@127.0.0.1:1/v1/?key=secret", "http://127.0.0.1:1/v1"},
		{"openai", "http://127.0.0.1:1", "http://127.0.0.1:1/v1"},
		{"openai", "http://127.0.0.1:1/proxy", "http://127.0.0.1:1/proxy/v1"},
		{"openai", "http://127.0.0.1:1/proxy/v1", "http://127.0.0.1:1/proxy/v1"},
		{"anthropic", "http://127.0.0.1:1/v1/messages", "http://127.0.0.1:1/v1"},
		{"gemini", "http://127.0.0.1:1/v1", "http://127.0.0.1:1/v1beta"},
	} {
		if got, _ := client(t, Config{Model: c[0] + ":m", BaseURL: c[1]}); got.Server() != c[2] {
			t.Errorf("%s is %q, want %q", c[1], got.Server(), c[2])
		}
	}
}
