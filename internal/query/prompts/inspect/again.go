package inspect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/stages/question"
	"irisd/store"
)

// Again says why a file was analysed again. It compares the file's own part of
// the Stage 2 requests of the last two scans that got an answer about it.
func Again(db *store.DB, path string) (*Diff, error) {
	scan, entry, err := prompts.Scanned(db, path)
	if err != nil {
		return nil, err
	}
	rounds, err := analyses(db, scan, entry)
	if err != nil {
		return nil, err
	}
	d := newDiff()
	switch len(rounds) {
	case 0:
		d.note("No model has analysed this file, so there is no prompt to compare.")
		return d, nil
	case 1:
		d.After = requestsOf(rounds[0])
		d.note("Only one scan has had a model analyse this file, so there is nothing to compare.")
		return d, nil
	}
	d.Before, d.After = requestsOf(rounds[1]), requestsOf(rounds[0])
	before, err := loadShown(db, rounds[1])
	if err != nil {
		return nil, err
	}
	after, err := loadShown(db, rounds[0])
	if err != nil {
		return nil, err
	}
	d.compare(before.pieces(), after.pieces())
	d.noteSettings(before.last, after.last)
	if len(d.Changes)+len(d.Notes)+d.Renumbered == 0 {
		d.note("It was shown the same both times: the first answer was unusable, or no longer stored.")
	}
	return d, nil
}

// An ask is a request, and the positions in its Files that are about one file.
type ask struct {
	record.Request
	positions []int
}

func requestsOf(asks []ask) (requests []record.Request) {
	for _, a := range asks {
		requests = append(requests, a.Request)
	}
	return requests
}

// analyses returns the answered Stage 2 requests about a file, grouped by scan,
// newest first. The file is known by its path, and before it had that by any
// content that it has had, and then by the path that this was sent from.
func analyses(db *store.DB, scan *record.Scan, entry record.Entry) (rounds [][]ask, err error) {
	history, err := prompts.History(db, scan.Root, entry)
	if err != nil {
		return nil, err
	}
	hashes, err := versions(db, scan.Root, entry.Path)
	if err != nil {
		return nil, err
	}
	path, roundOf := record.FullPath(scan.Root, scan.SingleFile, entry.Path), map[string]int{}
	paths := []string{path}
	for _, r := range history {
		if r.Stage != question.Analysis.Name() || r.Answer == "" || r.Error != "" {
			continue
		}
		find := func(is func(f *record.RequestFile) bool) (positions []int) {
			for i := range r.Files {
				if is(&r.Files[i]) {
					positions = append(positions, i)
				}
			}
			return positions
		}
		own := find(func(f *record.RequestFile) bool { return r.FullPath(f) == path })
		if own == nil {
			own = find(func(f *record.RequestFile) bool { return hashes[f.Hash] || slices.Contains(paths, r.FullPath(f)) })
		}
		if own == nil {
			continue
		}
		f := &r.Files[own[0]]
		hashes[f.Hash], paths = true, append(paths, r.FullPath(f))
		if _, seen := roundOf[r.Scan]; !seen {
			roundOf[r.Scan], rounds = len(rounds), append(rounds, nil)
		}
		rounds[roundOf[r.Scan]] = append(rounds[roundOf[r.Scan]], ask{r, own})
	}
	return rounds, nil
}

// versions returns the contents that scans have found at a path.
func versions(db *store.DB, root, path string) (map[record.Hash]bool, error) {
	scans, err := db.Scans(root)
	if err != nil {
		return nil, err
	}
	hashes := map[record.Hash]bool{}
	for _, scan := range scans {
		entries, err := db.Entries(scan.Snapshot, path)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if len(entries) == 1 && entries[0].HasResult() {
			hashes[entries[0].Hash] = true
		}
	}
	return hashes, nil
}

// shown is what one scan showed a model of one file.
type shown struct {
	// A long file is asked about in parts, which go by their first numbers. Of a
	// part that was asked about twice, the later question is kept.
	parts map[int][]piece
	last  *requestlog.Prompt
}

// loadShown takes requests with the newest first.
func loadShown(db *store.DB, asks []ask) (*shown, error) {
	s := &shown{parts: map[int][]piece{}}
	for _, r := range slices.Backward(asks) {
		prompt, err := requestlog.Load(db, r.ID)
		if err != nil {
			return nil, err
		}
		s.last = prompt
		all := pieces(prompt.IR)
		for _, position := range r.positions {
			s.add(all, position+1)
		}
	}
	return s, nil
}

// add keeps one question's pieces, but for the path and the number in its
// heading, which are no part of the cache key.
func (s *shown) add(all []piece, question int) {
	var part []piece
	first := 0
	for _, p := range all {
		if p.question != question || p.name == "heading.path" || p.name == "heading.number" {
			continue
		}
		if first == 0 && p.Key == "id" {
			first, _ = strconv.Atoi(p.Text)
		}
		p.question = 1 // the parts share one numbering
		part = append(part, p)
	}
	s.parts[first] = part
}

func (s *shown) pieces() (all []piece) {
	for _, first := range slices.Sorted(maps.Keys(s.parts)) {
		all = append(all, s.parts[first]...)
	}
	return all
}

func (d *Diff) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func (d *Diff) noteSettings(before, after *requestlog.Prompt) {
	const own = "the provider's own"
	if before.Model != after.Model {
		d.note("The model changed from %s to %s.", before.Model, after.Model)
	}
	if before.Server != after.Server {
		d.note("The server changed from %s to %s.", cmp.Or(before.Server, own), cmp.Or(after.Server, own))
	}
	// A schema may be fitted to its question, and then changes along with it.
	if before.IR.Texts()[0] != after.IR.Texts()[0] {
		d.note("The instructions changed.")
	} else if len(d.Changes) == 0 && !bytes.Equal(before.Schema, after.Schema) {
		d.note("The schema changed.")
	}
}
