package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/clock"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/resume"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/target"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/internal/tools/catalog"
	"github.com/wasmharness/harness/internal/tools/neuro"
	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// A pipeline is the guarded path: it takes steps through the guard to the browser.
// Each run has its own, and so has each call that a program makes itself.
type pipeline struct {
	*parts
	goal, instructions string
	// answers holds the user's, to the planner's questions.
	answers string
	// planned reports that the steps come from a planner, in a run.
	planned bool
	clock   clock.Budget
	// linksOnly blocks each click that does more than follow a link.
	linksOnly bool
	tracker   *resume.Tracker // nil unless the run may pause
}

// direct returns a pipeline for the caller's own steps.
func (p *parts) direct() *pipeline {
	return &pipeline{parts: p, goal: p.config.Task.Goal, instructions: p.config.Task.Instructions}
}

// fromUser returns all that the user has told the run.
func (pl *pipeline) fromUser() string { return pl.goal + "\n" + pl.instructions + pl.answers }

// lower makes a step of a call. If the call is wrong, the step has failed already.
func (pl *pipeline) lower(call sdk.ToolCall) *step {
	// A planner of scripts is offered no tools, so the higher ones work even where they are not listed.
	set := pl.tools
	if len(pl.config.Task.Tools) == 0 && catalog.Higher.Has(call.Name) {
		set = catalog.Higher
	}
	st := &step{}
	st.out.Call = call
	st.Call, st.out.Failure = set.Lower(call)
	pl.leaveToGuard(st)
	return st
}

// leaveToGuard lets the guard refuse a tool that the mode lacks, whatever is wrong with its arguments.
func (pl *pipeline) leaveToGuard(st *step) {
	if st.out.Failure == nil {
		return
	}
	st.Document = nil // a call that is wrong gets no receipt
	if name := st.out.Call.Name; catalog.All.Has(name) && !pl.env.Mode.Limits.Permits(name) {
		st.Call, st.out.Failure = catalog.Sketch(pl.tools, name, nil), nil
	}
}

// number counts a new step. If it repeats the call that waits for a write's approval, it returns that step instead.
func (pl *pipeline) number(st *step) *step {
	waiting := pl.suspended
	if st.out.Failure != nil || !st.repeats(waiting) {
		pl.record.Steps++
		return st
	}
	pl.suspended, waiting.claim = nil, st.claim
	if waiting.part != nil {
		waiting.part.claim = st.claim
	}
	return waiting
}

// openStart opens the start pages, if there are any, and ends in the first one's tab.
func (pl *pipeline) openStart(ctx context.Context) error {
	for _, call := range tools.Opening(pl.config.Task, pl.site.URL) {
		st := &step{start: true, Call: call}
		if err := pl.execute(ctx, st); err != nil {
			return err
		}
		if failure := st.out.Failure; failure != nil {
			return fmt.Errorf("opening the start URL: %w", failure)
		}
	}
	return nil
}

// execute takes a step to its end, and records it however that goes.
func (pl *pipeline) execute(ctx context.Context, st *step) (err error) {
	began := time.Now()
	st.Action.URL = pl.secrets.TakeLogins(st.Action.URL)
	if st.out.Failure == nil && !st.dispatched { // or it goes on after a write was held
		st.out.Kind = st.Action.Kind
		err = pl.pass(ctx, st)
	}
	if st.Action.Kind == sdk.Wait && fail.Is(err, sdk.Timeout) {
		err = pl.handOffAfterWait(ctx, err)
	}
	if st.byPerson = errors.Is(err, errDoneByPerson); st.byPerson {
		st.out.Step, err = doneByPerson(st.out.Step), nil
	} else if failure, ok := fail.As(err); ok {
		st.out.Failure, err = failure, nil
	}
	if err == nil && st.dispatched {
		err = pl.follow(ctx, st)
		pl.tracker.Extend(st.forResume())
	}
	if st.writeDecision != nil {
		st.out.Decision = *st.writeDecision
	}
	if errors.Is(err, ErrNoOneToAsk) && pl.asking != nil {
		pl.suspended = st
		return errors.Join(err, pl.record.Err())
	}
	if st.dispatched {
		pl.gate.End()
	} else if err == nil {
		err = pl.noteWrites(ctx, st, nil)
	}
	pl.keepForSources()
	if err == nil && st.Document != nil && st.out.Failure == nil && !st.byPerson {
		st.verification, err = neuro.Conclude(ctx, pl.page, st.Call, st.settled, &st.out.Step)
		st.after = pl.page.Latest()
	}
	pl.finishOutput(st, err)
	pl.report(ctx, st, time.Since(began), err)
	return errors.Join(err, pl.record.Err())
}

// finishOutput puts together what the caller is told of a step.
func (pl *pipeline) finishOutput(st *step, err error) {
	if pl.conn.Lost != "" {
		st.notes, pl.conn.Lost = append([]string{"Note: " + pl.conn.Lost}, st.notes...), ""
	}
	if st.out.Output != "" {
		st.notes = append(st.notes, st.out.Output)
	}
	st.out.Output, st.out.Target = strings.Join(st.notes, "\n"), pl.redact.ForPlugin(st.out.Target)
	if failure := st.out.Failure; failure != nil {
		st.out.Failure = &sdk.Failure{Code: failure.Code, Message: pl.redact.ForPlugin(failure.Message)}
	}
	if st.Document != nil {
		st.out.Receipt = neuro.Receipt(st.Call, neuro.Result{Step: st.out.Step, Dispatch: st.dispatch(), Settled: st.settled, Verification: st.verification, Err: err})
		st.out.Output = string(st.out.Receipt)
	}
	// A planner may have queued its next call already, so only what it reads counts as seen.
	if pl.page.Latest() != nil && (!pl.planned || st.Action.Kind.Passive()) {
		pl.page.Told.Text(pl.page.Latest().Safe, st.out.Output)
	}
}

