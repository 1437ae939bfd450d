package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// maxRejections is how often the judges may send one planner back to work.
const maxRejections = 3

// judge has the planner's claim judged, on a fresh capture.
func (a *Agent) judge(ctx context.Context, done sdk.Done) error {
	pl := a.run
	a.judging = &done
	if err := a.askHeld(ctx); err != nil {
		return err
	}
	var unfit error
	if a.schema != nil && done.Status != sdk.Impossible {
		done.Answer, unfit = a.schema.Check(done.Answer)
	}
	if done.Status != "" {
		return a.fallShort(ctx, done, unfit)
	}
	if unfit != nil {
		return a.conclude(ctx, done, sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: unfit.Error()})
	}
	// The judge's model may be one that takes no images.
	done.Visual = done.Visual && pl.config.Plugins[sdk.Judge].Model == pl.config.Plugins[sdk.Plan].Model
	seen, err := pl.observe(ctx, a.viewFor(ctx, sdk.Judge))
	if err != nil {
		return err
	}
	pl.keepForSources()
	if question := pl.page.Latest().Dialog(); question != "" {
		return a.conclude(ctx, done, sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: "the page still asks " + question + "; accept the dialog, or dismiss the dialog"})
	}
	written, err := a.updateWrites(ctx)
	if err != nil {
		return err
	}
	if fault, err := a.checkRules(ctx, done); err != nil {
		return err
	} else if fault != "" {
		return a.conclude(ctx, done, sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: fault})
	}
	judges, pages := pl.plugins.Set[sdk.Judge], a.pages()
	goal := pl.goal
	if criteria := pl.env.Mode.Criteria; len(criteria) > 0 {
		goal += "\n\nThese must hold as well:\n- " + strings.Join(criteria, "\n- ")
	}
	replies := make([]sdk.JudgeReply, len(judges))
	for i, judge := range judges {
		req := &sdk.JudgeRequest{Goal: goal, Done: done, History: a.state.History, Writes: written, URL: seen.URL, Title: seen.Title}
		req.Dialogue, req.ByModel = a.state.Dialogue, a.planner().Model
		if judge.Model {
			about := strings.Join(append([]string{goal, done.Answer}, done.Notes...), "\n")
			req.Visited = pl.env.Library.Pages.Evidence(about, seen.View, a.share(ctx, sdk.Judge, 2*pl.config.Budget.View, 0.25))
		}
		if !judge.Omits("view") {
			req.View = seen.View
		}
		if replies[i], err = plugin.Decide[sdk.JudgeReply](ctx, pl.plugins, judge, req, pages); err != nil {
			return err
		}
	}
	return a.conclude(ctx, done, plugin.Agree(judges, replies))
}

// askHeld has the writes ruled on that have come since the last step, and waits for their answers.
func (a *Agent) askHeld(ctx context.Context) error {
	st := &step{}
	st.Action.Kind = sdk.Wait
	if last := a.lastAction(); last != nil && (last.Kind == sdk.Fill || last.Kind == sdk.Type) {
		if err := a.run.page.AwaitAutosave(ctx); err != nil {
			return err
		}
	}
	asked, err := a.run.clearWay(ctx, st)
	if err == nil && (asked || a.run.gate.Awaiting(nil)) {
		_, err = a.run.settleWrites(ctx, sdk.Wait, st)
	}
	a.state.Pending = st.pending
	return err
}

// conclude ends the run on a verdict, or sends the planner back to work.
func (a *Agent) conclude(ctx context.Context, done sdk.Done, joint sdk.JudgeReply) error {
	pl := a.run
	a.judging = nil
	a.result.RejectedAnswer, a.result.Verdict, a.result.Evidence = done.Answer, joint.Verdict, joint.Evidence
	pl.record.Event(record.Event{Type: "verdict", Step: pl.record.Steps, Message: string(joint.Verdict)})
	pl.feed.Judged(joint)
	if joint.Verdict == sdk.Complete {
		a.result.Answer, a.result.RejectedAnswer, a.result.AnswerStatus = done.Answer, "", ""
		a.end(Completed, joint.Reason)
		return nil
	}
	a.state.Rejection = fmt.Sprintf("judged %s: %s", joint.Verdict, joint.Reason)
	pl.remark("rejection", joint.Reason)
	if a.state.OutOfBudget != "" {
		return fail.ErrBudget
	}
	if a.state.Rejections++; a.state.Rejections >= maxRejections {
		return a.handOver(ctx, a.state.Rejection)
	}
	return nil
}

// fallShort takes a planner's word that the goal is not reached. Unfit is what is wrong with its answer, if anything is.
func (a *Agent) fallShort(ctx context.Context, done sdk.Done, unfit error) error {
	r, reason := &a.result, "the planner reached only a part of the goal"
	a.judging, r.Answer, r.RejectedAnswer, r.AnswerStatus = nil, "", "", done.Status
	switch {
	case done.Status == sdk.Impossible:
		reason = cmp.Or(stringsx.OneLine(done.Answer), "the planner finds the goal impossible")
	case done.Answer == "":
		r.AnswerStatus = ""
	case unfit != nil:
		r.RejectedAnswer = done.Answer
	default:
		r.Answer = done.Answer
	}
	if a.state.OutOfBudget != "" {
		return fail.ErrBudget
	}
	return a.handOver(ctx, reason)
}

// lastAction returns the latest step that did more than read or wait, or nil.
func (a *Agent) lastAction() *sdk.Step {
	for i, step := range slices.Backward(a.state.History) {
		if !step.Kind.Passive() {
			return &a.state.History[i]
		}
	}
	return nil
}
