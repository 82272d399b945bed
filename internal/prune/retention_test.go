package prune

import (
	"strings"
	"testing"
	"time"

	"irisd/internal/record"
)

const day = 24 * time.Hour

func TestParse(t *testing.T) {
	for text, want := range map[string]Rule{"all": {}, "30d": {30 * day, 0}, "50": {0, 50}, "30d,10": {30 * day, 10}, "3, 12h": {12 * time.Hour, 3}, "9999w": {9999 * 7 * day, 0}} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0", "0d", "-1", "6m", "1d,2d", "1,2", "1d,", "99999w", "all,1", "1.5d"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}

func TestDrop(t *testing.T) {
	now := time.Unix(1e9, 0)
	some := record.FileCounts{Cached: 1}
	scans := []record.Scan{
		{ID: "a", Analyst: "openai:x", Strategy: "adaptive", Files: some},
		{ID: "B", Analyst: "openai:x", Strategy: "full", Files: some},
		{ID: "C", Analyst: "openai:x", Strategy: "adaptive", Files: some},
		{ID: "d", Analyst: "openai:x", Strategy: "adaptive"}, // the model was down
		{ID: "e", Analyst: "local", Files: some},
		{ID: "F", Analyst: "local", Files: some},
		{ID: "G", Analyst: "local"},
	}
	for i := range scans {
		scans[i].Finished = now.Add(-time.Duration(len(scans)-i) * day)
	}
	for rule, want := range map[Rule]string{
		{}: "", {0, 1}: "ade", {0, 3}: "ad", {0, 99}: "", {time.Hour, 0}: "ade", {5 * day, 0}: "a", {5 * day, 1}: "a", {time.Hour, 4}: "a",
	} {
		if got := strings.Join(rule.drop(scans, now), ""); got != want {
			t.Errorf("%v drops %q, want %q", rule, got, want)
		}
	}
}

func TestAutomaticScansPushNoOthersOut(t *testing.T) {
	scans := []record.Scan{{ID: "old"}, {ID: "a"}, {ID: "b"}, {ID: "edit", Automatic: true}, {ID: "latest", Automatic: true}}
	if dropped := (Rule{Count: 2}).drop(scans, time.Now()); len(dropped) != 2 || dropped[0] != "old" || dropped[1] != "edit" {
		t.Errorf("dropped %q", dropped)
	}
}
