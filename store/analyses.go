package store

// This file stores and reads sources, outlines, results and answers.

import "irisd/internal/record"

// PutSource adds the decoded text of the file whose bytes have this hash.
func (b *Batch) PutSource(hash record.Hash, text string) { b.put(sources, hash[:], 0, []byte(text)) }

// PutOutline adds a file's outline.
func (b *Batch) PutOutline(key record.FileKey, outline *record.Outline) {
	b.put(outlines, fileKey(key), 0, toJSON(outline))
}

// PutResult adds a file's result to the result cache.
func (b *Batch) PutResult(key record.FileKey, result *record.Result) {
	b.put(results, fileKey(key), flagIf(result.Metadata.Partial != "", flagPartial), toJSON(result))
}

// PutAnswer adds an answer to the answer cache, under its question's digest.
func (b *Batch) PutAnswer(key record.Key, answer *record.Answer) {
	b.put(answers, key[:], 0, toJSON(answer))
}

// Sources returns the decoded text for each hash, or nil where it is absent or damaged.
func (db *DB) Sources(hashes []record.Hash) ([]*string, error) {
	keys := mapped(hashes, func(hash record.Hash) []byte { return hash[:] })
	return loadWith(db, sources, keys, func(v value) *string {
		if content := v.content(); content != nil {
			return new(string(content))
		}
		return nil
	})
}

// Source returns the decoded text of the file whose bytes have this hash.
func (db *DB) Source(hash record.Hash) (string, error) {
	found, err := db.Sources([]record.Hash{hash})
	if err != nil {
		return "", err
	}
	if found[0] == nil {
		return "", db.notFound("source %s", hash)
	}
	return *found[0], nil
}

// Outlines returns the outline for each key, or nil where it is absent or damaged.
func (db *DB) Outlines(keys []record.FileKey) ([]*record.Outline, error) {
	return load[record.Outline](db, outlines, mapped(keys, fileKey))
}

// Outline returns the outline stored under key.
func (db *DB) Outline(key record.FileKey) (*record.Outline, error) {
	found, err := db.Outlines([]record.FileKey{key})
	if err != nil {
		return nil, err
	}
	if found[0] == nil {
		return nil, db.notFound("outline of %s", key.Hash)
	}
	return found[0], nil
}

// HasOutlines reports for each key whether an undamaged outline is stored.
func (db *DB) HasOutlines(keys []record.FileKey) ([]bool, error) {
	stored := make([]bool, len(keys))
	err := db.visit(outlines, mapped(keys, fileKey), func(i int, _ value) { stored[i] = true })
	return stored, err
}

// Results returns the result for each key, or nil where it is absent or damaged.
func (db *DB) Results(keys []record.FileKey) ([]*record.Result, error) {
	return load[record.Result](db, results, mapped(keys, fileKey))
}

// Answers returns the answer for each key, or nil where it is absent or damaged.
func (db *DB) Answers(keys []record.Key) ([]*record.Answer, error) {
	return load[record.Answer](db, answers, mapped(keys, plainKey))
}

// A Presence is what can be told of a result without decompressing it.
type Presence struct {
	Found   bool // The result is there, and its checksum is right.
	Partial bool // Its Metadata.Partial is set.
}

// Probe returns the presence of each key's result. It is much cheaper than Results.
func (db *DB) Probe(keys []record.FileKey) ([]Presence, error) {
	presences := make([]Presence, len(keys))
	err := db.visit(results, mapped(keys, fileKey), func(i int, v value) {
		presences[i] = Presence{Found: true, Partial: v.isPartial()}
	})
	return presences, err
}

// An Analysis is all that is stored of one file. What is absent or damaged is nil.
type Analysis struct {
	Text    []byte
	Outline *record.Outline
	Result  *record.Result
}

// Analyses returns the analysis of each entry.
func (db *DB) Analyses(entries []record.Entry) ([]Analysis, error) {
	texts, err := db.contents(sources, mapped(entries, func(e record.Entry) []byte { return e.Hash[:] }))
	if err != nil {
		return nil, err
	}
	parsed, err := db.Outlines(mapped(entries, func(e record.Entry) record.FileKey { return e.OutlineKey() }))
	if err != nil {
		return nil, err
	}
	found, err := db.Results(mapped(entries, func(e record.Entry) record.FileKey { return e.ResultKey() }))
	analyses := make([]Analysis, len(found))
	for i := range analyses {
		analyses[i] = Analysis{Text: texts[i], Outline: parsed[i], Result: found[i]}
	}
	return analyses, err
}
