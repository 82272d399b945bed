package store

// This file takes in the content of another database. merge_history.go takes in
// the scans and the other records that point to it.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"slices"

	"irisd/internal/record"
)

// Merged is what Merge took in, and what it left out.
type Merged struct {
	Added Counts `json:"added"`
	// Damaged counts the records that are damaged in the other file. Incomplete counts
	// the results, scans and concordances that need a record which neither file has.
	Damaged    Counts `json:"damaged"`
	Incomplete Counts `json:"incomplete"`
	// NamesTaken lists the saved concordances whose names are in use here.
	NamesTaken []string `json:"names_taken"`
}

// A merger takes the records of theirs into ours.
type merger struct {
	Merged
	ours, theirs *DB
	// seen has a digest of the address of each source, outline and result of theirs that
	// is here now. It spares the folders that point to them a search for each.
	seen map[uint64]struct{}
	seed maphash.Seed
	// isWhole says of each folder that was looked at whether ours has all that is below it.
	isWhole map[record.Key]bool
	// newFolders has those that are not committed yet, each after its subfolders.
	newFolders Batch
}

func newMerger(ours *DB, path string) *merger {
	return &merger{
		Merged:  Merged{Added: Counts{}, Damaged: Counts{}, Incomplete: Counts{}, NamesTaken: []string{}},
		ours:    ours,
		theirs:  &DB{path: path, timeout: lockTimeout},
		seen:    map[uint64]struct{}{},
		seed:    maphash.MakeSeed(),
		isWhole: map[record.Key]bool{},
	}
}

// mergedContent lists the buckets that are taken as they are, each after those that it points to.
var mergedContent = []bucket{sources, outlines, xrefs, blobs, requests, subjects, answers, results}

// Merge takes in the database at path, which it only reads. Where both have a key, the
// value here stays unless it is damaged. It may run beside scans of either file. If it
// is stopped, the database is consistent, and calling it again finishes the work.
//
// Left out are the sides of comparisons, stat digests, jobs, the spend of HTTP callers
// and a server's digests, which are the other machine's own. So are indices and links,
// which the next query makes from the results that stand here.
func (db *DB) Merge(ctx context.Context, path string) (*Merged, error) {
	if info, err := os.Stat(path); err == nil && isFileAt(info, db.path) {
		return nil, fmt.Errorf("%s is the database itself; name another file", path)
	}
	m := newMerger(db, path)
	err := m.run(ctx)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Path == path && errors.Is(err, errDamaged) {
		return nil, fmt.Errorf("%w; give it --db %s, and then merge again", err, path)
	}
	if err != nil {
		return nil, err
	}
	return &m.Merged, nil
}

func (m *merger) run(ctx context.Context) error {
	// A scan that ends in their file from now on waits for the next merge, since
	// its content may be behind the cursor.
	histories, err := m.readHistories(ctx)
	if err != nil {
		return err
	}
	release, err := m.ours.Pin(ctx)
	if err != nil {
		return err
	}
	defer release()
	for _, name := range mergedContent {
		if err := m.eachNew(ctx, name, m.addContent); err != nil {
			return err
		}
	}
	if err := m.eachNew(ctx, folders, m.addFolders); err != nil {
		return err
	}
	for _, history := range histories {
		if err := m.addHistory(ctx, history); err != nil {
			return err
		}
	}
	if err := m.eachChunk(ctx, views, m.addConcordances); err != nil {
		return err
	}
	return m.eachNew(ctx, failures, m.addFailures)
}

// eachChunk calls use with the sound records of one of their buckets, in order and as
// many at a time as suit one commit. Their file is not locked during the call.
func (m *merger) eachChunk(ctx context.Context, name bucket, use func([]item) error) error {
	var last []byte
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		var chunk Batch
		err := m.theirs.read(func(t *transaction) {
			for key, v := range t.after(name, last) {
				if !name.accepts(key, v) {
					m.Damaged[string(name)]++
					continue
				}
				last = slices.Clone(key)
				chunk.add(item{bucket: name, key: last, value: slices.Clone(v)})
				if chunk.isFull() {
					return
				}
			}
		})
		if err == nil {
			err = use(chunk.items)
		}
		if err != nil || !chunk.isFull() {
			return err
		}
	}
}

// eachNew is like eachChunk, but only for the records that are news here.
func (m *merger) eachNew(ctx context.Context, name bucket, use func([]item) error) error {
	return m.eachChunk(ctx, name, func(chunk []item) error {
		var news []item
		err := m.ours.read(func(t *transaction) {
			for _, it := range chunk {
				if t.isNew(it) {
					news = append(news, it)
				} else {
					m.see(it)
				}
			}
		})
		if err != nil || len(news) == 0 {
			return err
		}
		return use(news)
	})
}

func (m *merger) see(it item) {
	if it.bucket == sources || it.bucket == outlines || it.bucket == results {
		m.seen[maphash.Comparable(m.seed, at(it.bucket, it.key))] = struct{}{}
	}
}

func (m *merger) hasSeen(a address) bool {
	_, found := m.seen[maphash.Comparable(m.seed, a)]
	return found
}

