package fleet

// This file brings the fleet's results into one local database. It needs only the storage.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"irisd/internal/config"
	"irisd/internal/record"
	"irisd/internal/serve/fleet/storage"
	"irisd/internal/source/commitlog"
	"irisd/store"
)

// Pulled is what Pull did.
type Pulled struct {
	// Merged counts the databases that were taken in, and Current those that had been already.
	Merged  int `json:"merged"`
	Current int `json:"current"`
	// Missing counts the repositories of which the fleet has no scan.
	Missing int `json:"missing"`
	// Failures are those that could not be pulled.
	Failures []Failure `json:"failures"`
}

// Pull merges each repository's newest database into db unless db has its scan, writes its
// report where irisd serve would and its commits to the cache folder, and records how its last run ended.
func (f *Fleet) Pull(ctx context.Context, db *store.DB) (*Pulled, error) {
	if err := f.checkStorage(ctx); err != nil {
		return nil, err
	}
	scratch, err := newScratchArea(f.env)
	if err != nil {
		return nil, err
	}
	if err := scratch.sweep(); err != nil {
		return nil, err
	}
	p := &puller{Fleet: f, db: db, scratch: scratch, pulled: Pulled{Failures: []Failure{}}}
	return &p.pulled, p.pullAll(ctx)
}

type puller struct {
	*Fleet
	db      *store.DB
	scratch scratchArea
	pulled  Pulled
}

func (p *puller) pullAll(ctx context.Context) error {
	repositories := p.settings.Repositories
	runs := make([]runRecord, len(repositories))
	failures := make([]error, len(repositories))
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for i, r := range repositories {
		reads.Go(func() error {
			runs[i], failures[i] = readRecord(ctx, p.shelf(idOf(r.Root)))
			return nil
		})
	}
	_ = reads.Wait()
	for i := range repositories {
		r := &repositories[i]
		err := failures[i]
		if err == nil {
			err = p.pull(ctx, r, runs[i])
		}
		if ctx.Err() != nil {
			return errors.New("interrupted; what was merged is kept, so pull again to go on")
		}
		// A database that is full or held would fail, or be waited for, once for each repository.
		if errors.As(err, new(*store.Error)) {
			return err
		}
		if err != nil {
			p.pulled.Failures = append(p.pulled.Failures, Failure{ID: idOf(r.Root), Name: r.Name, Reason: err.Error()})
		}
	}
	return nil
}

func (p *puller) pull(ctx context.Context, r *config.FleetRepository, run runRecord) error {
	if run.Scan == nil {
		p.pulled.Missing++
		return p.noteFailure(r, run)
	}
	if err := p.fetch(ctx, run.Scan, r, reportKind(r), r.Report); err != nil {
		return err
	}
	if err := p.fetch(ctx, run.Scan, r, commitsKind, commitlog.Path(p.env.CacheFolder(), r.Root)); err != nil {
		return err
	}
	isPulled, err := p.has(run.Scan)
	if err != nil {
		return err
	}
	if isPulled {
		p.pulled.Current++
	} else if err := p.merge(ctx, r, run.Scan); err != nil {
		return err
	}
	if run.Outcome == Unchanged {
		if err := p.noteUnchanged(run); err != nil {
			return err
		}
	}
	return p.noteFailure(r, run)
}

// has reports whether the database has a scan, or a later one that found the same, in whose favour it may have been dropped.
func (p *puller) has(scan *record.Scan) (bool, error) {
	scans, err := p.db.Scans(scan.Root)
	return slices.ContainsFunc(scans, func(s record.Scan) bool {
		return s.Snapshot == scan.Snapshot && s.Rev == scan.Rev && !s.Started.Before(scan.Started)
	}), err
}

// fetch downloads a file that goes with a scan, unless it is at path already. It gives the file the
// scan's time, to know that later. Having the scan is no proof, since a worker may publish during a pull.
func (p *puller) fetch(ctx context.Context, scan *record.Scan, r *config.FleetRepository, kind storage.Kind, path string) error {
	if info, err := os.Stat(path); path == "" || err == nil && info.ModTime().Equal(scan.Finished) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := download(ctx, p.shelf(idOf(r.Root)), kind, path)
	if errors.Is(err, storage.ErrNoFile) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, scan.Finished)
}

// merge takes in what is sound of a repository's database. It fails if damage has cost the scan.
func (p *puller) merge(ctx context.Context, r *config.FleetRepository, scan *record.Scan) (err error) {
	dir, remove, err := p.scratch.newFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, remove()) }()
	id := idOf(r.Root)
	path := filepath.Join(dir, "irisd.db")
	err = download(ctx, p.shelf(id), databaseKind, path)
	if errors.Is(err, storage.ErrNoFile) {
		return errors.New("its database is gone from the storage; restore it, or the next night scans it from the start")
	}
	if err != nil {
		return err
	}
	wasDamaged, err := repair(path, id)
	if err != nil {
		return err
	}
	if _, err := p.db.Merge(ctx, path); err != nil {
		return err
	}
	isPulled, err := p.has(scan)
	if err != nil {
		return err
	}
	if wasDamaged && !isPulled {
		return fmt.Errorf("its stored database is damaged; delete the .json file in the folder %s of the storage, and the next night repairs it", id)
	}
	p.pulled.Merged++
	return nil
}

// noteUnchanged records the scan that the run had no need to make. Without it, a
// digest would take a quiet repository for one that is overdue.
func (p *puller) noteUnchanged(run runRecord) error {
	latest, err := p.db.LatestScan(run.Scan.Root)
	if err != nil || !latest.Finished.Before(run.Ended) {
		return err
	}
	entries, summaries, err := p.db.Contents(run.Scan.Snapshot, "")
	if err != nil {
		return err
	}
	scan := *run.Scan
	// The id is the same wherever this run is pulled, so merging two such databases counts it once.
	scan.ID = uuid.NewSHA1(uuid.Nil, []byte(scan.ID+run.Night)).String()
	scan.Started = run.Ended
	scan.Finished = run.Ended
	files := scan.Files
	scan.Files = record.FileCounts{Cached: files.Analyzed + files.Reused + files.Cached, Skipped: files.Skipped, Partial: files.Partial}
	scan.Requests = 0
	scan.Tokens = record.Tokens{}
	if scan.Cost != nil {
		scan.Cost = new(0.0)
	}
	return p.db.SaveScan(&scan, entries, slices.Collect(maps.Values(summaries))...)
}

// noteFailure stores the run's failure once, and clears that of an earlier run's report.
// An earlier failure to scan needs no clearing, since any later scan mends it.
func (p *puller) noteFailure(r *config.FleetRepository, run runRecord) error {
	failure := record.Failure{Root: r.Root, Rev: r.Options.Rev, Step: cmp.Or(run.FailedStep, record.StepReport), Reason: run.Reason, Last: run.Ended}
	if run.FailedStep == "" {
		return p.db.ClearFailure(failure)
	}
	noted, err := p.db.Failures(r.Root)
	if err != nil || slices.ContainsFunc(noted, func(f record.Failure) bool { return f.Last.Equal(run.Ended) }) {
		return err
	}
	return p.db.NoteFailure(failure)
}
