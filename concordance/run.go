package concordance

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// A run is one algorithm at work on the lines of one node. Its arguments have
// been checked, so reading them cannot fail. Any later error is kept in err,
// and the result is then thrown away.
type run struct {
	*checkedCall
	*tree
	node    *Node
	schema  *schema
	lenient bool // as in Step
	marks   marks
	err     error
}

// runOn calls do with a run of this call on a node's lines. It returns the tokens
// that the run marked.
func (checked *checkedCall) runOn(node *Node, lenient bool, do func(*run)) (marks, error) {
	r, err := newRun(checked, node)
	if err == nil {
		r.lenient = lenient
		do(r)
		err = r.err
	}
	if err != nil {
		return marks{}, fmt.Errorf("%s: %w", checked.algorithm.Name, err)
	}
	return r.marks, nil
}

// newRun fails if the call names an attribute that the lines do not have.
func newRun(checked *checkedCall, node *Node) (*run, error) {
	s, err := node.tree.schema()
	if err != nil {
		return nil, err
	}
	r := &run{checkedCall: checked, tree: node.tree, node: node, schema: s}
	for _, a := range checked.algorithm.Arguments {
		switch v := r.value(a.Name); {
		case v == nil:
		case a.Type == lineName:
			r.checkName(lineName, text(v), s.lineNames)
		case a.Type == tokenName:
			r.checkName(tokenName, text(v), s.tokenNames)
		case a.Type == tokenFilter:
			for _, name := range slices.Sorted(maps.Keys(v.(map[string]any))) {
				r.checkName(tokenName, name, s.tokenNames)
			}
		}
	}
	return r, r.err
}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *run) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

// checkName accepts any name if the schema is open.
func (r *run) checkName(what, name string, valid []string) {
	if !r.schema.open && !slices.Contains(valid, name) {
		r.fail(unknown(what, name, valid))
	}
}

func (r *run) has(name string) bool { return r.given[name] != nil }

// value returns an argument, or else its default, or else nil.
func (r *run) value(name string) any {
	if r.has(name) {
		return r.given[name]
	}
	for _, a := range r.algorithm.Arguments {
		if a.Name == name {
			return a.Default
		}
	}
	return nil
}

func (r *run) text(name string) string { return text(r.value(name)) }
func (r *run) flag(name string) bool   { return r.value(name) == true }
func (r *run) integer(name string) int { return int(r.number(name)) }

func (r *run) number(name string) float64 {
	n, _ := number(r.value(name))
	return n
}

func (r *run) list(name string) []any {
	list, _ := r.value(name).([]any)
	return list
}

func (r *run) texts(name string) []string { return texts(r.list(name)) }

func (r *run) integers(name string) []int {
	var all []int
	for _, v := range r.list(name) {
		all = append(all, int(v.(float64)))
	}
	return all
}

// count reads an integer that must be 1 or more.
func (r *run) count(name string) int {
	n := r.integer(name)
	if n < 1 {
		r.failf("%s is %d; it must be at least 1", name, n)
	}
	return max(n, 1)
}

// offset reads an offset, which some line of the whole concordance must reach.
func (r *run) offset(name string) int {
	r.checkReach(name, r.integer(name))
	return r.integer(name)
}

func (r *run) checkReach(name string, offset int) {
	s := r.schema
	outOfReach := len(r.lines) > 0 && (offset < s.first || offset > s.last)
	if outOfReach && r.has(name) && !r.lenient {
		r.failf("no line reaches %s %d; offsets run from %d to %d", name, offset, s.first, s.last)
	}
}

// fold returns the function to apply to text before comparing it.
func (r *run) fold() func(string) string { return caseFolder(!r.flag("case_sensitive")) }

func caseFolder(ignoreCase bool) func(string) string {
	if ignoreCase {
		return strings.ToLower
	}
	return keepCase
}

func keepCase(s string) string { return s }

// attribute returns the token attribute that an argument names.
func (r *run) attribute(argument string) attribute { return r.tokenAttribute(r.text(argument)) }

// mark highlights tokens lo up to hi of a line, if there are any. Calls must
// come in the order of lines and tokens.
func (r *run) mark(a attribute, line, lo, hi int) {
	if lo < hi {
		r.marks.attribute = a
		r.marks.spans = append(r.marks.spans, span{line: line, lo: lo, hi: hi, weight: 1})
	}
}

// A window is an inclusive range of offsets, with or without the match.
type window struct {
	first, last int
	match       bool
}

func (r *run) window(match bool) window {
	w := window{first: -far, last: far, match: match}
	if r.value("window_start") != nil {
		w.first = r.integer("window_start")
	}
	if r.value("window_end") != nil {
		w.last = r.integer("window_end")
	}
	return w
}

// checkedWindow is a window that may not reach beyond the whole concordance.
func (r *run) checkedWindow() window {
	w := r.window(r.flag("include_node"))
	r.checkReach("window_start", w.first)
	r.checkReach("window_end", w.last)
	return w
}

// tokens yields the indices of the line's tokens in the window.
func (w window) tokens(l *Line) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, hi := l.between(w.first, w.last); i < hi; i++ {
			included := w.match || i < l.MatchStart || i > l.MatchEnd
			if included && !yield(i) {
				return
			}
		}
	}
}

// A tokenTest judges token i of a line.
type tokenTest func(line, i int) bool

// tests turns an argument of type tokenFilter into one test for each attribute.
func (r *run) tests(name string, fold func(string) string) []tokenTest {
	var tests []tokenTest
	byAttribute, _ := r.value(name).(map[string]any)
	for attributeName, values := range byAttribute {
		a := r.tokenAttribute(attributeName)
		listed := setOf(texts(values.([]any)), fold)
		tests = append(tests, func(line, i int) bool { return listed[fold(a.of(line, i))] })
	}
	return tests
}

func passesAny(tests []tokenTest, line, i int) bool {
	return slices.ContainsFunc(tests, func(test tokenTest) bool { return test(line, i) })
}

func passesAll(tests []tokenTest, line, i int) bool {
	return !slices.ContainsFunc(tests, func(test tokenTest) bool { return !test(line, i) })
}

func setOf(values []string, fold func(string) string) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[fold(v)] = true
	}
	return set
}
