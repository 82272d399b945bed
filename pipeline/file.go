package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/stages"
	"irisd/stages/outline"
)

// An outcome says how a file came by its entry.
type outcome uint8

const (
	pending  outcome = iota // nothing is settled yet
	analyzed                // by this scan
	reused                  // its result is new, but the answer cache had every answer
	cached                  // the result cache had it, or an identical file was analysed
	skipped
	failed
)

// A File is a walked file on its way through the phases. One goroutine at a
// time works on it. A scan may hold a million, so each field counts.
type File struct {
	// Entry lies in the plan's list, which becomes the snapshot.
	*record.Entry
	// last is the previous scan's entry at its path, or noEntry.
	last *record.Entry
	*fileRules

	size       int64
	stamp      uint64 // see shortStamp
	statDigest uint64
	language   *outline.Language
	place      int // in the order of centrality, from 1; 0 if the file is not ranked

	outcome outcome
	refresh bool // the model is to be asked again
	partial bool // its outline may lack declarations
	isChild bool // its intent goes into its folder's summary

	cause  error  // why it failed
	intent string // once this scan has seen its result
	// weight is set by linking. It stays 0 for a file that is not code, whose intent says little of its folder.
	weight int
	// evidence is nil until this scan has looked for what the file says of its folder.
	evidence *folderEvidence
}

// fileRules are what the settings say of a file. Files that have the same share them.
type fileRules struct {
	names *rules.Names // the repository's rules for names there
	hints stages.Hints
}

func (f *File) isSettled() bool { return f.outcome != pending }

func (f *File) setIdentity(id stages.Identity) {
	f.language = id.Language
	*f.Entry = record.Entry{Path: f.Path, Hash: id.Hash, Language: id.Language.Name(), Outline: id.Language.Key()}
}

// setSource takes what reading the file found, which may settle it.
func (f *File) setSource(source *stages.Source) {
	f.setIdentity(source.Identity)
	if source.HashOnly != "" {
		f.skip(source.HashOnly)
		f.Hash = source.Hash
	}
}

// class returns the class of the file's language.
func (f *File) class() outline.Class {
	if f.language != nil {
		return f.language.Class
	}
	return classOf(f.Entry)
}

func classOf(e *record.Entry) outline.Class {
	if language := outline.Lookup(e.Outline, e.Language); language != nil {
		return language.Class
	}
	return outline.Plain
}

func (f *File) skip(reason string) {
	*f.Entry = record.Entry{Path: f.Path, Language: f.Language, Skipped: reason}
	f.outcome = skipped
}

// reject settles a file that cannot be analysed, as skipped or as failed.
func (f *File) reject(cause error) {
	if reason, ok := errors.AsType[record.Skip](cause); ok {
		f.skip(string(reason))
		return
	}
	*f.Entry = record.Entry{Path: f.Path, Language: f.Language, Failed: cause.Error()}
	f.outcome = failed
	f.cause = cause
}

// failOnPanic is to be deferred. A bug that some files bring out then fails
// those files, and not the scan or the server that runs it.
func failOnPanic(files ...*File) {
	if cause := recover(); cause != nil {
		for _, f := range files {
			f.reject(fmt.Errorf("irisd has a bug that this file brings out (%v); please report it, and exclude the file meanwhile", cause))
		}
	}
}

// inParallel calls work for each item, until ctx ends. Each worker takes a run
// of neighbouring items, since a goroutine for each would cost more than many do.
func inParallel[T any](ctx context.Context, workers int, items []T, work func(T)) error {
	var group errgroup.Group
	group.SetLimit(workers)
	runLength := min(16, 1+len(items)/(16*workers))
	for run := range slices.Chunk(items, runLength) {
		group.Go(func() error {
			for _, item := range run {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				work(item)
			}
			return nil
		})
	}
	return group.Wait()
}

// partition parts the items that pass a test from the others, and keeps their order.
func partition[T any](items []T, passes func(T) bool) (passed, others []T) {
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		} else {
			others = append(others, item)
		}
	}
	return passed, others
}
