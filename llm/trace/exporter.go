package trace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxQueuedBytes = 64 << 20
	maxBatchBytes  = 2 << 20
	maxAttempts    = 3
	firstPause     = 200 * time.Millisecond
	exportTimeout  = 10 * time.Second // for one attempt, and for all that is left at the end
)

// An exporter posts spans to an OTLP endpoint, as protobuf, in the background.
type exporter struct {
	url    string
	shown  string // the scheme and host, since the rest may hold a token
	client *http.Client
	wake   chan struct{}
	done   chan struct{}
	cancel context.CancelFunc

	mu     sync.Mutex
	queue  [][]byte // export requests of one span each
	queued int      // bytes
	lost   losses
}

func newExporter(endpoint string) (*exporter, error) {
	// Neither the URL nor the parser's error is shown: both may hold a password.
	u, err := url.Parse(endpoint)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, errors.New("the trace endpoint is not a valid http or https URL; write it like http://localhost:6006")
	}
	if strings.Trim(u.Path, "/") == "" {
		u.Path = "/v1/traces"
	}
	ctx, cancel := context.WithCancel(context.Background())
	e := &exporter{
		url: u.String(), shown: u.Scheme + "://" + u.Host,
		client: &http.Client{
			Timeout: exportTimeout,
			// Prompts go to the server that the user named, and to no other.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		wake: make(chan struct{}, 1), done: make(chan struct{}), cancel: cancel,
	}
	go e.run(ctx)
	return e, nil
}

func (e *exporter) add(s *span) {
	request := encodeProto(s)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.queued+len(request) > maxQueuedBytes {
		e.lost.add(1, errors.New("it takes them too slowly"))
		return
	}
	e.queue = append(e.queue, request)
	e.queued += len(request)
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

func (e *exporter) close() error {
	close(e.wake)
	defer e.cancel()
	defer time.AfterFunc(exportTimeout, e.cancel).Stop()
	<-e.done
	return e.lost.report(e.shown, "check that it takes OTLP over HTTP, or trace to a file")
}

func (e *exporter) run(ctx context.Context) {
	defer close(e.done)
	for range e.wake {
		for batch, spans := e.take(); spans > 0; batch, spans = e.take() {
			if lost, err := e.deliver(ctx, batch, spans); err != nil {
				e.mu.Lock()
				e.lost.add(lost, err)
				e.mu.Unlock()
			}
		}
	}
}

// take removes the oldest requests from the queue, and joins them. Protobuf reads
// several requests in a row as one.
func (e *exporter) take() (batch []byte, spans int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for ; spans < len(e.queue) && len(batch) < maxBatchBytes; spans++ {
		batch = append(batch, e.queue[spans]...)
	}
	e.queue = slices.Delete(e.queue, 0, spans)
	e.queued -= len(batch)
	return batch, spans
}

// passingStatuses are the failures that OTLP says to retry.
var passingStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// deliver posts a batch of spans, and returns how many of them were lost.
func (e *exporter) deliver(ctx context.Context, batch []byte, spans int) (lost int, err error) {
	for attempt := 1; ; attempt++ {
		status, reply, err := e.post(ctx, batch)
		switch {
		case err != nil:
		case status/100 == 2:
			if rejected := rejectedSpans(reply); rejected > 0 {
				return int(min(rejected, int64(spans))), errors.New("it rejected them")
			}
			return 0, nil
		default:
			err = fmt.Errorf("it answered %d %s", status, http.StatusText(status))
			if !slices.Contains(passingStatuses, status) {
				return spans, err
			}
		}
		if attempt == maxAttempts {
			return spans, err
		}
		select {
		case <-ctx.Done():
			return spans, err
		case <-time.After(firstPause << (attempt - 1)):
		}
	}
}

func (e *exporter) post(ctx context.Context, batch []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(batch))
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	response, err := e.client.Do(request)
	if ctx.Err() != nil && err != nil {
		return 0, nil, errors.New("it did not answer in time")
	} else if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer response.Body.Close()
	reply, _ = io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says that the spans arrived
	return response.StatusCode, reply, nil
}

// withoutURL drops the wrapper that repeats a URL, whose query may hold a key.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
