package store

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"irisd/internal/record"
)

// subjectSize is how many bytes of a subject the index keeps.
const subjectSize = 8

// A storedRequest hides from JSON those fields of a request that hold a path.
type storedRequest struct {
	record.Request
	Root  rawString    `json:"root"`
	Files []storedFile `json:"files"`
}

type storedFile struct {
	record.RequestFile
	Path rawString `json:"path"`
}

// PutBlob adds content under its digest, and returns that.
func (b *Batch) PutBlob(content []byte) record.Key {
	key := record.KeyOf(string(content))
	b.putPrimed(blobs, key[:], content)
	return key
}

// PutRequest adds a request, whose ID must be a UUID, and lets RequestsAbout
// find it by more subjects.
func (b *Batch) PutRequest(r *record.Request, about ...record.Key) {
	id := uuid.MustParse(r.ID)
	b.putPrimed(requests, id[:], encodeRequest(r))
	for _, subject := range about {
		b.putValue(subjects, slices.Concat(subject[:subjectSize], id[:]), make(value, headerSize))
	}
}

func (b *Batch) putPrimed(name bucket, key, content []byte) {
	b.putValue(name, key, primedCompressor().EncodeAll(content, make(value, headerSize)))
}

// encodeRequest puts the headings after the JSON, where base64 would keep them
// from compressing.
func encodeRequest(r *record.Request) []byte {
	stored := storedRequest{Request: *r, Root: rawString(r.Root)}
	var headings []byte
	for _, f := range r.Files {
		stored.Files = append(stored.Files, storedFile{f, rawString(f.Path)})
		headings = append(binary.AppendUvarint(headings, uint64(len(f.Heading))), f.Heading...)
	}
	return slices.Concat(must(json.Marshal(stored)), []byte("\n"), headings)
}

// decodeRequest returns the request in v, or nil if there is none.
func decodeRequest(v value) *record.Request {
	content, ok := v.content()
	text, headings, _ := bytes.Cut(content, []byte("\n"))
	var stored storedRequest
	if !ok || json.Unmarshal(text, &stored) != nil {
		return nil
	}
	r := stored.Request
	r.Root = string(stored.Root)
	r.NotSent = r.NotSent || strings.HasPrefix(r.Error, notSentPrefix)
	for _, f := range stored.Files {
		size, n := binary.Uvarint(headings)
		if n <= 0 || size > uint64(len(headings)-n) {
			return nil
		}
		f.RequestFile.Path, f.Heading, headings = string(f.Path), headings[n:][:size], headings[n:][size:]
		r.Files = append(r.Files, f.RequestFile)
	}
	return &r
}

// Blobs returns the content under each key. The error wraps ErrNotFound if any
// is absent or damaged.
func (db *DB) Blobs(keys []record.Key) ([][]byte, error) {
	values := make([]value, len(keys))
	if err := db.visit(blobs, encodeKeys(keys, plainKey), func(i int, v value) { values[i] = slices.Clone(v) }); err != nil {
		return nil, err
	}
	contents := make([][]byte, len(keys))
	for i, v := range values {
		var ok bool
		if contents[i], ok = v.content(); !ok {
			return nil, explain(db.path, fmt.Errorf("part %s of a prompt: %w", keys[i], ErrNotFound))
		}
	}
	return contents, nil
}

// Requests returns the undamaged requests whose ids begin with a prefix, in the
// order of their ids.
func (db *DB) Requests(prefix string) ([]record.Request, error) {
	prefix = strings.ToLower(prefix)
	digits := strings.ReplaceAll(prefix, "-", "")
	whole, _ := hex.DecodeString(digits[:len(digits)&^1]) // what is not hexadecimal matches no id below
	var values []value
	err := db.visitPrefixed(requests, whole, func(key []byte, v value) {
		if strings.HasPrefix(uuid.UUID(key).String(), prefix) {
			values = append(values, slices.Clone(v))
		}
	})
	var found []record.Request
	for _, v := range values {
		if r := decodeRequest(v); r != nil {
			found = append(found, *r)
		}
	}
	return found, err
}

// RequestsAbout returns the requests that were stored with a subject, in the
// order of their ids. That one of them is damaged is an error: it was sent all
// the same.
func (db *DB) RequestsAbout(subject record.Key) ([]record.Request, error) {
	var ids [][]byte
	err := db.visitPrefixed(subjects, subject[:subjectSize], func(key []byte, _ value) { ids = append(ids, slices.Clone(key[subjectSize:])) })
	if err != nil {
		return nil, err
	}
	values := make([]value, len(ids))
	if err := db.visit(requests, ids, func(i int, v value) { values[i] = slices.Clone(v) }); err != nil {
		return nil, err
	}
	found := make([]record.Request, len(ids))
	for i, v := range values {
		r := decodeRequest(v)
		if r == nil {
			return nil, explain(db.path, fmt.Errorf("%w (request %s)", errDamaged, uuid.UUID(ids[i])))
		}
		found[i] = *r
	}
	return found, nil
}
