package rescore

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

func (t *scorer) distill(ctx context.Context) {
	previous := ""
	for _, v := range t.run.Views() {
		req, reply, made := decide[sdk.DistillRequest, sdk.DistillReply](ctx, t, v.Decision, func(req *sdk.DistillRequest) {
			req.Previous, req.Goal, req.Budget = previous, cmp.Or(t.source.Goal, req.Goal), *cmp.Or(t.Budget, &req.Budget)
		})
		if t.err != nil || t.damaged != nil {
			return
		}
		previous = made.measureView(req, reply, v.Targets)
		own := contract.WithinBudget(recorded.Partial[sdk.View](v.Reply), recorded.Partial[sdk.DistillRequest](v.Request).Budget).Text
		made.recordedTokens = new(sdk.Tokens(own))
		if v.Targets != nil {
			made.recordedRecall = new(shows(own, v.Targets))
		}
	}
}

func (t *scorer) distillLabelled(ctx context.Context) {
	previous := ""
	for _, line := range t.source.labelled {
		problem, targets, err := line.read(ctx, *cmp.Or(t.Budget, &t.Config.Budget.View))
		if err != nil {
			t.damaged = append(t.damaged, err)
			continue
		}
		req := problem.Request.(*sdk.DistillRequest)
		req.Previous = previous
		reply, made := put[sdk.DistillReply](ctx, t, line.number, problem)
		previous = made.measureView(req, reply, targets)
	}
}

// measureView notes a view's size, and whether it has one of the targets. It returns the view as a planner would get it.
func (made *decision) measureView(req *sdk.DistillRequest, reply sdk.DistillReply, targets []sdk.Ref) string {
	view := contract.WithinBudget(reply.View, req.Budget).Text
	made.tokens = new(sdk.Tokens(view))
	if len(targets) == 0 {
		return view
	}
	made.recall, made.noRefs = new(shows(view, targets)), !anyRef.MatchString(view)
	made.recorded, made.got = targets[0].String()+" "+req.Page.Nodes[req.Page.Index(targets[0])].Label(), "not in the view"
	if *made.recall {
		made.got = "in the view"
	}
	return view
}

// anyRef matches a ref however a view writes it, as in @e3, ref="e3" or [e3].
var anyRef = regexp.MustCompile(`\be\d+\b`)

// shows reports whether the view's text has one of the refs, since a model sees only the text.
func shows(view string, refs []sdk.Ref) bool {
	return slices.ContainsFunc(anyRef.FindAllString(view, -1), func(text string) bool {
		ref, err := sdk.ParseRef(text)
		return err == nil && slices.Contains(refs, ref)
	})
}
