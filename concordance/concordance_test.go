package concordance

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// build makes one line of each text, whose match is marked «like this».
func build(texts ...string) *Concordance {
	c := &Concordance{}
	for id, s := range texts {
		l := Line{Meta: map[string]any{"parity": id % 2, "letter": string(rune('B' - id%2))}}
		for i, word := range strings.Split(s, " ") {
			if strings.HasPrefix(word, "«") {
				l.MatchStart = i
			}
			if strings.HasSuffix(word, "»") {
				l.MatchEnd = i
			}
			word = strings.Trim(word, "«»")
			l.Tokens = append(l.Tokens, Token{Word: word, Kind: "word", More: map[string]any{"length": len(word)}})
		}
		c.Lines = append(c.Lines, l)
	}
	return c
}

func small() *Concordance {
	return build("if «err» != nil", "return «err»", "«err» = 42", "x «err code» != 7", "«err»", "return «Err» 0x10 été")
}

func call(name, args string) string   { return fmt.Sprintf(`{"algorithm":%q,"args":{%s}}`, name, args) }
func subset(name, args string) string { return `{"subset":` + call(name, args) + `}` }
func ordered(calls ...string) string {
	return `{"arrangement":{"ordering":[` + strings.Join(calls, ",") + `]}}`
}
func grouped(name, args string) string {
	return `{"arrangement":{"grouping":` + call(name, args) + `}}`
}
func labelled(grouping, labelling string) string {
	return `{"arrangement":{"grouping":` + grouping + `,"labelling":` + labelling + `}}`
}

func viewOf(t *testing.T, c *Concordance, steps ...string) *View {
	t.Helper()
	node, err := walk(c, []byte("["+strings.Join(steps, ",")+"]"))
	if err != nil {
		t.Fatal(err)
	}
	return node.View()
}

func outline(g *Grouping) (s string) {
	for _, group := range g.All() {
		s += fmt.Sprintf("%d:%s%v;", group.ID, group.Label, group.LineIDs)
	}
	return s
}

const (
	byMeta    = "Select by Metadata Attribute"
	byString  = "Select by Token-Level String Attribute"
	byNumber  = "Select by Token-Level Numeric Attribute"
	manually  = "Manual Line Selection"
	sortToken = "Sort by Token-Level Attribute"
	grouper   = "KWIC Grouper Ranker"
	rareWords = "Rank by Number of Rare Words"
	colloc    = "Collocation Ranker"
	partition = "Partition by Metadata Attribute"
	ngrams    = "Partition by Ngrams"
	context   = "Context Tree Clustering"
	flat      = "Flat Clustering by Embeddings"
)

func TestOrdering(t *testing.T) {
	returns := call(grouper, `"search_terms":["return"]`)
	for name, tt := range map[string]struct {
		steps []string
		want  string
	}{
		"numeric column":         {[]string{subset(byNumber, `"tokens_attribute":"length","offset":-1,"value":2,"comparison_operator":">="`)}, "[0 1 5]"},
		"numbers in text":        {[]string{subset(byNumber, `"tokens_attribute":"word","offset":2,"value":[42,7]`)}, "[2 3]"},
		"hexadecimal, negative":  {[]string{subset(byNumber, `"tokens_attribute":"word","offset":1,"value":16,"negative":true`)}, "[0 1 2 3 4]"},
		"a match of two tokens":  {[]string{subset(byString, `"search_terms":["err code"]`)}, "[3]"},
		"null is omitted":        {[]string{subset(byString, `"search_terms":["Err"],"offset":null,"case_sensitive":true`)}, "[5]"},
		"look-ahead":             {[]string{subset(byString, `"search_terms":["^(?!ret)."],"offset":-1,"regex":true`)}, "[0 3]"},
		"back-reference":         {[]string{subset(byString, `"search_terms":["^(?P<a>\\w)t{,2}(?P=a)\\Z"],"offset":2,"regex":true`)}, "[5]"},
		"words beyond ASCII":     {[]string{subset(byString, `"search_terms":["^\\w{3}$"],"offset":2,"regex":true`)}, "[0 5]"},
		"line ids as metadata":   {[]string{subset(byMeta, `"metadata_attribute":"line_id","value":4,"operator":">="`)}, "[4 5]"},
		"a number as text":       {[]string{subset(byMeta, `"metadata_attribute":"parity","value":"1"`)}, "[1 3 5]"},
		"removed lines stay out": {[]string{subset(manually, ``), subset(byString, `"negative":true`)}, "[]"},
		"ids that do not exist":  {[]string{subset(manually, `"line_ids":[-1,2,99]`)}, "[2]"},
		"rank after a sorter":    {[]string{ordered(call(sortToken, ``), returns), subset("Select by Rank", `"value":1`)}, "[1 5]"},
		"rank below a subset": {[]string{ordered(returns), subset(manually, `"line_ids":[0,5]`),
			subset("Select by Rank", `"value":1,"ranking_column":"0: KWIC Grouper Ranker"`)}, "[5]"},
		"a cluster and its children": {[]string{grouped(context, `"max_depth":3`), subset(manually, `"groups":[2]`)}, "[1 4]"},
		"ties under reverse":         {[]string{ordered(call(sortToken, `"offset":-1,"reverse":true`))}, "[3 1 5 0 2 4]"},
		"any token in cqp":           {[]string{ordered(call(grouper, `"mode":"cqp","search_terms":["[]"]`))}, "[0 3 5 2 1 4]"},
		"precedence in cqp": {[]string{ordered(call(grouper,
			`"mode":"cqp","search_terms":["[word='4\\2' | !word='if' & (length='2' | word='X'%c)]"]`))}, "[3 0 2 1 4 5]"},
		"a sibling inherits nothing": {[]string{ordered(returns), ordered()}, "[0 1 2 3 4 5]"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, fmt.Sprint(viewOf(t, small(), tt.steps...).Ordering), tt.want) })
	}
}

