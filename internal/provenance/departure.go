package provenance

import (
	"context"
	"fmt"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"irisd/internal/record"
)

// notSent begins the Error of a request for which no connection was ever made.
const notSent = "not sent: "

// Watch calls send, and marks its error if it made no connection under the
// context that it was given. After any other failure a request may have arrived.
func Watch(ctx context.Context, send func(context.Context) error) error {
	var connected atomic.Bool
	err := send(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	if err != nil && !connected.Load() {
		return fmt.Errorf(notSent+"%w", err)
	}
	return err
}

func mayHaveLeft(r *record.Request) bool { return !strings.HasPrefix(r.Error, notSent) }
