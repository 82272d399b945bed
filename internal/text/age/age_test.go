package age

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{"0s": 0, "90m": 90 * time.Minute, "12h": 12 * time.Hour, "7d": 7 * day, "9999w": 9999 * 7 * day} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "d", "7", "-1d", "+1d", "1.5h", "1_0d", "10000w", "1y", "1D", " 1d"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %v", text, got)
		}
	}
}
