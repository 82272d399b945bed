package promptview

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/store"
)

// Again says why a file was analysed again. It compares the file's own part of
// the Stage 2 requests of the last two scans that got an answer about it.
func Again(db *store.DB, path string) (*Diff, error) {
	root, entry, err := scanned(db, path)
	if err != nil {
		return nil, err
	}
	history, err := provenance.History(db, root, entry)
	if err != nil {
		return nil, err
	}
	d, scans := newDiff(), analysesByScan(history)
	switch len(scans) {
	case 0:
		d.note("No model has analysed this file, so there is no prompt to compare.")
		return d, nil
	case 1:
		d.After = scans[0]
		d.note("Only one scan has had a model analyse this file, so there is nothing to compare.")
		return d, nil
	}
	d.Before, d.After = scans[1], scans[0]
	before, err := loadShown(db, d.Before, entry)
	if err != nil {
		return nil, err
	}
	after, err := loadShown(db, d.After, entry)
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

// analysesByScan groups the answered requests of Stage 2, keeping their order.
func analysesByScan(history []record.Request) (scans [][]record.Request) {
	positions := map[string]int{}
	for _, r := range history {
		if r.Stage != wire.Analysis.Name() || r.Answer == "" || r.Error != "" {
			continue
		}
		if _, seen := positions[r.Scan]; !seen {
			positions[r.Scan], scans = len(scans), append(scans, nil)
		}
		scans[positions[r.Scan]] = append(scans[positions[r.Scan]], r)
	}
	return scans
}

// shown is what one scan showed a model of one file.
type shown struct {
	// A long file is asked about in parts, which go by their first numbers. Of a
	// part that was asked about twice, the later question is kept.
	parts map[int][]piece
	last  *provenance.Prompt
}

// loadShown takes requests with the newest first.
func loadShown(db *store.DB, requests []record.Request, entry record.Entry) (*shown, error) {
	s := &shown{parts: map[int][]piece{}}
	for _, r := range slices.Backward(requests) {
		prompt, err := provenance.Load(db, r.ID)
		if err != nil {
			return nil, err
		}
		s.last = prompt
		all := pieces(prompt.IR)
		for i, f := range prompt.Files {
			if f.Path == entry.Path || f.Hash == entry.Hash {
				s.add(all, i+1)
			}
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

func (d *Diff) noteSettings(before, after *provenance.Prompt) {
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
