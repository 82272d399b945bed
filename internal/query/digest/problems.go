package digest

// This file finds what went wrong, and says what to do about each.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/store"
)

// A Kind is a kind of problem.
type Kind string

// The kinds of problem.
const (
	Unreadable    Kind = "unreadable"
	FailedRun     Kind = "failed_run"
	NeverScanned  Kind = "never_scanned"
	Overdue       Kind = "overdue"
	Stopped       Kind = "stopped"
	BudgetSpent   Kind = "budget_spent"
	Stale         Kind = "stale"
	FailedReport  Kind = "failed_report"
	FailedDigest  Kind = "failed_digest"
	FailedWebhook Kind = "failed_webhook"
)

// kindOrder has the gravest first.
var kindOrder = []Kind{Unreadable, FailedRun, NeverScanned, Overdue, Stopped, BudgetSpent, Stale, FailedReport, FailedDigest, FailedWebhook}

// A Problem is something that is still wrong.
type Problem struct {
	Kind Kind `json:"kind"`
	// Name, Root and Rev are the repository's. The digest's own problems have none.
	Name string `json:"name,omitempty"`
	Root string `json:"root,omitempty"`
	Rev  string `json:"rev,omitempty"`
	// At is when it last happened, or for Overdue when the last scan began.
	At time.Time `json:"at,omitzero"`
	// Message and Next are irisd's own words, and Reason is a stored error.
	Message string `json:"message"`
	Reason  string `json:"reason,omitempty"`
	Next    string `json:"next"`
	// Files are the first few that it leaves without a current result.
	Files []string `json:"files"`
}

const (
	mostFilesInProblem = 3
	// The user may have removed the webhook or the page, so that no success will
	// ever clear its failure. A weekly schedule must still see it.
	ownFailureLife = 8 * 24 * time.Hour
)

// When writes a time as a digest's reader thinks of it.
func When(t time.Time) string { return t.Local().Format("Mon 2006-01-02 15:04") }

// ownProblems returns the failures to write or post an earlier digest.
func ownProblems(db *store.DB, options Options) ([]Problem, error) {
	problems := []Problem{}
	failures, err := db.Failures("")
	for _, f := range failures {
		if f.Last.After(options.Since) || options.Now.Sub(f.Last) < ownFailureLife {
			problems = append(problems, problemOf(f))
		}
	}
	return problems, err
}

func problemOf(f record.Failure) Problem {
	p := Problem{At: f.Last, Reason: f.Reason, Files: []string{}}
	switch f.Step {
	case record.StepWebhook:
		p.Kind = FailedWebhook
		p.Message = "The digest was not posted"
		p.Next = "Check the setting webhook, and try it with irisd digest --webhook."
	case record.StepDigest:
		p.Kind = FailedDigest
		p.Message = "The digest's page was not written"
		p.Next = "Check the disk, and the file that the setting digest names."
	case record.StepReport:
		p.Kind = FailedReport
		p.Message = "The report was not written, or old scans were not dropped,"
		p.Next = "Check the disk, and the file that the setting report names."
	default:
		p.Kind = FailedRun
		p.Message = "The run failed"
	}
	p.Message += " on " + When(f.Last)
	if f.Count > 1 {
		p.Message += fmt.Sprintf(" (%s times in a row since %s)", phrase.Number(f.Count), When(f.First))
	}
	p.Message += "."
	return p
}

func (h *history) unreadable(err error) Problem {
	return h.own(Problem{Kind: Unreadable, Message: "Its scans cannot be read.", Reason: err.Error(), Next: "Run irisd db check."})
}

// own makes a problem the repository's.
func (h *history) own(p Problem) Problem {
	p.Name = h.Name
	p.Root = h.Root
	p.Rev = h.Rev
	p.Files = append([]string{}, p.Files...)
	return p
}