// pass is the one way from a proposed action to the browser.
func (pl *pipeline) pass(ctx context.Context, st *step) error {
	if !st.start && !st.restoring && !pl.env.Mode.Limits.Permits(cmp.Or(st.partOf, st.Tool)) { // refused, whether or not its element is there
		_, err := pl.authorize(ctx, st, st.proposal())
		return err
	}
	deadline := time.Now().Add(pl.config.Browser.ActionTimeout)
	for st.progress == nil { // a higher tool that goes on after a pause has passed already
		if err := pl.unstall(ctx, st); err != nil {
			return err
		}
		proposal, err := pl.propose(ctx, st)
		if err != nil {
			return err
		}
		asked, err := pl.clearWay(ctx, st)
		if err == nil && !asked {
			asked, err = pl.authorize(ctx, st, proposal)
		}
		if err != nil {
			return err
		}
		if asked {
			deadline = time.Now().Add(pl.config.Browser.ActionTimeout)
			continue // the page has had time to change; what is done must be what was approved
		}
		if st.Action.Kind.Passive() {
			break
		}
		pl.record.Event(record.Event{Type: "dispatch", Step: pl.record.Steps, Tool: st.Tool, Target: st.out.Target})
		if err := pl.record.Err(); err != nil {
			return err // nothing is done off the record
		}
		if err = pl.perform(ctx, st); !fail.Is(err, sdk.Stale) || time.Now().After(deadline) {
			return err
		}
		// The page replaced the target just now, and nothing reached it.
		pl.gate.End()
		if st.before != nil {
			pl.page.Remember(st.before.Page, false)
		}
	}
	return pl.handle(ctx, st)
}

// unstall gives the page the answers that it waits for, if it cannot even be read without them.
func (pl *pipeline) unstall(ctx context.Context, st *step) error {
	if err := pl.dismissDialog(ctx, st); err != nil || pl.conn.Backend == nil || !pl.conn.Stalled() {
		return err
	}
	asked, err := pl.clearWay(ctx, st)
	if err == nil && (asked || !st.Action.Kind.Passive()) {
		_, err = pl.settle(ctx, sdk.Wait, st)
	}
	return err
}

// dismissDialog says no to an open dialog, if the step is any other action.
func (pl *pipeline) dismissDialog(ctx context.Context, st *step) error {
	if kind := st.Action.Kind; kind.Passive() || kind == sdk.Dialog || pl.conn.Backend == nil || !pl.conn.DismissDialog() {
		return nil
	}
	st.dismissed = true
	pl.tracker.DialogClosed()
	if _, err := pl.settle(ctx, sdk.Dialog, nil); err != nil {
		return err
	}
	did, _ := pl.conn.TakeActivity()
	if err := pl.scanAsides(ctx, st, did.Notices); err != nil {
		return err
	}
	st.notices = append(st.notices, did.Notices...)
	_, err := pl.page.Snapshot(ctx)
	return err
}

// maxScriptValue bounds what a script returns, in characters.
const maxScriptValue = 20_000

func (pl *pipeline) perform(ctx context.Context, st *step) (err error) {
	a := st.Action
	switch a.Kind {
	case sdk.Close:
		pl.conn.Drop(true)
		st.out.Effect = sdk.Changed
		return nil
	case sdk.Upload:
		if a.File, err = target.Files(pl.config.Browser.UploadDir, a.File); err != nil {
			return err
		}
	}
	pl.beginAction(st)
	st.footprint = pl.conn.SideEffects()
	points := st.Points()
	points.Spot = st.spot
	value, err := pl.conn.PerformAt(ctx, a, points)
	if err == nil && !st.restoring {
		pl.secrets.Count(st.secrets)
	}
	_, answered := fail.As(err)
	st.unanswered = err != nil && !answered || fail.Is(err, sdk.OutcomeUnknown)
	st.dispatched = !fail.Is(err, sdk.Stale)
	if value != "" {
		st.out.Output = "value: " + stringsx.Printable(stringsx.Clip(value, maxScriptValue))
	}
	return pl.network.Explain(err, a.URL)
}

// beginAction tells the gate of a step that is about to go to the browser.
func (pl *pipeline) beginAction(st *step) {
	p := st.proposal()
	c := confirmation(st.Tool, p, guard.Decision{}, guard.Scope{})
	a := writes.Action{
		Step: pl.record.Steps, Intent: pl.guard.Intent(p), Typed: pl.redact.ForReview(st.Action.Text),
		Subject:  writes.Subject{Tool: c.Tool, Action: c.Action, Element: c.Element, Context: c.Context, URL: c.URL, Title: c.Title},
		Approved: st.covered, Trusted: st.start, DryRun: st.restoring || st.rehearsal,
	}
	if p.Page != nil {
		a.Document = p.Page.Document
	}
	if st.Action.Kind == sdk.Dialog {
		st.action = pl.gate.Continue(a)
		return
	}
	st.action = &a
	pl.gate.Begin(st.action)
}
