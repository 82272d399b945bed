package commitlog

import (
	"fmt"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/source/git"
)

const knownSecret = "open sesame"

type fixture struct {
	*testing.T
	dir string
	log Log
}

func newFixture(t *testing.T) *fixture {
	gittest.Isolate(t)
	f := &fixture{T: t, dir: t.TempDir()}
	gittest.Commit(t, f.dir, map[string]string{"a.go": "package a\n"})
	return f
}

// night makes a commit for each subject, extends the log, and returns its tip.
func (f *fixture) night(subjects ...string) string {
	for _, subject := range subjects {
		gittest.Write(f, f.dir, map[string]string{"a.go": "// " + subject})
		gittest.Run(f, f.dir, "commit", "-qam", subject)
	}
	repository, err := git.Find(f.Context(), f.dir)
	if err != nil {
		f.Fatal(err)
	}
	f.log, err = f.log.Extend(f.Context(), repository, gittest.Run(f, f.dir, "rev-parse", "HEAD"), knownSecret)
	if err != nil {
		f.Fatal(err)
	}
	return f.log.Tip
}

func (f *fixture) want(from, to, want string) {
	f.Helper()
	commits, _, isKnown := f.log.Between(from, to)
	got := "unknown"
	if isKnown {
		var subjects []string
		for _, c := range commits {
			subjects = append(subjects, c.Subject)
		}
		got = strings.Join(subjects, " ")
	}
	if got != want {
		f.Errorf("the commits are %q, want %q", got, want)
	}
}

func TestSpansJoinUntilHistoryIsRewritten(t *testing.T) {
	f := newFixture(t)
	first := f.night()
	second := f.night("one", "two")
	f.night()
	third := f.night("three")
	f.want(first, third, "three two one")
	f.want(first, second, "two one")
	f.want(second, third, "three")
	f.want(third, first, "unknown")
	f.want("another", third, "unknown")

	gittest.Run(t, f.dir, "reset", "-q", "--hard", second)
	rewritten := f.night("other")
	f.want(third, rewritten, "other")
	f.want(first, rewritten, "unknown")

	gone := strings.Repeat("1", len(first))
	f.log.Tip = gone
	again := f.night("four")
	f.want(gone, again, "unknown")
	f.want(again, f.night("five"), "five")
}

func TestCommitsThatComeBackAreNotNew(t *testing.T) {
	f := newFixture(t)
	first := f.night()
	second := f.night("one")
	gittest.Run(t, f.dir, "reset", "-q", "--hard", first)
	f.night()
	gittest.Run(t, f.dir, "reset", "-q", "--hard", second)
	third := f.night("two")
	f.want(second, third, "unknown")
	f.want(first, third, "two one")
}

func TestALogOutlastsAFailureOfGit(t *testing.T) {
	f := newFixture(t)
	first := f.night()
	f.night("one")

	kept, err := f.log.Extend(t.Context(), git.AtTop(t.TempDir()), first)
	if err == nil {
		t.Error("a folder with no repository gave no error")
	}
	f.log = kept
	f.want(first, f.night("two"), "two one")
}

func TestSubjectsAreMasked(t *testing.T) {
	f := newFixture(t)
	first := f.night()
	f.want(first, f.night("Use ghp_"+strings.Repeat("aB3dE5", 6), "Say "+knownSecret), "Say REDACTED Use REDACTED")
}

func TestALogAndItsAnswersAreBounded(t *testing.T) {
	for _, c := range []struct{ commitsInSpan, wantSpans int }{{1, mostSpans}, {MostInSpan * 2 / 3, 4}} {
		f := newFixture(t)
		to := f.night()
		for i := range mostSpans {
			f.log.Spans = append(f.log.Spans, Span{From: fmt.Sprint(i), To: to, Commits: make([]Commit, c.commitsInSpan)})
			to = fmt.Sprint(i)
		}
		tip := f.night("one")
		commits, hasMore, _ := f.log.Between("1", tip)
		total := 1 + 2*c.commitsInSpan
		if len(f.log.Spans) != c.wantSpans || len(commits) != min(total, MostInSpan) || hasMore != (total > MostInSpan) {
			t.Errorf("with %d in a span, %d spans give %d commits (more: %v)", c.commitsInSpan, len(f.log.Spans), len(commits), hasMore)
		}
	}
}
