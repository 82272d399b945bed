package fleet

// This file gives a night its repositories, a page at a time.

import (
	"context"
	"slices"
	"time"

	"go.temporal.io/sdk/workflow"
)

const pageSize = 100

// A pageRequest asks for the next ids of a night. Their order goes round from First.
type pageRequest struct{ First, After string }

type page struct {
	Repositories []string
	Total        int
	// Caps are those in the worker's file, and List is the digest of its repositories.
	Caps Caps
	List string
}

// nextPage uses a local activity, which does not queue behind the scans.
func (n *night) nextPage(ctx workflow.Context) error {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Minute})
	// Each night begins somewhere else, so a spent budget does not always starve the same repositories.
	request := pageRequest{First: idOf(workflow.GetInfo(ctx).WorkflowExecution.ID), After: n.After}
	var p page
	if err := workflow.ExecuteLocalActivity(ctx, pageActivity, request).Get(ctx, &p); err != nil {
		return err
	}
	n.Waiting = p.Repositories
	n.Total = p.Total
	n.HasLastPage = len(p.Repositories) < pageSize
	if !n.HasLastPage {
		n.After = p.Repositories[pageSize-1]
	}
	// A cap that was lowered holds, whether the file has been applied or only given to the workers.
	n.Caps = n.Caps.and(p.Caps)
	if !slices.Contains(n.Lists, p.List) {
		n.Lists = append(n.Lists, p.List)
	}
	return nil
}

// page goes by id and not by position, so that no repository is skipped or
// repeated if the workers are given another file during the night.
func (f *Fleet) page(_ context.Context, request pageRequest) (page, error) {
	place := func(id string) string {
		if id < request.First {
			return "1" + id
		}
		return "0" + id
	}
	var places []string
	for id := range f.byID {
		if request.After == "" || place(id) > place(request.After) {
			places = append(places, place(id))
		}
	}
	slices.Sort(places)
	p := page{Total: len(f.byID), Caps: f.plan().Caps, List: f.list}
	for _, place := range places[:min(len(places), pageSize)] {
		p.Repositories = append(p.Repositories, place[1:])
	}
	return p, nil
}
