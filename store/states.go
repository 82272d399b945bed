package store

// This file turns the states that format 1 keeps only in words into fields, so
// that no other package has to read a message.

import (
	"strings"

	"irisd/internal/record"
)

const (
	pendingPrefix     = "not analysed yet: "
	notSentPrefix     = "not sent: "
	unavailablePrefix = "the model is unavailable"
)

// failureText returns why an entry failed, with the prefix that marks it as pending.
func failureText(e *record.Entry) string {
	if e.Pending && !strings.HasPrefix(e.Failed, pendingPrefix) {
		return pendingPrefix + e.Failed
	}
	return e.Failed
}

// stopCauseOf derives the cause for a stored scan that has no "stop_cause".
func stopCauseOf(stopped string) record.StopCause {
	switch {
	case stopped == "interrupted":
		return record.Interrupted
	case strings.HasPrefix(stopped, unavailablePrefix):
		return record.ModelUnavailable
	}
	return ""
}
