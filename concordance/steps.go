package concordance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A Call names an algorithm and its arguments. A nil argument is an omitted one.
type Call struct {
	Algorithm string         `json:"algorithm"`
	Args      map[string]any `json:"args,omitempty"`
}

// A Step makes one node of a tree. Exactly one of Subset and Arrangement is set.
type Step struct {
	Subset      *Call        `json:"subset,omitempty"`
	Arrangement *Arrangement `json:"arrangement,omitempty"`
	// Lenient is for a step that was not written with these lines in mind. An
	// offset that no line reaches is then empty, and without collocates every
	// line scores 0. Otherwise both are errors.
	Lenient bool `json:"lenient,omitempty"`
}

// An Arrangement orders and groups lines. Labelling needs Grouping.
type Arrangement struct {
	Ordering  []Call `json:"ordering,omitempty"`
	Grouping  *Call  `json:"grouping,omitempty"`
	Labelling *Call  `json:"labelling,omitempty"`
}

const stepForms = `a step is {"subset": CALL} or {"arrangement": {"ordering": [CALL, …], "grouping": CALL, "labelling": CALL}}, ` +
	`and a CALL is {"algorithm": NAME, "args": {…}}`

// ReadSteps decodes a JSON array of steps, and checks all that can be checked
// without lines: algorithms, argument names and types.
func ReadSteps(data []byte) ([]Step, error) {
	var steps []Step
	if err := decodeStrictly(data, &steps); err != nil {
		return nil, fmt.Errorf("cannot read the array of steps (%w); %s", err, stepForms)
	}
	for i, step := range steps {
		if _, err := step.plan(); err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return steps, nil
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text follows the JSON value")
	}
	return nil
}

// A plan is a step whose calls have been checked.
type plan struct {
	subset, grouping, labelling *checkedCall
	ordering                    []*checkedCall
	lenient                     bool
}

func (s Step) plan() (p plan, err error) {
	if (s.Subset == nil) == (s.Arrangement == nil) {
		return p, errors.New(stepForms)
	}
	p.lenient = s.Lenient
	if s.Subset != nil {
		p.subset, err = resolve(*s.Subset, selecting)
		return p, err
	}
	a := s.Arrangement
	p.ordering = make([]*checkedCall, len(a.Ordering))
	for i, call := range a.Ordering {
		p.ordering[i], err = resolve(call, sorting, ranking)
		if err != nil {
			return p, err
		}
	}
	if a.Grouping != nil {
		p.grouping, err = resolve(*a.Grouping, partitioning, clustering)
		if err != nil {
			return p, err
		}
	}
	if a.Labelling != nil {
		if a.Grouping == nil {
			return p, errors.New(`there are no groups to label; add a "grouping" to the arrangement`)
		}
		p.labelling, err = resolve(*a.Labelling, labelling)
	}
	return p, err
}