func TestGrouping(t *testing.T) {
	for name, tt := range map[string]struct {
		steps []string
		want  string
	}{
		"lines without the positions": {[]string{grouped(ngrams, `"positions":[2]`)}, "0:()[1 4];1:('42',)[2];2:('7',)[3];3:('nil',)[0];4:('été',)[5];"},
		"listed numbers":              {[]string{grouped(partition, `"metadata_attribute":"parity","sorted_values":[1,9,0,1]`)}, "0:1[1 3 5];1:0[0 2 4];"},
		"clusters in a subset":        {[]string{grouped(context, `"max_depth":2`), subset(manually, `"line_ids":[0,2]`)}, "1:root[2];3:!=[0];"},
		"leftwards":                   {[]string{grouped(context, `"max_depth":2,"direction":"left"`)}, "1:root[0 3];2:[2 4];3:return[1 5];"},
		"below an empty selection":    {[]string{subset(manually, ``), grouped(partition, `"metadata_attribute":"parity"`)}, ""},
		"letters over letters": {[]string{labelled(call(partition, `"metadata_attribute":"letter","sorted_values":["B","A"]`),
			call("Sequential Letter Labels", ``))}, "0:A[0 2 4];1:B[1 3 5];"},
	} {
		t.Run(name, func(t *testing.T) { equal(t, outline(viewOf(t, small(), tt.steps...).Grouping), tt.want) })
	}
}

