package fleet

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/serve/fleet/storage"
)

// A fixture is a fleet of one repository, with a folder for storage and no Temporal.
type fixture struct {
	*testing.T
	*Worker
	home, repository string
	// nights counts those that have begun, and budget is the last one's.
	nights int
	budget *localNight
	// gets holds the names that were downloaded.
	gets []string
	// beforeDatabaseGet, if set, is called once.
	beforeDatabaseGet func()
}

func shopFiles(n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("cart/item%d.go", i)] = fmt.Sprintf("package cart\n\nfunc Price%d(n int) int { return n * %[1]d }\n", i)
	}
	return files
}

func newFixture(t *testing.T, settings string) *fixture {
	f := &fixture{T: t, home: gittest.Isolate(t), repository: filepath.Join(t.TempDir(), "shop")}
	gittest.Write(t, f.repository, shopFiles(6))
	gittest.Commit(t, f.repository, shopFiles(6))
	gittest.Write(t, f.home, map[string]string{"storage/README": ""})
	f.configure(settings)
	return f
}

// modelSettings has one request sent at a time, so that a test can tell which answers are stored.
func modelSettings(model *fakellm.Server) string {
	return fmt.Sprintf("model = 'openai:fake'\nbase_url = %q\napi_key_env = 'KEY'\nprice = ['1/1']\njobs = 1\nrequest_files = 1\nstrategy = 'full'\n", model.URL)
}

// configure starts the worker anew, with some top-level settings.
func (f *fixture) configure(settings string) {
	f.Helper()
	text := fmt.Sprintf("%s\n[fleet]\nstorage = 'storage'\n[[repository]]\nurl = 'file://%s'\n", settings, f.repository)
	gittest.Write(f.T, f.home, map[string]string{"config.toml": text})
	env := config.Environment{"HOME=" + f.home, "KEY=" + fakellm.Key}
	loaded := must(config.Load(config.Source{Env: env, File: filepath.Join(f.home, "config.toml")}, pflag.NewFlagSet("", pflag.ContinueOnError)))
	fleet := must(New(must(loaded.Fleet()), env))
	fleet.bucket = &countingBucket{Bucket: fleet.bucket, f: f}
	f.Worker = must(fleet.NewWorker(WorkerOptions{Slots: 1, Build: "one", Log: discard}))
	f.night = func(string) budgetHolder { return f.budget }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) id() string { return idOf(f.settings.Repositories[0].Root) }

func (f *fixture) beginNight(caps Caps) {
	f.nights++
	f.gets = nil
	p := f.plan()
	p.Caps = caps
	f.budget = &localNight{night: night{plan: p, Running: []*child{{Repository: f.id()}}}}
}

// try makes an attempt of the current night.
func (f *fixture) try(ctx context.Context, attempt int, want Outcome) {
	f.Helper()
	j := &job{
		Worker: f.Worker, repository: &f.settings.Repositories[0], log: discard,
		order: order{plan: f.budget.night.plan, Night: fmt.Sprint(f.nights), Repository: f.id()},
		token: storage.Token{Started: time.Unix(int64(f.nights), 0), Attempt: attempt},
	}
	if outcome, err := j.run(ctx); outcome != want {
		f.Errorf("attempt %d of night %d: %s (%v), want %s", attempt, f.nights, outcome, err, want)
	}
}

func (f *fixture) runNight(want Outcome) {
	f.Helper()
	f.beginNight(Caps{})
	f.try(f.Context(), 1, want)
	if left, _ := os.ReadDir(string(f.scratch)); len(left) > 0 {
		f.Errorf("the job left %v", left)
	}
}

func (f *fixture) newest(kind storage.Kind) string {
	return must(f.shelf(f.id()).List(f.Context())).Newest(kind)
}

type countingBucket struct {
	storage.Bucket
	f *fixture
}

func (b *countingBucket) Get(ctx context.Context, folder, name string) (io.ReadCloser, error) {
	if !strings.HasSuffix(name, ".json") {
		b.f.gets = append(b.f.gets, name)
	}
	if meanwhile := b.f.beforeDatabaseGet; meanwhile != nil && strings.HasSuffix(name, ".db") {
		b.f.beforeDatabaseGet = nil
		meanwhile()
	}
	return b.Bucket.Get(ctx, folder, name)
}

// A localNight is the night's budget, with no workflow around it.
type localNight struct {
	mu     sync.Mutex
	night  night
	grants int
	// isDeaf loses releases, as the death of their worker does.
	isDeaf bool
}

func (n *localNight) grant(_ context.Context, request grantRequest) (grant, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.grants++
	return n.night.grant(request), nil
}

func (n *localNight) release(_ context.Context, r release) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.isDeaf {
		n.night.release(r)
	}
	return nil
}
