package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/text/tokens"
	"irisd/llm/trace"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/stages/question"
)

// A modelAnalyst puts to a model the questions that the answer cache cannot answer.
type modelAnalyst struct {
	*scan
	settings   stages.Model
	dispatcher *dispatch.Dispatcher
	spans      *trace.Writer // nil unless asked for
	// sourceTokens is the size of the files that the model was asked about.
	sourceTokens atomic.Int64
}

func (sc *scan) newModelAnalyst() (Analyst, error) {
	a := &modelAnalyst{scan: sc, settings: sc.options.modelSettings(sc.record.Analyst, sc.record.Strategy)}
	if sc.options.Trace != "" {
		var err error
		a.spans, err = trace.NewWriter(sc.options.Trace, sc.options.Secrets...)
		if err != nil {
			return nil, err
		}
	}
	a.dispatcher = sc.model.Connect(sc.db, sc.record, dispatch.Observers{Spans: a.spans, Note: sc.options.Note})
	return a, nil
}

func (a *modelAnalyst) LookUp(files []*File) error {
	forModel, others := partition(files, a.options.isForModel)
	forModel = slices.DeleteFunc(forModel, func(f *File) bool { return f.refresh })
	if _, err := settleCached(a.db, forModel, modelRecipes(a.settings), true); err != nil {
		return err
	}
	return errors.Join(a.resumeRefresh(forModel), localAnalyst{a.scan}.LookUp(others))
}

// resumeRefresh reopens the files that have a result and yet are in a batch. An
// interrupted scan was refreshing them, and their new answers are paid for.
func (a *modelAnalyst) resumeRefresh(files []*File) error {
	awaited, err := a.model.Awaited(a.db, a.record.Root)
	for _, f := range files {
		if f.outcome == cached && awaited[f.Hash] {
			f.Result = record.Key{}
			f.outcome = pending
			f.refresh = true
		}
	}
	return err
}

func (a *modelAnalyst) Analyze(ctx context.Context, jobs []Job) error {
	jobs, localJobs := partition(jobs, func(j Job) bool { return a.options.isForModel(j[0]) })
	if err := (localAnalyst{a.scan}).Analyze(ctx, localJobs); err != nil {
		return err
	}
	if err := a.dispatcher.Resume(ctx); err != nil {
		return err
	}
	// Jobs come in the order of their paths, and a model does better with a folder's files together.
	// If they are ranked, central ones go first. Those that failed last time go last, to hold up no others.
	slices.SortStableFunc(jobs, func(x, y Job) int { return x[0].place - y[0].place })
	last, first := partition(jobs, Job.failedLastTime)
	jobs = slices.Concat(first, last)

	const bytesPerToken = 4
	sizes := make([]int, len(jobs))
	for i, j := range jobs {
		sizes[i] = int(j[0].size) / bytesPerToken
	}
	return a.dispatcher.RunInOrder(ctx, sizes, func(i int, task *dispatch.Task) {
		task.Refresh = jobs[i].mustRefresh()
		a.queue.do(jobs[i], func(f *File, parsed *outline.File) (Analysis, error) {
			analysis, err := analyzeWithModel(ctx, a.settings, f, parsed, task.Ask)
			if err != nil {
				return Analysis{}, err
			}
			if task.Paid() {
				a.sourceTokens.Add(int64(tokens.Count(parsed.Text)))
			}
			analysis.Reused = analysis.isByModel() && !task.Paid()
			return analysis, nil
		})
	})
}

func (a *modelAnalyst) Accepts(summary record.Summary) bool {
	return summary.Analyst == a.settings.Name && !summary.Stale
}

func (a *modelAnalyst) Summarize(ctx context.Context, folders []*Folder) error {
	stopped := a.dispatcher.Run(ctx, len(folders), func(i int, task *dispatch.Task) {
		f := folders[i]
		task.Refresh = f.refresh
		err := summarizeWithModel(ctx, a.settings, f, task.Ask)
		if err != nil && !errors.Is(err, dispatch.ErrNotAsked) {
			f.Failed = true
			a.warnings.add("the summary of ./" + f.Path + " could not be renewed: " + err.Error())
		}
	})
	for _, f := range folders {
		if f.Analyst == "" {
			summarizeLocally(f)
		}
	}
	return stopped
}

func (a *modelAnalyst) Offline() Analyst {
	return &cacheOnlyAnalyst{localAnalyst: localAnalyst{a.scan}, models: []stages.Model{a.settings}}
}

func (a *modelAnalyst) Spent() dispatch.Spending {
	spent := a.dispatcher.Spent()
	spent.Tokens.Source = int(a.sourceTokens.Load())
	return spent
}

func (a *modelAnalyst) Close() {
	if a.spans == nil {
		return
	}
	if err := a.spans.Close(); err != nil {
		a.warnings.add(err.Error())
	}
}

// A dryRunAnalyst works as the model analyst does, with estimates in place of requests.
type dryRunAnalyst struct{ *modelAnalyst }

func (sc *scan) newDryRunAnalyst() Analyst {
	return dryRunAnalyst{&modelAnalyst{
		scan:       sc,
		settings:   sc.options.modelSettings(sc.record.Analyst, sc.record.Strategy),
		dispatcher: sc.model.DryRun(sc.db, sc.options.Preview),
	}}
}

func (a dryRunAnalyst) Close() {
	if !a.model.Covers(a.Spent()) {
		a.warnings.add("the budget does not cover this scan, so it would stop early")
	}
}

// withNames adds the repository's rules for a file's names to a model's settings.
func withNames(model stages.Model, f *File) stages.Model {
	model.RepositoryClear = f.names.Clear
	model.RepositoryUnclear = f.names.Unclear
	return model
}

func modelRecipes(model stages.Model) recipeFunc {
	return memoized(func(f *File) record.Key { return withNames(model, f).Key(f.language) })
}

func analyzeWithModel(ctx context.Context, model stages.Model, f *File, parsed *outline.File, ask question.Asker) (Analysis, error) {
	model = withNames(model, f)
	result, err := model.Analyze(ctx, parsed, f.Path, f.Hash, ask)
	return Analysis{Result: result, Recipe: model.Key(f.language), FromModel: true}, err
}

// isByModel is false for a file that declares nothing, which no model is asked about.
func (a Analysis) isByModel() bool { return a.Result.Metadata.Analyst != record.LocalAnalyst }

// summarizeWithModel gives a folder the model's summary, if there is one to be had.
func summarizeWithModel(ctx context.Context, model stages.Model, f *Folder, ask question.Asker) error {
	children := f.modelChildren()
	if len(children) == 0 {
		return nil
	}
	asked := false
	text, err := model.Revise(ctx, f.Path+"/", children, f.readme(), f.revisionBy(model), func(ctx context.Context, questions []*question.Question) []question.Outcome {
		asked = true
		return ask(ctx, questions)
	})
	// With nothing to ask, the text is a child's, and is the model's only if that is.
	if err == nil && (asked || f.isAllByModel()) {
		f.Text = text
		f.Analyst = model.Name
		f.Inputs = f.childInputs
	}
	return err
}

// isAllByModel reports whether a model worded every child as it is now.
func (f *Folder) isAllByModel() bool {
	isLocalOrStaleFile := func(child *File) bool { return !child.FromModel || child.Failed != "" }
	isLocalOrStaleFolder := func(sub *Folder) bool { return sub.Analyst == record.LocalAnalyst || sub.Stale }
	return !slices.ContainsFunc(f.files, isLocalOrStaleFile) && !slices.ContainsFunc(f.subfolders, isLocalOrStaleFolder)
}
