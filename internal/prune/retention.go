// Package prune decides which old scans to drop.
//
// Whatever the rule, a root keeps its latest scan, its work tree's latest and
// each analyst's newest. Only scans' records go: what they spent stays on the
// books as receipts, and their contents stay in the database.
package prune

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"irisd/internal/record"
	"irisd/store"
)

// A Rule keeps a scan that is younger than Age, or among the newest Count of
// its root. The zero Rule keeps all scans.
type Rule struct {
	Age   time.Duration
	Count int
}

var (
	// Four digits of weeks still fit in a Duration.
	agePattern = regexp.MustCompile(`^([1-9]\d{0,3})([hdw])$`)
	units      = map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
)

// Parse reads "all", an age such as "30d", a count such as "50", or one of
// each, as in "30d,10".
func Parse(text string) (Rule, error) {
	var rule Rule
	if text == "all" {
		return rule, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		if count, _ := strconv.Atoi(part); count > 0 && rule.Count == 0 {
			rule.Count = count
		} else if age := agePattern.FindStringSubmatch(part); age != nil && rule.Age == 0 {
			n, _ := strconv.Atoi(age[1]) // the pattern allows only a few digits
			rule.Age = time.Duration(n) * units[age[2]]
		} else {
			return Rule{}, fmt.Errorf(`keep cannot be %q; give an age ("12h", "30d", "8w"), a number of scans ("50"), one of each ("30d,10"), or "all"`, text)
		}
	}
	return rule, nil
}

// Drop returns the ids of the scans to drop, among one root's in the order
// they were saved.
func (r Rule) Drop(scans []record.Scan, now time.Time) (ids []string) {
	if r == (Rule{}) {
		return nil
	}
	// A local scan finds the results that were paid for through the newest
	// scan of each model and strategy that has any.
	seen := map[[2]string]bool{}
	seenWorkTree := false
	counted := 0
	for i, scan := range slices.Backward(scans) {
		// An agent's many scans must not push the user's own out.
		if !scan.Automatic {
			counted++
		}
		isCurrent := scan.Rev == "" && !seenWorkTree
		seenWorkTree = seenWorkTree || isCurrent
		analyst, n := [2]string{scan.Analyst, scan.Strategy}, scan.Files
		if !seen[analyst] {
			seen[analyst] = n.Analyzed+n.Reused+n.Cached > 0
			if seen[analyst] {
				continue
			}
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

// Prune drops the scans of root that the rule does not keep, and counts them.
func (r Rule) Prune(db *store.DB, root string, now time.Time) (int, error) {
	scans, err := db.Scans(root)
	if err != nil {
		return 0, err
	}
	ids := r.Drop(scans, now)
	return len(ids), db.DeleteScans(root, ids)
}
