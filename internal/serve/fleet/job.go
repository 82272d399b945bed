package fleet

// This file is one attempt at one repository. It knows nothing of Temporal.

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"irisd/internal/config"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/serve/fleet/storage"
	"irisd/internal/serve/unattended"
	"irisd/internal/source/commitlog"
	"irisd/internal/source/git"
	"irisd/internal/source/walk"
	"irisd/pipeline"
	"irisd/store"
)

type job struct {
	*Worker
	order      order
	repository *config.FleetRepository
	token      storage.Token
	log        *slog.Logger

	// dir holds the database, the mirror and the report.
	dir    string
	writer *storage.Writer
	db     *store.DB
	// record begins as the last run's, and ends as this one's.
	record runRecord
}

// run makes the attempt, and stores its run record unless it was interrupted.
// When ctx ends, it still saves what has been paid for.
func (j *job) run(ctx context.Context) (Outcome, error) {
	j.log.Info("run started")
	dir, remove, err := j.scratch.newFolder()
	if err != nil {
		return failedWorker, err
	}
	defer func() {
		if err := remove(); err != nil {
			j.log.Warn("the scratch folder is left for the next job to remove", "error", err)
		}
	}()
	j.dir = dir
	saveCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), j.order.RepositoryTimeout+grace)
	defer cancel()

	outcome, err := j.update(ctx, saveCtx)
	switch {
	case ctx.Err() != nil && err != nil:
		return interrupted, err
	case outcome == failedStorage, outcome == failedWorker:
		return outcome, err
	}
	j.record.Night = j.order.Night
	j.record.Ended = time.Now().UTC()
	j.record.Outcome = outcome
	if err != nil {
		j.record.Reason = unattended.Reason(err.Error(), j.repository.Options.Secrets...)
	}
	if failure := writeJSON(saveCtx, j.writer, recordKind, j.record); failure != nil {
		return failedStorage, errors.Join(err, failure)
	}
	return outcome, err
}

// update brings the repository's files in the storage up to date.
func (j *job) update(ctx, saveCtx context.Context) (Outcome, error) {
	shelf := j.shelf(j.order.Repository)
	writer, listing, err := shelf.NewWriter(ctx, j.token)
	if err != nil {
		return failedStorage, err
	}
	j.writer = writer
	last, err := readRecord(ctx, shelf)
	if err != nil {
		return failedStorage, err
	}
	j.record = runRecord{Scan: last.Scan, Database: last.Database, Settings: last.Settings}

	tip, err := j.tip(ctx)
	if err != nil {
		j.record.FailedStep = record.StepScan
		return failedScan, err
	}
	settings := settingsDigest(j.repository, j.Build)
	// A run that died may have stored a database since the record was written.
	isComplete := last.Scan != nil && last.Settings == settings && last.Database == listing.Newest(databaseKind)
	if isComplete && tip != "" && tip == last.Scan.Commit {
		if last.Night == j.order.Night && last.Outcome == Done {
			return Done, nil // An earlier attempt did the work, and died before it could say so.
		}
		return Unchanged, nil
	}

	if err := download(ctx, shelf, databaseKind, j.path(databaseKind)); err != nil && !errors.Is(err, storage.ErrNoFile) {
		return failedStorage, err
	}
	outcome, err := j.scanAndPublish(ctx, saveCtx)
	if outcome == Done && err == nil {
		j.record.Settings = settings
	}
	return outcome, err
}

// tip returns the commit that a scan would find, or "" if only a scan can tell.
func (j *job) tip(ctx context.Context) (string, error) {
	if !walk.IsRemote(j.repository.Target) {
		return "", nil // Files on disk count too, even in the scan of a revision.
	}
	remote, err := git.ParseRemote(j.repository.Target)
	if err != nil {
		return "", err
	}
	return git.Tip(ctx, remote, j.repository.Options.Rev, j.dir)
}

func (j *job) path(kind storage.Kind) string { return filepath.Join(j.dir, "irisd."+string(kind)) }

