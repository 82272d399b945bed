package stages

import (
	"irisd/internal/record"
	"irisd/internal/text/decode"
	"irisd/stages/outline"
)

// Parse outlines a file's bytes. Its secrets are masked first, the known ones
// too, so that the database never sees them. The encoding is empty for plain UTF-8.
func Parse(language *outline.Language, raw []byte, knownSecrets []string) (parsed *outline.File, encoding string, err error) {
	text, encoding, err := textOf(language, raw)
	if err != nil {
		return nil, "", err
	}
	parsed, err = language.Parse(language.Mask(text, knownSecrets...))
	return parsed, encoding, err
}

// textOf decodes a file's bytes, and converts them to the text that stands for
// the file. Every error is a record.Skip.
func textOf(language *outline.Language, raw []byte) (text, encoding string, err error) {
	text, encoding, err = decode.Text(raw)
	if err != nil {
		return "", "", record.Skip(err.Error())
	}
	text, err = language.Convert(text)
	return text, encoding, err
}
