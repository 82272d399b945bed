package concordance

import (
	"encoding/json"
	"math"
	"slices"
)

// resources are the tables that a concordance's file gives names to.
type resources struct {
	Lists []struct {
		Name       string           `json:"name"`
		SampleSize int              `json:"sample_size"`
		Rows       []map[string]any `json:"rows"`
	} `json:"resources"`
	Annotations []struct {
		Name string `json:"name"`
		Call
	} `json:"annotations"`
}

// The annotations, and the name of the frequency list that is always there.
const (
	countTokens       = "Token-level Frequency List"
	scoreAssociations = "Annotate Association Scores"
	weighTerms        = "Annotate with TF-IDF"
	corpusList        = "corpus"
)

func annotations() []algorithm {
	return []algorithm{
		{Description: describe(countTokens, annotation,
			"Counts the tokens in a window; stands for a frequency list.",
			optional("token_attribute", tokenName, "word"), optional("window_start", anInteger, nil), optional("window_end", anInteger, nil),
			flag("include_node"))},
		{Description: describe(scoreAssociations, annotation,
			"Compares two frequency lists; stands for a scores_list.",
			optional("corpus_frequency_list", aResource, corpusList), required("concordance_frequency_list", aResource),
			optional("token_attribute", tokenName, "word"), optional("ignore_case", aBoolean, true))},
		{Description: describe(weighTerms, annotation,
			"Gives each line a vector of the words around its match; stands for an embeddings_column.",
			wordsArgument(), optional("exclude_values_attribute", tokenName, nil), optional("exclude_values_list", valueList, nil),
			optional("window_start", anInteger, -5), optional("window_end", anInteger, 5), optional("include_node", aBoolean, true))},
	}
}

// annotate computes the annotation that an argument names or spells out. It
// must be a call of the given algorithm; others are the names that the caller
// has already ruled out. An annotation sees the whole concordance, except that
// an omitted argument stands for the algorithm's defaults on the run's lines.
func (r *run) annotate(argument, algorithm string, others []string, compute func(*run)) {
	call, node := Call{Algorithm: algorithm}, r.root
	switch v := r.value(argument).(type) {
	case nil:
		node = r.node
	case string:
		found := false
		for _, a := range r.named.Annotations {
			if a.Algorithm == algorithm {
				others = append(others, a.Name)
			}
			if a.Name == v {
				call, found = a.Call, true
			}
		}
		if !found {
			r.failf(`%w; or leave it out for the default, or give {"algorithm": %q, "args": {…}}`, unknown(argument, v, others), algorithm)
		}
	default:
		data, _ := json.Marshal(v) // it came from JSON
		if err := decodeStrictly(data, &call); err != nil {
			r.failf(`%s is not of the form {"algorithm": %q, "args": {…}}: %w`, argument, algorithm, err)
		}
	}
	if call.Algorithm != algorithm {
		r.failf("%s must come from %q, not %q", argument, algorithm, call.Algorithm)
	}
	if r.err != nil {
		return
	}
	req, err := resolve(call, annotation)
	if err == nil {
		_, err = req.runOn(node, r.lenient, compute)
	}
	if err != nil {
		r.failf("%s: %w", argument, err)
	}
}

// A frequencyList counts the values of an attribute in a sample of total tokens.
type frequencyList struct {
	counts map[string]int
	total  int
}

// frequencies returns the list that an argument stands for.
func (r *run) frequencies(argument string, a attribute) (list frequencyList) {
	names := []string{corpusList}
	for _, l := range r.named.Lists {
		if names = append(names, l.Name); r.value(argument) != l.Name {
			continue
		}
		list = frequencyList{map[string]int{}, l.SampleSize}
		for i, row := range l.Rows {
			f, ok := number(row["f"])
			if !ok || row[a.name] == nil {
				r.failf(`row %d of the frequency list %q needs %q and a count "f"`, i, l.Name, a.name)
			}
			list.counts[text(row[a.name])] += int(f)
		}
		return list
	}
	if r.value(argument) == corpusList {
		return r.corpusFrequencies(a)
	}
	r.annotate(argument, countTokens, names, func(r *run) {
		if counted := r.text("token_attribute"); counted != a.name {
			r.failf("it counts %q but is used for %q; set token_attribute to that", counted, a.name)
		}
		list = r.countWindow(r.node.selected, a, r.checkedWindow())
	})
	return list
}

// corpusFrequencies falls back on the lines, as the corpus counts only words.
func (r *run) corpusFrequencies(a attribute) frequencyList {
	if r.corpus == nil || a.name != "word" {
		return r.countWindow(r.root.selected, a, window{-far, far, true})
	}
	list, err := r.corpus()
	if err != nil {
		r.failf("counting the words of the corpus: %w", err)
	}
	return list
}

func (t *tree) countWindow(lines []int, a attribute, w window) frequencyList {
	list := frequencyList{counts: map[string]int{}}
	for _, line := range lines {
		for i := range w.tokens(&t.lines[line]) {
			list.counts[a.of(line, i)]++
			list.total++
		}
	}
	return list
}

// folded sums the counts of values that fold alike. A list with no total of
// its own gets the sum of its counts.
func (l frequencyList) folded(fold func(string) string) frequencyList {
	sums, all := make(map[string]int, len(l.counts)), 0
	for value, n := range l.counts {
		sums[fold(value)] += n
		all += n
	}
	if l.total <= 0 {
		return frequencyList{sums, max(all, 1)}
	}
	return frequencyList{sums, l.total}
}

func associationMeasures() []string {
	return []string{"log_local_MI", "MI", "MI3", "local_MI", "z_score", "t_score", "simple_ll", "O", "E"}
}

// association measures how far an observed count exceeds the expected one.
func association(measure string, observed, expected float64) float64 {
	mi, mi3 := 0.0, 0.0
	if observed > 0 && expected > 0 {
		mi, mi3 = math.Log2(observed/expected), math.Log2(observed*observed*observed/expected)
	}
	local, excess := observed*mi, observed-expected
	scores := [...]float64{
		math.Copysign(math.Log1p(math.Abs(local)), local), mi, mi3, local,
		excess / math.Sqrt(expected), excess / math.Sqrt(observed), 2 * (local*math.Ln2 - excess), observed, expected,
	}
	return scores[slices.Index(associationMeasures(), measure)]
}
