package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxUnrolling is how often a recursive schema is written out inside itself
// for a dialect that has no recursion.
const maxUnrolling = 3

// A Translation is a schema in one dialect. It is safe for concurrent use.
type Translation struct {
	JSON     json.RawMessage
	Warnings []Warning

	root      *shape
	validator *validator
}

// Translate returns the schema in a dialect. It fails if no value satisfies the
// schema's structure, or if the result would be too large.
func (s *Schema) Translate(to Dialect) (*Translation, error) {
	if constraints[to] == nil {
		return nil, fmt.Errorf("%q is not a dialect; use %s, %s, %s or %s", to, OpenAI, Anthropic, Gemini, GeminiOpenAPI)
	}
	if to == OpenAI || to == Gemini {
		translation, err := s.translate(to, 0)
		if !errors.Is(err, errRecursion) {
			return translation, err
		}
	}
	// Without recursion, a schema is written out inside itself, as deep as fits.
	for unrolling := maxUnrolling; ; unrolling-- {
		translation, err := s.translate(to, unrolling)
		if !errors.Is(err, errExpansion) || unrolling == 1 || !s.root.recursive {
			return translation, err
		}
	}
}

var (
	errRecursion = errors.New("the dialect lacks this kind of recursion")
	errExpansion = errors.New("the schema grows too large once its references and unions are expanded; simplify it")
)

// A translator makes one attempt at a translation.
type translator struct {
	to        Dialect
	validator *validator
	unrolling int // how often to write out a recursive schema, or 0 to keep the recursion

	definitions object
	defined     map[string]*definition // by the key of their conjunction
	open        map[string]int         // how often each conjunction encloses the present one
	depth       int
	warnings    []Warning

	steps, checks                budget
	optional, unions, enumValues int // so far, for the providers' limits
}

func (s *Schema) translate(to Dialect, unrolling int) (*Translation, error) {
	t := &translator{
		to:        to,
		validator: s.validator,
		unrolling: unrolling,
		defined:   map[string]*definition{},
		open:      map[string]int{},
		warnings:  slices.Clone(s.warnings),
		steps:     maxSteps,
		checks:    maxChecks,
	}
	root := t.shape(conjoin(s.root).expanded(), s.root.at)
	switch {
	case t.steps < 0 || t.checks < 0:
		return nil, errExpansion
	case root == nil:
		return nil, errorAt(s.root.at, "no value can satisfy it; look for types, values or required properties that contradict each other")
	case to == Gemini && recursesThroughRequired(&t.definitions):
		return nil, errRecursion
	}
	if to.strict() && (root.get("type") != "object" || root.has("anyOf")) {
		t.warn(s.root.at, `%s needs an object at the root, so the answer is wrapped in the property "value"`, to)
		root = t.closedObject("value", root)
		root.encoding = asWrapped
	}
	if len(t.definitions.names) > 0 {
		root.set("$defs", &t.definitions)
	}
	if to == OpenAI {
		if err := checkOpenAILimits(root); err != nil {
			return nil, err
		}
	}
	warnings := append([]Warning{}, distinct(t.warnings)...) // never nil, so that JSON shows []
	return &Translation{JSON: encode(root), Warnings: warnings, root: root, validator: s.validator}, nil
}

// warn reports a change after which restored answers are still valid.
func (t *translator) warn(at, format string, args ...any) {
	t.warnings = append(t.warnings, Warning{at, fmt.Sprintf(format, args...)})
}

// warnUnenforced reports a constraint that the translation loses, so that answers may break it.
func (t *translator) warnUnenforced(at, what, why string) {
	t.warn(at, "%s is not enforced: %s", what, why)
}

// subschema translates the nodes that all apply to a part of the value at a pointer.
func (t *translator) subschema(nodes []*node, at string) *shape {
	if len(nodes) > 0 {
		at = nodes[0].at
	}
	return t.shape(conjoin(nodes...), at)
}

