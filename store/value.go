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
	primedCompressor = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderDictRaw(primerID, []byte(primer))))
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderDictRaw(primerID, []byte(primer))))
	})
)

// must is for calls that only a mistake in this package could make fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pack compresses content into a value, which is not sound until it is sealed.
func pack(flags byte, content []byte) value {
	v := make(value, headerSize, headerSize+len(content)/3)
	v[checksumSize] = flags
	return compressor().EncodeAll(content, v)
}

// seal binds v to its key, and returns it.
func (v value) seal(key []byte) value {
	binary.BigEndian.PutUint32(v, v.checksum(key))
	return v
}

// sound reports whether v is, unchanged, a value that was sealed with key.
func (v value) sound(key []byte) bool {
	return len(v) >= headerSize && binary.BigEndian.Uint32(v) == v.checksum(key)
}

func (v value) checksum(key []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli()), castagnoli(), v[checksumSize:])
}

func (v value) partial() bool { return v[checksumSize]&flagPartial != 0 }

// content reports false for a nil value, or one that cannot be decompressed.
func (v value) content() ([]byte, bool) {
	if v == nil {
		return nil, false
	}
	content, err := decompressor().DecodeAll(v[headerSize:], nil)
	return content, err == nil
}

// decode returns the record in v, or nil if there is none.
func decode[T any](v value) *T {
	content, ok := v.content()
	decoded := new(T)
	if !ok || json.Unmarshal(content, decoded) != nil {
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
