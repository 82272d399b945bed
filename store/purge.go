package store

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"irisd/internal/record"
)

// Purge removes a root's scans, receipts, index, trees, requests, jobs and
// answers, sweeps, and compacts, all in one step. Content and answers that
// another root uses stay. If the database has nothing of the root, the removal
// is nil. While a scan runs, the error wraps ErrBusy.
func (db *DB) Purge(root string) (removal *Removal, err error) {
	release, err := db.excludeScans()
	if err != nil {
		return nil, err
	}
	defer release()
	err = db.rewrite(func(im *image) (err error) {
		removal, err = im.purge(root)
		return err
	}, nil)
	return purged(removal, err)
}

// PlanPurge returns what Purge would take. It changes nothing.
func (db *DB) PlanPurge(root string) (*Removal, error) {
	data, err := db.copyFile()
	if err != nil {
		return nil, err
	}
	removal, err := readImage(data).purge(root)
	return purged(removal, explain(db.path, err))
}

var errNoSuchRoot = errors.New("it has nothing of that root")

func purged(removal *Removal, err error) (*Removal, error) {
	switch {
	case errors.Is(err, errNoSuchRoot):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return removal, nil
}

func (im *image) purge(root string) (*Removal, error) {
	// Noting absences below would otherwise hide damage.
	if im.verify(); im.damage() != nil {
		return nil, im.damage()
	}
	before := maps.Clone(im.records)
	maps.DeleteFunc(im.records, func(a address, v value) bool { return belongsTo(root, a, v) })
	if len(im.records) == len(before) {
		return nil, errNoSuchRoot
	}
	im.sweep() // so that only other roots' results are left to claim answers
	claimed := im.claims()
	for _, a := range im.in(subjects, jobs, answers) {
		asked, _ := links(a, im.records[a])
		orphaned := len(asked) > 0 && !slices.ContainsFunc(asked, func(request address) bool { return im.records[request] != nil })
		if orphaned && (a.bucket != answers || !claimed(decode[record.Answer](im.records[a]))) {
			delete(im.records, a)
		}
	}
	im.note(im.sweep())
	_, removal := im.lacks(before)
	return removal, nil
}

func belongsTo(root string, a address, v value) bool {
	switch a.bucket {
	case scans, receipts, indices, witnesses:
		return rootOf(a) == string(plainKey(record.KeyOf(root)))
	case trees, views:
		tree := decode[storedConcordance](v)
		return tree != nil && string(tree.Root) == root
	case requests:
		return decodeRequest(v).Root == root
	}
	return false
}

// claims returns a test of whether a result or a summary is made of an answer.
func (im *image) claims() func(*record.Answer) bool {
	asked, summaries := map[record.QuestionRef]bool{}, map[string]bool{}
	for _, a := range im.in(results) {
		for _, question := range decode[record.Result](im.records[a]).Trail.Requests {
			asked[question] = true
		}
	}
	for _, a := range im.in(folders) {
		children, _ := decodeFolder(im.records[a])
		for _, c := range children {
			if c.Summary != nil {
				summaries[strings.ToLower(c.Summary.Text)] = true
			}
		}
	}
	return func(answer *record.Answer) bool {
		if asked[answer.Origin] || len(answer.Groups) > 0 {
			return asked[answer.Origin]
		}
		// A summary has no trail, but it is its answer, less any opening words.
		words := strings.Fields(strings.ToLower(answer.Intent))
		for i := range words {
			if summaries[strings.Join(words[i:], " ")] {
				return true
			}
		}
		return false
	}
}
