package main

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/llm"
)

// dropForeignKey takes back an api_key_env that the environment or the file
// named for another server than the one that is to be asked.
func (a *app) dropForeignKey(flags *pflag.FlagSet, file *config.File) error {
	variable := flags.Lookup("api-key-env")
	if variable == nil || variable.Changed {
		return nil
	}
	asked := llm.Config{Model: flags.Lookup("model").Value.String(), BaseURL: flags.Lookup("base-url").Value.String()}
	inFile := func(key string) string { return strings.TrimSpace(strings.Join(file.Values[key], "")) }
	named := llm.Config{Model: inFile("model"), BaseURL: inFile("base_url")}
	if a.getenv("IRISD_API_KEY_ENV") != "" {
		named.Model = strings.TrimSpace(a.getenv("IRISD_MODEL"))
		named.BaseURL = cmp.Or(strings.TrimSpace(a.getenv("IRISD_BASE_URL")), asked.BaseURL)
	}
	if sharesKey(named, asked) {
		return nil
	}
	return variable.Value.Set("")
}
