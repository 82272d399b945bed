package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// A Writer records calls as OpenInference spans. It is safe for concurrent use.
type Writer struct {
	secrets []string

	mu     sync.Mutex
	sink   sink
	closed bool
}

// A sink takes spans one at a time, and tells of its failures at the end.
type sink interface {
	add(*span)
	close() error
}

// NewWriter returns a writer, which must be closed. A destination that begins
// with http:// or https:// is an OTLP endpoint, to which /v1/traces is added if
// it has no path. Any other is a file of JSON Lines, which is appended to, or
// created with mode 0600.
//
// Whatever looks like a key or a password is masked in spans, and so are the
// given secrets, whatever they look like.
func NewWriter(destination string, secrets ...string) (*Writer, error) {
	w := &Writer{secrets: secrets}
	var err error
	if strings.Contains(destination, "://") {
		w.sink, err = newExporter(destination)
	} else {
		w.sink, err = openFile(destination)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// Write records a call, and never waits for the network. Its schema is the one
// that was sent, in the dialect of its provider and form. After Close, Write
// does nothing.
func (w *Writer) Write(c Call) {
	s := c.masked(w.secrets).span()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.sink.add(s)
	}
}

// Close delivers the spans that are waiting, for ten seconds at most, and says
// how many were lost, and why.
func (w *Writer) Close() error {
	w.mu.Lock()
	again := w.closed
	w.closed = true
	w.mu.Unlock()
	if again {
		return nil
	}
	return w.sink.close()
}

// losses counts the spans that a sink could not deliver.
type losses struct {
	spans int
	first error
}

func (l *losses) add(spans int, cause error) {
	l.spans += spans
	l.first = cmp.Or(l.first, cause)
}

func (l *losses) report(destination, advice string) error {
	if l.first == nil {
		return nil
	}
	return fmt.Errorf("%d of the trace's spans did not reach %s (%w); %s", l.spans, destination, l.first, advice)
}

type fileSink struct {
	file *os.File
	lost losses
}

func openFile(path string) (*fileSink, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write the trace (%w); name a file in a folder that exists, or an http or https URL", err)
	}
	return &fileSink{file: file}, nil
}

// add writes a line at once, so that processes can share a file and a kill
// loses no finished call.
func (f *fileSink) add(s *span) {
	if _, err := f.file.Write(encodeJSON(s)); err != nil {
		f.lost.add(1, err)
	}
}

func (f *fileSink) close() error {
	// An empty file is no trace, so one without calls gets an export request with no span.
	if info, err := f.file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		_, _ = f.file.Write(encodeJSON()) // no span is lost if this fails
	}
	return errors.Join(f.lost.report(f.file.Name(), "check the disk"), f.file.Close())
}
