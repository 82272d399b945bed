package fleet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"

	"irisd/internal/config"
)

// These variables have the names that Temporal's own tools read.
const (
	tlsVariable         = "TEMPORAL_TLS"
	authorityVariable   = "TEMPORAL_TLS_SERVER_CA_CERT_PATH"
	certificateVariable = "TEMPORAL_TLS_CLIENT_CERT_PATH"
	privateKeyVariable  = "TEMPORAL_TLS_CLIENT_KEY_PATH"
)

const (
	// outagePatience lets a worker start while Temporal restarts, and yet fail if its address is wrong.
	outagePatience = time.Minute
	outagePause    = 3 * time.Second
)

// connect returns a client of Temporal, which the caller must close.
func (f *Fleet) connect(ctx context.Context, log *slog.Logger) (client.Client, error) {
	options := client.Options{HostPort: f.settings.Address, Namespace: f.settings.Namespace, Logger: temporallog.NewStructuredLogger(log)}
	if key := f.env.Get(config.TemporalKeyVariable); key != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(key)
	}
	if deadline, ok := ctx.Deadline(); ok {
		// The SDK would end each call after 10 seconds, and a server that has
		// just started may take longer to describe a schedule.
		options.RPCTimeout = time.Until(deadline)
	}
	var err error
	options.ConnectionOptions.TLS, err = tlsConfig(f.env)
	if err != nil {
		return nil, err
	}
	temporal, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s (%w); start it, or check address in [fleet] and the TEMPORAL_ variables", f.settings.Address, err)
	}
	return temporal, nil
}

// retryWhileDown calls work again while it finds Temporal down, for up to outagePatience.
func retryWhileDown(ctx context.Context, log *slog.Logger, work func(context.Context) error) error {
	deadline := time.Now().Add(outagePatience)
	for {
		err := work(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // The worker was told to stop, which is no failure.
		}
		if !isOutage(err) || time.Now().After(deadline) {
			return err
		}
		log.Warn("waiting for Temporal", "error", err)
		select {
		case <-time.After(outagePause):
		case <-ctx.Done():
			return nil
		}
	}
}

// isOutage tells a server that does not answer from one that refuses a key or a namespace.
func isOutage(err error) bool {
	return errors.As(err, new(*serviceerror.Unavailable)) ||
		errors.As(err, new(*serviceerror.DeadlineExceeded)) ||
		errors.Is(err, context.DeadlineExceeded)
}

// tlsConfig returns nil unless the environment asks for TLS, or holds a key or a certificate.
func tlsConfig(env config.Environment) (*tls.Config, error) {
	authority := env.Get(authorityVariable)
	certificate := env.Get(certificateVariable)
	privateKey := env.Get(privateKeyVariable)
	wanted := authority+certificate+privateKey+env.Get(config.TemporalKeyVariable) != ""
	if text := env.Get(tlsVariable); text != "" {
		asked, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be %q; it takes true or false", tlsVariable, text)
		}
		if wanted && !asked {
			return nil, fmt.Errorf("%s is false, but a key or a certificate for Temporal is set, which needs TLS; unset one or the other", tlsVariable)
		}
		wanted = asked
	}
	if !wanted {
		return nil, nil
	}
	settings := &tls.Config{}
	if authority != "" {
		pem, err := os.ReadFile(authority)
		if err != nil {
			return nil, fmt.Errorf("%w; check %s", err, authorityVariable)
		}
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate; set %s to a PEM file", authority, authorityVariable)
		}
	}
	if certificate+privateKey != "" {
		pair, err := tls.LoadX509KeyPair(certificate, privateKey)
		if err != nil {
			return nil, fmt.Errorf("%w; set both %s and %s to PEM files", err, certificateVariable, privateKeyVariable)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return settings, nil
}

// temporalError words the failure of a call to a server that could be reached.
func (f *Fleet) temporalError(err error) error {
	return fmt.Errorf("a call to Temporal failed (%w); check that the namespace %q exists at %s, and that you may use it", err, f.settings.Namespace, f.settings.Address)
}
