package fleet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"irisd/internal/config"
)

var testPlan = plan{AtOnce: 3, WorkerTimeout: time.Minute, RepositoryTimeout: time.Hour}

// fleetOf returns a fleet that can only list its repositories.
func fleetOf(n int) *Fleet {
	f := &Fleet{settings: &config.Fleet{}, byID: map[string]*config.FleetRepository{}}
	for i := range n {
		f.byID[idOf(fmt.Sprint(i))] = nil
	}
	return f
}

func newEnvironment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(temporallog.NewStructuredLogger(discard))
	env := suite.NewTestWorkflowEnvironment()
	env.SetTestTimeout(time.Minute)
	return env
}

// withChildren returns an environment in which a repository takes some of the
// workflow's time, and then reports an outcome unless that is empty.
func withChildren(f *Fleet, do func(ctx workflow.Context, repository string) Outcome) *testsuite.TestWorkflowEnvironment {
	env := newEnvironment()
	env.RegisterWorkflowWithOptions(runNight, workflow.RegisterOptions{Name: nightWorkflow})
	env.RegisterActivityWithOptions(f.page, activity.RegisterOptions{Name: pageActivity})
	env.RegisterWorkflowWithOptions(func(ctx workflow.Context, o order) error {
		outcome := do(ctx, o.Repository)
		if outcome == "" {
			return errors.New("terminated")
		}
		return workflow.SignalExternalWorkflow(ctx, o.Night, "", resultSignal, result{o.Repository, outcome}).Get(ctx, nil)
	}, workflow.RegisterOptions{Name: repositoryWorkflow})
	return env
}

func summaryOf(t *testing.T, env *testsuite.TestWorkflowEnvironment, n *night) (s summary) {
	t.Helper()
	env.ExecuteWorkflow(nightWorkflow, n)
	if err := env.GetWorkflowResult(&s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestASlowOrBadRepositoryHoldsUpNoOther(t *testing.T) {
	const total = 2*pageSize + 5
	started, running, most := map[string]int{}, 0, 0
	var lastToEnd int
	env := withChildren(fleetOf(total), func(ctx workflow.Context, repository string) Outcome {
		started[repository]++
		place := len(started)
		running++
		most = max(most, running)
		defer func() {
			running--
			lastToEnd = place
		}()
		_ = workflow.Sleep(ctx, time.Second)
		switch place {
		case 1:
			_ = workflow.Sleep(ctx, time.Hour)
			return Spent
		case 2:
			return failedScan
		case 3:
			return ""
		}
		return Done
	})
	s := summaryOf(t, env, &night{plan: testPlan})
	if s.Counts != (Counts{Done: total - 3, Spent: 1, Failed: 2}) || len(started) != total || len(s.Failures) != 2 {
		t.Errorf("%d were started, and the night is %+v", len(started), s)
	}
	if most != testPlan.AtOnce || lastToEnd != 1 {
		t.Errorf("%d ran at once, and number %d ended last", most, lastToEnd)
	}
}

func TestAChildThatNeverReportsIsChargedAndGivenUp(t *testing.T) {
	env := withChildren(fleetOf(0), nil)
	held := Amount{500, 0.5}
	lost := &child{Repository: "lost", Deadline: env.Now().Add(3 * time.Hour), Held: []Amount{held}}
	s := summaryOf(t, env, &night{plan: testPlan, HasLastPage: true, Running: []*child{lost}})
	if !slices.Equal(s.Failures, []result{{"lost", failedSilent}}) || s.Taken != held || env.Now().Before(lost.Deadline) {
		t.Errorf("the night is %+v", s)
	}
}

func TestTheNextRunGetsTheWindowAndTheBudget(t *testing.T) {
	var first string
	env := withChildren(fleetOf(10), func(ctx workflow.Context, repository string) Outcome {
		first = repository
		_ = workflow.Sleep(ctx, time.Hour)
		return Done
	})
	env.RegisterDelayedCallback(func() {
		env.UpdateWorkflowNoRejection(grantUpdate, "a", t, grantRequest{Repository: first, Attempt: 1, Least: Amount{Tokens: 700}})
		env.UpdateWorkflowNoRejection(grantUpdate, "b", t, grantRequest{Repository: first, Attempt: 2, Least: Amount{Tokens: 200}})
	}, time.Minute)
	env.RegisterDelayedCallback(func() {
		env.SignalWorkflow(releaseSignal, release{Repository: first, Attempt: 2, Used: Amount{Tokens: 50}})
	}, 2*time.Minute)
	env.RegisterDelayedCallback(func() { env.SetCurrentHistoryLength(eventsInRun) }, 3*time.Minute)
	p := testPlan
	p.Caps.MaxTokens = new(1000)
	env.ExecuteWorkflow(nightWorkflow, &night{plan: p})
	continued, ok := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError())
	if !ok {
		t.Fatalf("the run ended with %v", env.GetWorkflowError())
	}
	var next night
	must(0, converter.GetDefaultDataConverter().FromPayloads(continued.Input, &next))
	if len(next.Running) != 3 || len(next.Waiting) != 7 || next.Caps.left(next.taken()).Tokens != 250 {
		t.Errorf("the next run gets %+v", next)
	}
}

func TestEachNightListsAllOnceFromAnotherStart(t *testing.T) {
	f := fleetOf(2 * pageSize)
	firsts := map[string]bool{}
	for n := range 5 {
		request := pageRequest{First: idOf(fmt.Sprint("night ", n))}
		var all []string
		for p := must(f.page(t.Context(), request)); len(p.Repositories) > 0; p = must(f.page(t.Context(), request)) {
			all = append(all, p.Repositories...)
			request.After = all[len(all)-1]
		}
		firsts[all[0]] = true
		if distinct := slices.Compact(slices.Sorted(slices.Values(all))); len(all) != len(f.byID) || len(distinct) != len(all) {
			t.Errorf("night %d listed %d, of which %d differ", n, len(all), len(distinct))
		}
	}
	if len(firsts) != 5 {
		t.Errorf("five nights began with %v", firsts)
	}
}

// Attempts ask, die, give back and go on after being given up, in any order.
func TestGrantsNeverPassACap(t *testing.T) {
	const nightCap, ownCap = 10_000, 3000
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		holder := &localNight{night: night{plan: plan{AtOnce: 5, Caps: Caps{MaxTokens: new(nightCap)}}}}
		var accounts []*account
		for i := range 5 {
			holder.night.Running = append(holder.night.Running, &child{Repository: fmt.Sprint(i)})
			for attempt := range 3 {
				accounts = append(accounts, &account{night: holder, repository: fmt.Sprint(i), attempt: attempt + 1, caps: Caps{MaxTokens: new(ownCap)}})
			}
		}
		used, total := map[string]int{}, 0
		for len(accounts) > 0 {
			i := random.IntN(len(accounts))
			a := accounts[i]
			switch worst := 1 + random.IntN(400); {
			case worst <= 2:
				holder.night.end(result{a.repository, failedLost})
			case worst <= 20:
				must(0, a.close(t.Context()))
				accounts = slices.Delete(accounts, i, i+1)
			case a.Reserve(worst, 0) == nil:
				cost := random.IntN(worst)
				a.Settle(cost-worst, 0)
				used[a.repository] += cost
				total += cost
			}
			if taken := holder.night.taken().Tokens; total > taken || taken > nightCap || used[a.repository] > ownCap {
				t.Fatalf("seed %d: %v were used, and %d charged", seed, used, taken)
			}
		}
		if total < nightCap/4 {
			t.Errorf("seed %d: only %d tokens could be used", seed, total)
		}
	}
}

