package git

import (
	"slices"
	"testing"
)

func TestRecordsMaySpanWrites(t *testing.T) {
	const output = "one\x00\x00two\nlines\x00rest"
	for size := 1; size <= len(output); size++ {
		var got []string
		w := &recordWriter{use: func(record string) { got = append(got, record) }}
		for chunk := range slices.Chunk([]byte(output), size) {
			if n, err := w.Write(chunk); n != len(chunk) || err != nil {
				t.Fatalf("wrote %d of %d bytes: %v", n, len(chunk), err)
			}
		}
		if !slices.Equal(got, []string{"one", "", "two\nlines"}) || string(w.begun) != "rest" {
			t.Errorf("writes of %d bytes give %q, and leave %q", size, got, w.begun)
		}
	}
}
