package recorded

import (
	"github.com/wasmharness/harness/sdk"
)

// A View is a distiller's decision for one of the planner's turns.
type View struct {
	Decision
	// Targets holds the element that the run used next, if it was on the page. Any further
	// ref is as good, such as that of a field's label which the planner named.
	Targets []sdk.Ref
}

// Views returns those of the run. A search, a scope, a part or a full view is a tool's result, and not among them.
func (r *Run) Views() (views []View) {
	targets, all := r.targets(), r.Of(sdk.Distill)
	for i, d := range all {
		if was := Partial[sdk.DistillRequest](d.Request); was.Search != "" || was.Scope != 0 || was.Part != 0 || was.Budget == 0 {
			continue
		}
		view := View{Decision: d}
		if last := i+1 == len(all) || all[i+1].Step != d.Step; last && targets[d.Step+1] != nil {
			if page, _ := r.page(d.Page); page != nil && page.Index(targets[d.Step+1][0]) >= 0 { // Problem reports one that is damaged
				view.Targets = withHolder(page, targets[d.Step+1])
			}
		}
		views = append(views, view)
	}
	return views
}

// withHolder adds the element of a target that is only a text, if that holds nothing else. An action on either is the same.
func withHolder(page *sdk.Page, targets []sdk.Ref) []sdk.Ref {
	i := page.Index(targets[0])
	if n := page.Nodes[i]; n.Role == "text" && n.Parent == i-1 && page.End(n.Parent) == i+1 {
		return append(targets, page.Nodes[n.Parent].Ref)
	}
	return targets
}

// targets returns those of each step's action.
func (r *Run) targets() map[int][]sdk.Ref {
	targets := map[int][]sdk.Ref{}
	for _, d := range r.Of(sdk.Verify) {
		// A key goes to the focus, and a scroll to the page, whether or not those are in view.
		if a := Partial[sdk.VerifyRequest](d.Request).Action; a.Ref != 0 && a.Kind != sdk.Press && a.Kind != sdk.Scroll {
			targets[d.Step] = []sdk.Ref{a.Ref}
		}
	}
	for _, d := range r.Of(sdk.Plan) {
		calls, acted := Partial[sdk.PlanReply](d.Reply).Calls, targets[d.Step+1]
		if len(calls) == 0 || len(acted) != 1 {
			continue
		}
		if named := Partial[struct{ Ref sdk.Ref }](calls[0].Arguments).Ref; named != 0 && named != acted[0] {
			targets[d.Step+1] = append(acted, named)
		}
	}
	return targets
}
