package llm

import (
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	dialTimeout  = 10 * time.Second
	maxBodyBytes = 16 << 20
	maxQuoted    = 300 // code points of a server's message
	// minSecret keeps a placeholder key such as "x" from garbling messages.
	minSecret = 4
)

// An endpoint is a server and the way to reach it, whatever its protocol.
type endpoint struct {
	base    string // without credentials or query, so fit to print
	user    *url.Userinfo
	query   string
	secrets []string // longest first
	client  *http.Client
}

func newEndpoint(baseURL, key string) (*endpoint, error) {
	// Neither the URL nor the parser's error is shown: both may hold a password.
	u, err := url.Parse(baseURL)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, errors.New("the base URL is not a valid http or https URL; write it like http://localhost:11434/v1")
	}
	secrets := []string{key}
	if u.User != nil {
		password, _ := u.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		secrets = append(secrets, u.User.Username(), password, basic)
	}
	for _, values := range u.Query() {
		secrets = append(secrets, values...)
	}
	secrets = append(secrets, u.RawQuery)
	secrets = slices.DeleteFunc(secrets, func(s string) bool { return len(s) < minSecret })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })

	return &endpoint{
		base:    u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/"),
		user:    u.User,
		query:   u.RawQuery,
		secrets: secrets,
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

// A response has been read to its end.
type response struct {
	status int
	header http.Header
	body   []byte
}

// exchange sends req with the base URL's credentials and query.
func (e *endpoint) exchange(req *http.Request) (response, error) {
	req.URL.User, req.URL.RawQuery = e.user, e.query
	res, err := e.client.Do(req)
	if err != nil {
		return response{}, e.networkError(err)
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxBodyBytes+1))
	if err != nil {
		return response{}, e.networkError(err)
	}
	if len(body) > maxBodyBytes {
		return response{}, fmt.Errorf("%s sent more than %d MiB; check the base URL", e.base, maxBodyBytes>>20)
	}
	return response{res.StatusCode, res.Header, body}, nil
}

func (e *endpoint) networkError(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the wrapper repeats the whole URL
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("%w: %s does not speak HTTPS; begin the base URL with http://", ErrUnavailable, e.base)
	}
	reason := e.quote(err.Error())
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w: cannot trust %s (%s); check the base URL, or install the server's certificate",
			ErrUnavailable, e.base, reason)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &transient{
			cause:       fmt.Sprintf("cannot reach %s (%s)", e.base, reason),
			advice:      "check the base URL, the network and that the server is running",
			unreachable: true,
		}
	}
	return &transient{
		cause:  fmt.Sprintf("the connection to %s broke (%s)", e.base, reason),
		advice: "check the network and the server, then try again",
	}
}

// quote makes text from outside fit for a message: one short line, with no
// secrets and no terminal control codes.
func (e *endpoint) quote(text string) string {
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
