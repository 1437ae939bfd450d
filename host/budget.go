package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/sdk"
)

// checkSteps returns an error if the budget allows no more calls.
func (a *Agent) checkSteps() error {
	if a.stepsLeft() > 0 {
		return nil
	}
	return fail.OutOfBudget("steps", fmt.Sprintf("%d steps", a.run.config.Budget.Steps))
}

func (a *Agent) stepsLeft() int {
	return a.run.config.Budget.Steps - (a.run.record.Steps - a.firstStep - a.spared)
}

// lastTurnLimit is the most time that a last turn gets beyond the budget.
const lastTurnLimit = 2 * time.Minute

// grantLastTurn returns nil if a planner that asks a model may still answer with
// what it has. Otherwise it returns the error of the budget that ended first.
func (a *Agent) grantLastTurn(ended error) error {
	pl, state := a.run, &a.state
	if state.OutOfBudget != "" {
		return fail.Mark(fail.ErrBudget, errors.New(state.OutOfBudget))
	}
	if planner := a.planner(); planner == nil || !planner.Model || state.Planner == nil {
		return ended
	}
	state.OutOfBudget, state.Question, pl.plugins.Used.Overdraft = ended.Error(), "", true
	pl.clock.Left = max(pl.clock.Left, min(pl.config.Budget.Time, lastTurnLimit))
	for i, call := range state.Queue {
		failure := fail.New(sdk.Skipped, "the budget had ended")
		if i == 0 && a.waiting != nil && a.waiting.dispatched {
			failure = fail.New(sdk.OutcomeUnknown, "the action was sent, but the budget ended before its outcome was seen")
		}
		a.remember(sdk.Step{Call: call, Failure: failure})
	}
	state.Queue, state.Pending, a.waiting = nil, nil, nil
	if done := a.judging; done != nil {
		a.next = func(ctx context.Context) error { return a.judge(ctx, *done) }
	}
	return nil
}

// contextFor returns how many tokens the role's model can take, or zero if that is not known.
func (a *Agent) contextFor(ctx context.Context, role sdk.Role) int {
	if e, ok := a.run.plugins.ModelFor(role).(*Endpoint); ok {
		return e.contextSize(ctx)
	}
	return 0
}

// share returns a limit, or a part of the role's context if that is less.
func (a *Agent) share(ctx context.Context, role sdk.Role, limit int, part float64) int {
	if size := a.contextFor(ctx, role); size > 0 {
		return min(limit, int(float64(size)*part))
	}
	return limit
}

// viewFor asks for a view that suits the role's model. A distiller chooses what to leave out better than a cut would.
func (a *Agent) viewFor(ctx context.Context, role sdk.Role) Query {
	return Query{Budget: a.share(ctx, role, a.run.config.Budget.View, 0.25)}
}
