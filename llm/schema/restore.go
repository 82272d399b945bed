package schema

import (
	"bytes"
	"cmp"
	"slices"
)

// Restore turns an answer that follows the translation into one that follows the
// original. It removes the nulls that stood for absent properties, and undoes the
// encodings of roots, tuples and free-form values, keeping the order. What does not
// fit the translation is left for Validate to report, and an answer that needs no
// change is returned as it is.
func (t *Translation) Restore(answer []byte) []byte {
	value, err := parseJSON(answer)
	if err != nil {
		return answer
	}
	r := restorer{t.validator, budget(maxChecks + len(answer))}
	restored := encode(r.restore(t.root, value))
	if bytes.Equal(restored, encode(value)) {
		return answer
	}
	return restored
}

type restorer struct {
	validator *validator
	checks    budget
}

func (r *restorer) restore(s *shape, value any) any {
	switch {
	case s == nil || !r.checks.spend(1):
		return value
	case s.target != nil:
		return r.restore(s.target, value)
	case s.has("anyOf"):
		return r.union(s, value)
	}
	switch value := value.(type) {
	case string:
		if s.encoding == asText {
			if parsed, err := parseJSON([]byte(value)); err == nil {
				return parsed
			}
		}
	case *object:
		return r.object(s, value)
	case []any:
		return r.array(s, value)
	}
	return value
}

func (r *restorer) object(s *shape, value *object) any {
	members := &object{}
	for name, member := range value.all() {
		if member != nil || !s.absent[name] {
			property := cmp.Or(as[*shape](s.properties().get(name)), as[*shape](s.get("additionalProperties")))
			members.set(name, r.restore(property, member))
		}
	}
	if s.encoding != asWrapped && s.encoding != asNumbered {
		return members
	}
	var items []any
	for name := range s.properties().all() {
		if !members.has(name) {
			return value
		}
		items = append(items, members.get(name))
	}
	if s.encoding == asWrapped {
		return items[0]
	}
	return items
}

func (r *restorer) array(s *shape, value []any) any {
	items := make([]any, len(value))
	prefix := listOf[*shape](s.get("prefixItems"))
	for i, item := range value {
		if i < len(prefix) {
			items[i] = r.restore(prefix[i], item)
		} else {
			items[i] = r.restore(as[*shape](s.get("items")), item)
		}
	}
	if s.encoding != asPairs {
		return items
	}
	members := &object{}
	for _, pair := range listOf[*object](items) {
		key, ok := pair.get("key").(string)
		if !ok || !pair.has("value") {
			return value
		}
		members.set(key, pair.get("value"))
	}
	return members
}

// union restores a value by the branch that it was written for. Where several
// look right, the first to give a valid result is taken.
func (r *restorer) union(s *shape, value any) any {
	candidates := slices.DeleteFunc(s.branches(), func(branch *shape) bool { return !r.mayMatch(branch, value, true) })
	fallback := value
	for i, branch := range candidates {
		restored := r.restore(branch, value)
		if len(candidates) == 1 || r.validator.accepts(branch.sources, restored, &r.checks) {
			return restored
		}
		if i == 0 {
			fallback = restored
		}
	}
	return fallback
}

// mayMatch is a cheap test of whether value can fit s, by its type and by the
// strings that s lists. If properties is set, it tests an object's members too.
func (r *restorer) mayMatch(s *shape, value any, properties bool) bool {
	is := typeOf(value)
	switch {
	case !r.checks.spend(1):
		return false
	case value == nil && s.has("nullable"):
		return true
	case s.target != nil:
		return r.mayMatch(s.target, value, properties)
	case s.has("anyOf"):
		return slices.ContainsFunc(s.branches(), func(branch *shape) bool { return r.mayMatch(branch, value, properties) })
	case s.has("type") && !s.is(is) && (is != "integer" || !s.is("number")):
		return false
	case is == "string":
		return s.choices() == nil || slices.Contains(s.choices(), value)
	case is != "object" || !properties:
		return true
	}
	members := as[*object](value)
	for name, member := range members.all() {
		listed := as[*shape](s.properties().get(name))
		forbidden := listed == nil && s.get("additionalProperties") == any(false)
		if forbidden || listed != nil && !r.mayMatch(listed, member, false) {
			return false
		}
	}
	return !slices.ContainsFunc(listOf[string](s.get("required")), func(name string) bool { return !members.has(name) })
}
