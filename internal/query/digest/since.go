package digest

import (
	"fmt"
	"time"

	"irisd/internal/text/age"
)

// DefaultSince is how far back a digest looks unless it is told.
const DefaultSince = "1d"

// ParseSince reads an age such as 12h, a date whose local start is meant, or a time as in RFC 3339.
func ParseSince(text string, now time.Time) (time.Time, error) {
	if back, ok := age.Parse(text); ok {
		return now.Add(-back), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		since, err := time.ParseInLocation(layout, text, time.Local)
		if err != nil {
			continue
		}
		if since.After(now) {
			return time.Time{}, fmt.Errorf("since cannot be %q, which is still to come; give an earlier time", text)
		}
		return since, nil
	}
	return time.Time{}, fmt.Errorf("since cannot be %q; give an age such as 12h, 1d or 2w, or a date such as 2026-03-27", text)
}
