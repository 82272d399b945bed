package llm

// This file decides which API key a server is given, and explains what is wrong
// with a key.

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"irisd/internal/text/lazy"
)

var (
	variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// usualName matches short words in capitals. A pasted key is often a valid
	// variable name too, so an error repeats an unset variable's name only if it
	// looks like this.
	usualName = lazy.Regexp(`^[A-Z][A-Z0-9]{0,14}(_+[A-Z0-9]{1,15})*$`)
)

// ProviderVariables returns every environment variable that may hold a
// provider's key.
func ProviderVariables() []string {
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(vendors)) {
		variables = append(variables, vendors[name].keyVariables...)
	}
	return variables
}

// Provider returns the part of Model before its colon, or "" if that is no
// provider's name.
func (cfg Config) Provider() string {
	name, _, _ := strings.Cut(cfg.Model, ":")
	if _, known := vendors[name]; !known && !cfg.IsOllama() {
		return ""
	}
	return name
}

// KeyFrom returns the key that an environment has for the configured server, or
// "". A provider's own variables serve only that provider's own host.
func (cfg Config) KeyFrom(getenv func(string) string) string {
	for _, variable := range cfg.keyVariables() {
		if key := getenv(variable); key != "" {
			return key
		}
	}
	return ""
}

// keyVariables returns the variables that may hold the server's key, best first.
func (cfg Config) keyVariables() []string {
	switch {
	case cfg.KeyVariable != "":
		return []string{cfg.KeyVariable}
	case cfg.atProvider():
		return vendors[cfg.Provider()].keyVariables
	}
	return nil
}

// atProvider reports whether requests go over HTTPS to the provider's own host,
// or to a regional one below it such as eu.api.openai.com.
func (cfg Config) atProvider() bool {
	v, known := vendors[cfg.Provider()]
	if !known || cfg.BaseURL == "" {
		return known
	}
	given, err := url.Parse(cfg.BaseURL)
	if err != nil || given.Scheme != "https" {
		return false
	}
	own, _ := url.Parse(v.baseURL) // it is a constant
	host := strings.TrimSuffix(strings.ToLower(given.Host), ":443")
	return strings.HasSuffix("."+host, "."+own.Host)
}

// A credential is the key that a client sends, which may be none.
type credential struct {
	key string
	// source says where the user can change the key.
	source string
}

// A KeyVariableError is a failure that the user mends by setting
// [Config.KeyVariable]. Its text names the setting api_key_env, so that a log or
// a stored reason gives the next step too.
type KeyVariableError struct{ error }

func (e KeyVariableError) Unwrap() error { return e.error }

// credential checks the configured key.
func (cfg Config) credential() (credential, error) {
	c := credential{key: strings.TrimSpace(cfg.APIKey), source: "the variable that api_key_env names"}
	if variables := cfg.keyVariables(); len(variables) > 0 {
		c.source = variables[0]
	}
	named := cfg.KeyVariable != ""
	unset := named && c.key == ""
	switch {
	case named && !variableName().MatchString(cfg.KeyVariable), unset && !usualName().MatchString(cfg.KeyVariable):
		return c, KeyVariableError{errors.New("api_key_env does not name an environment variable that is set; " +
			"put the key in one, and give its name, such as MY_API_KEY, and not the key itself")}
	case unset:
		return c, KeyVariableError{fmt.Errorf("%w: %s is named as the API key for %s, but is unset or empty; "+
			"set %[2]s, or name another variable with api_key_env", ErrUnavailable, c.source, cfg.Model)}
	case c.key == "" && cfg.atProvider():
		return c, fmt.Errorf("%w: %s needs an API key; set %s, or give the base URL of a server that needs none", ErrUnavailable, cfg.Model, c.source)
	case strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return c, fmt.Errorf("the API key holds a line break or another stray character; set %s to the key alone", c.source)
	}
	return c, nil
}

// noKeySent is the error for a server that denies a request that had no key.
func noKeySent(server, said string) error {
	return KeyVariableError{fmt.Errorf("%w: %s denies access (%s), and no API key was sent, since a provider's key goes only to that provider; "+
		"put this server's key in an environment variable, and name it with api_key_env beside its base_url", ErrUnavailable, server, said)}
}
