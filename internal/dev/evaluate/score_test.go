package main

import (
	"math"
	"testing"

	"irisd/internal/record"
)

func isNear(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestAdjustedRandIndex(t *testing.T) {
	for _, test := range []struct {
		name string
		a, b []int
		want float64
	}{
		{"renamed", []int{0, 0, 1, 1}, []int{7, 7, 3, 3}, 1},
		{"one group", []int{0, 0, 1, 1}, []int{0, 0, 0, 0}, 0},
		{"all apart", []int{0, 0, 1, 1}, []int{0, 1, 2, 3}, 0},
		{"crossed", []int{0, 0, 1, 1}, []int{0, 1, 0, 1}, -0.5},
		{"one split", []int{0, 0, 1, 1}, []int{0, 0, 1, 2}, 4.0 / 7},
		{"halves and thirds", []int{0, 0, 0, 1, 1, 1}, []int{0, 0, 1, 1, 2, 2}, 8.0 / 33},
	} {
		if ab, ba := adjustedRandIndex(test.a, test.b), adjustedRandIndex(test.b, test.a); !isNear(ab, test.want) || !isNear(ba, test.want) {
			t.Errorf("%s: got %v, and %v when swapped, want %v", test.name, ab, ba, test.want)
		}
	}
}

func TestScoreGoesByTheLinesOfNames(t *testing.T) {
	m := &merged{nameLines: []int{2, 5, 8, 11}, origins: []int{0, 1, 1, 0}}
	outer := record.Block{Ranges: []record.Range{{1, 2}, {11, 12}}}
	inner := record.Block{Ranges: []record.Range{{4, 9}}}
	if got := m.score([]record.Block{outer, inner}); !isNear(got, 1) {
		t.Errorf("the right blocks score %v, want 1", got)
	}
	if got := m.score([]record.Block{outer}); !isNear(got, 4.0/7) {
		t.Errorf("with two pieces in no block the score is %v, want 4/7", got)
	}
}

func TestBaselineCutsIntoQuarters(t *testing.T) {
	if got := (&merged{origins: []int{3, 3, 0, 0, 2, 2, 1, 1}}).baseline(); !isNear(got, 1) {
		t.Errorf("got %v, want 1", got)
	}
}

func TestMeanAndError(t *testing.T) {
	if mean, standardError := meanAndError([]float64{0, 0, 0, 1}); !isNear(mean, 0.25) || !isNear(standardError, 0.25) {
		t.Errorf("got %v ± %v, want 0.25 ± 0.25", mean, standardError)
	}
}
