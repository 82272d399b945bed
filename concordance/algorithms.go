package concordance

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/text/suggest"
)

// A Description documents an algorithm.
type Description struct {
	Name string `json:"name"`
	// Type is selecting, sorting, ranking, partitioning, clustering, labelling
	// or annotation.
	Type      string     `json:"type"`
	Help      string     `json:"help"`
	Arguments []Argument `json:"arguments"`
}

// An Argument documents one argument of an algorithm.
type Argument struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Required bool     `json:"required,omitempty"`
	Default  any      `json:"default,omitempty"`
	Choices  []string `json:"choices,omitempty"`
}

// Algorithms describes every algorithm.
func Algorithms() []Description {
	var all []Description
	for _, a := range catalogue() {
		a.Arguments = append([]Argument{}, a.Arguments...)
		all = append(all, a.Description)
	}
	return all
}

// The types of algorithm.
const (
	selecting    = "selecting"
	sorting      = "sorting"
	ranking      = "ranking"
	partitioning = "partitioning"
	clustering   = "clustering"
	labelling    = "labelling"
	annotation   = "annotation"
)

// An algorithm has the one function that its type calls for. An annotation has
// none: the algorithm that names it computes it.
type algorithm struct {
	Description
	choose func(*run) []int     // line ids, ascending
	key    func(*run) []float64 // indexed by line id
	group  func(*run) *Grouping
	label  func(*run, *Grouping)
}

func catalogue() []algorithm {
	return slices.Concat(selectors(), sorters(), rankers(), partitioners(), clusterers(), labellers(), annotations())
}

func describe(name, kind, help string, arguments ...Argument) Description {
	return Description{name, kind, help, arguments}
}

// The types of argument, as errors and help name them.
const (
	aString     = "string"
	aBoolean    = "boolean"
	anInteger   = "integer"
	aNumber     = "number"
	someNumbers = "number or list of numbers"
	someValues  = "string, number or list of them"
	stringList  = "list of strings"
	integerList = "list of integers"
	valueList   = "list of strings or numbers"
	tokenFilter = "object from token attribute to list of values"
	tokenName   = "token attribute"
	lineName    = "line attribute"
	aResource   = "name or annotation call"
)

func required(name, kind string) Argument { return Argument{Name: name, Type: kind, Required: true} }

func optional(name, kind string, fallback any) Argument {
	return Argument{Name: name, Type: kind, Default: fallback}
}

func flag(name string) Argument { return optional(name, aBoolean, false) }

// choice is an argument whose default is its first choice.
func choice(name string, choices ...string) Argument {
	return Argument{Name: name, Type: aString, Default: choices[0], Choices: choices}
}

func wordsArgument() Argument { return optional("tokens_attribute", tokenName, "word") }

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

// A request is a call whose algorithm exists and whose arguments fit it.
type request struct {
	algorithm algorithm
	given     map[string]any // as decoded from JSON, without nulls
}

// resolve checks a call to an algorithm of one of the given types.
func resolve(call Call, types ...string) (*request, error) {
	var valid []string
	var req request
	for _, a := range catalogue() {
		if a.Name == call.Algorithm {
			req.algorithm = a
		}
		if slices.Contains(types, a.Type) {
			valid = append(valid, a.Name)
		}
	}
	wanted := strings.Join(types, " or ") + " algorithm"
	if req.algorithm.Name == "" {
		return nil, unknown(wanted, call.Algorithm, valid)
	}
	if !slices.Contains(valid, call.Algorithm) {
		return nil, fmt.Errorf("%q is for %s, but this place needs one of the %ss: %s", call.Algorithm, req.algorithm.Type, wanted, quoted(valid))
	}
	if err := req.accept(call.Args); err != nil {
		return nil, fmt.Errorf("%s: %w", call.Algorithm, err)
	}
	return &req, nil
}

func (req *request) accept(args map[string]any) error {
	// A trip through JSON makes Go callers' ints and slices look like a file's.
	data, err := json.Marshal(args)
	if err != nil {
		return fmt.Errorf("the arguments are not JSON values: %w", err)
	}
	if err := json.Unmarshal(data, &req.given); err != nil {
		return err
	}
	maps.DeleteFunc(req.given, func(_ string, v any) bool { return v == nil })
	var names []string
	for _, a := range req.algorithm.Arguments {
		names = append(names, a.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(req.given)) {
		if !slices.Contains(names, name) {
			return unknown("argument", name, names)
		}
	}
	for _, a := range req.algorithm.Arguments {
		switch v, given := req.given[a.Name]; {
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
