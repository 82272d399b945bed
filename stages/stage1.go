package stages

import (
	"context"

	"irisd/internal/record"
	"irisd/stages/question"
)

// stage1 asks the model which units it needs to read, most important first. It offers
// those that the screen found, or all of them under the two-stage strategy.
func (a *analysis) stage1(ctx context.Context) ([]record.Read, error) {
	view := a.outlineView
	a.offered = a.all()
	if a.model.Strategy != twoStage {
		view = a.linesView
		a.offered = a.screen()
	}
	if len(a.offered) == 0 {
		return nil, nil
	}
	parts, err := a.askInParts(ctx, question.Reads, view, a.offered)
	var requests []record.Read
	chosen := map[int]bool{}
	for _, p := range parts {
		for _, request := range p.answer.Reads {
			requests = append(requests, request)
			chosen[request.Unit] = true
		}
	}
	for _, unit := range a.offered {
		if chosen[unit] {
			a.trail.Chosen = a.appendName(a.trail.Chosen, unit)
		} else {
			a.trail.Declined = a.appendName(a.trail.Declined, unit)
		}
	}
	return requests, err
}

// appendName appends a unit's name, if it has one.
func (a *analysis) appendName(names []string, unit int) []string {
	if name := a.lead(unit).Name; name != "" {
		return append(names, name)
	}
	return names
}
