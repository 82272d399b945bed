package store

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A value is a header and compressed content, as stored under a key.
type value []byte

const (
	checksumSize = 4
	headerSize   = checksumSize + 1

	flagPartial byte = 1 << 0
)

// These are made on first use, since many commands need only one or none.
var (
	castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })
	compressor = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithEncoderLevel(zstd.SpeedFastest)))
	})
	dictionaryCompressor = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderDictRaw(zstdDictionaryID, []byte(zstdDictionary))))
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderDictRaw(zstdDictionaryID, []byte(zstdDictionary))))
	})
)

// must is for calls that only a mistake in this package could make fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// toJSON is for records that cannot fail to marshal.
func toJSON(record any) []byte { return must(json.Marshal(record)) }

// compress returns a value that still lacks its checksum.
func compress(flags byte, content []byte) value {
	v := make(value, headerSize, headerSize+len(content)/3)
	v[checksumSize] = flags
	return compressor().EncodeAll(content, v)
}

// withChecksum sets the checksum, which covers the key too, and returns v.
func (v value) withChecksum(key []byte) value {
	binary.BigEndian.PutUint32(v, v.checksum(key))
	return v
}

// isSound reports whether v has the right checksum for a value under key.
func (v value) isSound(key []byte) bool {
	return len(v) >= headerSize && binary.BigEndian.Uint32(v) == v.checksum(key)
}

func (v value) checksum(key []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli()), castagnoli(), v[checksumSize:])
}

func (v value) isPartial() bool { return v[checksumSize]&flagPartial != 0 }

// content decompresses v. It returns nil only if v is nil or that fails.
func (v value) content() []byte {
	if v == nil {
		return nil
	}
	content, err := decompressor().DecodeAll(v[headerSize:], []byte{})
	if err != nil {
		return nil
	}
	return content
}

// decode returns the JSON record in v, or nil if there is none.
func decode[T any](v value) *T {
	decoded := new(T)
	if v == nil || json.Unmarshal(v.content(), decoded) != nil {
		return nil
	}
	return decoded
}

// A rawString passes through JSON unharmed even if it is not UTF-8.
type rawString string

func (s rawString) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuoteToASCII(nil, string(s))
	return quoted[1 : len(quoted)-1], nil
}

func (s *rawString) UnmarshalText(text []byte) error {
	unquoted, err := strconv.Unquote(`"` + string(text) + `"`)
	*s = rawString(unquoted)
	return err
}
