package stages

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/decode"
	"irisd/stages/outline"
)

const (
	maxFileSize = 10 << 20
	// Past these sizes a file is noted by its hash alone: a lock file, data or a log,
	// and any other text that is neither code nor a document.
	maxDataSize = 64 << 10
	maxTextSize = 512 << 10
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
	// HashOnly, if set, says why the file is only noted by its hash.
	HashOnly string
}

// Hints are what the user and the repository say about a file.
type Hints struct {
	// Generated has the file taken even if it looks generated or minified.
	Generated bool
	// Language, if irisd knows one of that name, overrules the file's name.
	Language string
}

// Load reads and hashes the file at a slash-separated path, unless its name, its
// size or its content rules it out. Every error is a record.Skip.
func Load(name string, size int64, read Reader, hints Hints) (*Source, error) {
	if role.HoldsCredentials(name) {
		return nil, record.Skip("holds credentials, so it is never read")
	}
	if size > maxFileSize {
		return nil, errTooLarge
	}
	language, err := detect(name, size, read)
	if err != nil {
		return nil, err
	}
	language = cmp.Or(outline.ByTitle(hints.Language), language)

	raw, err := ReadAll(read)
	if err != nil {
		return nil, err
	}
	id := Identity{Hash: record.HashOf(raw), Language: language}
	if reason := whyHashOnly(name, language, len(raw)); reason != "" {
		return &Source{Identity: id, HashOnly: reason}, nil
	}
	text, _, err := textOf(language, raw)
	if err != nil {
		return nil, err
	}
	if role.IsCredential(text) {
		return nil, record.Skip("holds credentials, so it is not stored")
	}
	if !hints.Generated {
		if reason := role.Generated(text); reason != "" {
			return nil, record.Skip(reason)
		}
	}
	return &Source{Identity: id, Text: text}, nil
}

// detect tells a file's language. It reads the start of the file only if that may
// tell more than the name, or may spare reading the rest: it is enough to skip an
// image, an archive or a video named .ts.
func detect(name string, size int64, read Reader) (*outline.Language, error) {
	var headErr error
	head := sync.OnceValue(func() string {
		raw, err := read(headSize)
		if err != nil {
			headErr = unreadable(err)
			return ""
		}
		// The cut may split a character, and the rest must not pass for another encoding.
		if end := bytes.LastIndexByte(raw, '\n'); len(raw) == headSize && end > 0 && utf8.Valid(raw[:end]) {
			raw = raw[:end]
		}
		text, _, err := decode.Text(raw)
		if err != nil {
			headErr = record.Skip(err.Error())
		}
		return text
	})
	language := outline.Detect(name, head)
	if language == nil && size > headSize || size > maxTextSize {
		head()
	}
	if language == nil {
		language = outline.DetectPlain(name)
	}
	return language, headErr
}

func whyHashOnly(name string, language *outline.Language, size int) string {
	switch {
	case language.Class == outline.Code:
		return ""
	case size > maxDataSize && role.IsData(name):
		return fmt.Sprintf("a lock file, data or a log of over %d KiB, noted by its hash alone", maxDataSize>>10)
	case size > maxTextSize && role.Of(name) != role.Document:
		return fmt.Sprintf("text of over %d KiB that is not outlined as code, noted by its hash alone", maxTextSize>>10)
	}
	return ""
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