// problems gives each cause once: a run that fails is not overdue as well, and
// the files that a stopped scan left are part of that problem.
func (h *history) problems() (problems []Problem) {
	hasFailedRun := false
	for _, f := range h.failures {
		p := problemOf(f)
		if p.Kind == FailedRun {
			hasFailedRun = true
			p.Next = "Mend the cause. " + h.retry()
			if len(h.scans) > 0 {
				p.Message += " Its results are from " + When(h.newest().Started) + "."
			}
		}
		if p.Kind == FailedReport && h.ByFleet {
			p.Next = "Check the workers' disks and logs."
		}
		problems = append(problems, h.own(p))
	}
	if p := h.lateness(); p != nil && !hasFailedRun {
		problems = append(problems, h.own(*p))
	}
	if p := h.unfinished(); p != nil {
		problems = append(problems, h.own(*p))
	}
	return problems
}

// retry says how to try again. It does not offer irisd scan for a scheduled
// repository, since that would use the top-level model and not the repository's own.
func (h *history) retry() string {
	switch {
	case h.ByFleet:
		return "The fleet's next night tries again, and irisd-fleet apply --now starts one."
	case h.isScheduled:
		return "Its next run tries again, as does a restart of irisd serve."
	}
	return "Run irisd scan on it as before."
}

// lastRun returns the newest scan that someone asked for, or nil. One that
// brought a work tree up to date for a query says nothing of the schedule or the model.
func (h *history) lastRun() *record.Scan {
	for i := range slices.Backward(h.scans) {
		if !h.scans[i].Automatic {
			return &h.scans[i]
		}
	}
	return nil
}

func (h *history) lateness() *Problem {
	last := h.lastRun()
	next := h.lateAdvice()
	switch {
	case !h.isScheduled:
	case last == nil:
		return &Problem{Kind: NeverScanned, Message: "It is in the schedule, but has never been scanned.", Next: next}
	case last.Started.Before(h.FreshAfter):
		return &Problem{Kind: Overdue, At: last.Started, Message: "Its scan is overdue, so its results are from " + When(last.Started) + ".", Next: next}
	}
	return nil
}

func (h *history) lateAdvice() string {
	switch {
	case h.ByFleet:
		return "Run irisd-fleet pull. If that brings nothing new, irisd-fleet status says why."
	case h.Running:
		return "A run is under way; wait for it, or see the server's log."
	}
	return "Check that irisd serve, or the job that scans it, is running."
}

// caps names the settings that may have stopped a scan.
func (h *history) caps() string {
	if h.ByFleet {
		return "max_cost or max_tokens, its own or that of [fleet]"
	}
	return "max_cost or max_tokens"
}

// unfinished reports a last run that stopped early, or the files that have no current result.
func (h *history) unfinished() *Problem {
	if len(h.scans) == 0 {
		return nil
	}
	failed := slices.DeleteFunc(slices.Clone(h.entries), func(e record.Entry) bool { return e.Failed == "" })
	last := cmp.Or(h.lastRun(), h.newest())
	p := &Problem{At: last.Finished}
	for _, e := range failed[:min(len(failed), mostFilesInProblem)] {
		p.Files = append(p.Files, e.Path)
	}
	left := "."
	if len(failed) > 0 {
		left = ", leaving " + phrase.Count(len(failed), "file") + " with a stale result or none."
	}
	on := " on " + When(last.Finished) + left
	switch {
	case strings.Contains(last.Stopped, dispatch.ErrSmallBudget.Error()):
		p.Kind = BudgetSpent
		p.Message = "The budget did not cover the next request" + on
		p.Next = "Raise " + h.caps() + "."
	case strings.Contains(last.Stopped, dispatch.ErrBudget.Error()):
		p.Kind = BudgetSpent
		p.Message = "The budget was spent" + on
		p.Next = "The next run goes on from there. To finish sooner, raise " + h.caps() + "."
	case last.StopCause == record.Interrupted:
		p.Kind = Stopped
		p.Message = "The scan was interrupted" + on
		p.Next = h.retry()
		if h.ByFleet {
			p.Next = "The fleet's next night goes on from there. To finish sooner, raise repository_timeout."
		}
	case last.Stopped != "":
		p.Kind = Stopped
		p.Message = "The scan stopped" + on
		p.Reason = last.Stopped
		p.Next = "Mend the cause. " + h.retry()
	case len(failed) > 0:
		p.Kind = Stale
		p.Message = "Analysis failed" + on
		p.Reason = failed[0].Failed
		p.Next = "The next scan tries again. Exclude a file that always fails."
	default:
		return nil
	}
	return p
}
