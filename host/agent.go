package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/answerschema"
	"github.com/wasmharness/harness/internal/duration"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/resume"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// An Agent is one run of the loop, which its caller drives a turn at a time. It
// is for one goroutine at a time.
type Agent struct {
	session *Session
	run     *pipeline
	state   agentState
	result  Result // its Status is set when the run ends
	// owner is set if the session is the agent's own, and ends with the run.
	owner     bool
	firstStep int // how many steps the session had taken before
	spared    int // how many of the later ones its budget does not count
	// places holds where each of the session's steps is in the history.
	places map[int]int
	schema *answerschema.Schema // nil if any answer will do
	// judging is the claim that is being judged, and shownPlan the latest plan that was remarked on.
	judging   *sdk.Done
	shownPlan string
	replay    *sdk.Replay // set if the run only checks what a replay has done

	pauses  int                         // how many have been answered
	folder  string                      // the working one, if the run began in another process
	waiting *step                       // for a person
	next    func(context.Context) error // takes the place of the next turn
}

// agentState is what the loop carries from turn to turn. It is saved after each.
type agentState struct {
	Started bool `json:"started"` // the start URL has been opened
	// Job is the mode's steps, if the planner has those in place of the goal.
	Job     string          `json:"job,omitempty"`
	Planner json.RawMessage `json:"planner,omitempty"`
	History []sdk.Step      `json:"history"`
	// Observations are kept only for a plugin that wants them.
	Observations []sdk.Observation `json:"observations,omitempty"`
	// GaveUp holds the reason of each planner that has, and Inherited how much of
	// the history is theirs.
	GaveUp    []string `json:"gave_up,omitempty"`
	Inherited int      `json:"inherited,omitempty"`
	// Rejection is the judge's reason, until the planner has heard it.
	Rejection  string `json:"rejection,omitempty"`
	Rejections int    `json:"rejections"`
	// Queue holds the planner's calls that have not ended. The first is under
	// way, or is the one that Pending describes.
	Queue   []sdk.ToolCall `json:"queue,omitempty"`
	Pending *Confirmation  `json:"pending,omitempty"`
	HandOff *HandOff       `json:"hand_off,omitempty"`
	// Question is the planner's, while it awaits an answer.
	Question string              `json:"question,omitempty"`
	Dialogue []sdk.Clarification `json:"dialogue,omitempty"`
	// OutOfBudget says which budget has ended, during the planner's last turn.
	OutOfBudget string `json:"out_of_budget,omitempty"`
}

// newAgent returns one with the whole budget, for a goal that has had its secrets taken out.
func (s *Session) newAgent(goal string) *Agent {
	run := s.direct()
	run.goal, run.planned, run.clock.Left = goal, true, s.config.Budget.Time
	return &Agent{session: s, run: run, firstStep: s.record.Steps, places: map[int]int{}}
}

// NewAgent prepares a run, and has the planner read the goal. Nothing is opened
// until the first turn. With an error, the agent that it returns has ended, and
// is good only for [Agent.Result].
func (h *Host) NewAgent(ctx context.Context, task Task, opts Options) (*Agent, error) {
	a := &Agent{}
	s, err := h.newSession(ctx, task, opts, false)
	if s != nil {
		a = s.newAgent(s.config.Task.Goal)
		a.owner = true
	}
	if err == nil {
		a.run.clock.Left -= s.plugins.Used.Compiling
		if s.record.Dir != "" {
			a.run.tracker = s.newTracker()
		}
		err = a.prepare(ctx)
	}
	if err != nil {
		a.fail(ctx, err)
	}
	return a, err
}