// isNew reports whether an item's key has no sound value, or an earlier version of it.
// A request gains its outcome, and a failure recurs. No other merged record changes.
func (t *transaction) isNew(it item) bool {
	old := t.get(it.bucket, it.key)
	return old == nil || !bytes.Equal(old, it.value) && supersedes(it.bucket, it.value, old)
}

func (t *transaction) has(a address) bool { return t.get(a.bucket, []byte(a.key)) != nil }

// addContent stores a chunk of one of the buckets in mergedContent.
func (m *merger) addContent(chunk []item) error {
	pointsTo := make([][]address, len(chunk))
	isReadable := make([]bool, len(chunk))
	for i, it := range chunk {
		pointsTo[i], isReadable[i] = references(at(it.bucket, it.key), it.value)
	}
	return m.ours.transact(writing, func(t *transaction) error {
		var batch Batch
		for i, it := range chunk {
			switch {
			case !isReadable[i]:
				m.Damaged[string(it.bucket)]++
			case !t.isNew(it): // A scan has stored it meanwhile.
			case it.bucket == subjects && !t.has(pointsTo[i][0]): // Its request was left out.
			case it.bucket == results && !t.hasSourceAndOutline(it.key):
				m.Incomplete[string(results)]++
			default:
				m.add(&batch, it)
				m.mendReferences(t, &batch, pointsTo[i])
			}
		}
		return t.apply(sortedItems(batch.items)...)
	})
}

func (m *merger) add(batch *Batch, it item) {
	batch.add(it)
	m.see(it)
	m.Added[string(it.bucket)]++
}

// mendReferences lets a paid answer or a request come in whatever it lacks, as a repair
// would: a subject is made, and any other record is noted as absent.
func (m *merger) mendReferences(t *transaction, batch *Batch, pointsTo []address) {
	slices.SortFunc(pointsTo, byAddress)
	for _, a := range slices.Compact(pointsTo) {
		switch {
		case t.has(a):
		case a.bucket == subjects:
			m.add(batch, emptyItem(a))
		default:
			batch.add(emptyItem(absenceOf(a)))
		}
	}
}

// hasSourceAndOutline reports whether a result may be stored. Without them a scan
// would find it in the result cache, and so never restore either.
func (t *transaction) hasSourceAndOutline(resultKey []byte) bool {
	hash := resultKey[:len(record.Hash{})]
	for key, v := range t.all(outlines, hash) {
		if v.isSound(key) {
			return t.get(sources, hash) != nil
		}
	}
	return false
}

// addFolders stores those of a chunk of folders that are whole, each after its subfolders.
func (m *merger) addFolders(chunk []item) error {
	for _, it := range chunk {
		if _, err := m.completeFolder(record.Key(it.key)); err != nil {
			return err
		}
	}
	return m.commitFolders()
}

// completeFolder reports whether ours has a folder and all that is below it, once
// newFolders is committed. It adds the folders that are lacking to newFolders.
func (m *merger) completeFolder(key record.Key) (bool, error) {
	if isWhole, isKnown := m.isWhole[key]; isKnown {
		return isWhole, nil
	}
	m.isWhole[key] = false
	v, err := m.ours.value(folders, key[:])
	isNew := v == nil
	if err == nil && isNew {
		v, err = m.theirs.value(folders, key[:])
	}
	children, ok := parseFolder(v.content())
	if err != nil || !ok {
		return false, err
	}
	var ofFiles []address
	for _, a := range childRefs(children) {
		if a.bucket != folders {
			ofFiles = append(ofFiles, a)
			continue
		}
		if isWhole, err := m.completeFolder(record.Key([]byte(a.key))); !isWhole || err != nil {
			return false, err
		}
	}
	if hasAll, err := m.ours.hasAll(slices.DeleteFunc(ofFiles, m.hasSeen)); !hasAll {
		return false, err
	}
	m.isWhole[key] = true
	if isNew {
		m.add(&m.newFolders, item{bucket: folders, key: key[:], value: v})
	}
	if m.newFolders.isFull() {
		return true, m.commitFolders()
	}
	return true, nil
}

func (m *merger) commitFolders() error {
	batch := m.newFolders
	m.newFolders = Batch{}
	return m.ours.Commit(&batch)
}

// completeSnapshot reports whether ours has all of a snapshot. The zero key needs nothing.
func (m *merger) completeSnapshot(snapshot record.Key) (bool, error) {
	if snapshot.IsZero() {
		return true, nil
	}
	if isWhole, err := m.completeFolder(snapshot); !isWhole || err != nil {
		return false, err
	}
	return true, m.commitFolders()
}

func (db *DB) hasAll(addresses []address) (bool, error) {
	for chunk := range slices.Chunk(addresses, chunkSize) {
		lacksOne := false
		err := db.read(func(t *transaction) {
			lacksOne = slices.ContainsFunc(chunk, func(a address) bool { return !t.has(a) })
		})
		if err != nil || lacksOne {
			return false, err
		}
	}
	return true, nil
}
