package pipeline

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// A witness spares a scan reading a file. It digests the file's path and stamp
// together with what reading it found: a hash and a language, or a reason to
// skip it. If the same digest comes of the file's stamp now and its entry in the
// last snapshot, that entry still holds. So a witness is never wrong, only
// useless, and snapshots need hold nothing that a clean scan would not.

// program tells this executable from others, whose rules for languages,
// encodings and generated code may differ. A new one reads each file once more,
// which costs no analysis. It is empty if there is no telling.
var program = func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
}()

// witnessOf returns the witness that e is what reading f finds, or 0 for none.
// It must cover every option that source.Load is given.
func (r *run) witnessOf(f *file, e *record.Entry) uint64 {
	if f.stamp == "" || program == "" {
		return 0
	}
	key := record.KeyOf(program, strconv.FormatBool(r.options.Generated), f.Path, f.stamp,
		string(e.Hash[:]), e.Language, string(e.Outline[:]), e.Skipped)
	return binary.BigEndian.Uint64(key[:])
}

// recognise identifies a file without reading it, if it has a witness.
func (r *run) recognise(f *file) bool {
	old := r.previous[f.Path]
	if old == nil {
		return false
	}
	witness := r.witnessOf(f, old)
	if _, found := slices.BinarySearch(r.witnesses, witness); !found {
		return false
	}
	if f.witness = witness; old.Skipped != "" {
		f.skip(old.Skipped)
	} else {
		f.Hash, f.Language, f.Outline, f.language = old.Hash, old.Language, old.Outline, outline.Lookup(old.Outline, old.Language)
	}
	return true
}

// saveWitnesses stores the files' witnesses, unless they are the last scan's.
func (r *run) saveWitnesses() error {
	witnesses := make([]uint64, 0, len(r.files))
	for _, f := range r.files {
		if f.witness != 0 {
			witnesses = append(witnesses, f.witness)
		}
	}
	if slices.Sort(witnesses); slices.Equal(witnesses, r.witnesses) {
		return nil
	}
	return r.db.SaveWitnesses(r.tree.Root, witnesses)
}
