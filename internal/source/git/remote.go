package git

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"irisd/internal/text/lazy"
)

// These errors quote nothing, since any part of a bad URL may be a secret.
var (
	errMalformed = errors.New("it is no existing path, and no URL that git can be given; " +
		"write scheme://host/path or user@host:path, and percent-encode any / ? # @ or % in a password, and any @ in a path")
	errTransport = errors.New("its transport is not allowed; use an https, http, ssh, git or file URL")
)

// defaultPorts has every scheme that is allowed.
var defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418", "file": ""}

var (
	// urlLike is generous, so that a mistyped URL is not printed as a path. One
	// letter before a colon is a drive.
	urlLike      = lazy.Regexp(`(?s)^[^/\\]{2,}:|://|:.*@|^https?//`)
	helperPrefix = lazy.Regexp(`^[\w+.-]+::`)
	scpLike      = lazy.Regexp(`^(?:([^@:/]+)@)?(\[[^\]/]+\]|[^@:/]+):([^-@?#][^@?#]*)$`)
	validHost    = lazy.Regexp(`^(?:[\pL\d_][\pL\d_.-]*|\[[[:xdigit:]:.]+\])(?::\d+)?$`)
	quotedSecret = lazy.Regexp(`(://)[^/\s]*@|\?[^\s']+`)
)

// A Remote is a git URL, taken apart so that its credentials stay out of sight.
type Remote struct {
	name    string
	address string  // what git is given
	url     url.URL // what the user gave
}

// LooksLikeURL reports whether text is meant as a URL, even as one that
// ParseRemote refuses.
func LooksLikeURL(text string) bool { return urlLike().MatchString(text) }

// ParseRemote accepts https, http, ssh, git and file URLs, and ssh's short form
// user@host:path. The result's Name may be printed even when there is an error.
func ParseRemote(text string) (Remote, error) {
	if helperPrefix().MatchString(text) {
		return Remote{name: "(refused URL)"}, errTransport
	}
	u, short := splitURL(text)
	if u == nil {
		return Remote{name: "(malformed URL)"}, errMalformed
	}
	r := Remote{name: nameOf(u), address: addressOf(*u), url: *u}
	if short {
		r.address = text // its path starts at the home folder, unlike a URL's
	}
	if _, allowed := defaultPorts[u.Scheme]; !allowed {
		return Remote{name: r.name}, errTransport
	}
	return r, nil
}

// Name is the URL without user, password, query, fragment, default port and
// final slash, and with its scheme and host in lower case.
func (r Remote) Name() string { return r.name }

// splitURL returns nil if text is malformed.
func splitURL(text string) (u *url.URL, short bool) {
	if _, rest, long := strings.Cut(text, "://"); long {
		var err error
		u, err = url.Parse(text)
		if err != nil {
			return nil, false
		}
		// An @ after the host may end a password that has a slash in it.
		if end := strings.IndexAny(rest, "/?#"); end >= 0 && strings.Contains(rest[end:], "@") && u.Scheme != "file" {
			return nil, false
		}
	} else if m := scpLike().FindStringSubmatch(text); m != nil && !isMistypedScheme(m[2], m[3]) {
		u = &url.URL{Scheme: "ssh", User: url.User(m[1]), Host: m[2], Path: "/" + strings.TrimPrefix(m[3], "/")}
		short = true
	} else {
		return nil, false
	}
	if u.Scheme == "git+ssh" || u.Scheme == "ssh+git" {
		u.Scheme = "ssh"
	}
	if !isSound(u) {
		return nil, false
	}
	return u, short
}

func isMistypedScheme(host, path string) bool {
	_, isScheme := defaultPorts[strings.ToLower(host)]
	return isScheme && path[0] == '/'
}

// isSound reports whether no part of u could pass for an option of ssh's, or
// for a second line in a credential helper's answer.
func isSound(u *url.URL) bool {
	user := u.User.Username()
	password, _ := u.User.Password()
	switch {
	case u.Scheme == "" || u.Opaque != "" || strings.ContainsFunc(user+password+u.Path, unicode.IsControl):
		return false
	case u.Scheme == "file":
		return u.Path != "" && (u.Host == "" || strings.EqualFold(u.Host, "localhost"))
	case u.Scheme == "ssh" && strings.HasPrefix(user, "-"):
		return false
	}
	return validHost().MatchString(u.Host)
}

func nameOf(u *url.URL) string {
	name := url.URL{Scheme: u.Scheme, Path: strings.TrimRight(u.Path, "/")}
	if u.Scheme != "file" {
		name.Host = strings.TrimSuffix(strings.ToLower(u.Host), ":"+defaultPorts[u.Scheme])
	} else if name.Path == "" {
		name.Path = "/"
	}
	return strings.ReplaceAll(name.String(), "@", "%40") // so that it can be parsed again
}

// addressOf keeps what git can be told in no other way: ssh's user name, and
// the query of an HTTP URL.
func addressOf(u url.URL) string {
	user := u.User.Username()
	u.User = nil
	u.Fragment = ""
	if u.Scheme == "ssh" && user != "" {
		u.User = url.User(user)
	}
	if !isHTTP(u.Scheme) {
		u.RawQuery = ""
		u.ForceQuery = false
	}
	return u.String()
}

func isHTTP(scheme string) bool { return scheme == "https" || scheme == "http" }

// scrub makes one line of git's complaints, less the credentials that git or a
// server may have repeated.
func (r Remote) scrub(stderr string) string {
	password, _ := r.url.User.Password()
	secrets := []string{password}
	if isHTTP(r.url.Scheme) {
		secrets = append(secrets, r.url.User.Username()) // which may be a token
	}
	for field := range strings.SplitSeq(r.url.RawQuery, "&") {
		value := field[strings.IndexByte(field, '=')+1:]
		decoded, _ := url.QueryUnescape(value)
		secrets = append(secrets, value, decoded)
	}
	// One secret may be part of another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })

	text := quotedSecret().ReplaceAllString(stderr, "$1")
	for _, secret := range secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, "***", url.QueryEscape(secret), "***").Replace(text)
		}
	}
	const longest = 500
	text, _, _ = strings.Cut(text, "\n\n") // general advice follows
	text = strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || unicode.IsControl(c) }), " ")
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
