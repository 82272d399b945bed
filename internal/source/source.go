// Package source decides whether a file is code to analyse, and loads it.
package source

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"irisd/internal/decode"
	"irisd/internal/record"
	"irisd/stages/outline"
)

const (
	maxFileSize = 10 << 20
	// headSize is how much of a file is read to tell its language.
	headSize = 16 << 10
)

// A File is decoded source in a known language.
type File struct {
	Hash     record.Hash
	Language *outline.Language
	Text     string
	Encoding string // empty for plain UTF-8
}

// Load reads the file at a slash-separated path, unless its name or size rules
// it out. Generated, minified and vendored code is loaded only on request.
// Every error is a record.Skip.
func Load(name string, size int64, read func(limit int) ([]byte, error), generated bool) (*File, error) {
	if reason := decode.Vendored(name); reason != "" && !generated {
		return nil, record.Skip(reason)
	}
	var readErr error
	language := outline.Detect(name, func() string {
		var head []byte
		head, readErr = read(headSize)
		text, _, _ := decode.Text(head) // binary data is in no language
		return text
	})
	switch {
	case readErr != nil:
		return nil, unreadable(readErr)
	case language == nil:
		return nil, record.Skip(unsupported(strings.ToLower(path.Ext(name))))
	case size > maxFileSize:
		return nil, tooLarge()
	}

	raw, err := read(maxFileSize + 1)
	if err != nil {
		return nil, unreadable(err)
	} else if len(raw) > maxFileSize {
		return nil, tooLarge()
	}
	text, encoding, err := decode.Text(raw)
	if err != nil {
		return nil, record.Skip(err.Error())
	}
	if !generated {
		if reason := decode.Generated(text); reason != "" {
			return nil, record.Skip(reason)
		}
	}
	return &File{Hash: record.HashOf(raw), Language: language, Text: text, Encoding: encoding}, nil
}

func tooLarge() error {
	return record.Skip(fmt.Sprintf("larger than the limit of %d MiB", maxFileSize>>20))
}

func unreadable(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the entry has the path already
	}
	return record.Skip("cannot be read: " + err.Error())
}