// prepare checks the goal, and finds the first planner that takes it.
func (a *Agent) prepare(ctx context.Context) error {
	pl := a.run
	pl.conn.DropIfGone() // before the run, that does not fail it
	pl.env.Library.Cited, pl.env.Unfinished = nil, false
	if pl.env.Output.Path == "" {
		pl.env.Output.Reset()
	}
	pl.dropSuspended(ctx)
	if pl.goal == "" {
		return fail.Setup(errors.New("there is no goal; give one, or set goal under [task] in harness.toml"))
	}
	if a.replay != nil {
		return nil
	}
	ruling, err := pl.classify(pl.goal)
	if err != nil {
		return err
	}
	if a.schema, err = answerschema.Read(pl.config.Task.Schema); err != nil {
		return fail.Setup(err)
	}
	if err := cmp.Or(pl.secrets.Ready(pl.goal), a.checkPlanners(), pl.prepareModels()); err != nil {
		return fail.Setup(err)
	}
	prose, err := a.preflight(ctx)
	if err == nil && prose && a.planner() == nil {
		err = a.takeUpJob(ctx)
	}
	if err != nil {
		return err
	}
	if a.planner() == nil {
		return refusedGoal(pl.plugins.Set[sdk.Plan], a.state.GaveUp)
	}
	return pl.confirmGoal(ctx, ruling)
}

// Turn takes one turn, and reports whether there are more. The error is as for [Host.Run].
func (a *Agent) Turn(ctx context.Context) (more bool, err error) {
	if a.result.Status != "" {
		return false, nil
	}
	defer a.run.conn.Pin()()
	a.run.page.History = &a.state.History
	defer func() { a.run.page.History = nil }()
	timed, stop := a.run.clock.Start(ctx, fail.OutOfBudget("time", duration.Short(a.run.config.Budget.Time)))
	if next := a.next; next != nil {
		a.next, err = nil, next(timed)
	} else {
		err = a.turn(timed)
	}
	if err != nil && timed.Err() != nil {
		err = context.Cause(timed)
	}
	stop()
	if errors.Is(err, fail.ErrBudget) && ctx.Err() == nil {
		err = a.grantLastTurn(err)
	}
	if alone, ok := errors.AsType[*unattended](err); ok {
		a.state.HandOff = &alone.HandOff
	}
	a.save()
	if err != nil {
		a.fail(ctx, err)
	}
	return a.result.Status == "", unlessTaskEnded(err)
}

// turn is the loop's body. Each action is followed by settle, capture, inject
// and verify; see [pipeline.follow].
func (a *Agent) turn(ctx context.Context) error {
	if !a.state.Started {
		a.state.Started = true
		if err := a.run.openStart(ctx); err != nil && !a.reportable(err) {
			return err
		}
	}
	seen, err := a.run.observe(ctx, a.viewFor(ctx, sdk.Plan)) // capture, inject, distill
	if err != nil {
		return err
	}
	a.run.keepForSources()
	a.keepObservation(ctx, seen)
	if err := a.checkSteps(); err != nil && a.planner().Model && a.state.OutOfBudget == "" {
		return err
	}
	next, byModel, err := a.plan(ctx, seen)
	switch {
	case err != nil:
		return err
	case next.Done != nil:
		return a.judge(ctx, *next.Done)
	case a.state.OutOfBudget != "":
		return fail.ErrBudget
	case len(next.Calls) > 0:
		return a.act(ctx, next.Calls, byModel) // guard, act, verify
	case next.AskUser != "":
		return a.askUser(ctx, next.AskUser)
	case next.HandOff != "":
		return a.run.handOff(ctx, "", next.HandOff)
	}
	return a.handOver(ctx, next.GiveUp)
}

// act carries out the planner's calls, until one fails.
func (a *Agent) act(ctx context.Context, calls []sdk.ToolCall, byModel bool) error {
	a.state.Queue, a.state.Rejection = calls, ""
	if err := a.checkSteps(); err != nil {
		return err
	}
	a.save()
	st := a.run.number(a.run.lower(calls[0]))
	if err := a.absorb(st, a.run.execute(ctx, st), byModel); err != nil || a.result.Status != "" {
		return err
	}
	return a.actOnRest(ctx, st, byModel)
}

