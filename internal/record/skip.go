package record

// A scan stores only the words of its reason for skipping a file. Those that
// other packages must tell apart are therefore part of the format, and are read here.

import (
	"slices"
	"strings"
)

// NotIncluded is the reason for a file that a list to include leaves out.
const NotIncluded = "matches no include pattern"

const excludedBy = "excluded by the pattern "

// ExcludedBy returns the reason for a file that a pattern leaves out.
func ExcludedBy(pattern string) string { return excludedBy + pattern }

// ExcludingPattern returns the pattern that left the file out, if one did.
func (e *Entry) ExcludingPattern() (pattern string, excluded bool) {
	return strings.CutPrefix(e.Skipped, excludedBy)
}

// IsRuledOut reports whether a list to include or to exclude left the file out.
func (e *Entry) IsRuledOut() bool {
	return e.Skipped == NotIncluded || strings.HasPrefix(e.Skipped, excludedBy)
}

// IsUnsupported reports whether a release that read only code skipped the file for its kind.
func (e *Entry) IsUnsupported() bool {
	return strings.HasPrefix(e.Skipped, "unsupported language") || strings.HasPrefix(e.Skipped, "not source in a supported language")
}

var passedOver = []string{
	"nested repository", "submodule", "unreadable folder", "vendored code", "virtual environment", "generated", "minified",
}

// IsPassedOver reports whether the entry was skipped as something that the user may
// still scan, by naming it or by including generated code.
func (e *Entry) IsPassedOver() bool {
	return slices.ContainsFunc(passedOver, func(start string) bool { return strings.HasPrefix(e.Skipped, start) })
}
