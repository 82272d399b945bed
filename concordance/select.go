package concordance

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

func selectors() []algorithm {
	operator := func(name string) Argument { return choice(name, "==", "<", "<=", ">", ">=") }
	return []algorithm{
		{choose: selectByMetadata, Description: describe("Select by Metadata Attribute", selecting,
			"Keeps lines whose attribute equals, matches or compares with a value.",
			required("metadata_attribute", lineName), required("value", someValues), operator("operator"),
			flag("regex"), flag("case_sensitive"), flag("negative"))},
		{choose: selectByString, Description: describe("Select by Token-Level String Attribute", selecting,
			"Keeps lines whose token at an offset is one of the terms.",
			optional("search_terms", stringList, []any{}), wordsArgument(), optional("offset", anInteger, 0),
			flag("case_sensitive"), flag("regex"), flag("negative"))},
		{choose: selectByNumber, Description: describe("Select by Token-Level Numeric Attribute", selecting,
			"Keeps lines whose number at an offset compares with a value.",
			required("tokens_attribute", tokenName), optional("value", someNumbers, 0), optional("offset", anInteger, 0),
			operator("comparison_operator"), flag("negative"))},
		{choose: selectManually, Description: describe("Manual Line Selection", selecting,
			"Keeps the given lines, and the groups named by id or label.",
			optional("line_ids", integerList, nil), optional("groups", valueList, nil))},
		{choose: selectByRank, Description: describe("Select by Rank", selecting,
			"Keeps lines whose ranking score compares with a value.",
			optional("ranking_column", aString, nil), operator("comparison_operator"), optional("value", aNumber, 0))},
		{choose: sample, Description: describe("Random Sample", selecting,
			"Keeps a seeded random sample.",
			required("sample_size", anInteger), seedArgument())},
		{choose: weightedSample, Description: describe("Select Weighted Sample by Metadata", selecting,
			"Keeps a seeded sample in which each value of an attribute has its share.",
			required("metadata_attribute", lineName), required("sample_size", anInteger), seedArgument())},
		{choose: selectSlot, Description: describe("Select Slot", selecting,
			"Keeps every line; a line has only slot 0.",
			required("slot_id", anInteger))},
	}
}

// where keeps the lines that pass the test or, under "negative", the others.
func (r *run) where(test func(line int) bool) []int {
	negative := r.flag("negative")
	return filter(r.node.selected, func(line int) bool { return test(line) != negative })
}

// comparison tests a number against "value": by the operator, or for
// membership if that is a list.
func (r *run) comparison(operator string) func(float64) bool {
	if list, ok := r.value("value").([]any); ok {
		listed := map[float64]bool{}
		for _, v := range list {
			listed[v.(float64)] = true
		}
		return func(x float64) bool { return listed[x] }
	}
	value := r.number("value")
	return map[string]func(float64) bool{
		"==": func(x float64) bool { return x == value },
		"<":  func(x float64) bool { return x < value },
		"<=": func(x float64) bool { return x <= value },
		">":  func(x float64) bool { return x > value },
		">=": func(x float64) bool { return x >= value },
	}[r.text(operator)]
}

// matcher accepts text that equals a term or, as a pattern, matches one.
func (r *run) matcher(terms []string, regex, whole bool) func(string) bool {
	if !regex {
		fold := r.fold()
		listed := setOf(terms, fold)
		return func(s string) bool { return listed[fold(s)] }
	}
	var patterns []func(string) bool
	for _, term := range terms {
		patterns = append(patterns, r.pattern(term, whole, !r.flag("case_sensitive")))
	}
	return func(s string) bool {
		return slices.ContainsFunc(patterns, func(matches func(string) bool) bool { return matches(s) })
	}
}

func selectByMetadata(r *run) []int {
	name := r.text("metadata_attribute")
	value := r.value("value")
	list, isList := value.([]any)
	if fits(value, someNumbers) && (!isList || len(list) > 0) {
		return selectByNumericMetadata(r, name)
	}
	if !isList {
		list = []any{value}
	}
	matches := r.matcher(texts(list), r.flag("regex") && !isList, false)
	return r.where(func(line int) bool { return matches(text(r.meta(line, name))) })
}

func selectByNumericMetadata(r *run, name string) []int {
	for line := range r.lines {
		v := r.meta(line, name)
		if _, ok := number(v); !ok && v != nil {
			r.failf("%q is not numeric (line %d has %.40q); give the value as a string", name, line, text(v))
			return nil
		}
	}
	passes := r.comparison("operator")
	return r.where(func(line int) bool {
		x, ok := number(r.meta(line, name))
		return ok && passes(x)
	})
}

func selectByString(r *run) []int {
	a := r.attribute("tokens_attribute")
	offset := r.offset("offset")
	matches := r.matcher(r.texts("search_terms"), r.flag("regex"), false)
	kept := r.where(func(line int) bool { return matches(r.valueAt(a, line, offset)) })
	return r.markEach(a, offset, kept)
}

func selectByNumber(r *run) []int {
	a := r.attribute("tokens_attribute")
	offset := r.offset("offset")
	passes := r.comparison("comparison_operator")
	kept := r.where(func(line int) bool {
		for i, hi := r.lines[line].between(offset, offset); i < hi; i++ {
			if x, ok := parseNumber(a.of(line, i)); ok && passes(x) {
				return true
			}
		}
		return false
	})
	return r.markEach(a, offset, kept)
}

// parseNumber reads decimal and prefixed numbers, but not names such as "inf".
func parseNumber(s string) (float64, bool) {
	if x, err := strconv.ParseFloat(s, 64); err == nil {
		return x, !math.IsInf(x, 0) && !math.IsNaN(x)
	}
	n, err := strconv.ParseInt(s, 0, 64)
	return float64(n), err == nil
}

// markEach gives each token at the offset its own span, and returns the lines.
func (r *run) markEach(a attribute, offset int, lines []int) []int {
	for _, line := range lines {
		for i, hi := r.lines[line].between(offset, offset); i < hi; i++ {
			r.mark(a, line, i, i+1)
		}
	}
	return lines
}

func selectManually(r *run) []int {
	ids := r.integers("line_ids")
	named := map[any]bool{}
	for _, name := range r.list("groups") {
		named[name] = true
	}
	for _, g := range r.node.groups.All() {
		if named[float64(g.ID)] || named[g.Label] {
			ids = append(ids, g.Members()...)
		}
	}
	return keep(r.node.selected, r.set(ids))
}

func selectByRank(r *run) []int {
	if len(r.node.rankings) == 0 {
		r.failf("the lines have no scores; put an arrangement with a ranking algorithm before this step")
		return nil
	}
	wanted := r.text("ranking_column")
	passes := r.comparison("comparison_operator")
	var names []string
	for _, c := range r.node.rankings {
		name := fmt.Sprintf("%d: %s", c.Index, c.Algorithm)
		if wanted == "" || wanted == name || wanted == c.Key {
			return r.where(func(line int) bool { return passes(c.scores[line]) })
		}
		names = append(names, name)
	}
	r.fail(unknown("ranking_column", wanted, names))
	return nil
}

func selectSlot(r *run) []int {
	if r.integer("slot_id") != 0 {
		r.fail(unknown("slot_id", r.text("slot_id"), []string{"0"}))
	}
	return r.node.selected
}
