package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// A guard decides who may be answered. Without a key it admits any program on
// this machine, but not the requests that other sites' pages make through a browser.
type guard struct {
	// key is a digest, so that the time of a comparison does not reveal its length.
	key            *[sha256.Size]byte
	hosts, origins []string
}

func newGuard(key string, hosts, origins []string) (*guard, error) {
	g := &guard{}
	if key != "" {
		g.key = new(sha256.Sum256([]byte(key)))
	}
	for _, host := range hosts {
		u, err := url.Parse("//" + host)
		if err != nil || host == "" || u.Host != host || strings.Contains(host, "*") {
			return nil, fmt.Errorf("cannot allow the host %q; give one exact name, such as iris.example.com", host)
		}
		g.hosts = append(g.hosts, hostname(host))
	}
	for _, given := range origins {
		origin := strings.ToLower(strings.TrimSuffix(given, "/"))
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
			return nil, fmt.Errorf("cannot allow the origin %q; give one exact scheme and host, such as https://example.com or chrome-extension://ID", given)
		}
		// Browsers leave a default port out.
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		g.origins = append(g.origins, strings.TrimSuffix(origin, defaultPort))
	}
	return g, nil
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// checkHost defeats DNS rebinding, in which a page elsewhere points a name of
// its own at this server. A literal IP address cannot be rebound, so a server
// with a key answers to any.
func (g *guard) checkHost(r *http.Request) error {
	name := hostname(r.Host)
	ip, _ := netip.ParseAddr(name)
	isLocal := name == "localhost" || ip.IsLoopback()
	if isLocal || ip.IsValid() && g.key != nil || slices.Contains(g.hosts, name) {
		return nil
	}
	return refuse(http.StatusForbidden, "this server does not answer to the host %q; add it to allow_host", name)
}

// checkOrigin refuses a request that another site's page made, unless its origin
// is allowed. For an allowed origin it sets the CORS headers.
func (g *guard) checkOrigin(w http.ResponseWriter, r *http.Request) error {
	w.Header().Add("Vary", "Origin")
	origin := strings.ToLower(r.Header.Get("Origin"))
	switch host := strings.ToLower(r.Host); {
	case slices.Contains(g.origins, origin):
		w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	case origin == "http://"+host, origin == "https://"+host:
	case origin == "null":
		return refuse(http.StatusForbidden,
			"a page that has no origin, such as a file on disk, may not use this server; serve the page, and add its origin to allow_origin")
	case origin != "":
		return refuse(http.StatusForbidden,
			"the origin %[1]s may not use this server; to allow it, start irisd serve with --allow-origin %[1]s, or add it to allow_origin", origin)
	case isEmbedded(r):
		return refuse(http.StatusForbidden, "pages from elsewhere may link to this server, but not embed it")
	}
	return nil
}

// isEmbedded reports whether a page elsewhere wants the reply as an image, a
// script or a frame, for which browsers send no Origin.
func isEmbedded(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return (site == "cross-site" || site == "same-site") && !followsLink
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Origin") != "" && r.Header.Get("Access-Control-Request-Method") != ""
}

// allowPreflight answers a CORS preflight, which browsers send without the key.
// It does not allow credentials, so a page cannot use a password that the browser has saved.
func allowPreflight(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, X-Api-Key")
	w.Header().Set("Access-Control-Allow-Private-Network", "true")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

// checkKey takes the key from a program's headers, or as the password that a
// browser asks its user for.
func (g *guard) checkKey(w http.ResponseWriter, r *http.Request) error {
	if g.key == nil {
		return nil
	}
	_, password, _ := r.BasicAuth()
	offered := []string{r.Header.Get("X-Api-Key"), password}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		offered = append(offered, strings.TrimSpace(token))
	}
	for _, key := range offered {
		digest := sha256.Sum256([]byte(key))
		if subtle.ConstantTimeCompare(digest[:], g.key[:]) == 1 {
			return nil
		}
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="irisd", charset="UTF-8"`)
	return refuse(http.StatusUnauthorized, "the key is missing or wrong; send IRIS_API_KEY as x-api-key, as a Bearer token, or as the password")
}
