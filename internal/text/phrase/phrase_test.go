package phrase

import "testing"

func TestClip(t *testing.T) {
	for text, want := range map[string]string{"": "", "ééé": "ééé", "éééé": "éé…"} {
		if got := Clip(text, 3); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
