package schema

// This file parses and writes JSON, keeping the order of members and the spelling of numbers.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// An object is a JSON object that keeps its order. The other values are nil,
// bool, json.Number, string and []any. A nil object reads as an empty one.
type object struct {
	names  []string
	values map[string]any
}

// objectOf makes an object from alternating names and values.
func objectOf(pairs ...any) *object {
	o := &object{}
	for pair := range slices.Chunk(pairs, 2) {
		o.set(pair[0].(string), pair[1])
	}
	return o
}

func (o *object) get(name string) any {
	if o == nil {
		return nil
	}
	return o.values[name]
}

func (o *object) has(name string) bool {
	if o == nil {
		return false
	}
	_, ok := o.values[name]
	return ok
}

func (o *object) set(name string, value any) {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if !o.has(name) {
		o.names = append(o.names, name)
	}
	o.values[name] = value
}

func (o *object) remove(name string) {
	delete(o.values, name)
	o.names = slices.DeleteFunc(o.names, func(n string) bool { return n == name })
}

func (o *object) all() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		if o == nil {
			return
		}
		for _, name := range o.names {
			if !yield(name, o.values[name]) {
				return
			}
		}
	}
}

// moveToFront moves the members with the given names to the front, in that order.
func (o *object) moveToFront(names []string) {
	var sorted object
	for _, name := range slices.Concat(names, o.names) {
		if o.has(name) {
			sorted.set(name, o.get(name))
		}
	}
	*o = sorted
}

// as returns value if it is a T, and otherwise the zero T.
func as[T any](value any) T {
	t, _ := value.(T)
	return t
}

// listOf returns the members of a JSON array as Ts.
func listOf[T any](value any) []T {
	var list []T
	for _, member := range as[[]any](value) {
		list = append(list, as[T](member))
	}
	return list
}

func arrayOf[T any](list []T) []any {
	array := make([]any, len(list))
	for i, member := range list {
		array[i] = member
	}
	return array
}

func parseJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	value, err := parseValue(decoder, 0)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("it ends too soon")
	}
	if err == nil {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return value, nil
		}
		err = errors.New("text follows the value")
	}
	line := 1 + bytes.Count(text[:decoder.InputOffset()], []byte("\n"))
	return nil, fmt.Errorf("line %d: %w", line, err)
}

func parseValue(decoder *json.Decoder, depth int) (any, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("it is nested more than %d levels deep", maxNesting)
	}
	token, err := decoder.Token()
	if number, ok := token.(json.Number); ok && !isSmall(number) {
		return nil, fmt.Errorf("the number %.20s is out of range", number)
	}
	if _, opens := token.(json.Delim); !opens {
		return token, err
	}
	isObject := token == json.Delim('{')
	members := &object{}
	array := []any{}
	for decoder.More() {
		var name json.Token
		if isObject {
			name, err = decoder.Token()
			if err != nil {
				return nil, err
			}
		}
		value, err := parseValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		if isObject {
			members.set(as[string](name), value)
		} else {
			array = append(array, value)
		}
	}
	_, err = decoder.Token() // the closing bracket
	if isObject {
		return members, err
	}
	return array, err
}

// isSmall reports whether a number is short enough for exact arithmetic to be cheap.
func isSmall(number json.Number) bool {
	digits, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
	size, _ := strconv.Atoi(exponent) // on overflow, this is the largest or smallest int
	return len(digits) <= maxDigits && -maxDigits <= size && size <= maxDigits
}

// rational returns the value of a json.Number.
func rational(number any) *big.Rat {
	r, _ := new(big.Rat).SetString(string(as[json.Number](number)))
	return r
}

// typeOf returns the narrowest JSON Schema type of a value.
func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case *object:
		return "object"
	case json.Number:
		if rational(value).IsInt() {
			return "integer"
		}
		return "number"
	}
	return "null"
}

// encode writes a value, a node or a shape as compact JSON.
func encode(value any) []byte {
	var out bytes.Buffer
	scalars := json.NewEncoder(&out)
	scalars.SetEscapeHTML(false)
	var write func(any)
	write = func(value any) {
		switch value := value.(type) {
		case *node:
			write(value.json())
		case *shape:
			write(&value.object)
		case *object:
			out.WriteByte('{')
			for i, name := range value.names {
				if i > 0 {
					out.WriteByte(',')
				}
				write(name)
				out.WriteByte(':')
				write(value.get(name))
			}
			out.WriteByte('}')
		case []any:
			out.WriteByte('[')
			for i, member := range value {
				if i > 0 {
					out.WriteByte(',')
				}
				write(member)
			}
			out.WriteByte(']')
		default:
			_ = scalars.Encode(value) // a parsed scalar always encodes
			out.Truncate(out.Len() - len("\n"))
		}
	}
	write(value)
	return out.Bytes()
}

// toMaps converts a value or a node to the types that the validator takes.
func toMaps(value any) any {
	switch value := value.(type) {
	case *node:
		return toMaps(value.json())
	case *object:
		members := make(map[string]any, len(value.names))
		for name, member := range value.all() {
			members[name] = toMaps(member)
		}
		return members
	case []any:
		array := make([]any, len(value))
		for i, member := range value {
			array[i] = toMaps(member)
		}
		return array
	}
	return value
}

// childPointer returns the JSON pointer to a member of what pointer names.
func childPointer(pointer, name string) string {
	return pointer + "/" + strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}

// lookUp returns what a JSON pointer names in a document, or nil.
func lookUp(document any, pointer string) any {
	for _, name := range strings.Split(pointer, "/")[1:] {
		name = strings.ReplaceAll(strings.ReplaceAll(name, "~1", "/"), "~0", "~")
		array := as[[]any](document)
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(array) {
			document = array[i]
		} else {
			document = as[*object](document).get(name)
		}
	}
	return document
}
