package concordance

// This file describes the algorithms and their arguments.

import (
	"slices"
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

// An algorithm has only the function that its type needs. An annotation has none,
// because it is computed by the algorithm that takes it as an argument.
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
	return Description{Name: name, Type: kind, Help: help, Arguments: append([]Argument{}, arguments...)}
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
