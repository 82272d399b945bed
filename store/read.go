package store

import (
	"bytes"
	"fmt"
	"slices"
)

// visit calls found, in no order, with the index and the value of each key that has a
// sound one. The file is locked during the call, and the value is valid only then.
func (db *DB) visit(name bucket, keys [][]byte, found func(i int, v value)) error {
	// Sorted keys share pages with their neighbours, so each page is read once.
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return bytes.Compare(keys[i], keys[j]) })
	for chunk := range slices.Chunk(order, scatteredKeys) {
		err := db.transact(reading, func(t *transaction) error {
			for _, i := range chunk {
				v, err := t.find(name, keys[i])
				if err != nil {
					return err
				}
				if v != nil {
					found(i, v)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// loadWith returns what decode makes of each key's value. It passes nil for a
// value that is absent or damaged, and decodes after the file is unlocked.
func loadWith[T any](db *DB, name bucket, keys [][]byte, decode func(value) T) ([]T, error) {
	records := make([]T, 0, len(keys))
	for chunk := range slices.Chunk(keys, chunkSize) {
		values := make([]value, len(chunk))
		if err := db.visit(name, chunk, func(i int, v value) { values[i] = slices.Clone(v) }); err != nil {
			return nil, err
		}
		for _, v := range values {
			records = append(records, decode(v))
		}
	}
	return records, nil
}

// load returns the JSON record under each key, or nil.
func load[T any](db *DB, name bucket, keys [][]byte) ([]*T, error) {
	return loadWith(db, name, keys, decode[T])
}

// contents returns the decompressed content under each key, or nil.
func (db *DB) contents(name bucket, keys [][]byte) ([][]byte, error) {
	return loadWith(db, name, keys, value.content)
}

// content returns the decompressed content under one key, or nil.
func (db *DB) content(name bucket, key []byte) ([]byte, error) {
	v, err := db.value(name, key)
	return v.content(), err
}

// value returns a copy of the value under key, or nil if it is absent or damaged.
func (db *DB) value(name bucket, key []byte) (v value, err error) {
	err = db.read(func(t *transaction) { v = slices.Clone(t.get(name, key)) })
	return v, err
}

// prefixed returns the sound items whose keys have a prefix, in order.
func (db *DB) prefixed(name bucket, prefix []byte) (items []item, err error) {
	err = db.read(func(t *transaction) {
		for key, v := range t.all(name, prefix) {
			if v.isSound(key) {
				items = append(items, item{bucket: name, key: slices.Clone(key), value: slices.Clone(v)})
			}
		}
	})
	return items, err
}

// listKeys returns, in order, the keys that are longer than a prefix and begin with it. It takes
// a few under each lock, since passing over large values makes them resident too.
func (db *DB) listKeys(name bucket, prefix []byte) (keys [][]byte, err error) {
	for last := prefix; ; last = keys[len(keys)-1] {
		full := len(keys) + scatteredKeys
		err := db.read(func(t *transaction) {
			for key := range t.after(name, last) {
				if len(keys) == full || !bytes.HasPrefix(key, prefix) {
					return
				}
				keys = append(keys, slices.Clone(key))
			}
		})
		if err != nil || len(keys) < full {
			return keys, err
		}
	}
}

// loadPrefixed returns the undamaged JSON records whose keys have a prefix.
func loadPrefixed[T any](db *DB, name bucket, prefix []byte) ([]*T, error) {
	items, err := db.prefixed(name, prefix)
	return mapped(decodeAll(items, decode[T]), func(record T) *T { return &record }), err
}

// decodeAll returns the records in items, without those that cannot be decoded.
func decodeAll[T any](items []item, decode func(value) *T) (records []T) {
	for _, it := range items {
		if decoded := decode(it.value); decoded != nil {
			records = append(records, *decoded)
		}
	}
	return records
}

// mapped returns what convert makes of each element.
func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := slices.Grow([]To(nil), len(list))
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

// notFound returns the error for a record that is absent or damaged.
func (db *DB) notFound(format string, args ...any) error {
	return explain(db.path, fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), ErrNotFound))
}
