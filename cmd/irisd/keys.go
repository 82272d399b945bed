package main

import (
	"slices"
	"strings"

	"irisd/internal/config"
	"irisd/llm"
)

// apiKey returns the environment's key for a model's server, or "".
func (a *app) apiKey(model llm.Config) string { return model.KeyFrom(a.getenv) }

// sharesKey reports whether a key that was named for one model may be sent for
// another: the server must be the same, and so must the provider if both have one.
func sharesKey(named, other llm.Config) bool {
	if strings.TrimRight(named.BaseURL, "/") != strings.TrimRight(other.BaseURL, "/") {
		return false
	}
	return named.Provider() == other.Provider() || named.Provider() == "" || other.Provider() == ""
}

// secrets returns every key that the environment and the configuration file
// lead to, whichever server it is for.
func (a *app) secrets() []string {
	variables := append(llm.ProviderVariables(), "IRIS_API_KEY", a.getenv("IRISD_API_KEY_ENV"))
	// A file that cannot be read has stopped the command already.
	if file, err := a.readConfig(false); err == nil {
		for _, table := range slices.Concat([]*config.File{file}, file.Tables["repository"], file.Tables["playground"]) {
			variables = append(variables, table.Values["api_key_env"]...)
		}
	}
	var keys []string
	for _, variable := range variables {
		if key := strings.TrimSpace(a.getenv(strings.TrimSpace(variable))); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
