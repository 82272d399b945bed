package question

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/llm/schema"
)

// ErrUnusable is wrapped by the outcome of a question whose answer was missing
// from the reply, or said nothing about the file.
var ErrUnusable = errors.New("the model's answer was unusable")

// The lengths, in characters, at which a model's prose is cut.
const (
	maxIntent      = 320
	maxLabel       = 60
	maxDescription = 300
	maxReason      = 120
)

// Unpack returns the outcome of each question that Pack asked. Numbers that
// are unknown or repeated are dropped, and prose is reduced to one line.
// Problems are where the reply breaks its schema.
func Unpack(reply string, problems []schema.Problem, questions []*Question) []Outcome {
	var parsed struct {
		Files []struct {
			File int `json:"file"`
			record.Answer
		} `json:"files"`
	}
	err := json.Unmarshal([]byte(JSONIn(reply)), &parsed)
	missing := fmt.Errorf("%w: it left the file out", ErrUnusable)
	if err != nil {
		parsed.Files, missing = nil, fmt.Errorf("%w: it is not the JSON that was asked for (%w)", ErrUnusable, err)
	}
	outcomes := make([]Outcome, len(questions))
	for i := range outcomes {
		outcomes[i].Err = missing
	}
	for n, file := range parsed.Files {
		i := file.File - 1
		if len(questions) == 1 {
			i = 0 // whatever the model called it
		}
		if i >= 0 && i < len(questions) && outcomes[i].Err != nil {
			if outcomes[i].Err = violation(problems, n); outcomes[i].Err == nil {
				outcomes[i] = questions[i].accept(&file.Answer)
			}
		}
	}
	return outcomes
}

// violation returns how the reply's nth entry breaks the schema, or nil. A list
// or a number out of bounds is no matter: grounding deals with those.
func violation(problems []schema.Problem, n int) error {
	for _, p := range problems {
		isBound := strings.HasPrefix(p.Keyword, "min") || strings.HasPrefix(p.Keyword, "max")
		if !isBound && strings.HasPrefix(p.Pointer+"/", fmt.Sprintf("/files/%d/", n)) {
			return fmt.Errorf("%w: it breaks the schema at %s (%s)", ErrUnusable, p.Pointer, p.Message)
		}
	}
	return nil
}

// JSONIn strips the code fence that models put around JSON when no schema
// holds them.
func JSONIn(reply string) string {
	reply = strings.TrimSpace(reply)
	if inner, fenced := strings.CutPrefix(reply, "```"); fenced {
		return strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return reply
}

func (q *Question) accept(given *record.Answer) Outcome {
	var a record.Answer
	fresh := q.firstMention()
	if q.Stage == Reads {
		for _, read := range given.Reads {
			if fresh(read.Unit) {
				a.Reads = append(a.Reads, record.Read{Unit: read.Unit, Reason: oneLine(read.Reason, maxReason)})
			}
		}
		return Outcome{Answer: &a}
	}
	if a.Intent = oneLine(given.Intent, maxIntent); !strings.ContainsFunc(a.Intent, unicode.IsLetter) {
		return Outcome{Err: fmt.Errorf("%w: it gives no intent", ErrUnusable)}
	}
	if q.Stage == Summary {
		return Outcome{Answer: &a}
	}
	for _, g := range given.Groups {
		if units := keep(g.Units, fresh); len(units) > 0 {
			a.Groups = append(a.Groups, record.Group{Label: oneLine(g.Label, maxLabel), Description: oneLine(g.Description, maxDescription), Units: units})
		}
	}
	if len(a.Groups) == 0 {
		return Outcome{Err: fmt.Errorf("%w: no block holds a declaration of the file", ErrUnusable)}
	}
	a.More = keep(given.More, q.firstMention())
	return Outcome{Answer: &a}
}

// firstMention returns a filter that passes each of the question's units once.
func (q *Question) firstMention() func(unit int) bool {
	seen := make([]bool, len(q.Units))
	return func(unit int) bool {
		i, known := slices.BinarySearch(q.Units, unit)
		if !known || seen[i] {
			return false
		}
		seen[i] = true
		return true
	}
}

func keep(units []int, passes func(int) bool) []int {
	var kept []int
	for _, unit := range units {
		if passes(unit) {
			kept = append(kept, unit)
		}
	}
	return kept
}

func oneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(line) > limit {
		return string(line[:limit]) + "…"
	}
	return string(line)
}
