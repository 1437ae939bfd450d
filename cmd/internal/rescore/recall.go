package rescore

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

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
			made.recordedRecall = new(shows(own, v.Targets, req.Page))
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
	made.recall, made.noRefs = new(shows(view, targets, req.Page)), !anyRef.MatchString(view)
	made.recorded, made.got = targets[0].String()+" "+req.Page.Nodes[req.Page.Index(targets[0])].Label(), "not in the view"
	if *made.recall {
		made.got = "in the view"
	}
	return view
}

// anyRef matches a ref however a view writes it, as in @e3, ref="e3" or [e3].
var anyRef = regexp.MustCompile(`\be\d+\b`)

// shows reports whether the view's text has one of the refs, since a model sees only the text.
// If the page itself says "e4", as one on chess does, that counts only where it is written as a ref.
func shows(view string, refs []sdk.Ref, page *sdk.Page) bool {
	for _, at := range anyRef.FindAllStringIndex(view, -1) {
		text := view[at[0]:at[1]]
		if ref, err := sdk.ParseRef(text); err != nil || !slices.Contains(refs, ref) {
			continue
		}
		says := func(n sdk.Node) bool {
			return strings.Contains(n.Name+n.Value, text) && slices.Contains(anyRef.FindAllString(n.Name+" "+n.Value, -1), text)
		}
		if refMark.MatchString(view[max(0, at[0]-2):at[0]]) || !slices.ContainsFunc(page.Nodes, says) {
			return true
		}
	}
	return false
}

// refMark matches what comes before a ref.
var refMark = regexp.MustCompile(`^$|(\n|[@\[=]["']?)$`)