func (j *job) scanAndPublish(ctx, saveCtx context.Context) (Outcome, error) {
	if err := j.openDatabase(); err != nil {
		j.record.FailedStep = record.StepScan
		return failedScan, err
	}
	scanned, hasPaid, stopped := j.scan(ctx, saveCtx)
	outcome, err := j.judge(scanned, stopped)
	if scanned != nil {
		j.log = unattended.LogScan(j.log, scanned)
	}
	if scanned == nil || ctx.Err() != nil {
		// There is nothing to publish, but answers must not be paid for twice.
		if hasPaid {
			if failure := j.saveUnfinished(saveCtx, scanned); failure != nil {
				return failedStorage, errors.Join(err, failure)
			}
		}
		j.record.FailedStep = record.StepScan
		return outcome, cmp.Or(err, ctx.Err())
	}

	if failed, failure := j.publish(ctx, saveCtx, &scanned.Scan); failure != nil {
		return failed, errors.Join(err, failure)
	}
	return outcome, err
}

// saveUnfinished stores the database. If that has a new scan, a digest may start from it, and so needs its commits.
func (j *job) saveUnfinished(ctx context.Context, scanned *pipeline.Report) error {
	if _, err := j.saveDatabase(ctx); err != nil || scanned == nil {
		return err
	}
	return j.logCommits(ctx, &scanned.Scan)
}

// publish stores the database with its commits and its report, and makes the record that of the scan.
func (j *job) publish(ctx, saveCtx context.Context, scan *record.Scan) (Outcome, error) {
	reportFailure := j.finish(ctx, scan)
	name, err := j.saveDatabase(saveCtx)
	if err != nil {
		return failedStorage, err
	}
	if err := j.logCommits(saveCtx, scan); err != nil {
		return failedStorage, err
	}
	j.record = runRecord{Scan: scan, Database: name}
	if reportFailure != nil {
		j.record.FailedStep = record.StepReport
		return failedReport, reportFailure
	}
	if kind := reportKind(j.repository); kind != "" {
		if _, err := j.upload(saveCtx, kind, j.path(kind)); err != nil {
			return failedStorage, err
		}
	}
	return Done, nil
}

// logCommits stores the commits that have come since the last scan, since whoever pulls has no clone.
func (j *job) logCommits(ctx context.Context, scan *record.Scan) error {
	log, err := readJSON[commitlog.Log](ctx, j.shelf(j.order.Repository), commitsKind)
	if err != nil {
		return err
	}
	if repository, lack := query.RepositoryOf(ctx, scan, j.dir); lack == "" {
		log, err = log.Extend(ctx, repository, scan.Commit, j.repository.Options.Secrets...)
		if err != nil {
			j.log.Warn("the digest will not list the commits of this scan", "error", err)
		}
	}
	return writeJSON(ctx, j.writer, commitsKind, log)
}

// openDatabase repairs a damaged database, since nobody is there to be told to.
func (j *job) openDatabase() error {
	path := j.path(databaseKind)
	if _, err := os.Stat(path); err == nil {
		isDamaged, err := repair(path, j.order.Repository)
		if err != nil {
			return err
		}
		if isDamaged {
			j.log.Warn("the stored database was damaged, and what is sound in it is kept")
		}
	}
	var err error
	j.db, err = store.Open(path)
	return err
}

func (j *job) finish(ctx context.Context, scan *record.Scan) error {
	options := unattended.FinishOptions{CacheDir: j.dir, Keep: j.repository.Keep, Now: time.Now(), Log: j.log}
	if kind := reportKind(j.repository); kind != "" {
		options.Report = j.path(kind)
	}
	return unattended.Finish(ctx, j.db, scan, options)
}

// mayPass reports whether another attempt might not meet a failure. A model's
// client has retried already, and a bad URL, key or revision stays bad.
func mayPass(outcome Outcome, err error) bool {
	return outcome == failedStorage || outcome == failedWorker || errors.As(err, new(git.TransferError))
}

func (j *job) logEnd(outcome Outcome, err error) {
	log := j.log.With("outcome", outcome)
	if err != nil {
		log = log.With("error", unattended.Reason(err.Error(), j.repository.Options.Secrets...))
	}
	switch outcome {
	case Done, Unchanged:
		log.Info("run finished")
	case Partial, Spent:
		log.Warn("run partly done")
	case interrupted:
		log.Info("run interrupted")
	default:
		log.Error("run failed")
	}
}
