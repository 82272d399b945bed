package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
	"irisd/stages"
	"irisd/stages/outline"
)

// A plan is what the first phase finds.
type plan struct {
	// files holds every walked file, by path. Those that need work are still pending.
	files []*File
	// entries holds their entries, in the same order.
	entries []record.Entry
	// refresh lists the paths that the model is to be asked about again.
	refresh refreshPaths
}

// plan skips what is not to be analysed, hashes the rest, and settles the files
// that the result cache knows.
func (sc *scan) plan(ctx context.Context) (*plan, error) {
	walked := sc.tree.Files
	if !sc.record.Comparison { // The caller of a comparison has more use for the tree.
		sc.tree.DropListing()
	}
	p := newPlan(walked)
	sc.previous.recallEntries(sc.db, p.files)
	err := sc.selectFiles(ctx, pendingOf(p.files))
	if err != nil {
		return nil, err
	}
	p.refresh, err = markRefresh(p.files, sc.tree.Root, sc.options.Refresh)
	if err != nil {
		return nil, err
	}
	if err := inParallel(ctx, sc.options.workers(), pendingOf(p.files), sc.identify); err != nil {
		return nil, err
	}
	if sc.needsRanks() {
		if err := sc.rank(ctx, pendingOf(p.files)); err != nil {
			return nil, err
		}
	}
	if err := sc.analyst.LookUp(pendingOf(p.files)); err != nil {
		return nil, err
	}
	if err := sc.reopenUnparsed(p.files); err != nil {
		return nil, err
	}
	shareUnchangedEntries(p.files)
	return p, nil
}

// newPlan has every file pending that can be read.
func newPlan(walked []walk.File) *plan {
	p := &plan{files: make([]*File, len(walked)), entries: make([]record.Entry, len(walked))}
	// One array is much less work for the garbage collector than an object for each file.
	files := make([]File, len(walked))
	noRules := &fileRules{}
	for i, w := range walked {
		p.entries[i].Path = w.Path
		files[i] = File{Entry: &p.entries[i], last: noEntry, fileRules: noRules, size: w.Size, stamp: shortStamp(w.Stamp)}
		p.files[i] = &files[i]
		if w.Skipped != "" {
			files[i].skip(w.Skipped)
		}
	}
	return p
}

func pendingOf(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), (*File).isSettled)
}

// selectFiles gives files their rules, and skips those that their paths rule out.
func (sc *scan) selectFiles(ctx context.Context, files []*File) error {
	flags, err := rules.ParsePaths(sc.options.Include, sc.options.Exclude)
	if err != nil {
		return err
	}
	settings := sc.options.Rules
	settings.KnownTops, err = sc.knownTops()
	if err != nil {
		return err
	}
	filter := rules.NewFilter(sc.tree, settings, flags)
	shared := map[fileRules]*fileRules{}
	for _, f := range files {
		verdict, err := filter.Select(ctx, f.Path, sc.options.Generated)
		if err != nil {
			return err
		}
		hints := stages.Hints{Generated: sc.options.Generated || verdict.HandWritten, Language: verdict.Language}
		own := fileRules{names: verdict.Names, hints: hints}
		if shared[own] == nil {
			shared[own] = new(own)
		}
		f.fileRules = shared[own]
		if verdict.Excluded != "" {
			f.skip(verdict.Excluded)
		}
	}
	return nil
}

// knownTops returns the roots that have been scanned, and the folder from which
// the user named this one.
func (sc *scan) knownTops() ([]string, error) {
	tops, err := sc.db.Roots()
	if sc.tree.NamedFrom != "" {
		tops = append(tops, sc.tree.NamedFrom)
	}
	return tops, err
}

// identify finds a file's hash and language, or the reason to skip it.
func (sc *scan) identify(f *File) {
	defer failOnPanic(f)
	if !sc.identifyByMetadata(f) {
		sc.identifyByReading(f)
	}
}

func (sc *scan) identifyByReading(f *File) {
	source, err := stages.Load(f.Path, f.size, sc.reader(f), f.hints)
	if err != nil {
		f.reject(err)
	} else {
		f.setSource(source)
	}
	f.statDigest = sc.statDigest(f, f.Entry)
}

func (sc *scan) reader(f *File) stages.Reader {
	return func(limit int) ([]byte, error) {
		data, err := sc.tree.Read(f.Path, limit)
		if err != nil {
			f.stamp = 0 // the next scan should try again
		}
		return data, err
	}
}

// reopenUnparsed makes work of the files that have a result but no outline of
// today's version. A paid result outlives changes to parsing and masking.
func (sc *scan) reopenUnparsed(files []*File) error {
	var unsure []*File
	var keys []record.FileKey
	for _, f := range files {
		if f.outcome == cached && f.FromModel && f.last.OutlineKey() != f.OutlineKey() {
			unsure = append(unsure, f)
			keys = append(keys, f.OutlineKey())
		}
	}
	stored, err := sc.db.HasOutlines(keys)
	for i, f := range unsure {
		if !stored[i] {
			f.outcome = pending
		}
	}
	return err
}

// ErrNoSource is the error for a scan that finds no source where the last found
// some. That is more often a disk that is not mounted than a real change.
var ErrNoSource = errors.New("found no source, where the last scan found some, so nothing was recorded")

// checkHasSource refuses a scan that would replace code with none, or other text with nothing.
func (sc *scan) checkHasSource(p *plan) error {
	taken := slices.DeleteFunc(slices.Clone(p.files), func(f *File) bool { return f.outcome == skipped })
	if slices.ContainsFunc(taken, func(f *File) bool { return f.class() == outline.Code }) {
		return nil
	}
	isLost := func(e record.Entry) bool { return e.Skipped == "" && (len(taken) == 0 || classOf(&e) == outline.Code) }
	if !sc.options.AllowEmpty && !sc.record.Comparison && slices.ContainsFunc(sc.replacedEntries(), isLost) {
		return fmt.Errorf("%s: %w; check that the folder is mounted and readable, and any include or exclude patterns", sc.tree.Root, ErrNoSource)
	}
	notEntered := slices.DeleteFunc(walk.RepositoriesBelow(sc.tree.Root), func(dir string) bool {
		return slices.ContainsFunc(p.files, func(f *File) bool { return strings.HasPrefix(f.Path, dir+"/") })
	})
	if len(notEntered) > 0 {
		sc.warnings.add(fmt.Sprintf("found no code, since a scan does not enter a repository that is ignored or nested; "+
			"there are %d here, such as %s, so scan each on its own", len(notEntered), notEntered[0]))
	} else if len(taken) == 0 {
		sc.warnings.add("found no source to analyse; check the path and any include or exclude patterns")
	}
	return nil
}

// replacedEntries returns what queries show of the tree so far: from the scan that
// covers it, and from those of folders in it that are gone. A folder that is still
// there may only be ignored, and a damaged scan has nothing to lose.
func (sc *scan) replacedEntries() []record.Entry {
	roots, _ := sc.db.Roots()
	roots = slices.DeleteFunc(roots, func(root string) bool {
		_, err := os.Stat(root)
		return err == nil || !record.Within(root, sc.tree.Root)
	})
	var replaced []record.Entry
	for _, root := range append(roots, sc.tree.Root) {
		if place, err := query.Locate(sc.db, root); err == nil {
			entries, _ := place.Entries()
			replaced = append(replaced, entries...)
		}
	}
	return replaced
}
