package llm

import (
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

func promptOf(tokens int) Request {
	return Request{Messages: []Message{{"user", strings.Repeat("abc ", tokens)}}, InputTokens: tokens}
}

func TestCutPrompt(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		server := script(t, fakellm.Response{Text: "ok", Output: 1})
		server.SetQuirks(fakellm.Quirks{Context: 2048})
		got, err := tg.client(t, server).Complete(t.Context(), promptOf(3000))
		wantError(t, err, ErrOverflow, "only 2048 of about 3000")
		if want := (tally{"", Usage{Input: 2048, Output: 1}, 1, 0}); tallyOf(got) != want {
			t.Errorf("got %+v, want %+v", tallyOf(got), want)
		}
	})
}

func TestCutDetector(t *testing.T) {
	for _, tc := range []struct {
		name  string
		calls [][2]int // tokens sent and reported
		cut   bool     // the last; no other is
	}{
		{"a full context", [][2]int{{9000, 4095}}, true},
		{"a prompt that just fits", [][2]int{{4200, 4096}}, false},
		{"an odd context, after plausible counts", [][2]int{{300, 310}, {500, 520}, {900, 880}, {9000, 3000}}, true},
		{"a tiny count", [][2]int{{300, 310}, {500, 520}, {900, 880}, {9000, 10}}, false},
		{"a constant", [][2]int{{900, 1000}, {1000, 1000}, {1100, 1000}, {9000, 1000}}, false},
		{"a constant like a context", [][2]int{{100, 1024}, {9000, 1024}}, false},
		{"a count of words", [][2]int{{1000, 450}, {2000, 800}, {3000, 1500}, {9000, 3000}}, false},
		{"a thrifty tokeniser", [][2]int{{1000, 800}, {2000, 1600}, {3000, 2400}, {9000, 5500}}, false},
	} {
		var log cutDetector
		for i, call := range tc.calls {
			if got := log.wasCut(&preparedRequest{Request: promptOf(call[0])}, call[1]); got != (tc.cut && i == len(tc.calls)-1) {
				t.Errorf("%s: %v is cut: %t", tc.name, call, got)
			}
		}
	}
}
