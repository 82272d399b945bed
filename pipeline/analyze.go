package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/stages"
	"irisd/stages/outline"
)

// analyze has the analyst settle the files that the plan left pending. It returns
// why some still are, apart from an error that leaves nothing to record.
func (sc *scan) analyze(ctx context.Context, p *plan) (stopped, err error) {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	jobs := groupIdentical(p.files)
	sc.queue = &jobQueue{scan: sc, abort: abort, total: len(jobs)}
	if len(jobs) > 0 {
		sc.options.Progress(0, len(jobs))
	}
	// A file that lacks only its outline needs no analyst, so none can hold it up.
	unparsed, jobs := partition(jobs, func(j Job) bool { return j[0].HasResult() })
	stopped = inParallel(ctx, sc.options.workers(), unparsed, func(j Job) { sc.queue.do(j, postpone) })
	jobs = append(jobs, slices.DeleteFunc(unparsed, Job.isDone)...)
	stopped = cmp.Or(stopped, sc.analyst.Analyze(ctx, jobs))
	if err := sc.recorder.flush(); err != nil {
		return nil, fmt.Errorf("the scan stopped: %w", err)
	}
	return stopped, nil
}

// postpone leaves to the analyst a file that turns out to have changed.
func postpone(*File, *outline.File) (Analysis, error) { return Analysis{}, dispatch.ErrNotAsked }

// A jobQueue does the jobs of one scan, in the order that its analyst chooses.
type jobQueue struct {
	*scan
	abort context.CancelFunc

	mu          sync.Mutex
	done, total int
}

func (q *jobQueue) countDone() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.done++
	q.options.Progress(q.done, q.total)
}

// A Job is identical files, which need one analysis between them.
type Job []*File

// groupIdentical returns the jobs for the files that are pending.
func groupIdentical(files []*File) (jobs []Job) {
	type identity struct {
		outline record.FileKey
		result  record.Key
		names   *rules.Names
	}
	numbers := map[identity]int{}
	for i, f := range files {
		if f.isSettled() {
			continue
		}
		key := identity{f.OutlineKey(), f.Result, f.names}
		if number, isKnown := numbers[key]; isKnown {
			jobs[number] = append(jobs[number], f)
			continue
		}
		numbers[key] = len(jobs)
		// Most jobs have one file, and so need no list of their own.
		jobs = append(jobs, slices.Clip(files[i:i+1]))
	}
	return jobs
}

func (j Job) mustRefresh() bool {
	return slices.ContainsFunc(j, func(f *File) bool { return f.refresh })
}

func (j Job) failedLastTime() bool {
	old := j[0].last
	return old.Failed != "" && !old.Pending
}

func (j Job) isDone() bool { return len(pendingOf(j)) == 0 }

// An Analysis is what an analyst makes of one file.
type Analysis struct {
	Result *record.Result
	// Recipe is the result's key in the result cache, beside the file's hash.
	Recipe record.Key
	// FromModel says that the recipe is a model's.
	FromModel bool
	// Reused says that the answer cache had every answer.
	Reused bool
	// IsOfPath says that the result holds only for the file's own path, and not for its copies.
	IsOfPath bool
}

type analyzeFunc func(f *File, parsed *outline.File) (Analysis, error)

// do reads and outlines a job's content, has it analysed, and stores the result.
// A file that has changed since the plan is analysed as it is now, on its own.
func (q *jobQueue) do(j Job, analyze analyzeFunc) {
	defer failOnPanic(j...)
	for todo := pendingOf(j); len(todo) > 0; {
		first := todo[0]
		raw := q.read(first)
		var same []*File
		same, todo = partition(todo, func(f *File) bool { return f == first || f.Hash == first.Hash })
		if !first.isSettled() {
			q.settle(same, raw, analyze)
		}
	}
	if j.isDone() {
		q.countDone()
	}
}

// read returns a file's bytes. If they are not those of the plan, it identifies
// the file anew, which may settle it.
func (q *jobQueue) read(f *File) []byte {
	raw, err := stages.ReadAll(q.reader(f))
	if err == nil && record.HashOf(raw) == f.Hash {
		return raw
	}
	f.statDigest = 0
	var source *stages.Source
	if err == nil {
		inMemory := func(limit int) ([]byte, error) { return raw[:min(limit, len(raw))], nil }
		source, err = stages.Load(f.Path, int64(len(raw)), inMemory, f.hints)
	}
	if err != nil {
		f.reject(err)
		return nil
	}
	f.setSource(source)
	return raw
}

// settle gives identical files their result, or their reason for having none.
func (q *jobQueue) settle(files []*File, raw []byte, analyze analyzeFunc) {
	err := q.analyzeAndStore(files, raw, analyze)
	if err == nil || errors.Is(err, dispatch.ErrNotAsked) {
		return
	}
	for _, f := range files {
		f.reject(err)
	}
}

func (q *jobQueue) analyzeAndStore(files []*File, raw []byte, analyze analyzeFunc) error {
	first := files[0]
	parsed, encoding, err := stages.Parse(first.language, raw, q.options.Secrets)
	if err != nil {
		return err
	}
	for _, f := range files {
		f.partial = parsed.Partial != ""
		f.noteEvidence(parsed.Text, parsed.Outline)
	}
	var results []*record.Result // stays empty if only the outline was missing
	if first.HasResult() {
		setOutcome(files, cached)
	} else {
		results, err = q.analyzeCopies(files, parsed, encoding, analyze)
		if len(results) == 0 {
			return err
		}
	}
	if q.recorder.add(files, parsed, results) != nil {
		q.abort() // the last flush reports why
	}
	return err
}

// analyzeCopies returns the result of each of some identical files. They share one unless
// it depends on the path. Beside an error, it returns those of the first few.
func (q *jobQueue) analyzeCopies(files []*File, parsed *outline.File, encoding string, analyze analyzeFunc) (results []*record.Result, err error) {
	for len(files) > 0 {
		analysis, err := analyze(files[0], parsed)
		if err != nil {
			return results, err
		}
		analysis.Result.Metadata.Encoding = encoding
		covered := files
		if analysis.IsOfPath {
			covered = files[:1]
		}
		q.adopt(covered, analysis)
		for range covered {
			results = append(results, analysis.Result)
		}
		files = files[len(covered):]
	}
	return results, nil
}

// adopt gives identical files an analysis. It counts as the work of the first.
func (q *jobQueue) adopt(files []*File, analysis Analysis) {
	intent := q.intents.keep(analysis.Result.Intent)
	for _, f := range files {
		f.Result = analysis.Recipe
		f.FromModel = analysis.FromModel
		f.intent = intent
	}
	setOutcome(files, cached)
	files[0].outcome = analyzed
	if analysis.Reused {
		files[0].outcome = reused
	}
}

func setOutcome(files []*File, o outcome) {
	for _, f := range files {
		f.outcome = o
	}
}