// shape translates a conjunction, as a reference where it can.
func (t *translator) shape(written conjunction, at string) *shape {
	t.depth++
	defer func() { t.depth-- }()
	if t.depth > maxNesting {
		t.steps = -1 // ends the translation, as running out of steps does
	}
	if t.steps < 0 {
		return nil
	}
	c := written.expanded()
	if !t.steps.spend(1+c.steps()) || t.checks < 0 {
		return nil
	}
	if only := written.constraining(); len(only) == 1 && only[0].keyword == "$ref" && !annotated(written) {
		if target := only[0].target; t.to != GeminiOpenAPI && (t.unrolling == 0 || !target.recursive) {
			return t.refer(conjoin(target).expanded(), target.at)
		}
	}
	core := c.constraining()
	key := core.key()
	switch {
	case t.unrolling == 0 && t.open[key] > 0:
		return t.annotate(t.refer(core, core[0].at), c)
	case t.unrolling > 0 && t.open[key] >= t.unrolling:
		why := fmt.Sprintf("%s lacks this recursion, which ends after %d levels", t.to, t.unrolling)
		return t.annotate(t.jsonText(at, why), c)
	}
	t.open[key]++
	defer func() { t.open[key]-- }()
	return t.annotate(t.body(core, at), c)
}

// body translates the constraints of an expanded conjunction.
func (t *translator) body(c conjunction, at string) *shape {
	if slices.ContainsFunc(c, term.impossible) {
		return nil
	}
	if i := slices.IndexFunc(c, func(t term) bool { return t.keyword != "" }); i >= 0 {
		return t.distribute(c[i], slices.Delete(slices.Clone(c), i, i+1))
	}
	if choices, list := c.choices(); list.node != nil {
		return t.enum(c, choices, list)
	}
	types := c.types()
	if len(c.with("type")) == 0 {
		types = c.impliedTypes()
		if len(types) == 0 {
			return t.anything(c, at)
		}
		t.warn(at, "there is no type, so the keywords decide: %s", strings.Join(types, " or "))
	}
	var shapes []*shape
	for _, name := range types {
		shapes = append(shapes, t.typed(c, name, at))
	}
	return t.typeList(withSources(c, shapes), at)
}

// A definition is a shape under $defs.
type definition struct {
	name                string
	shape               *shape
	used, unsatisfiable bool
}

// refer returns a reference to the definition of c, which it makes if need be.
func (t *translator) refer(c conjunction, at string) *shape {
	d := t.defined[c.key()]
	if d == nil {
		d = &definition{name: freeName(&t.definitions, at), shape: &shape{}}
		t.defined[c.key()] = d
		t.definitions.set(d.name, d.shape)
		switch body := t.annotate(t.body(c.constraining(), at), c); {
		case body != nil:
			*d.shape = *body
		case d.used:
			// Its own parts refer to it, and other definitions may hold those
			// references, so it cannot be removed.
			*d.shape = *t.jsonText(at, "no value can satisfy it")
		default:
			d.unsatisfiable = true
			t.definitions.remove(d.name)
		}
	}
	if d.unsatisfiable {
		return nil
	}
	d.used = true
	return &shape{object: *objectOf("$ref", "#/$defs/"+d.name), target: d.shape}
}

// isAnnotation reports whether a keyword describes a value without constraining it.
func isAnnotation(name string) bool {
	return keywords[name].on == "" && !strings.HasPrefix(name, "$") && name != "definitions"
}

func annotated(c conjunction) bool {
	return slices.ContainsFunc(c.nodes(), func(n *node) bool { return slices.ContainsFunc(n.names, isAnnotation) })
}

// annotate gives s the annotations of c, and puts its keywords in their order.
// The nearest title and default win, and descriptions add up.
func (t *translator) annotate(s *shape, c conjunction) *shape {
	if s == nil {
		return nil
	}
	if s.target != nil && annotated(c) { // a reference must stand alone
		s = shapeOf("anyOf", []any{s})
		t.unions++
	}
	var order, descriptions []string
	for _, n := range c.nodes() {
		order = append(order, n.names...)
		for name, value := range n.all() {
			switch {
			case !isAnnotation(name):
			case name == "description":
				descriptions = append(descriptions, as[string](value))
			case name == "title", name == "default" && s.encoding == direct && (t.to == Anthropic || t.to == GeminiOpenAPI):
				if !s.has(name) {
					s.set(name, value)
				}
			case name == "default", name == "examples", name == "example":
				t.warn(n.pointer(name), "%s is moved to the description: %s does not take it", name, t.to)
				t.describeKeyword(s, name, value)
			default:
				t.warn(n.pointer(name), "%s is dropped: %s does not take it", name, t.to)
			}
		}
	}
	if len(descriptions) > 0 {
		s.set("description", joinLines(strings.Join(distinct(descriptions), "\n"), as[string](s.get("description"))))
	}
	s.moveToFront(order)
	return s
}