func TestErrorsSayWhatIsValid(t *testing.T) {
	for step, want := range map[string]string{
		`{}`:                          `a step is {"subset"`,
		`{"subsets":{}}`:              `unknown field "subsets"`,
		subset("Random Sampel", ``):   `did you mean "Random Sample"?`,
		subset("Random Sort", ``):     `is for sorting`,
		subset("Random Sample", ``):   `"sample_size" (integer) is required`,
		subset(byString, `"ofset":1`): `did you mean "offset"?); valid: "search_terms"`,

		subset("Random Sample", `"sample_size":7`):                        `only 6 lines`,
		subset("Select Slot", `"slot_id":1`):                              `valid: "0"`,
		subset("Select by Rank", ``):                                      `no scores`,
		subset(byString, `"offset":1.5`):                                  `cannot be 1.5; its type is: integer`,
		subset(byString, `"offset":3`):                                    `offsets run from -1 to 2`,
		subset(byString, `"tokens_attribute":"knd"`):                      `did you mean "kind"?`,
		subset(byString, `"search_terms":["a)(b"],"regex":true`):          `bad pattern "a)(b"`,
		subset(byMeta, `"metadata_attribute":"x","value":1`):              `valid: "letter", "line_id", "parity"`,
		subset(byMeta, `"metadata_attribute":"letter","value":1`):         `not numeric`,
		ordered(call(sortToken, `"sorting_scope":"up"`)):                  `valid: "token", "left", "right"`,
		ordered(call(grouper, `"search_terms":[],"window_end":9`)):        `no line reaches window_end 9`,
		ordered(call(grouper, `"search_terms":["[word="],"mode":"cqp"`)):  `expected " at character 7`,
		ordered(call(grouper, `"search_terms":["[p='a']"],"mode":"cqp"`)): `unknown token attribute "p"`,
		ordered(call(rareWords, `"freq_list":"bnc"`)):                     `valid: "corpus"`,
		ordered(call(rareWords, `"ignore_attrs":{"pos":["N"]}`)):          `unknown token attribute "pos"`,
		grouped(flat, `"embeddings_column":`+call(weighTerms, `"x":1`)):   `unknown argument "x"`,
		labelled("null", call("Sequential Letter Labels", ``)):            `no groups to label`,
	} {
		if _, err := walk(small(), []byte("["+step+"]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", step, err, want)
		}
	}
	for _, data := range []string{`[]`, `{}`, `{"lines":[{"tokens":["a"]}]}`, `{"lines":[{"tokens":[{"word":"a"}],"match_end":1}]}`} {
		if _, err := Read([]byte(data)); err == nil {
			t.Errorf("read %s", data)
		}
	}
}

// Every argument is given odd values of every type, on lines and on none.
func TestOddArgumentsGiveAnErrorOrAView(t *testing.T) {
	usual := map[string]any{anInteger: 1, someValues: 1, lineName: "parity", tokenName: "length", stringList: []string{"["}, integerList: []int{1}}
	odd := []any{0, -3, 1 << 50, 0.5, true, "", "cqp", "regex", "z_score", "agglomerative", []any{}, []any{nil}, []any{1, "a"},
		map[string]any{}, map[string]any{"word": nil}, map[string]any{"word": []any{1}}}
	for _, d := range Algorithms() {
		for _, varied := range d.Arguments {
			for _, value := range odd {
				c := &Call{d.Name, map[string]any{}}
				for _, a := range d.Arguments {
					if a.Required {
						c.Args[a.Name] = usual[a.Type]
					}
				}
				c.Args[varied.Name] = value
				step := map[string]Step{
					selecting: {Subset: c}, sorting: {Arrangement: &Arrangement{Ordering: []Call{*c}}}, ranking: {Arrangement: &Arrangement{Ordering: []Call{*c}}},
					partitioning: {Arrangement: &Arrangement{Grouping: c}}, clustering: {Arrangement: &Arrangement{Grouping: c}},
					labelling: {Arrangement: &Arrangement{Grouping: &Call{Algorithm: context}, Labelling: c}},
				}[d.Type]
				for _, lines := range []*Concordance{small(), {}} {
					if node, err := lines.Root().Apply(step); err == nil {
						if _, err := json.Marshal(node.View()); err != nil {
							t.Errorf("%v: %v", c, err)
						}
					}
				}
			}
		}
	}
}

func TestGoValuesAreReadLikeJSON(t *testing.T) {
	typed := Step{Subset: &Call{manually, map[string]any{"line_ids": []int{1, 2}, "groups": nil}}}
	equal(t, must(small().Root().Apply(typed)).View(), viewOf(t, small(), subset(manually, `"line_ids":[1,2]`)))
}

func TestAnArrangementOfAnArrangementIsItsSibling(t *testing.T) {
	some := subset(manually, `"line_ids":[1,2]`)
	equal(t, viewOf(t, small(), some, ordered(call(sortToken, ``)), grouped(context, ``)), viewOf(t, small(), some, grouped(context, ``)))
}

func TestLinesSurviveJSON(t *testing.T) {
	data := must(json.Marshal(small()))
	equal(t, string(must(json.Marshal(must(Read(data))))), string(data))
}

func TestRankersOfOneNameKeepTheirScores(t *testing.T) {
	v := viewOf(t, small(), ordered(call(grouper, `"search_terms":["if"]`), call(grouper, `"search_terms":["return"]`)))
	equal(t, v.LineInfo.Data[0], map[string]float64{"Ranking: " + grouper: 1, "Ranking: " + grouper + " (1)": 0})
}

