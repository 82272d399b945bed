package report

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/internal/source/secret"
)

// shown returns a path as the page knows it. It spells out the bytes that JSON
// cannot hold and the characters that would hide or reorder its text, and masks
// secrets. A masked name gains a short digest, so that it still names one file
// or folder, and the same one in every report.
func shown(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		if masked := secret.Mask(name); masked != name {
			names[i] = strings.Replace(masked, "REDACTED", "REDACTED-"+record.KeyOf(name).String()[:6], 1)
		}
	}
	return terminal.Safe(strings.Join(names, "/"))
}
