package host

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// This file passes a goal down the list of planners.

// planner returns the one whose turn it is, or nil if all have given up.
func (a *Agent) planner() *plugin {
	if all := a.session.plugins[sdk.Plan]; len(a.state.GaveUp) < len(all) {
		return all[len(a.state.GaveUp)]
	}
	return nil
}

func preflightRequest(goal, instructions string) *sdk.PlanRequest {
	return &sdk.PlanRequest{Goal: goal, Instructions: instructions, Preflight: true}
}

// preflight passes over the planners that refuse the goal.
func (a *Agent) preflight(ctx context.Context) error {
	s := a.session
	for p := a.planner(); p != nil && p.Preflight; p = a.planner() {
		var reply sdk.PlanReply
		if err := s.call(ctx, p, preflightRequest(s.goal, s.config.Task.Instructions), &reply, whole{}); err != nil || reply.GiveUp == "" {
			return err
		}
		// A refusal may quote text that is to be typed, and is not yet known as such.
		if a.retire(reply.GiveUp, "it cannot read the goal"); len(a.state.History) == 0 && (a.planner() != nil || s.mode.Job != "") {
			s.releaseGoal()
		}
	}
	return nil
}

// handOver gives the run to the next planner that takes the goal, or else ends it.
func (a *Agent) handOver(ctx context.Context, reason string) error {
	a.retire(reason, a.session.redact.ForRecord(reason))
	err := a.preflight(ctx)
	if err == nil && a.planner() == nil {
		a.end(Failed, byPlanner(a.session.plugins[sdk.Plan], a.state.GaveUp))
	}
	return err
}

// retire ends the planner's part. The next gets the history, and nothing else of it.
func (a *Agent) retire(reason, shown string) {
	s, state, old := a.session, &a.state, a.planner()
	if state.GaveUp = append(state.GaveUp, reason); a.planner() == nil {
		return
	}
	state.Planner, state.Rejection, state.Rejections, state.Inherited = nil, "", 0, len(state.History)
	news := printable(fmt.Sprintf("%s gave up, and %s takes over: %s", old.entry, a.planner().entry, clip(shown, 300)))
	s.record.Event(record.Event{Type: "hand_over", Step: s.steps, Message: news})
	if s.opts.OnStep != nil {
		s.opts.OnStep(Progress{Step: s.steps, HandOver: news})
	}
}

// briefing tells a planner that it is not the first to act. It holds no page text.
func (a *Agent) briefing() string {
	if a.state.Inherited == 0 {
		return ""
	}
	return fmt.Sprintf("\nAnother planner began this goal, and gave up after %d tool calls. "+
		"What it did stands: go on from the page as it is, and do not repeat what is already done.", a.state.Inherited)
}

func refusedGoal(planners []*plugin, refusals []string) error {
	return setupError(kindOf{ErrGoal, errors.New(printable(byPlanner(planners, refusals)))})
}

// byPlanner joins each planner's reason, under its name if there are several.
func byPlanner(planners []*plugin, reasons []string) string {
	if len(planners) == 1 {
		return reasons[0]
	}
	lines := []string{"every planner gave up"}
	for i, reason := range reasons {
		lines = append(lines, planners[i].entry+": "+reason)
	}
	return strings.Join(lines, "\n")
}
