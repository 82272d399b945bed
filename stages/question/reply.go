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
	missing := fmt.Errorf("%w: it left the file out", ErrUnusable)
	if err := json.Unmarshal([]byte(JSONIn(reply)), &parsed); err != nil {
		parsed.Files = nil
		missing = fmt.Errorf("%w: it is not the JSON that was asked for (%w)", ErrUnusable, err)
	}
	outcomes := make([]Outcome, len(questions))
	for i := range outcomes {
		outcomes[i].Err = missing
	}
	for n, file := range parsed.Files {
		i := file.File - 1
		if len(questions) == 1 {
			i = 0 // A lone file is accepted under any number.
		}
		if i >= 0 && i < len(questions) && outcomes[i].Err != nil {
			outcomes[i].Err = violation(problems, n)
			if outcomes[i].Err == nil {
				outcomes[i] = questions[i].accept(&file.Answer)
			}
		}
	}
	return outcomes
}

// violation returns how the reply's nth entry breaks the schema, or nil. A list
// or a number out of bounds is let through, because grounding deals with those.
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
// is enforced.
func JSONIn(reply string) string {
	reply = strings.TrimSpace(reply)
	if inner, fenced := strings.CutPrefix(reply, "```"); fenced {
		return strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return reply
}

// accept keeps the usable part of an answer, or says why there is none.
func (q *Question) accept(given *record.Answer) Outcome {
	var a record.Answer
	unusable := q.unknownOrRepeated()
	if q.Stage == Reads {
		for _, read := range given.Reads {
			if !unusable(read.Unit) {
				a.Reads = append(a.Reads, record.Read{Unit: read.Unit, Reason: oneLine(read.Reason, maxReason)})
			}
		}
		return Outcome{Answer: &a}
	}
	a.Intent = oneLine(given.Intent, maxIntent)
	if !strings.ContainsFunc(a.Intent, unicode.IsLetter) {
		return Outcome{Err: fmt.Errorf("%w: it gives no intent", ErrUnusable)}
	}
	if q.Stage == Summary {
		return Outcome{Answer: &a}
	}
	for _, g := range given.Groups {
		if units := slices.DeleteFunc(g.Units, unusable); len(units) > 0 {
			a.Groups = append(a.Groups, record.Group{Label: oneLine(g.Label, maxLabel), Description: oneLine(g.Description, maxDescription), Units: units})
		}
	}
	if len(a.Groups) == 0 {
		return Outcome{Err: fmt.Errorf("%w: no block holds a declaration of the file", ErrUnusable)}
	}
	a.More = append(a.More, slices.DeleteFunc(given.More, q.unknownOrRepeated())...) // nil if empty
	return Outcome{Answer: &a}
}

// unknownOrRepeated returns a test that is false only the first time that it is given
// one of the question's units.
func (q *Question) unknownOrRepeated() func(unit int) bool {
	seen := make([]bool, len(q.Units))
	return func(unit int) bool {
		i, known := slices.BinarySearch(q.Units, unit)
		if !known || seen[i] {
			return true
		}
		seen[i] = true
		return false
	}
}

func oneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(line) > limit {
		return string(line[:limit]) + "…"
	}
	return string(line)
}
