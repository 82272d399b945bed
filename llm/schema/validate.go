package schema

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	resourceURL = "schema://irisd/"
	matchTime   = 100 * time.Millisecond // for a pattern that needs backtracking
)

// Validate returns the ways in which an answer fails the schema, sorted by
// pointer. Text that is not JSON is one problem, and so is an answer that would
// take too long to check.
func (s *Schema) Validate(answer []byte) []Problem {
	value, err := parseJSON(answer)
	if err != nil {
		return []Problem{{Message: "the answer is not usable JSON: " + err.Error()}}
	}
	checks := budget(maxChecks + len(answer))
	if !checks.chargeFor(s.root, value) {
		return []Problem{{Message: "the answer would take too long to check against this schema"}}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](s.validator.whole.Validate(toMaps(value)))
	if !failed {
		return nil
	}
	problems := problemsOf(failure)
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Keyword, b.Keyword), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}

var english = message.NewPrinter(language.English)

// problemsOf flattens the validator's tree of errors.
func problemsOf(failure *jsonschema.ValidationError) []Problem {
	var p Problem
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var problems []Problem
		for _, cause := range failure.Causes {
			problems = append(problems, problemsOf(cause)...)
		}
		return problems
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
	case *kind.Not:
		p.Keyword = "not"
	case *kind.FalseSchema:
		p.Keyword = "false"
	}
	for _, name := range failure.InstanceLocation {
		p.Pointer = childPointer(p.Pointer, name)
	}
	if path := failure.ErrorKind.KeywordPath(); len(path) > 0 {
		p.Keyword = path[0]
	}
	p.Message = failure.ErrorKind.LocalizedString(english)
	return []Problem{p}
}

// A validator checks values against a schema or any of its subschemas.
type validator struct {
	whole *jsonschema.Schema

	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

func newValidator(root *node) (*validator, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // an empty loader, so no URL is ever loaded
	compiler.UseRegexpEngine(compilePattern)
	document := toMaps(root)
	delete(as[map[string]any](document), "$schema")
	delete(as[map[string]any](document), "$id")
	if err := compiler.AddResource(resourceURL, document); err != nil {
		return nil, fmt.Errorf("the schema is unusable: %w", err)
	}
	whole, err := compiler.Compile(resourceURL)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			first := problemsOf(failure)[0]
			return nil, errorAt(root.at+first.Pointer, "%.300s", first.Message)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the schema is unusable: %w", err)
	}
	return &validator{whole: whole, compiler: compiler}, nil
}

// accepts reports whether value satisfies all the nodes, and that checking it did not
// exhaust the budget.
func (v *validator) accepts(nodes []*node, value any, checks *budget) bool {
	for _, n := range nodes {
		v.mu.Lock()
		compiled, err := v.compiler.Compile(resourceURL + fragment(n.path))
		v.mu.Unlock()
		if err != nil || !checks.chargeFor(n, value) || compiled.Validate(toMaps(value)) != nil {
			return false
		}
	}
	return true
}

// A budget is the work that may still be done.
type budget int

func (b *budget) spend(steps int) bool {
	*b -= budget(steps)
	return *b >= 0
}

// chargeFor deducts what checking value against n will cost, and reports whether
// the budget suffices. This comes first because validation cannot be interrupted,
// and with recursive unions its time is exponential in the value's depth.
func (b *budget) chargeFor(n *node, value any) bool {
	if n == nil || !b.spend(1+len(as[[]any](n.get("enum")))/bytesPerStep) {
		return *b >= 0
	}
	for _, sub := range n.inPlace {
		if !b.chargeFor(sub, value) {
			return false
		}
	}
	sub := func(keyword string) *node { return as[*node](n.get(keyword)) }
	for name, member := range as[*object](value).all() {
		b.chargeFor(cmp.Or(n.property(name), sub("additionalProperties"), sub("unevaluatedProperties")), member)
		b.chargeFor(sub("propertyNames"), name)
		for _, patterned := range n.subschemasOf("patternProperties") {
			b.chargeFor(patterned, member)
		}
	}
	for i, item := range as[[]any](value) {
		b.chargeFor(cmp.Or(n.item(i), sub("unevaluatedItems")), item)
		b.chargeFor(sub("contains"), item)
	}
	return *b >= 0
}

// compilePattern prefers Go's engine, whose time is linear. It falls back on a
// backtracking engine for lookaround and backreferences.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = matchTime
	return backtracking{compiled}, nil
}

type backtracking struct{ *regexp2.Regexp }

// MatchString counts running out of time as no match.
func (b backtracking) MatchString(s string) bool {
	matched, err := b.Regexp.MatchString(s)
	return matched && err == nil
}
