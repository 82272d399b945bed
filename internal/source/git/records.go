package git

import (
	"bytes"
	"context"
)

// eachRecord is run for a listing that may be too large to hold. It calls use with each part
// of the output that ends in a NUL, and then with the rest.
func (c call) eachRecord(ctx context.Context, use func(record string), args ...string) error {
	records := &recordWriter{use: use}
	c.stdout = records
	if _, err := c.run(ctx, args...); err != nil {
		return err
	}
	use(string(records.begun))
	return nil
}

type recordWriter struct {
	use   func(record string)
	begun []byte
}

func (w *recordWriter) Write(data []byte) (int, error) {
	for rest := data; ; {
		part, after, endsRecord := bytes.Cut(rest, []byte{0})
		w.begun = append(w.begun, part...)
		if !endsRecord {
			return len(data), nil
		}
		w.use(string(w.begun))
		w.begun = w.begun[:0]
		rest = after
	}
}
