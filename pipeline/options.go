package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"irisd/internal/price"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/irindex"
	"irisd/llm"
	"irisd/stages"
)

const (
	defaultRequestsInFlight = 8
	defaultRequestTokens    = 12_000
	defaultRequestFiles     = 40 // as many as a good model can tell apart
	// minRequestTokens leaves a question some room beside the instructions.
	minRequestTokens = 800
)

// Options configure a scanner. The zero value scans with the local analyst.
type Options struct {
	// Model.Model is "local", which is the default, or names a model.
	Model llm.Config
	// Strategy is "adaptive", which is the default, "two-stage" or "full".
	Strategy string
	// RequestTokens limits the input of one request, and RequestFiles the files
	// that share it. With one file, the answer's schema is tighter too.
	RequestTokens, RequestFiles int
	// Jobs limits the files worked on at once, and the requests in flight.
	Jobs int

	// MaxTokens caps input and output together, and MaxCost their price in US
	// dollars, over all of a scanner's scans. Nil is no cap.
	MaxTokens *int
	MaxCost   *float64
	// Prices overrule the list price. Each is "INPUT/OUTPUT" in dollars for a
	// million tokens, then optionally "/CACHED", and may begin with "MODEL=".
	Prices []string
	// Batch sends requests through the provider's batch interface, which is
	// slow and costs half.
	Batch bool
	// Trace, if set, is a file or an OTLP endpoint for a span of each request.
	Trace string
	// Secrets are values to mask in source, beside those known by their form.
	Secrets []string
	// DryRun estimates a scan. It needs no key, and sends and stores nothing.
	DryRun bool
	// Preview, if set, is given the messages of each request that a dry run
	// would send, in order. Calls overlap neither each other nor those of Progress.
	Preview func(system, user *irindex.Prompt)

	// Automatic marks a scan that nobody asked for. It is not recorded if the
	// files are as the last one found them.
	Automatic bool

	// Rev, if set, is the git revision to scan instead of the work tree.
	Rev string
	// CacheDir holds the mirrors of the git URLs that are scanned.
	CacheDir string

	// Include and Exclude are patterns of paths, in the manner of .gitignore.
	// With any Include, only the files that match one are analysed.
	Include, Exclude []string
	// Rules are the user's standing patterns, which hold beside those.
	Rules rules.Settings
	// Refresh lists files and folders that the model is asked about again. Each is
	// an absolute path, or else starts from the scanned root.
	Refresh []string
	// AllowEmpty records a scan that finds no source where the last found some.
	AllowEmpty bool
	// Generated has generated, minified and vendored code analysed too.
	Generated bool
	// ClearNames and UnclearNames are patterns of declarations' names that
	// never, or always, are candidates for reading.
	ClearNames, UnclearNames []string

	// Progress, if set, is told how many of the files that need analysis have
	// been dealt with. Calls do not overlap.
	Progress func(done, total int)
	// Note, if set, is told of long waits. Calls may overlap those of Progress.
	Note func(string)
}

func (o *Options) note(text string) {
	if o.Note != nil {
		o.Note(text)
	}
}

// resolve checks the options and fills in the defaults.
func (o Options) resolve() (Options, error) {
	o.Secrets = append(slices.Clip(o.Secrets), o.Model.APIKey)
	o.Model.Model = cmp.Or(o.Model.Model, record.LocalAnalyst)
	o.Strategy = cmp.Or(o.Strategy, "adaptive")
	o.RequestTokens = cmp.Or(o.RequestTokens, defaultRequestTokens)
	o.RequestFiles = cmp.Or(o.RequestFiles, defaultRequestFiles)
	if o.Jobs == 0 {
		if o.Jobs = runtime.GOMAXPROCS(0); o.Model.Model != record.LocalAnalyst {
			o.Jobs = defaultRequestsInFlight
		}
	}
	switch {
	case !slices.Contains([]string{"adaptive", "two-stage", "full"}, o.Strategy):
		return o, fmt.Errorf("there is no strategy %q; choose adaptive, two-stage or full", o.Strategy)
	case o.Jobs < 0:
		return o, fmt.Errorf("the number of jobs is %d; give 1 or more", o.Jobs)
	case o.RequestFiles < 0:
		return o, fmt.Errorf("the number of files in a request is %d; give 1 or more", o.RequestFiles)
	case o.MaxTokens != nil && *o.MaxTokens < 0, o.MaxCost != nil && !price.IsAmount(*o.MaxCost):
		return o, errors.New("a cap on tokens or cost cannot be negative or endless; give 0 or more, or leave it out")
	case o.RequestTokens < minRequestTokens:
		return o, fmt.Errorf("a request of %d tokens has no room for a file; allow %d or more", o.RequestTokens, minRequestTokens)
	}
	if _, err := rules.ParsePaths(o.Include, o.Exclude); err != nil {
		return o, err
	}
	return o, rules.Names{Clear: o.ClearNames, Unclear: o.UnclearNames}.Check()
}

// workers is the number of files that are read and parsed at once.
func (o *Options) workers() int { return min(o.Jobs, runtime.GOMAXPROCS(0)) }

func (o *Options) stagesModel(name, strategy string) *stages.Model {
	return &stages.Model{Name: name, Strategy: strategy, Clear: o.ClearNames, Unclear: o.UnclearNames, RequestTokens: o.RequestTokens}
}
