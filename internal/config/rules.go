package config

import (
	"errors"
	"fmt"
)

// RulesFile is the name of a repository's own configuration file.
const RulesFile = ".irisd.toml"

// Rules are all that a repository may say about its own scan. Whoever can
// commit to it must not be able to send its code anywhere, or spend money.
type Rules struct {
	Include, Exclude         []string
	ClearNames, UnclearNames []string
}

// ParseRules reads a repository's file.
func ParseRules(name string, raw []byte) (Rules, error) {
	f, err := Parse(name, raw, []string{"include", "exclude", "clear_names", "unclear_names"})
	if _, unknown := errors.AsType[*UnknownError](err); unknown {
		err = fmt.Errorf("%w. A repository may set only include, exclude, clear_names and unclear_names", err)
	}
	if err != nil {
		return Rules{}, err
	}
	return Rules{f.Values["include"], f.Values["exclude"], f.Values["clear_names"], f.Values["unclear_names"]}, nil
}
