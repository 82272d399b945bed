package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/uuid"

	"irisd/internal/record"
)

// salvage adds the records that damage had cut off, makes the references
// between all of them sound, and returns the ones that stay missing.
func (im *image) salvage() []address {
	if len(im.file.Faults) > 0 {
		im.refile()
	}
	im.adopt(im.strays())
	// An index that was made from damaged records would go on lacking them.
	for _, a := range append(im.in(indices), im.unbacked()...) {
		delete(im.records, a)
	}
	for _, a := range im.in(scans, receipts) {
		if im.serial = max(im.serial, serialOf([]byte(a.key))); a.bucket == receipts {
			delete(im.records, address{scans, a.key})
		}
	}
	im.relist()
	var missing []address
	for _, a := range im.missing() {
		if a.bucket == subjects {
			im.mark(a)
		} else {
			missing = append(missing, a)
		}
	}
	im.note(missing)
	return missing
}

// refile moves whatever a wrong link has put in the wrong bucket.
func (im *image) refile() {
	moved := map[address]value{}
	for a, v := range im.records {
		if name := identify([]byte(a.key), v); name != a.bucket {
			if delete(im.records, a); name != "" {
				moved[address{name, a.key}] = v
			}
		}
	}
	maps.Copy(moved, im.records)
	im.records = moved
}

// relist makes the list of trees agree with their views, and the subjects with
// the requests.
func (im *image) relist() {
	for _, a := range im.in(trees) {
		delete(im.records, a)
	}
	for _, a := range im.in(views) {
		if tree := decode[storedConcordance](im.records[a]); tree != nil {
			tree.Views = nil
			im.records[address{trees, a.key}] = pack(0, must(json.Marshal(tree))).seal([]byte(a.key))
		}
	}
	for _, a := range im.in(subjects) {
		if im.records[address{requests, a.key[subjectSize:]}] == nil {
			delete(im.records, a)
		}
	}
}

// A stray is a sound record that no bucket leads to. A stale one is from a page
// that is out of use, so it may have been deleted or replaced since.
type stray struct {
	address
	value value
	stale bool
}

func (im *image) strays() (found []stray) {
	add := func(key []byte, v value, stale bool) {
		if !v.sound(key) {
			return
		}
		if name := identify(key, v); name != "" {
			found = append(found, stray{at(name, key), v, stale})
		}
	}
	for _, p := range im.misfiled {
		add(p.Key, p.Value, false)
	}
	for p, stale := range im.file.Strays(len(fileKey(record.FileKey{}))) {
		add(p.Key, p.Value, stale)
	}
	return found
}

// adopt adds the strays that are worth having. Most records are true for ever,
// so even a stale copy will do.
func (im *image) adopt(strays []stray) {
	var strayJobs []stray
	for _, s := range strays {
		switch old := im.records[s.address]; {
		case s.bucket == jobs:
			strayJobs = append(strayJobs, s)
		case s.stale && s.bucket == views:
		case s.stale && s.bucket == scans && serialOf([]byte(s.key)) <= im.serial:
		case old == nil || supersedes(s.bucket, s.value, old):
			im.records[s.address] = s.value
		}
	}
	// A job is over once all its requests have their outcomes.
	for _, job := range strayJobs {
		items, _ := links(job.address, job.value)
		if slices.ContainsFunc(items, func(a address) bool { return !hasEnded(im.records[a]) }) {
			im.records[job.address] = job.value
		}
	}
}

// supersedes reports whether v is a later version of a record than old.
func supersedes(name bucket, v, old value) bool {
	switch name {
	case requests:
		return hasEnded(v) && !hasEnded(old)
	case views:
		a, b := decode[storedConcordance](v), decode[storedConcordance](old)
		return b == nil || a.Saved.After(b.Saved)
	case spend:
		a, b := decode[Spend](v), decode[Spend](old)
		return a != nil && (b == nil || a.Tokens > b.Tokens)
	}
	return false
}

func hasEnded(request value) bool {
	r := decodeRequest(request)
	return r != nil && r.Ended()
}

func serialOf(scanKey []byte) uint64 { return binary.BigEndian.Uint64(scanKey[len(record.Key{}):]) }

// identify tells a sound record's bucket from its key and content, since pages
// do not say whose they are. It returns "" for one of no known kind.
func identify(key []byte, v value) bucket {
	fits := func(name bucket) bool { return slices.Contains(keySizes[name], len(key)) }
	switch {
	case fits(indices):
		return indices
	case fits(witnesses):
		return witnesses
	case fits(spend):
		return spend
	case fits(results):
		if result := decode[record.Result](v); result != nil && result.Metadata.Analyst != "" {
			return results
		}
		return outlines
	case fits(jobs):
		if job := decode[record.Job](v); job != nil && bytes.Equal(jobKey(job), key) {
			return jobs
		}
		return sources
	case fits(scans):
		switch scan := decodeScan(v); {
		case scan == nil:
			return subjects
		case scan.Snapshot.IsZero():
			return receipts
		}
		return scans
	case fits(answers):
		return identifyByContent(record.Key(key), v)
	}
	return ""
}

// identifyByContent tells apart the buckets whose keys are 16 bytes long.
func identifyByContent(key record.Key, v value) bucket {
	content, _ := v.content()
	if record.KeyOf(string(content)) == key {
		if _, ok := parseFolder(content); ok {
			return folders
		}
		return blobs
	}
	if r := decodeRequest(v); r != nil && r.ID == uuid.UUID(key).String() {
		return requests
	}
	if tree := decode[storedConcordance](v); tree != nil && record.KeyOf(tree.Name) == key {
		if tree.Views == nil {
			return trees
		}
		return views
	}
	strict := json.NewDecoder(bytes.NewReader(content))
	if strict.DisallowUnknownFields(); strict.Decode(new(record.Answer)) == nil {
		return answers
	}
	return ""
}
