package stages

import (
	"irisd/internal/record"
	"irisd/internal/text/decode"
	"irisd/stages/outline"
)

// Parse outlines a file's bytes. Its secrets are masked first, the known ones
// too, so that the database never sees them. The encoding is empty for plain UTF-8.
func Parse(language *outline.Language, raw []byte, knownSecrets []string) (parsed *outline.File, encoding string, err error) {
	text, encoding, err := decode.Text(raw)
	if err != nil {
		return nil, "", record.Skip(err.Error())
	}
	parsed, err = language.Parse(language.Mask(text, knownSecrets...))
	return parsed, encoding, err
}
