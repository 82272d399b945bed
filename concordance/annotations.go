package concordance

// This file computes the tables that algorithms take as arguments: frequency
// lists and association scores.

import (
	"encoding/json"
	"math"
)

// resources are the named frequency lists and annotations in a concordance's file.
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

// annotate passes compute a run of the annotation that an argument names or spells
// out, which must be of the given algorithm. That run sees the whole concordance.
// If the argument is omitted, it has the default arguments and sees only r's lines.
// The error for an unknown name lists otherNames as valid too.
func (r *run) annotate(argument, algorithm string, otherNames []string, compute func(*run)) {
	call := Call{Algorithm: algorithm}
	node := r.root
	switch v := r.value(argument).(type) {
	case nil:
		node = r.node
	case string:
		found := false
		for _, a := range r.named.Annotations {
			if a.Algorithm == algorithm {
				otherNames = append(otherNames, a.Name)
			}
			if a.Name == v {
				call = a.Call
				found = true
			}
		}
		if !found {
			r.failf(`%w; or leave it out for the default, or give {"algorithm": %q, "args": {…}}`, unknown(argument, v, otherNames), algorithm)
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
	checked, err := resolve(call, annotation)
	if err == nil {
		_, err = checked.runOn(node, r.lenient, compute)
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
		names = append(names, l.Name)
		if r.value(argument) != l.Name {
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

// corpusFrequencies counts in the lines themselves if there is no corpus, or if the
// attribute is not "word", which is the only one that a corpus counts.
func (r *run) corpusFrequencies(a attribute) frequencyList {
	if r.corpus == nil || a.name != "word" {
		return r.countWindow(r.root.selected, a, window{first: -far, last: far, match: true})
	}
	list, err := r.corpus()
	if err != nil {
		r.failf("counting the words of the corpus: %w", err)
	}
	return list
}

// countWindow counts the tokens in a window that pass all the tests.
func (t *tree) countWindow(lines []int, a attribute, w window, tests ...tokenTest) frequencyList {
	list := frequencyList{counts: map[string]int{}}
	for _, line := range lines {
		for i := range w.tokens(&t.lines[line]) {
			if passesAll(tests, line, i) {
				list.counts[a.of(line, i)]++
				list.total++
			}
		}
	}
	return list
}

// folded sums the counts of values that fold alike. A list with no total of
// its own gets the sum of its counts.
func (l frequencyList) folded(fold func(string) string) frequencyList {
	sums := make(map[string]int, len(l.counts))
	all := 0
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
	var mi, mi3 float64
	if observed > 0 && expected > 0 {
		mi = math.Log2(observed / expected)
		mi3 = math.Log2(observed * observed * observed / expected)
	}
	local := observed * mi
	excess := observed - expected
	switch measure {
	case "MI":
		return mi
	case "MI3":
		return mi3
	case "local_MI":
		return local
	case "z_score":
		return excess / math.Sqrt(expected)
	case "t_score":
		return excess / math.Sqrt(observed)
	case "simple_ll":
		return 2 * (local*math.Ln2 - excess)
	case "O":
		return observed
	case "E":
		return expected
	}
	return math.Copysign(math.Log1p(math.Abs(local)), local) // log_local_MI
}
