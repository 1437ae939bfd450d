package rescore

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/tools/catalog"
	"github.com/wasmharness/harness/sdk"
)

// agree notes whether the candidate decided as the recorded plugin did. Both decisions are given as text.
func (made *decision) agree(d recorded.Decision, recorded, got string) {
	if d.Error == "" { // or there is nothing to agree with
		made.recorded, made.got, made.agreement = recorded, got, new(got == recorded && made.failure == "")
	}
}

// plan gives the candidate its own state, but always the recorded history, whatever it proposed before.
func (t *scorer) plan(ctx context.Context) {
	var state json.RawMessage
	for _, d := range t.run.Of(sdk.Plan) {
		req, reply, made := decide[sdk.PlanRequest, sdk.PlanReply](ctx, t, d, func(req *sdk.PlanRequest) { req.State = state })
		state = req.State
		made.agree(d, nextAction(recorded.Partial[sdk.PlanReply](d.Reply)), nextAction(reply))
	}
}

var allTools, _ = catalog.Offer{Evaluate: true, Upload: true}.Tools()

// nextAction describes a planner's first action. Typed text appears only as a hash.
func nextAction(reply sdk.PlanReply) string {
	switch {
	case reply.Done != nil:
		return "done"
	case reply.AskUser != "":
		return "ask the user"
	case reply.HandOff != "":
		return "hand off"
	case len(reply.Calls) == 0:
		return "give up"
	}
	call, failure := allTools.Lower(reply.Calls[0])
	if failure != nil {
		return "a bad call of " + sdk.Quote(reply.Calls[0].Name)
	}
	a, words := call.Action, []string{string(call.Action.Kind)}
	if a.Kind == sdk.Type {
		words[0] = string(sdk.Fill)
	}
	if a.Kind.Passive() {
		return call.Tool
	}
	for _, target := range []string{call.Target, call.To} {
		if ref, err := sdk.ParseRef(target); err == nil {
			target = ref.String()
		}
		words = append(words, target)
	}
	if a.Text != "" {
		words = append(words, fmt.Sprintf("[typed text %.4x]", sha256.Sum256([]byte(a.Text))))
	}
	if a.Double {
		words = append(words, "twice")
	}
	if a.Tab != 0 {
		words = append(words, fmt.Sprint(a.Tab))
	}
	return stringsx.OneLine(strings.Join(append(words, a.URL, sdk.Fold(a.Option), a.Key, a.Direction, a.File, a.Script, a.Button, a.Modifiers), " "))
}

func (t *scorer) verify(ctx context.Context) {
	for _, d := range t.run.Of(sdk.Verify) {
		_, reply, made := decide[sdk.VerifyRequest, sdk.VerifyReply](ctx, t, d, nil)
		made.agree(d, string(recorded.Partial[sdk.VerifyReply](d.Reply).Effect), string(reply.Effect))
	}
}

func (t *scorer) judge(ctx context.Context) {
	all := t.run.Of(sdk.Judge)
	for i, d := range all {
		_, reply, made := decide[sdk.JudgeRequest, sdk.JudgeReply](ctx, t, d, nil)
		made.agree(d, string(recorded.Partial[sdk.JudgeReply](d.Reply).Verdict), string(reply.Verdict))
		// The check saw the page at the end, and no other.
		if t.source.Checked && i == len(all)-1 && d.Step == t.run.Decisions[len(t.run.Decisions)-1].Step {
			made.accuracy = new(reply.Verdict != "" && (reply.Verdict == sdk.Complete) == t.source.Succeeded)
		}
	}
}

func (t *scorer) inject(ctx context.Context) {
	for _, d := range t.run.Of(sdk.Inject) {
		_, reply, made := decide[sdk.InjectRequest, sdk.InjectReply](ctx, t, d, nil)
		got := flagged(reply)
		made.flagged = new(got != clean)
		made.agree(d, flagged(recorded.Partial[sdk.InjectReply](d.Reply)), got)
	}
}

const clean = "no findings"

func flagged(reply sdk.InjectReply) string {
	refs := map[sdk.Ref]bool{}
	for _, f := range reply.Findings {
		if f.Score >= contract.FindingThreshold {
			refs[f.Ref] = true
		}
	}
	if len(refs) == 0 {
		return clean
	}
	return fmt.Sprint("findings in ", slices.Sorted(maps.Keys(refs)))
}

// settle shows the candidate the recorded signals, in order. It agrees on an
// action if it stops waiting at the same call as the recorded plugin.
func (t *scorer) settle(ctx context.Context) {
	var state json.RawMessage
	ended := false
	for _, d := range t.run.Of(sdk.Settle) {
		was := recorded.Partial[sdk.SettleReply](d.Reply).Status
		if !ended {
			req, reply, made := decide[sdk.SettleRequest, sdk.SettleReply](ctx, t, d, func(req *sdk.SettleRequest) { req.State = state })
			if state, ended = req.State, reply.Status != sdk.Waiting || was != sdk.Waiting; ended {
				at := fmt.Sprintf(" at %d ms", req.Signals.ElapsedMS)
				made.agree(d, string(was)+at, string(reply.Status)+at)
			}
		}
		if was != sdk.Waiting {
			state, ended = nil, false
		}
	}
}
