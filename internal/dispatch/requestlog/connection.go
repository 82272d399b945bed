package requestlog

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptrace"
	"sync/atomic"

	"irisd/internal/record"
)

// errNotSent marks the failure of a request for which no connection was made.
var errNotSent = errors.New("not sent")

// Watch calls send, which must use the context that it is given. If send fails
// before it has made a connection, Watch marks the error for SetFailure. After any
// other failure the request may have arrived.
func Watch(ctx context.Context, send func(context.Context) error) error {
	var connected atomic.Bool
	err := send(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	if err != nil && !connected.Load() {
		return fmt.Errorf("%w: %w", errNotSent, err)
	}
	return err
}

// SetFailure notes in a request's record why it failed, and whether it never left.
func SetFailure(r *record.Request, cause error) {
	r.Error = cause.Error()
	r.NotSent = errors.Is(cause, errNotSent)
}
