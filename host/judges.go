package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// maxRejections is how often the judges may send one planner back to work.
const maxRejections = 3

// judge has the planner's claim judged, on a fresh capture.
func (a *Agent) judge(ctx context.Context, done sdk.Done) error {
	s := a.session
	if err := a.askHeld(ctx); err != nil {
		return err
	}
	seen, err := s.observe(ctx, s.viewFor(sdk.Judge))
	if err != nil {
		return err
	}
	s.noteRead()
	if question := s.sight.openDialog(); question != "" {
		return a.hear(ctx, done, sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: "the page still asks " + question + "; accept the dialog, or dismiss the dialog"})
	}
	written, err := a.updateWrites(ctx)
	if err != nil {
		return err
	}
	if fault, err := a.holdToRules(ctx, done); err != nil {
		return err
	} else if fault != "" {
		return a.hear(ctx, done, sdk.JudgeReply{Verdict: sdk.Incomplete, Reason: fault})
	}
	judges, pages := s.plugins[sdk.Judge], whole{page: s.sight.safe}
	replies := make([]sdk.JudgeReply, len(judges))
	for i, judge := range judges {
		req := &sdk.JudgeRequest{Goal: s.goal + s.mode.criteria(), Done: done, History: a.state.History, Writes: written, URL: seen.URL, Title: seen.Title}
		if !judge.Omits("view") {
			req.View = seen.View
		}
		if replies[i], err = decide[sdk.JudgeReply](ctx, s, judge, req, pages); err != nil {
			return err
		}
	}
	return a.hear(ctx, done, agree(judges, replies))
}

// askHeld has the writes ruled on that have come since the last step, and waits for their answers.
func (a *Agent) askHeld(ctx context.Context) error {
	m := &move{}
	m.Action.Kind = sdk.Wait
	if err := a.awaitAutosave(ctx); err != nil {
		return err
	}
	asked, err := a.session.clearWay(ctx, m)
	if err == nil && (asked || a.session.gate.Awaiting(nil)) {
		_, err = a.session.settleWrites(ctx, sdk.Wait, m)
	}
	a.state.Pending = m.pending
	return err
}

// hear ends the run on a verdict, or sends the planner back to work.
func (a *Agent) hear(ctx context.Context, done sdk.Done, joint sdk.JudgeReply) error {
	s := a.session
	a.result.RejectedAnswer, a.result.Verdict, a.result.Evidence = done.Answer, joint.Verdict, joint.Evidence
	s.record.Event(record.Event{Type: "verdict", Step: s.steps, Message: string(joint.Verdict)})
	s.window().judged(joint)
	if joint.Verdict == sdk.Complete {
		a.result.Answer, a.result.RejectedAnswer = done.Answer, ""
		a.end(Completed, joint.Reason)
		return nil
	}
	a.state.Rejection = fmt.Sprintf("judged %s: %s", joint.Verdict, joint.Reason)
	if a.state.Rejections++; a.state.Rejections >= maxRejections {
		return a.handOver(ctx, a.state.Rejection)
	}
	return nil
}

// agree returns the worst verdict, with the reasons of the judges that do not
// say complete, or else of all.
func agree(judges []*plugin, replies []sdk.JudgeReply) sdk.JudgeReply {
	if len(replies) == 1 {
		return replies[0]
	}
	joint := sdk.JudgeReply{Verdict: sdk.Complete}
	for _, worse := range []sdk.Verdict{sdk.Uncertain, sdk.Incomplete} {
		if slices.ContainsFunc(replies, func(r sdk.JudgeReply) bool { return r.Verdict == worse }) {
			joint.Verdict = worse
		}
	}
	var reasons []string
	for i, r := range replies {
		if r.Verdict != sdk.Complete || joint.Verdict == sdk.Complete {
			reasons = append(reasons, judges[i].entry+": "+r.Reason)
		}
		for _, line := range r.Evidence {
			joint.Evidence = append(joint.Evidence, judges[i].entry+": "+line)
		}
	}
	joint.Reason = strings.Join(reasons, "; ")
	return joint
}
