// Package record defines the values that pass between the stages of a scan,
// the database and the queries. It holds data and no policy.
//
// The JSON names are part of the database format.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// A Hash is the SHA-256 of a file's bytes as they were on disk.
type Hash [sha256.Size]byte

// HashOf hashes a file's bytes.
func HashOf(data []byte) Hash { return sha256.Sum256(data) }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes the hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads what MarshalText wrote.
func (h *Hash) UnmarshalText(text []byte) error { return unhex(h[:], text) }

// A Key digests everything that produced a value. The zero Key names nothing.
type Key [16]byte

// KeyOf digests parts in order. Each is prefixed with its length, so text
// cannot move from one part to the next unnoticed.
func KeyOf(parts ...string) Key {
	framed := make([]byte, 0, 512) // Most inputs fit, and so stay on the stack.
	for _, part := range parts {
		framed = binary.AppendUvarint(framed, uint64(len(part)))
		framed = append(framed, part...)
	}
	sum := sha256.Sum256(framed)
	return Key(sum[:len(Key{})])
}

// IsZero reports whether k names nothing.
func (k Key) IsZero() bool { return k == Key{} }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText writes the key in hexadecimal.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText reads what MarshalText wrote.
func (k *Key) UnmarshalText(text []byte) error { return unhex(k[:], text) }

// A FileKey is a key of the result cache. Recipe digests the versions and
// settings that were applied to the content. The file's path is no part of it.
type FileKey struct {
	Hash   Hash
	Recipe Key
}

func unhex(dst, text []byte) error {
	if len(text) != hex.EncodedLen(len(dst)) {
		return fmt.Errorf("digest %q is not %d bytes long", text, len(dst))
	}
	_, err := hex.Decode(dst, text)
	return err
}
