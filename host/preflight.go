package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/answerschema"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/secrets"
	"github.com/wasmharness/harness/sdk"
)

// Preflight classes a goal, and puts it to the person if it needs that, as each
// run does first. It is for a front end that meets a request by calls of its own.
// A goal that is blocked or refused is an [*sdk.Failure].
func (s *Session) Preflight(ctx context.Context, goal string) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.unlock()
	pl := s.direct()
	ruling, err := pl.classify(s.secrets.Take(goal, s.page.Latest().URL()))
	if err != nil {
		return err
	}
	return pl.confirmGoal(ctx, ruling)
}

func (pl *pipeline) classify(goal string) (guard.GoalRuling, error) {
	ruling := enforce.EvaluateGoal(goal)
	pl.record.Event(record.Event{Type: "preflight", Step: pl.record.Steps, Message: joinWords(string(ruling.Outcome), "because", ruling.Reason)})
	if ruling.Outcome == guard.Block {
		return ruling, fail.New(sdk.Blocked, "%s", ruling.Reason)
	}
	return ruling, nil
}

// confirmGoal lets the run go on if nobody is there, since each action is still guarded.
func (pl *pipeline) confirmGoal(ctx context.Context, ruling guard.GoalRuling) error {
	if ruling.Outcome != guard.RequireApproval || pl.opts.ConfirmGoal == nil {
		return nil
	}
	switch yes, err := pl.opts.ConfirmGoal(ctx, ruling); {
	case errors.Is(err, ErrNoOneToAsk):
		return nil
	case err != nil || yes:
		return err
	}
	return fail.New(sdk.Denied, "the goal was not approved, so nothing was done")
}

// Check does all that a run does before it opens a browser: it checks the task
// and options, loads the plugins and has the planners read the goal, if there is
// one. It returns what would fill each role.
func (h *Host) Check(ctx context.Context, task Task, opts Options) (map[sdk.Role]PluginInfo, error) {
	c, err := resolve(task, opts)
	if err == nil {
		err = checkInputs(c)
	}
	if err != nil {
		return nil, fail.Setup(err)
	}
	ps, _, err := h.modules.Load(ctx, c, opts.Log)
	if err != nil {
		return nil, fail.Setup(err)
	}
	defer ps.Close()
	refusals, err := (&plugin.Runner{Set: ps, Config: c, Record: record.Discard()}).Refusals(ctx)
	if err != nil {
		return ps.Info(), fail.Setup(err)
	}
	if c.Task.Goal != "" && len(refusals) == len(ps[sdk.Plan]) {
		return ps.Info(), refusedGoal(ps[sdk.Plan], refusals)
	}
	return ps.Info(), nil
}

func checkInputs(c *config.Config) error {
	if err := secrets.CheckDeclared(c.Task.Goal, c.Secrets); err != nil {
		return err
	}
	if _, err := answerschema.Read(c.Task.Schema); err != nil {
		return err
	}
	if _, err := openSignIn(c.Browser); err != nil {
		return err
	}
	if ruling := enforce.EvaluateGoal(c.Task.Goal); ruling.Outcome == guard.Block {
		return fmt.Errorf("a run would be blocked: %s", ruling.Reason)
	}
	return config.CheckStart(c.Task, c.Guard)
}
