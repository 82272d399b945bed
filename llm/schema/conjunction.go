package schema

import (
	"fmt"
	"slices"
	"strings"
)

// A term is one part of a node: its "$ref", its "anyOf", its "oneOf" or, if
// keyword is empty, all its other keywords.
type term struct {
	*node
	keyword string
}

// impossible reports whether t is false or {"not":{}}, which no value satisfies.
func (t term) impossible() bool {
	negated, ok := t.get("not").(*node)
	return t.isFalse || ok && len(conjoin(negated).constraining()) == 0
}

// A conjunction is all the terms that one value must satisfy. No dialect has allOf,
// or constraints beside a reference or a union, so the terms are merged into one shape.
type conjunction []term

// conjoin returns the terms of nodes, without following their references.
func conjoin(nodes ...*node) conjunction {
	var c conjunction
	for _, n := range nodes {
		c = append(c, term{n, ""})
		if n.target != nil {
			c = append(c, term{n, "$ref"})
		}
		c = append(c, conjoin(listOf[*node](n.get("allOf"))...)...)
		for _, union := range []string{"anyOf", "oneOf"} {
			if n.has(union) {
				c = append(c, term{n, union})
			}
		}
	}
	return c
}

// expanded returns c with each reference replaced by the terms of its target.
func (c conjunction) expanded() conjunction {
	var all conjunction
	for _, t := range c {
		if t.keyword == "$ref" {
			all = append(all, conjoin(t.target).expanded()...)
		} else {
			all = append(all, t)
		}
	}
	return distinct(all)
}

// constraining returns c without the terms that only annotate.
func (c conjunction) constraining() conjunction {
	constrains := func(name string) bool {
		return keywords[name].on != "" && name != "allOf" && name != "anyOf" && name != "oneOf"
	}
	return slices.DeleteFunc(slices.Clone(c), func(t term) bool {
		return t.keyword == "" && !t.isFalse && !slices.ContainsFunc(t.names, constrains)
	})
}

// steps is what reading c costs, in a translation's budget.
func (c conjunction) steps() (total int) {
	for _, t := range c {
		total += 1 + t.size/bytesPerStep
	}
	return total
}

// key is equal for conjunctions of the same terms.
func (c conjunction) key() string {
	keys := make([]string, len(c))
	for i, t := range c {
		keys[i] = fmt.Sprintf("%p%s", t.node, t.keyword)
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// nodes returns the nodes whose own keywords apply.
func (c conjunction) nodes() []*node {
	var nodes []*node
	for _, t := range c {
		if t.keyword == "" {
			nodes = append(nodes, t.node)
		}
	}
	return nodes
}

// with returns the nodes that have a keyword.
func (c conjunction) with(keyword string) []*node {
	return slices.DeleteFunc(c.nodes(), func(n *node) bool { return !n.has(keyword) })
}

// subschemas returns the subschema that each node has under a keyword.
func (c conjunction) subschemas(keyword string) []*node {
	var subs []*node
	for _, n := range c.with(keyword) {
		subs = append(subs, as[*node](n.get(keyword)))
	}
	return subs
}

// types returns the types that every type keyword allows.
func (c conjunction) types() []string {
	types := allTypes
	for i, n := range c.with("type") {
		if i == 0 {
			types = n.types()
		}
		types = commonTypes(types, n.types())
	}
	return types
}

func commonTypes(a, b []string) []string {
	var common []string
	for _, name := range a {
		if allows(b, name) {
			common = append(common, name)
		} else if name == "number" && allows(b, "integer") {
			common = append(common, "integer")
		}
	}
	return distinct(common)
}

func allows(types []string, name string) bool {
	return slices.Contains(types, name) || name == "integer" && slices.Contains(types, "number")
}

// impliedTypes returns the types that c has keywords for.
func (c conjunction) impliedTypes() []string {
	var types []string
	for _, n := range c.nodes() {
		for _, name := range n.names {
			if on := keywords[name].on; name == "format" {
				types = append(types, "string")
			} else if on != "" && on != anyType {
				types = append(types, on)
			}
		}
	}
	return distinct(types)
}

// choices returns the values of c's first const or enum, and the term that
// lists them. Its node is nil if there is none.
func (c conjunction) choices() ([]any, term) {
	if nodes := c.with("const"); len(nodes) > 0 {
		return []any{nodes[0].get("const")}, term{nodes[0], "const"}
	}
	if nodes := c.with("enum"); len(nodes) > 0 {
		return as[[]any](nodes[0].get("enum")), term{nodes[0], "enum"}
	}
	return nil, term{}
}

func (c conjunction) required() []string {
	var names []string
	for _, n := range c.nodes() {
		names = append(names, listOf[string](n.get("required"))...)
	}
	return distinct(names)
}

// property returns the subschemas that apply to the property with a name.
func (c conjunction) property(name string) []*node {
	var all []*node
	for _, n := range c.nodes() {
		before := len(all)
		if listed := n.property(name); listed != nil {
			all = append(all, listed)
		}
		for pattern, sub := range as[*object](n.get("patternProperties")).all() {
			if compiled, err := compilePattern(pattern); err == nil && compiled.MatchString(name) {
				all = append(all, as[*node](sub))
			}
		}
		if rest := as[*node](n.get("additionalProperties")); rest != nil && len(all) == before {
			all = append(all, rest)
		}
	}
	return all
}

// item returns the subschemas that apply to the item at an index.
func (c conjunction) item(i int) []*node {
	var all []*node
	for _, n := range c.nodes() {
		if sub := n.item(i); sub != nil {
			all = append(all, sub)
		}
	}
	return all
}

// excludes reports whether no value can satisfy both c and other. It looks only at
// their types and listed values, and at those of the properties that c requires.
func (c conjunction) excludes(other conjunction) bool {
	propertyDiffers := func(name string) bool {
		ours := conjoin(c.property(name)...).expanded()
		return ours.disjoint(conjoin(other.property(name)...).expanded())
	}
	onlyObjects := slices.Equal(commonTypes(c.types(), other.types()), []string{"object"})
	return c.disjoint(other) || onlyObjects && slices.ContainsFunc(c.required(), propertyDiffers)
}

func (c conjunction) disjoint(other conjunction) bool {
	if len(commonTypes(c.types(), other.types())) == 0 {
		return true
	}
	ours, _ := c.choices()
	theirs, _ := other.choices()
	taken := map[string]bool{}
	for _, value := range ours {
		taken[valueKey(value)] = true
	}
	return len(ours) > 0 && len(theirs) > 0 && !slices.ContainsFunc(theirs, func(v any) bool { return taken[valueKey(v)] })
}

// valueKey is the same for equal values, and differs for unequal scalars.
func valueKey(value any) string {
	switch is := typeOf(value); is {
	case "array", "object":
		return is
	case "integer", "number":
		return rational(value).String()
	}
	return string(encode(value))
}
