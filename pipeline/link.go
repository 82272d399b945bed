package pipeline

import (
	"context"
	"math"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/stages/local/folders"
	"irisd/stages/outline"
)

// A snapshot is the files of a scan, joined into one tree.
type snapshot struct {
	entries []record.Entry // by path
	graph   *links.Graph   // nil if the files were not linked
	// levels holds the folders that have a result, each after its subfolders.
	levels      [][]*Folder
	counts      record.FileCounts
	statDigests []uint64
}

// link joins the files into a snapshot, resolves their references, and weighs them. A file
// that has no result now keeps that of the last scan, marked stale. If ctx ends before the
// files are linked, it says so, and weighs them by size.
func (sc *scan) link(ctx context.Context, p *plan, stoppedBefore error) (s *snapshot, stopped error) {
	s = &snapshot{entries: p.entries, counts: countOutcomes(p.files), statDigests: statDigestsOf(p.files)}
	sc.keepLastResults(p.files, stoppedBefore)
	s.graph, stopped = sc.resolve(ctx, s.entries)
	weigh(p.files, s.graph)
	if s.graph != nil && s.graph.Err() != nil {
		sc.warnLinksLeft(s.graph.Err())
		s.graph = nil
		weigh(p.files, nil)
	}
	if !sc.tree.SingleFile {
		s.levels = foldersByHeight(sc.tree.Root, p.files, sc.options.isForModel)
	}
	return s, stopped
}

// resolve returns the graph of some entries, which need only stored outlines, and stores
// nothing. A scan can do without it, so a failure gives a warning and no graph. A dry run
// has none either, since it has stored no outlines.
func (sc *scan) resolve(ctx context.Context, entries []record.Entry) (graph *links.Graph, stopped error) {
	if sc.options.DryRun {
		return nil, nil
	}
	graph, err := links.ResolveScan(ctx, sc.db, sc.record, entries)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		sc.warnLinksLeft(err)
	}
	return graph, nil
}

func (sc *scan) warnLinksLeft(cause error) {
	sc.warnings.add("the links are left for the next query to update: " + cause.Error())
}

const (
	// stepsPerRank rounds ranks, so that an edit changes the weights, and with them the
	// summaries, of only the folders near it.
	stepsPerRank = 4
	// stepWeight is more than any size adds, so that size only breaks ties.
	stepWeight = 1 << 10
	// standInScale makes a file of 4 kB weigh as much as one of rank 2, if its language has no links.
	standInScale = 128
)

// weigh gives each file of code its say in the summaries of the folders above it.
func weigh(files []*File, graph *links.Graph) {
	rankOf := func(string) float64 { return 0 }
	if graph != nil {
		rankOf = graph.Rank
	}
	for _, f := range files {
		if !f.HasResult() || f.class() != outline.Code {
			continue
		}
		bySize := min(folders.Weight(f.size), stepWeight-1)
		switch rank := rankOf(f.Path); {
		case rank > 1:
			f.weight = int(math.Round(rank*stepsPerRank))*stepWeight + bySize
		case graph != nil && links.Links(f.Language):
			f.weight = bySize
		default:
			f.weight = bySize * standInScale
		}
	}
}

func (sc *scan) keepLastResults(files []*File, stopped error) {
	for _, f := range files {
		if f.outcome == pending || f.outcome == failed {
			sc.keepLastResult(f, stopped)
		}
	}
}

func (sc *scan) keepLastResult(f *File, stopped error) {
	entry := record.Entry{Path: f.Path, Language: f.Language}
	// In a comparison, another version's result would pass for the content of this one.
	if f.last.HasResult() && !sc.record.Comparison {
		entry = *f.last
	}
	entry.Failed = f.Failed
	entry.Pending = f.outcome == pending
	if entry.Pending {
		entry.Failed = "not analysed yet: " + describeStop(stopped)
	}
	*f.Entry = entry
	f.evidence = nil // It is of the content that has no result.
}

func countOutcomes(files []*File) record.FileCounts {
	var n record.FileCounts
	for _, f := range files {
		switch f.outcome {
		case analyzed:
			n.Analyzed++
		case reused:
			n.Reused++
		case cached:
			n.Cached++
		case skipped:
			n.Skipped++
		case failed:
			n.Failed++
		case pending:
			n.Failed++
			n.Pending++
		}
		if f.isPartial() {
			n.Partial++
		}
	}
	return n
}

// isPartial reports whether the file has a result that may lack declarations.
func (f *File) isPartial() bool {
	return f.partial && (f.outcome == analyzed || f.outcome == reused || f.outcome == cached)
}
