package store

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"irisd/internal/record"
)

// absences notes the records that a repair found lost, or that a purge took,
// and that others still point to. Those others stay as they are, so storing the
// record again makes them whole.
const absences bucket = "absences"

func absenceOf(a address) address {
	return at(absences, plainKey(record.KeyOf(string(a.bucket), a.key)))
}

// anchors are the buckets whose records are kept for their own sake.
var anchors = []bucket{scans, receipts, trees, views, answers, requests, subjects, jobs}

// links returns what a record points to, and false if it cannot be read.
func links(from address, v value) (to []address, ok bool) {
	switch from.bucket {
	case scans, receipts:
		if scan := decodeScan(v); scan != nil {
			return folderLink(scan.Snapshot), true
		}
	case folders:
		if children, ok := decodeFolder(v); ok {
			return childLinks(children), true
		}
	case trees:
		if tree := decode[storedConcordance](v); tree != nil {
			return append(folderLink(tree.Snapshot), address{views, from.key}), true
		}
	case views:
		return []address{{trees, from.key}}, true
	case results:
		if result := decode[record.Result](v); result != nil {
			return requestLinks(result.Trail.Requests...), true
		}
	case answers:
		if answer := decode[record.Answer](v); answer != nil {
			return requestLinks(answer.Origin), true
		}
	case requests:
		if r := decodeRequest(v); r != nil {
			return partLinks(r, from.key), true
		}
	case subjects:
		return []address{{requests, from.key[subjectSize:]}}, true
	case jobs:
		if job := decode[record.Job](v); job != nil {
			for _, item := range job.Items {
				to = append(to, requestLinks(record.QuestionRef{Request: item.ID})...)
			}
			return to, true
		}
	default:
		return nil, true
	}
	return nil, false
}

func folderLink(digest record.Key) []address {
	if digest.IsZero() {
		return nil
	}
	return []address{at(folders, digest[:])}
}

func childLinks(children []child) (to []address) {
	for _, c := range children {
		if to = append(to, folderLink(c.Folder)...); c.HasResult() {
			to = append(to, at(sources, c.Hash[:]), at(outlines, fileKey(c.OutlineKey())), at(results, fileKey(c.ResultKey())))
		}
	}
	return to
}

func requestLinks(asked ...record.QuestionRef) (to []address) {
	for _, a := range asked {
		if id, err := uuid.Parse(a.Request); err == nil {
			to = append(to, at(requests, id[:]))
		}
	}
	return to
}

// partLinks returns the parts of a request's prompt, the sources that it quotes
// and the subjects that lead to it.
func partLinks(r *record.Request, id string) (to []address) {
	about := func(subject record.Key) address { return address{subjects, string(subject[:subjectSize]) + id} }
	parts := []record.Key{r.SystemKey, r.SchemaKey}
	for _, f := range r.Files {
		parts, to = append(parts, f.View), append(to, about(record.PathSubject(r.FullPath(&f))))
		if f.Hash != (record.Hash{}) {
			to = append(to, at(sources, f.Hash[:]), about(record.HashSubject(f.Hash)))
		}
	}
	for _, part := range parts {
		if !part.IsZero() {
			to = append(to, at(blobs, part[:]))
		}
	}
	return to
}

// reach follows links from all records of some buckets. It returns the records
// that it came to, and those that it found missing, sorted. One that cannot be
// read is a fault, and is dropped.
func (im *image) reach(from ...bucket) (reached map[address]bool, missing []address) {
	reached = map[address]bool{}
	for todo := im.in(from...); len(todo) > 0; {
		a := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; reached[a] {
			continue
		}
		if reached[a] = true; im.records[a] == nil {
			missing = append(missing, a)
			continue
		}
		next, ok := links(a, im.records[a])
		if todo = append(todo, next...); !ok {
			im.fault("record %s cannot be read", a)
			delete(im.records, a)
			missing = append(missing, a)
		}
	}
	slices.SortFunc(missing, byAddress)
	return reached, missing
}

// missing returns what is pointed to and not there. Results count even if no
// scan has them yet, since the next one may.
func (im *image) missing() []address {
	_, missing := im.reach(append([]bucket{results}, anchors...)...)
	return missing
}

// requireNoted makes a fault of each missing record whose absence is not noted.
func (im *image) requireNoted(missing []address) {
	for _, a := range missing {
		if im.records[absenceOf(a)] == nil {
			im.fault("record %s is missing", a)
		}
	}
}

// note makes the missing records the only ones that are noted as absent.
func (im *image) note(missing []address) {
	maps.DeleteFunc(im.records, func(a address, _ value) bool { return a.bucket == absences })
	for _, a := range missing {
		im.mark(absenceOf(a))
	}
}

// mark adds a record with no content.
func (im *image) mark(a address) { im.records[a] = make(value, headerSize).seal([]byte(a.key)) }

// unbacked returns the results whose source or outline is missing. A scan would
// take them as cached, and so never restore either.
func (im *image) unbacked() []address {
	const hashSize = len(record.Hash{})
	outlined, lacking := map[string]bool{}, map[address]bool{}
	for _, a := range im.in(outlines) {
		outlined[a.key[:hashSize]] = true
	}
	// Only an entry says which of a file's outlines goes with a result.
	for _, a := range im.in(folders) {
		if children, ok := decodeFolder(im.records[a]); ok {
			for _, c := range children {
				if c.HasResult() && im.records[at(outlines, fileKey(c.OutlineKey()))] == nil {
					lacking[at(results, fileKey(c.ResultKey()))] = true
				}
			}
		}
	}
	return slices.DeleteFunc(im.in(results), func(a address) bool {
		hash := a.key[:hashSize]
		return im.records[address{sources, hash}] != nil && outlined[hash] && !lacking[a]
	})
}