func TestOnlyWhatARetryCanMendIsRetried(t *testing.T) {
	for name, c := range map[string]struct {
		spoil    func(f *fixture)
		outcome  Outcome
		attempts int32
	}{
		"nothing":          {func(*fixture) {}, Done, 1},
		"no such revision": {func(f *fixture) { f.settings.Repositories[0].Options.Rev = "none" }, failedScan, 1},
		"no storage":       {func(f *fixture) { must(0, os.RemoveAll(f.settings.Storage)) }, failedStorage, mostFailingAttempts},
		"not in the file":  {func(f *fixture) { clear(f.byID) }, failedUnknown, mostFailingAttempts},
		"a panic":          {func(f *fixture) { f.bucket = nil }, failedWorker, mostFailingAttempts},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.beginNight(Caps{})
			c.spoil(f)
			env := newEnvironment()
			f.register(env)
			env.SetStartWorkflowOptions(client.StartWorkflowOptions{ID: "night"})
			var attempts int32
			env.SetOnActivityStartedListener(func(info *activity.Info, _ context.Context, _ converter.EncodedValues) { attempts = info.Attempt })
			s := summaryOf(t, env, &night{plan: testPlan, Waiting: []string{f.id()}, HasLastPage: true})
			outcome := Done
			for _, failure := range s.Failures {
				outcome = failure.Outcome
			}
			if outcome != c.outcome || attempts != c.attempts || s.Counts.Done+s.Counts.Failed != 1 {
				t.Errorf("after %d attempts, the night is %+v", attempts, s)
			}
		})
	}
}

func TestANightTellsWhichSettingsItsWorkersHad(t *testing.T) {
	f := newFixture(t, "")
	original := f.list
	env := withChildren(f.Fleet, func(workflow.Context, string) Outcome { return Done })
	if lists := summaryOf(t, env, &night{plan: testPlan}).Lists; !slices.Equal(lists, []string{original}) {
		t.Errorf("the night had the lists %q, want %q", lists, original)
	}
	for settings, isSame := range map[string]bool{
		"# a comment\nschedule = '@daily'": true,
		"max_tokens = 5":                   false,
		"exclude = ['a.go']":               false,
	} {
		f.configure(settings)
		if (f.list == original) != isSame {
			t.Errorf("with %q the list is %s, and was %s", settings, f.list, original)
		}
	}
	f.repository += "-other"
	f.configure("")
	if f.list == original {
		t.Error("another repository gives the same list")
	}
}
