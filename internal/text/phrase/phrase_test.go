package phrase

import "testing"

func TestClip(t *testing.T) {
	for text, want := range map[string]string{"": "", "ééé": "ééé", "éééé": "éé…"} {
		if got := Clip(text, 3); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for want, got := range map[string]string{
		"1 file": Count(1, "file"), "1,234,567 files": Count(1234567, "file"), "-123,456": Number(-123456),
		"3": Lines(3, 3), "3-9": Lines(3, 9),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
