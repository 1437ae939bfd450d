package host

import (
	"context"
	"strings"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
)

// Run carries a task through to its end. The result tells how it went, whatever
// the error; the error is set if something other than the task itself failed.
func (h *Host) Run(ctx context.Context, task Task, opts Options) (Result, error) {
	a, err := h.NewAgent(ctx, task, opts)
	if err == nil {
		defer a.Close()
		err = a.finish(ctx)
	}
	return a.Result(), unlessOwnEnd(err)
}

// Run is like [Host.Run], but starts from the session's page, and leaves the
// session open. Each goal has the whole budget.
func (s *Session) Run(ctx context.Context, goal string) (Result, error) {
	if err := config.CheckGoal(goal); err != nil {
		return Result{}, setupError(err)
	}
	if err := s.lock(ctx); err != nil {
		return Result{}, err
	}
	defer s.unlock()
	return s.run(ctx, goal)
}

func (s *Session) run(ctx context.Context, goal string) (Result, error) {
	return s.runAgent(ctx, goal, &Agent{session: s, state: agentState{Started: true}})
}

func (s *Session) runAgent(ctx context.Context, goal string, a *Agent) (Result, error) {
	s.goal, s.tally = strings.TrimSpace(goal), newTally()
	defer func() { s.goal, s.clock = s.config.Task.Goal, nil }()

	if s.scripted {
		s.keepStepScreenshot(ctx)
	}
	err := a.prepare(ctx)
	if err == nil {
		err = a.finish(ctx)
	} else {
		a.fail(ctx, err)
	}
	return s.endGoal(a, err)
}

func (s *Session) endGoal(a *Agent, err error) (Result, error) {
	s.stopped = stoppedGoal{}
	if a.result.Pending != nil && len(a.state.Queue) > 0 && a.result.Status == AwaitingApproval {
		s.stopped = stoppedGoal{s.goal, a}
	}
	s.record.Event(record.Event{Type: "goal", Step: s.steps, Message: string(a.result.Status)})
	s.lastGoal, s.afterGoal = a.result, s.steps
	return s.account(a.result, a.firstStep), unlessOwnEnd(err)
}

func (a *Agent) finish(ctx context.Context) (err error) {
	for more := true; more; {
		more, err = a.Turn(ctx)
	}
	return err
}
