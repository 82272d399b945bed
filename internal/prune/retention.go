package prune

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"irisd/internal/record"
	"irisd/internal/text/age"
)

// A Rule keeps a scan that is younger than Age, or among the newest Count of
// its root. The zero Rule keeps all scans. Whatever the rule, a root keeps its
// latest scan, its work tree's latest and each analyst's newest.
type Rule struct {
	Age   time.Duration
	Count int
}

var keepAll = Rule{}

// Parse reads "all", an age such as "30d", a count such as "50", or one of
// each, as in "30d,10".
func Parse(text string) (Rule, error) {
	var rule Rule
	if text == "all" {
		return rule, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		count, _ := strconv.Atoi(part)
		length, _ := age.Parse(part)
		// Minutes and seconds are refused, since whoever writes "6m" means months.
		isAge := length > 0 && strings.ContainsAny(part, "hdw")
		switch {
		case count > 0 && rule.Count == 0:
			rule.Count = count
		case isAge && rule.Age == 0:
			rule.Age = length
		default:
			return Rule{}, fmt.Errorf(`keep cannot be %q; give an age ("12h", "30d", "8w"), a number of scans ("50"), one of each ("30d,10"), or "all"`, text)
		}
	}
	return rule, nil
}

// Union returns the rule that keeps every scan that r or other keeps.
func (r Rule) Union(other Rule) Rule {
	if r == keepAll || other == keepAll {
		return keepAll
	}
	return Rule{Age: max(r.Age, other.Age), Count: max(r.Count, other.Count)}
}

// drop returns the ids of the scans that the rule does not keep. The scans are
// those of one root, oldest first.
func (r Rule) drop(scans []record.Scan, now time.Time) (ids []string) {
	if r == keepAll {
		return nil
	}
	seenAnalyst := map[[2]string]bool{}
	seenWorkTree := false
	counted := 0
	for i, scan := range slices.Backward(scans) {
		// Automatic scans are not counted, or an agent's many would push out the user's own.
		if !scan.Automatic {
			counted++
		}
		isCurrent := scan.Rev == "" && !seenWorkTree
		seenWorkTree = seenWorkTree || isCurrent

		// A local scan finds a model's results through the newest scan of that
		// model and strategy that has any, so that scan must stay.
		analyst := [2]string{scan.Analyst, scan.Strategy}
		hasResults := scan.Files.Analyzed+scan.Files.Reused+scan.Files.Cached > 0
		if hasResults && !seenAnalyst[analyst] {
			seenAnalyst[analyst] = true
			continue
		}
		isAmongNewest := i == len(scans)-1 || !scan.Automatic && counted <= r.Count
		isYoung := r.Age > 0 && now.Sub(scan.Finished) < r.Age
		if !isCurrent && !isAmongNewest && !isYoung {
			ids = append(ids, scan.ID)
		}
	}
	slices.Reverse(ids)
	return ids
}