// actOnRest goes on with the queue, after its first call has ended as the step. That is nil if a person did its work.
func (a *Agent) actOnRest(ctx context.Context, st *step, byModel bool) error {
	rest, why := a.state.Queue[1:], "an earlier call failed"
	if st == nil || st.byPerson {
		why = "a person has taken over since"
	} else if st.out.Failure == nil && len(rest) > 0 {
		if err := a.observeBetweenCalls(ctx); err != nil {
			return err
		}
		return a.act(ctx, rest, byModel)
	}
	for _, call := range rest {
		a.remember(sdk.Step{Call: call, Failure: fail.New(sdk.Skipped, "%s", why)})
	}
	a.state.Queue = nil
	return nil
}

// absorb takes in how a step went, and ends the run if that leaves no way on.
func (a *Agent) absorb(st *step, err error, byModel bool) error {
	a.state.Pending = cmp.Or(st.part, st).pending
	if err != nil {
		a.waiting = st
		return err
	}
	if st.dismissed {
		a.failOpener()
	}
	a.places[a.run.record.Steps] = len(a.state.History)
	if st.action != nil { // reads may have come between it and the yes to its write
		a.places[st.action.Step] = len(a.state.History)
	}
	a.remember(st.out.Step)
	failure := st.out.Failure
	if failure == nil {
		return nil
	}
	switch code := failure.Code; {
	case code.Refused():
		a.state.Queue = nil
		a.end(Blocked, failure.Message)
	case code == sdk.OutcomeUnknown:
		a.state.Queue = nil
		return failure
	case code == sdk.UnknownRef && !byModel:
		// A model that makes up a ref is told so. A plugin that does is broken.
		return a.planner().Faultf("invented a ref: %s", failure.Message)
	}
	return nil
}

// failOpener marks the action whose dialog was dismissed without being answered.
func (a *Agent) failOpener() {
	for i, step := range slices.Backward(a.state.History) {
		if !step.Kind.Passive() && step.Failure == nil {
			a.state.History[i].Effect = sdk.Diverged
			return
		}
	}
}

func (a *Agent) remember(step sdk.Step) { a.state.History = append(a.state.History, step) }

func (a *Agent) save() { a.run.record.Write(record.StateFile, a.state) }

func (a *Agent) fail(ctx context.Context, err error) {
	status, reason := statusOf(ctx, err), err.Error()
	if status == Blocked {
		reason = strings.TrimPrefix(reason, string(fail.Code(err))+": ")
	}
	a.end(status, reason)
}

func (a *Agent) end(status Status, reason string) {
	if status == Cancelled {
		reason = "the run was interrupted"
	}
	r, s := &a.result, a.session
	r.Status, r.Reason, r.Pending, r.HandOff, r.Resumed, r.BlockedHosts = status, stringsx.Printable(reason), a.state.Pending, a.state.HandOff, a.pauses, []string{}
	r.Writes, r.Question = []sdk.Write{}, a.state.Question
	if s == nil {
		return
	}
	if status != AwaitingApproval && s.env != nil {
		a.answerWithRows()
	}
	*r = r.forRecord(s.redact)
	if !a.owner {
		if status != AwaitingApproval { // or else [Session.Continue] may go on with it
			a.run.dropSuspended(context.Background())
		}
		return
	}
	var paused *resume.Pause
	if status == AwaitingApproval && a.run.tracker != nil {
		var err error
		if paused, r.Needs, err = a.pause(); err != nil {
			s.opts.Log.Error("the run cannot be resumed", "error", err)
		} else {
			r.Pause, r.CannotResume = paused.Number, paused.Trail.Obstacle
			a.keepPausePicture(paused.Number)
		}
	}
	*r = s.end(*r)
	if r.Pause > 0 {
		s.record.WriteRevealing(record.PauseFile, paused, paused.Person) // last, since another process may take it up at once
	}
	if err := s.record.Err(); err != nil && status != Failed {
		s.opts.Log.Error("the record is not complete", "error", err)
	}
}

// History returns the steps so far. The caller must not change them.
func (a *Agent) History() []sdk.Step { return a.state.History }

// Result returns how the run went. Its Status is empty until the run has ended.
func (a *Agent) Result() Result { return a.result }

// Close cancels the run, if it has not ended.
func (a *Agent) Close() {
	if a.result.Status == "" {
		a.end(Cancelled, "")
	}
}
