package kwic

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"irisd/concordance"
)

// Shortcuts name the everyday steps in a few words. A token is "match", "next",
// "previous" or an offset; an attribute is one of a line's, or "file". Their steps
// are lenient, so whether they work does not depend on what was found.
type Shortcuts struct {
	// A filter is a token or an attribute, one of =, !=, ~ and !~, and a value.
	Filters []string
	// Sample, unless it is 0, keeps at most so many of the lines that pass.
	Sample, Seed int
	// A rank is "rare", "collocates" or "terms:A,B". Ranks come before sorts.
	Ranks []string
	// A sort is "left", "right", "random" or a token.
	Sorts []string
	// Group is an attribute, or tokens with commas between. Cluster is "left",
	// "right" or a number of clusters.
	Group, Cluster string
	IgnoreCase     bool
}

type args = map[string]any

func call(algorithm string, arguments args) *concordance.Call {
	return &concordance.Call{Algorithm: algorithm, Args: arguments}
}

func subset(algorithm string, arguments args) concordance.Step {
	return concordance.Step{Subset: call(algorithm, arguments)}
}

// pick returns the step that keeps the given lines.
func pick(ids []int) concordance.Step {
	return subset("Manual Line Selection", args{"line_ids": append([]int{}, ids...)})
}

func (s *Shortcuts) isEmpty() bool {
	return len(s.Filters)+len(s.Ranks)+len(s.Sorts) == 0 && s.Sample == 0 && s.Group == "" && s.Cluster == ""
}

// apply adds the shortcuts' steps below a node, and returns the last node.
func (s *Shortcuts) apply(c *Concordance, node int) (int, error) {
	filters, arrangement, err := s.compile()
	if err == nil {
		node, err = c.apply(node, filters...)
	}
	if size := min(s.Sample, c.Nodes[node].Lines); err == nil && size > 0 {
		node, err = c.apply(node, subset("Random Sample", args{"sample_size": size, "seed": s.Seed}))
	}
	if err == nil && (arrangement.Ordering != nil || arrangement.Grouping != nil) {
		node, err = c.apply(node, concordance.Step{Arrangement: &arrangement, Lenient: true})
	}
	return node, err
}

func (s *Shortcuts) compile() (filters []concordance.Step, arrangement concordance.Arrangement, err error) {
	for _, test := range s.Filters {
		step, err := s.filter(test)
		if err != nil {
			return nil, arrangement, err
		}
		step.Lenient = true
		filters = append(filters, step)
	}
	for i, key := range slices.Concat(s.Ranks, s.Sorts) {
		order := s.sort
		if i < len(s.Ranks) {
			order = s.rank
		}
		c, err := order(key)
		if err != nil {
			return nil, arrangement, err
		}
		arrangement.Ordering = append(arrangement.Ordering, *c)
	}
	switch {
	case s.Group != "" && s.Cluster != "":
		err = errors.New("lines are either grouped or clustered; ask for one")
	case s.Group != "":
		arrangement.Grouping = s.group()
	case s.Cluster != "":
		arrangement.Grouping, err = s.cluster()
	}
	return filters, arrangement, err
}

func offsetOf(token string) (offset int, ok bool) {
	if i := slices.Index([]string{"previous", "match", "next"}, token); i >= 0 {
		return i - 1, true
	}
	offset, err := strconv.Atoi(token)
	return offset, err == nil
}

func attributeOf(name string) string {
	if name == "file" {
		return "path"
	}
	return name
}

var filterForm = regexp.MustCompile(`(?s)^([^!=~]+)(!?)([=~])(.*)$`)

func (s *Shortcuts) filter(test string) (concordance.Step, error) {
	parts := filterForm.FindStringSubmatch(test)
	if parts == nil {
		return concordance.Step{}, fmt.Errorf("the filter %q has no subject, or none of =, !=, ~ and !~; write it like file!~_test or next=(", test)
	}
	subject := parts[1]
	value := parts[4]
	arguments := args{"negative": parts[2] == "!", "regex": parts[3] == "~", "case_sensitive": !s.IgnoreCase}
	if offset, ok := offsetOf(subject); ok {
		arguments["offset"] = offset
		arguments["search_terms"] = []string{value}
		return subset("Select by Token-Level String Attribute", arguments), nil
	}
	if subject == "stale" {
		arguments["case_sensitive"] = false // the algorithms spell its value "True"
	}
	arguments["metadata_attribute"] = attributeOf(subject)
	arguments["value"] = value
	return subset("Select by Metadata Attribute", arguments), nil
}

func (s *Shortcuts) rank(score string) (*concordance.Call, error) {
	switch terms, ok := strings.CutPrefix(score, "terms:"); {
	case ok && terms != "":
		return call("KWIC Grouper Ranker", args{"search_terms": strings.Split(terms, ","), "case_sensitive": !s.IgnoreCase}), nil
	case score == "rare":
		return call("Rank by Number of Rare Words", args{
			"frequency_type": "f", "threshold": 5, "positive": true, "ignore_attrs": args{"kind": []string{"comment", "string", "number"}},
		}), nil
	case score == "collocates":
		return call("Collocation Ranker", args{"top_n": 20}), nil
	}
	return nil, fmt.Errorf("cannot rank by %q; give rare, collocates or terms:A,B", score)
}

func (s *Shortcuts) sort(key string) (*concordance.Call, error) {
	const byToken = "Sort by Token-Level Attribute"
	switch offset, ok := offsetOf(key); {
	case ok:
		return call(byToken, args{"offset": offset}), nil
	case key == "left" || key == "right":
		return call(byToken, args{"sorting_scope": key}), nil
	case key == "random":
		return call("Random Sort", args{"seed": s.Seed}), nil
	}
	return nil, fmt.Errorf("cannot sort by %q; give left, right, random, match, next, previous or an offset such as +2", key)
}

func (s *Shortcuts) group() *concordance.Call {
	var positions []int
	for token := range strings.SplitSeq(s.Group, ",") {
		offset, ok := offsetOf(token)
		if !ok {
			return call("Partition by Metadata Attribute", args{"metadata_attribute": attributeOf(s.Group)})
		}
		positions = append(positions, offset)
	}
	return call("Partition by Ngrams", args{"positions": positions, "case_sensitive": !s.IgnoreCase})
}

func (s *Shortcuts) cluster() (*concordance.Call, error) {
	if s.Cluster == "left" || s.Cluster == "right" {
		return call("Context Tree Clustering", args{"direction": s.Cluster, "max_depth": 5, "case_sensitive": !s.IgnoreCase}), nil
	}
	if n, err := strconv.Atoi(s.Cluster); err == nil && n > 0 {
		return call(flatClustering, args{"n_partitions": n}), nil
	}
	return nil, fmt.Errorf("cannot cluster by %q; give left, right or a number of clusters", s.Cluster)
}
