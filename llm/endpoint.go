package llm

// This file makes HTTP requests, and keeps credentials out of their errors.

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"irisd/internal/text/lazy"
)

const (
	dialTimeout  = 10 * time.Second
	maxBodyBytes = 16 << 20
	maxJobBytes  = 1 << 30 // of a batch's results
	maxQuoted    = 300     // code points of a server's message
	// A secret shorter than minSecret is not masked, since masking a placeholder
	// key such as "x" would make messages unreadable.
	minSecret = 4
)

var (
	versionSegment = lazy.Regexp(`/v\d+[a-z0-9]*$`)
	// apiSegments are the parts of a path that are never secret. Any other may be.
	apiSegments = []string{"v1beta", "openai", "anthropic", "gemini", "deployments", "chat", "completions", "messages", "models"}
)

// An endpoint is a server and the way to reach it, whatever its protocol.
type endpoint struct {
	// origin is the scheme and host. Only this part of the URL may be printed,
	// since some gateways take a token in the path.
	origin string
	base   string // without userinfo or query
	host   string
	header http.Header
	// roots are the URLs at which the API may be, the likeliest first. found is
	// the one that has answered.
	roots    []string
	found    atomic.Pointer[string]
	user     *url.Userinfo
	rawQuery string
	secrets  []string // longest first
	client   *http.Client
}

func newEndpoint(baseURL, key string) (*endpoint, error) {
	// Neither the URL nor the parser's error is shown: both may hold a password.
	u, err := url.Parse(baseURL)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, errors.New("the base URL is not a valid http or https URL; write it like http://localhost:11434/v1")
	}
	return &endpoint{
		origin:   u.Scheme + "://" + u.Host,
		base:     u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/"),
		host:     strings.ToLower(u.Hostname()),
		header:   http.Header{},
		user:     u.User,
		rawQuery: u.RawQuery,
		secrets:  secretsOf(u, key),
		client: &http.Client{
			Transport: &http.Transport{
				Proxy:               http.ProxyFromEnvironment,
				DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
				TLSHandshakeTimeout: dialTimeout,
				ForceAttemptHTTP2:   true,
				MaxIdleConnsPerHost: 64,
				IdleConnTimeout:     90 * time.Second,
			},
			// A prompt goes to the server that the user named, and to no other.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// secretsOf returns the strings to mask in a server's messages, longest first.
func secretsOf(u *url.URL, key string) []string {
	secrets := []string{key, u.RawQuery}
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		secrets = append(secrets, u.User.Username(), password, basic)
	}
	for _, values := range u.Query() {
		secrets = append(secrets, values...)
	}
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		_, escaped, _ := strings.Cut(parameter, "=")
		secrets = append(secrets, parameter, escaped)
	}
	for segment := range strings.SplitSeq(u.Path+"/"+u.EscapedPath(), "/") {
		if !slices.Contains(apiSegments, segment) {
			secrets = append(secrets, segment)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(s string) bool { return len(s) < minSecret })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}

// expectVersion allows for a base URL with or without its version segment.
func (e *endpoint) expectVersion(version string) {
	e.roots = []string{e.base}
	if !versionSegment().MatchString(e.base) {
		e.roots = []string{e.base + version, e.base}
	}
}

// An httpCall is one HTTP request, to a path under the API's root.
type httpCall struct {
	method, path, contentType string
	body                      []byte
	limit                     int // bytes of response
	// upload is the path of the file that a call to create a job refers to, if any.
	upload string
}

func post(path string, body []byte) httpCall {
	return httpCall{method: http.MethodPost, path: path, contentType: "application/json", body: body, limit: maxBodyBytes}
}

func get(path string) httpCall {
	return httpCall{method: http.MethodGet, path: path, limit: maxJobBytes}
}

// do returns the body of a successful response, or a *rejection for a failure
// that the server reported. It tries the next root only if the address was wrong,
// so a model never gets a request twice.
func (e *endpoint) do(ctx context.Context, c httpCall) ([]byte, error) {
	if root := e.found.Load(); root != nil {
		body, err := e.exchange(ctx, *root, c)
		if r, ok := errors.AsType[*rejection](err); ok && r.strayPage() {
			return nil, &transientError{
				cause:       fmt.Sprintf("%s sent a web page in place of a reply (%s)", e.origin, r.Error()),
				advice:      "check the server, and any proxy before it",
				unreachable: true,
				free:        !r.inSuccess,
			}
		}
		return body, err
	}
	var best *rejection
	for _, root := range e.roots {
		body, err := e.exchange(ctx, root, c)
		if err == nil {
			e.found.Store(&root)
		}
		r, ok := errors.AsType[*rejection](err)
		if !ok || !r.wrongAddress() {
			return body, err
		}
		if best == nil || best.unknownPath() && !r.unknownPath() {
			best = r
		}
	}
	return nil, best
}

func (e *endpoint) exchange(ctx context.Context, root string, c httpCall) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, c.method, root+c.path, bytes.NewReader(c.body))
	if err != nil {
		return nil, fmt.Errorf("%w: cannot address %s; check the base URL", ErrUnavailable, e.origin)
	}
	req.URL.User = e.user
	req.URL.RawQuery = e.rawQuery
	req.Header = e.header.Clone()
	if c.contentType != "" {
		req.Header.Set("Content-Type", c.contentType)
	}
	res, err := e.client.Do(req)
	if err != nil {
		return nil, e.networkError(err)
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, int64(c.limit)+1))
	if err != nil {
		return nil, e.networkError(err)
	}
	if len(body) > c.limit {
		return nil, fmt.Errorf("%s sent more than %d MiB; check the base URL", e.origin, c.limit>>20)
	}
	if r := rejectionIn(res.StatusCode, res.Header, body); r != nil {
		return nil, r
	}
	return body, nil
}

// decode makes a call whose response is JSON.
func (e *endpoint) decode(ctx context.Context, c httpCall, into any) error {
	body, err := e.do(ctx, c)
	if err != nil {
		return err
	}
	return e.unmarshal(body, into)
}

func (e *endpoint) unmarshal(body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return e.badReply(e.sanitize(err.Error()))
	}
	return nil
}

// badReply is the error for a reply that breaks the protocol.
func (e *endpoint) badReply(reason string) error {
	return &transientError{
		cause:  fmt.Sprintf("%s sent no usable reply (%s)", e.origin, reason),
		advice: "check the base URL and the server's log",
	}
}

func (e *endpoint) networkError(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the wrapper repeats the whole URL
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%w: %s does not speak HTTPS; begin the base URL with http://", ErrUnavailable, e.origin)
	}
	reason := e.sanitize(err.Error())
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w: cannot trust %s (%s); check the base URL, or install the server's certificate",
			ErrUnavailable, e.origin, reason)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &transientError{
			cause:       fmt.Sprintf("cannot reach %s (%s)", e.origin, reason),
			advice:      "check the base URL, the network and that the server is running",
			unreachable: true,
			free:        true,
		}
	}
	return &transientError{
		cause:  fmt.Sprintf("the connection to %s broke (%s)", e.origin, reason),
		advice: "check the network and the server, then try again",
	}
}

// sanitize makes a server's text safe to put in a message: one short line, with
// no secrets and no terminal control codes.
func (e *endpoint) sanitize(text string) string {
	for _, secret := range e.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxQuoted {
		return string(line[:maxQuoted]) + "…"
	}
	return strings.TrimSuffix(string(line), ".")
}
