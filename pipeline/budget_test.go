package pipeline

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dispatch"
	"irisd/internal/record"
)

// A biller is a model that writes up to the limit, and loses some of the
// replies that it has charged for. Its price is billerPrice.
type biller struct {
	mu     sync.Mutex
	random *rand.Rand
	billed amount
	lost   int
}

const billerPrice = "1/5"

func (b *biller) answer(c fakellm.Call) fakellm.Response {
	response := counted(c)
	b.mu.Lock()
	defer b.mu.Unlock()
	response.Output = c.MaxOutput - b.random.IntN(2)*b.random.IntN(c.MaxOutput)
	b.billed.tokens += response.Input + response.Output
	b.billed.dollars += float64(response.Input+5*response.Output) / 1e6
	if b.lost < 2 && b.random.IntN(4) == 0 { // each loss costs the test a wait
		response.Fault, b.lost = fakellm.CutConnection, b.lost+1
	}
	return response
}

func (a amount) within(b amount) bool { return a.tokens <= b.tokens && a.dollars <= b.dollars }

type amount struct {
	tokens  int
	dollars float64
}

func TestCapsHoldOverAllRoots(t *testing.T) {
	var cases sync.WaitGroup // they mostly wait to retry
	defer cases.Wait()
	for seed, caps := range []Options{
		{MaxTokens: new(3_000)}, {MaxTokens: new(7_000)}, {MaxTokens: new(20_000)}, {MaxTokens: new(45_000)},
		{MaxCost: new(0.007)}, {MaxCost: new(0.02)}, {MaxCost: new(0.05)}, {MaxCost: new(0.12)},
		{MaxTokens: new(15_000), MaxCost: new(1.0)}, {MaxTokens: new(1_000_000), MaxCost: new(0.04)},
	} {
		f, second := newFixture(t, 30), newFixture(t, 60)
		model := &biller{random: rand.New(rand.NewPCG(uint64(seed), 0))}
		f.options = caps
		f.options.Jobs, f.options.RequestFiles, f.options.Prices = 16, 1+seed%2, []string{billerPrice}
		f.serve(model.answer)
		scanner, err := New(f.options)
		if err != nil {
			t.Fatal(err)
		}
		cases.Go(func() {
			var stopped error
			for _, root := range []string{f.dir, second.dir} {
				_, stopped = scanner.Scan(t.Context(), f.db, root)
			}
			model.mu.Lock()
			defer model.mu.Unlock()
			limit, billed := amount{math.MaxInt, math.Inf(1)}, model.billed
			if caps.MaxTokens != nil {
				limit.tokens = *caps.MaxTokens
			}
			if caps.MaxCost != nil {
				limit.dollars = *caps.MaxCost
			}
			if !billed.within(limit) || billed.tokens == 0 {
				t.Errorf("seed %d: billed %+v under caps of %+v", seed, billed, limit)
			}
			if stopped == nil && billed.tokens < limit.tokens/4 && billed.dollars < limit.dollars/4 || stopped != nil && !errors.Is(stopped, dispatch.ErrBudget) {
				t.Errorf("seed %d: ended with %v after %+v", seed, stopped, billed)
			}
		})
	}
}

// scanUntilDone repeats a capped scan, each of which must get further.
func (f *fixture) scanUntilDone() *Report {
	f.Helper()
	for scans := 1; scans < 50; scans++ {
		report, err := f.try(f.Context())
		if err == nil && report.Files.Failed == 0 && scans > 1 {
			return report
		}
		if !errors.Is(err, dispatch.ErrBudget) || report.Requests == 0 || report.Files.Failed != report.Files.Pending {
			f.Fatalf("scan %d is %+v, %v; want it to get further and then stop", scans, report, err)
		}
	}
	f.Fatal("the scans do not end")
	return nil
}

func TestCappedScansEndEqualToACleanOne(t *testing.T) {
	clean := newFixture(t, 0)
	clean.writeShop()
	clean.serve(counted)
	want := clean.finish()
	for _, caps := range []Options{{MaxTokens: new(3_000)}, {MaxCost: new(0.007), Prices: []string{billerPrice}}} {
		f := newFixture(t, 0)
		f.dir, f.options = clean.dir, caps
		server := f.serve(counted)
		if got := f.scanUntilDone(); got.Snapshot != want.Snapshot {
			t.Errorf("capped scans show\n%v\nwant\n%v", f.shown(got), clean.shown(want))
		}
		wantNothingAskedTwice(t, server.Calls())
	}
}

func wantNothingAskedTwice(t *testing.T, calls []fakellm.Call) {
	t.Helper()
	seen := map[string]bool{}
	for _, c := range calls {
		for _, file := range c.Files() {
			question := c.SchemaName + strings.TrimSpace(file.View)
			if seen[question] {
				t.Errorf("%s was asked again about %s", c.SchemaName, file.Path)
			}
			seen[question] = true
		}
	}
}

func TestQuestionLargerThanTheCapIsDivided(t *testing.T) {
	for name, write := range map[string]func(*fixture){
		"file": func(f *fixture) { f.write("a.py", functions("parcel", 150)) },
		"declaration": func(f *fixture) {
			f.writeShop()
			f.write("a.py", "def total(x):\n"+strings.Repeat("    x = x * 17 + 3\n", 300))
		},
		"folder": func(f *fixture) {
			for i := range 130 {
				f.write(fmt.Sprintf("f%d.py", i), functions(fmt.Sprint("order", i), 1))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 0)
			write(f)
			f.options = Options{MaxTokens: new(3_600), Strategy: "full"}
			f.serve(counted)
			wantText(t, f.shown(f.scanUntilDone())["/"], "openai:fake stale=false")
		})
	}
}

func TestBudgetTooSmallToThinkFailsNoFile(t *testing.T) {
	f := newFixture(t, 0)
	f.write("a.py", functions("parcel", 12))
	f.options.MaxTokens = new(9_000)
	f.serve(func(fakellm.Call) fakellm.Response { return fakellm.Response{Fault: fakellm.Truncated} })
	if report, err := f.try(t.Context()); !errors.Is(err, dispatch.ErrSmallBudget) || report.Files.Pending != 1 {
		t.Errorf("got %+v, %v; want the file left for a larger budget", report, err)
	}
}

func TestCapOfZeroUsesBothCaches(t *testing.T) {
	for _, caps := range []Options{{MaxTokens: new(0)}, {MaxCost: new(0.0), Prices: []string{billerPrice}}} {
		f := newFixture(t, 0)
		f.writeShop()
		f.serve(counted)
		before := f.shown(f.finish())

		f.options = caps
		server := f.serve(counted)
		f.edit("cart/add.py", "\n")
		f.scan(record.FileCounts{Cached: 7, Reused: 1})

		f.edit("mail/send.py", functions("refund", 1))
		report, err := f.try(t.Context())
		if !errors.Is(err, dispatch.ErrSmallBudget) || report.Files != (record.FileCounts{Cached: 7, Failed: 1, Pending: 1}) || len(server.Calls()) > 0 {
			t.Fatalf("got %+v, %v after %d requests", report, err, len(server.Calls()))
		}
		before["mail/send.py"] = strings.Replace(before["mail/send.py"], "stale=false", "stale=true", 1)
		wantShown(t, f.shown(report), before)
	}
}
