package store

// This file stores the requests to models, their prompts, and batch jobs.

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// subjectSize is how many bytes of a subject the index keeps.
const subjectSize = 8

// A storedRequest is a request whose fields that hold a path are escaped for JSON.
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
	b.putWithDictionary(blobs, key[:], content)
	return key
}

// PutRequest adds a request, whose ID must be a UUID, and adds to the
// subjects by which RequestsAbout finds it.
func (b *Batch) PutRequest(r *record.Request, about ...record.Key) {
	id := uuid.MustParse(r.ID)
	b.putWithDictionary(requests, id[:], encodeRequest(r))
	for _, subject := range about {
		b.putValue(subjects, slices.Concat(subject[:subjectSize], id[:]), make(value, headerSize))
	}
}

func (b *Batch) putWithDictionary(name bucket, key, content []byte) {
	b.putValue(name, key, dictionaryCompressor().EncodeAll(content, make(value, headerSize)))
}

// encodeRequest puts the binary headings after the JSON. Inside it they would be
// in base64, which compresses badly.
func encodeRequest(r *record.Request) []byte {
	stored := storedRequest{Request: *r, Root: rawString(r.Root)}
	var headings []byte
	for _, f := range r.Files {
		stored.Files = append(stored.Files, storedFile{f, rawString(f.Path)})
		headings = varint.AppendTexts(headings, f.Heading)
	}
	return slices.Concat(toJSON(stored), []byte("\n"), headings)
}

// decodeRequest returns the request in v, or nil if there is none.
func decodeRequest(v value) *record.Request {
	text, rest, _ := bytes.Cut(v.content(), []byte("\n"))
	var stored storedRequest
	if json.Unmarshal(text, &stored) != nil {
		return nil
	}
	r := stored.Request
	r.Root = string(stored.Root)
	r.NotSent = r.NotSent || strings.HasPrefix(r.Error, notSentPrefix)
	headings := varint.Reader[[]byte]{Rest: rest}
	for _, f := range stored.Files {
		f.RequestFile.Path = string(f.Path)
		f.Heading = headings.Text()
		r.Files = append(r.Files, f.RequestFile)
	}
	if headings.Broken {
		return nil
	}
	return &r
}

// Blobs returns the content under each key. The error wraps ErrNotFound if any
// is absent or damaged.
func (db *DB) Blobs(keys []record.Key) ([][]byte, error) {
	contents, err := db.contents(blobs, mapped(keys, plainKey))
	for i, content := range contents {
		if content == nil {
			return nil, db.notFound("part %s of a prompt", keys[i])
		}
	}
	return contents, err
}

// Requests returns the undamaged requests whose ids begin with a prefix, in the
// order of their ids.
func (db *DB) Requests(prefix string) ([]record.Request, error) {
	prefix = strings.ToLower(prefix)
	digits := strings.ReplaceAll(prefix, "-", "")
	// The whole bytes of the prefix narrow the search, and the text decides.
	wholeBytes, _ := hex.DecodeString(digits[:len(digits)/2*2])
	items, err := db.prefixed(requests, wholeBytes)
	items = slices.DeleteFunc(items, func(it item) bool { return !strings.HasPrefix(uuid.UUID(it.key).String(), prefix) })
	return decodeAll(items, decodeRequest), err
}

// RequestsAbout returns the requests that were stored with a subject, in the
// order of their ids. A damaged one is an error, because a list without it would
// hide something that was sent.
func (db *DB) RequestsAbout(subject record.Key) ([]record.Request, error) {
	items, err := db.prefixed(subjects, subject[:subjectSize])
	if err != nil {
		return nil, err
	}
	ids := mapped(items, func(it item) []byte { return it.key[subjectSize:] })
	loaded, err := loadWith(db, requests, ids, decodeRequest)
	found := make([]record.Request, len(loaded))
	for i, r := range loaded {
		if r == nil {
			return nil, explain(db.path, fmt.Errorf("%w (request %s)", errDamaged, uuid.UUID(ids[i])))
		}
		found[i] = *r
	}
	return found, err
}

func jobKey(job *record.Job) []byte {
	return slices.Concat(job.Owner[:], digestOf(job.ID))
}

// PutJob adds a batch job that is under way.
func (b *Batch) PutJob(job *record.Job) { b.put(jobs, jobKey(job), 0, toJSON(job)) }

// DeleteJob removes a job whose answers have been taken.
func (b *Batch) DeleteJob(job *record.Job) { b.delete(jobs, jobKey(job)) }

// Jobs returns the jobs of an owner.
func (db *DB) Jobs(owner record.Key) ([]*record.Job, error) {
	return loadPrefixed[record.Job](db, jobs, owner[:])
}