func TestCategoriesGoPastZ(t *testing.T) {
	var steps []string
	for range 28 {
		steps = append(steps, subset(byString, `"search_terms":["if"],"offset":-1`))
	}
	spans := viewOf(t, small(), steps...).TokenSpans
	equal(t, spans[25].Category+" "+spans[26].Category+" "+spans[27].Category, "Z AA BB")
}

func TestPythonString(t *testing.T) {
	for s, want := range map[string]string{`'a'`: `"'a'"`, `'"`: `'\'"'`, "\\\t\x00\u00a0\u200bé": `'\\\t\x00\xa0\u200bé'`} {
		equal(t, string(appendPythonString(nil, s)), want)
	}
}

func TestCollation(t *testing.T) {
	var texts []string
	for _, c := range `_-,;:!?.'"()[]{}@*/\&#%` + "`" + `^+<=>|~$019aAbBéz` {
		texts = append(texts, "«"+string(c)+"»")
	}
	equal(t, viewOf(t, build(texts...), ordered(call(sortToken, `"case_sensitive":true`))).Ordering, sequence(len(texts)))
	equal(t, viewOf(t, build("«ä»", "«z»"), ordered(call(sortToken, `"locale_str":"sv"`))).Ordering, []int{1, 0})
}

func TestSamples(t *testing.T) {
	c := synthetic(100)
	for _, step := range []string{
		subset("Random Sample", `"sample_size":15,"seed":1`),
		subset("Select Weighted Sample by Metadata", `"metadata_attribute":"path","sample_size":15,"seed":1`),
	} {
		got := viewOf(t, c, step).SelectedLines
		equal(t, len(keep(sequence(100), c.Root().tree.set(got))), 15)
		equal(t, viewOf(t, c, step).SelectedLines, got)
		equal(t, slices.Equal(viewOf(t, c, strings.Replace(step, `"seed":1`, `"seed":2`, 1)).SelectedLines, got), false)
	}
	// Both quotas round up to 2, and the first is cut.
	v := viewOf(t, small(), subset("Select Weighted Sample by Metadata", `"metadata_attribute":"parity","sample_size":3`))
	equal(t, len(filter(v.SelectedLines, func(id int) bool { return id%2 == 0 })), 1)
}

func TestCorpusFrequencies(t *testing.T) {
	c, asked := build("a «x» common", "Rare «x» common", "rare «x» rare"), 0
	c.Frequencies = func() (map[string]int, int, error) {
		asked++
		return map[string]int{"a": 500, "x": 50, "common": 446, "rare": 3, "RARE": 1}, 1000, nil
	}
	viewOf(t, c, ordered(call(sortToken, ``)))
	equal(t, asked, 0)
	v := viewOf(t, c, ordered(call(rareWords, `"positive":true`), call(colloc, `"score_column":"MI"`)))
	equal(t, asked, 1)
	equal(t, v.Ordering, []int{2, 1, 0})
	// "rare" is seen 3 times among 6 tokens, where 0.024 would be expected.
	equal(t, alike(v.LineInfo.Data[1]["Ranking: "+colloc], math.Log2(3/0.024)), true)
	equal(t, viewOf(t, c, ordered(call(rareWords, `"threshold":50001`))).LineInfo.Data[2]["Ranking: "+rareWords], -3)

	lost := errors.New("lost")
	c.Frequencies = func() (map[string]int, int, error) { return nil, 0, lost }
	_, err := walk(c, []byte("["+ordered(call(colloc, ``))+"]"))
	equal(t, errors.Is(err, lost), true)
}

func TestKeywords(t *testing.T) {
	// With no occurrence elsewhere, the bound on the share has a closed form.
	share := math.Pow(0.05/20/2, 1.0/20)
	equal(t, alike(leastLogRatio(20, 0, 100, 300, 0.05), math.Log2(3*share/(1-share))), true)

	c := build(slices.Repeat([]string{"bb «x» aa", "cc «x» dd"}, 20)...)
	groups := viewOf(t, c, labelled(call(partition, `"metadata_attribute":"parity"`), call("LRC Keyword Labels", `"include_negative":true`))).Grouping
	equal(t, groups.Partitions[0].Label, "0 (aa bb (not: cc dd))")
}
