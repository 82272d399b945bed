// Package concordance selects, sorts, ranks and groups the lines of a
// concordance in an analysis tree, and describes any node of it as a view.
//
// Algorithms, arguments and views follow FlexiConc's. The same lines and steps
// always give the same view. A tree is held in memory and is safe for
// concurrent use; its lines must not change once Root has been called. A line
// has one match.
package concordance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
)

// A Concordance is a list of lines. A line's id is its position.
type Concordance struct {
	Lines []Line `json:"lines"`

	// Attributes names line attributes that are valid even if no line has them.
	// With neither these nor lines, a step may name any attribute.
	Attributes []string `json:"-"`

	// Frequencies counts the words of the reference corpus. A tree calls it at
	// most once, and only when needed. Nil means the lines themselves.
	Frequencies func() (counts map[string]int, total int, err error) `json:"-"`

	named resources
}

// A Line is one match in its context. MatchStart and MatchEnd index Tokens,
// and are inclusive.
type Line struct {
	Meta       map[string]any `json:"meta"`
	Tokens     []Token        `json:"tokens"`
	MatchStart int            `json:"match_start"`
	MatchEnd   int            `json:"match_end"`
}

// Attribute returns one of the line's attributes as text, or "" if it has none.
func (l *Line) Attribute(name string) string { return text(l.Meta[name]) }

// A Token is one word of a line. In JSON, More's attributes stand beside
// "word" and "kind".
type Token struct {
	Word, Kind string
	More       map[string]any
}

// MarshalJSON writes the token as one flat object.
func (t Token) MarshalJSON() ([]byte, error) {
	all := map[string]any{}
	maps.Copy(all, t.More)
	all["word"] = t.Word
	all["kind"] = t.Kind
	return json.Marshal(all)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Token) UnmarshalJSON(data []byte) error {
	var all map[string]any
	if err := json.Unmarshal(data, &all); err != nil {
		return fmt.Errorf(`the token %.40s is not an object such as {"word": "if"}`, data)
	}
	*t = Token{Word: text(all["word"]), Kind: text(all["kind"])}
	delete(all, "word")
	delete(all, "kind")
	if len(all) > 0 {
		t.More = all
	}
	return nil
}

// Read decodes {"lines": […]}. Beside the lines may stand "resources" and
// "annotations", which algorithms can then refer to by name.
func Read(data []byte) (*Concordance, error) {
	var c struct {
		Lines []Line `json:"lines"`
		resources
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return nil, fmt.Errorf(`the concordance is not of the form {"lines": […]}: %w`, err)
	}
	if c.Lines == nil {
		return nil, errors.New(`the concordance has no "lines"; give {"lines": [{"meta", "tokens", "match_start", "match_end"}, …]}`)
	}
	if err := checkMatches(c.Lines); err != nil {
		return nil, err
	}
	return &Concordance{Lines: c.Lines, named: c.resources}, nil
}

func checkMatches(lines []Line) error {
	for id, l := range lines {
		if l.MatchStart < 0 || l.MatchEnd < l.MatchStart || l.MatchEnd >= len(l.Tokens) {
			return fmt.Errorf("line %d has %d tokens but its match runs from %d to %d; match_start and match_end count from 0 and are inclusive",
				id, len(l.Tokens), l.MatchStart, l.MatchEnd)
		}
	}
	return nil
}

// far is an offset that no line reaches. It stands for the open end of a window.
const far = math.MaxInt32 / 2

// offset is token i's distance from the match. Every token of the match is at 0.
func (l *Line) offset(i int) int {
	return min(i-l.MatchStart, 0) + max(i-l.MatchEnd, 0)
}

// between returns the tokens whose offsets lie from first to last, inclusive,
// as the bounds of a slice.
func (l *Line) between(first, last int) (lo, hi int) {
	first, last = max(min(first, far), -far), max(min(last, far), -far)
	lo, hi = l.MatchStart+first, l.MatchEnd+last+1
	if first > 0 {
		lo = l.MatchEnd + first
	}
	if last < 0 {
		hi = l.MatchStart + last + 1
	}
	lo = min(max(lo, 0), len(l.Tokens))
	return lo, max(min(hi, len(l.Tokens)), lo)
}
