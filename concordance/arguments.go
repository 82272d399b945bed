package concordance

// This file checks a call against the description of its algorithm.

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/text/suggest"
)

// fits reports whether a decoded JSON value is of an argument's type.
func fits(v any, kind string) bool {
	listOf := func(kinds ...string) bool {
		list, ok := v.([]any)
		return ok && !slices.ContainsFunc(list, func(item any) bool {
			return !slices.ContainsFunc(kinds, func(k string) bool { return fits(item, k) })
		})
	}
	switch v := v.(type) {
	case string:
		return slices.Contains([]string{aString, someValues, tokenName, lineName, aResource}, kind)
	case bool:
		return kind == aBoolean || kind == someValues
	case float64:
		whole := v == math.Trunc(v) && math.Abs(v) <= 1<<53
		return kind == aNumber || kind == someNumbers || kind == someValues || kind == anInteger && whole
	case map[string]any:
		for _, values := range v {
			if kind == tokenFilter && !fits(values, valueList) {
				return false
			}
		}
		return kind == tokenFilter || kind == aResource
	}
	switch kind {
	case stringList:
		return listOf(aString)
	case integerList:
		return listOf(anInteger)
	case someNumbers:
		return listOf(aNumber)
	case valueList, someValues:
		return listOf(aString, aNumber, aBoolean)
	}
	return false
}

// A checkedCall is a call whose algorithm exists and whose arguments fit it.
type checkedCall struct {
	algorithm algorithm
	given     map[string]any // as decoded from JSON, without nulls
}

// resolve checks a call to an algorithm of one of the given types.
func resolve(call Call, types ...string) (*checkedCall, error) {
	var valid []string
	var checked checkedCall
	for _, a := range catalogue() {
		if a.Name == call.Algorithm {
			checked.algorithm = a
		}
		if slices.Contains(types, a.Type) {
			valid = append(valid, a.Name)
		}
	}
	wanted := strings.Join(types, " or ") + " algorithm"
	if checked.algorithm.Name == "" {
		return nil, unknown(wanted, call.Algorithm, valid)
	}
	if !slices.Contains(valid, call.Algorithm) {
		return nil, fmt.Errorf("%q is for %s, but this place needs one of the %ss: %s",
			call.Algorithm, checked.algorithm.Type, wanted, quoted(valid))
	}
	if err := checked.accept(call.Args); err != nil {
		return nil, fmt.Errorf("%s: %w", call.Algorithm, err)
	}
	return &checked, nil
}

func (checked *checkedCall) accept(args map[string]any) error {
	// Encoding and decoding gives a Go caller's values the types that JSON has.
	data, err := json.Marshal(args)
	if err != nil {
		return fmt.Errorf("the arguments are not JSON values: %w", err)
	}
	if err := json.Unmarshal(data, &checked.given); err != nil {
		return err
	}
	maps.DeleteFunc(checked.given, func(_ string, v any) bool { return v == nil })
	var names []string
	for _, a := range checked.algorithm.Arguments {
		names = append(names, a.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(checked.given)) {
		if !slices.Contains(names, name) {
			return unknown("argument", name, names)
		}
	}
	for _, a := range checked.algorithm.Arguments {
		switch v, given := checked.given[a.Name]; {
		case !given && a.Required:
			return fmt.Errorf("the argument %q (%s) is required", a.Name, a.Type)
		case !given:
		case !fits(v, a.Type):
			shown, _ := json.Marshal(v) // it came from JSON
			return fmt.Errorf("the argument %q cannot be %.60s; its type is: %s", a.Name, shown, a.Type)
		case a.Choices != nil && !slices.Contains(a.Choices, text(v)):
			return unknown(a.Name, text(v), a.Choices)
		}
	}
	return nil
}

// unknown is the error for a name that is not among the valid ones.
func unknown(what, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", what, name)
	}
	hint := ""
	if nearest, edits := suggest.Nearest(name, valid); edits <= max(len(name)/2, 1) {
		hint = fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return fmt.Errorf("unknown %s %q%s; valid: %s", what, name, hint, quoted(valid))
}

func quoted(names []string) string { return `"` + strings.Join(names, `", "`) + `"` }
