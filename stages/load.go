package stages

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/decode"
	"irisd/stages/outline"
)

const (
	maxFileSize = 10 << 20
	// headSize is how much of a file is read to tell its language.
	headSize = 16 << 10
)

var errTooLarge = record.Skip(fmt.Sprintf("larger than the limit of %d MiB", maxFileSize>>20))

// A Reader returns at most limit bytes from the start of a file.
type Reader func(limit int) ([]byte, error)

// An Identity is what the result cache knows a file by.
type Identity struct {
	Hash     record.Hash
	Language *outline.Language
}

// A Source is a file's identity and its text, with no secret masked yet.
type Source struct {
	Identity
	Text string
}

// Load reads and hashes the file at a slash-separated path, unless its name or
// size rules it out. Generated, minified and vendored code is taken only on
// request. Every error is a record.Skip.
func Load(name string, size int64, read Reader, generated bool) (*Source, error) {
	if reason := role.Vendored(name); reason != "" && !generated {
		return nil, record.Skip(reason)
	}
	var readErr error
	language := outline.Detect(name, func() string {
		var head []byte
		head, readErr = read(headSize)
		text, _, _ := decode.Text(head) // Binary data gives no text, and so no language.
		return text
	})
	switch {
	case readErr != nil:
		return nil, unreadable(readErr)
	case language == nil:
		return nil, record.Skip(unsupported(strings.ToLower(path.Ext(name))))
	case size > maxFileSize:
		return nil, errTooLarge
	}

	raw, err := ReadAll(read)
	if err != nil {
		return nil, err
	}
	text, _, err := decode.Text(raw)
	if err != nil {
		return nil, record.Skip(err.Error())
	}
	if !generated {
		if reason := role.Generated(text); reason != "" {
			return nil, record.Skip(reason)
		}
	}
	return &Source{Identity: Identity{Hash: record.HashOf(raw), Language: language}, Text: text}, nil
}

// ReadAll reads a whole file, up to the limit. Every error is a record.Skip.
func ReadAll(read Reader) ([]byte, error) {
	raw, err := read(maxFileSize + 1)
	if err != nil {
		return nil, unreadable(err)
	}
	if len(raw) > maxFileSize {
		return nil, errTooLarge
	}
	return raw, nil
}

func unreadable(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // The outer errors only repeat the path.
	}
	return record.Skip("cannot be read: " + err.Error())
}
