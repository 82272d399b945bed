package pipeline

import (
	"bytes"
	"context"
	"slices"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/stages/outline"
	"irisd/store"
)

// An Analyst says what the files and folders of one scan are for. The phases know
// no more of it than this, so they run alike with a model and without.
type Analyst interface {
	// LookUp settles the files for which the result cache has a result that will do.
	LookUp(files []*File) error
	// Analyze does the jobs, in any order. It returns why it left some undone, if it did.
	Analyze(ctx context.Context, jobs []Job) (stopped error)
	// Accepts reports whether an earlier summary will do, if its folder is unchanged.
	Accepts(summary record.Summary) bool
	// Summarize gives every folder a summary. It returns why it had to make do, if it had to.
	Summarize(ctx context.Context, folders []*Folder) (stopped error)
	// Offline returns an analyst like this one that makes no request.
	Offline() Analyst
	// Spent returns what its requests have used.
	Spent() dispatch.Spending
	// Close is called once, after the last phase.
	Close()
}

// newAnalyst is the one place that chooses among the implementations.
func (sc *scan) newAnalyst() (analyst Analyst, err error) {
	switch {
	case sc.model == nil:
		return sc.newFreeAnalyst()
	case sc.options.DryRun:
		analyst = sc.newDryRunAnalyst()
	default:
		analyst, err = sc.newModelAnalyst()
	}
	if err == nil && sc.options.Top > 0 {
		analyst = newTopAnalyst(analyst, sc.options.Top)
	}
	return analyst, err
}

// A recipeFunc returns the recipe under which to look for a file's result, or
// the zero key not to look.
type recipeFunc func(f *File) record.Key

// settleCached settles the files that have a result under their recipe, and
// returns the others.
func settleCached(db *store.DB, files []*File, recipeOf recipeFunc, fromModel bool) (missing []*File, err error) {
	// Keys begin with the hash, so in this order a chunk's results lie together in the database.
	for chunk := range slices.Chunk(slices.SortedFunc(slices.Values(files), byHash), probedAtOnce) {
		var asked []*File
		var keys []record.FileKey
		for _, f := range chunk {
			if recipe := recipeOf(f); !recipe.IsZero() {
				asked = append(asked, f)
				keys = append(keys, record.FileKey{Hash: f.Hash, Recipe: recipe})
			}
		}
		presences, err := db.Probe(keys)
		if err != nil {
			return nil, err
		}
		for i, f := range asked {
			if presences[i].Found {
				f.Result = keys[i].Recipe
				f.FromModel = fromModel
				f.partial = presences[i].Partial
				f.outcome = cached
			}
		}
	}
	return pendingOf(files), nil
}

// probedAtOnce bounds the keys in memory.
const probedAtOnce = 1 << 14

func byHash(a, b *File) int { return bytes.Compare(a.Hash[:], b.Hash[:]) }

// memoized computes a recipe once for all the files that must share it.
func memoized(recipeOf recipeFunc) recipeFunc {
	type inputs struct {
		language *outline.Language
		names    *rules.Names
	}
	known := map[inputs]record.Key{}
	return func(f *File) record.Key {
		key := inputs{f.language, f.names}
		if known[key].IsZero() {
			known[key] = recipeOf(f)
		}
		return known[key]
	}
}
