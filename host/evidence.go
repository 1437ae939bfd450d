package host

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// This file tells a window what the plugins decide, and what comes of it.

// A Plan is what the planner means to do.
type Plan struct {
	Planner string `json:"planner"`
	// Steps is empty for a planner that keeps no list.
	Steps []PlanStep `json:"steps"`
	// Queue describes its calls that have not ended, without any text to type.
	Queue []string `json:"queue"`
}

// A PlanStep has the Status pending, active, done, skipped or failed.
type PlanStep struct {
	Text   string `json:"text"`
	Status string `json:"status"`
}

// A Finding is a scanner's, with the text that it is about unless that is private.
type Finding struct {
	Kind    string  `json:"kind"`
	Score   float64 `json:"score"`
	Private bool    `json:"private"`
	Text    string  `json:"text"`
	URL     string  `json:"url"`
}

// A Receipt is a step that has ended, with the evidence for it.
type Receipt struct {
	Progress
	Decision guard.Decision
	// Dispatch is not_dispatched, acknowledged or unknown.
	Dispatch string
	// Settled reports that the page came to rest after it.
	Settled bool
	// Output is what the planner is told: what changed, or what was read.
	Output string
}

// plans is what a window keeps between a planner's replies.
type plans struct {
	planner *plugin
	outline []string
	latest  Plan
}

// plannerState is what can be read in the state of a planner: an agenda, or the
// place in the one that it gave at preflight.
type plannerState struct {
	Agenda struct {
		Steps  []string
		Failed []int
		Active int
	}
	Step    int
	Skipped []int
}

func readPlannerState(state json.RawMessage) (p plannerState) {
	_ = json.Unmarshal(state, &p) // it is the planner's own, and may be anything
	return p
}

// Bounds on what a plugin or a page can put in a window.
const (
	maxItems  = 200
	maxLine   = 500
	maxOutput = 4000
)

// decided hears of each plugin's decision, and passes on a planner's.
func (w *Window) decided(ctx context.Context, s *Session, p *plugin, req wasm.Request, decision wasm.Reply) {
	reply, isPlan := decision.(*sdk.PlanReply)
	if w == nil || !isPlan {
		return
	}
	known := w.lockedPlans(nil)
	if known.planner != p {
		known = plans{planner: p, outline: outline(ctx, p, req.(*sdk.PlanRequest))}
	}
	known.latest = Plan{Planner: p.entry, Steps: planSteps(readPlannerState(req.Envelope().State), each(known.outline, s.secrets.AsGiven), reply)}
	for _, call := range reply.Calls[:min(len(reply.Calls), maxItems)] {
		known.latest.Queue = append(known.latest.Queue, s.describeCall(call))
	}
	w.lockedPlans(&known)
	w.tell(News{Plan: &known.latest})
}

func (w *Window) judged(joint sdk.JudgeReply) {
	if w != nil {
		w.tell(News{Verdict: &sdk.JudgeReply{Verdict: joint.Verdict, Reason: printable(clip(joint.Reason, maxOutput))}})
	}
}

// lockedPlans returns the plans, after replacing them if with is set.
func (w *Window) lockedPlans(with *plans) plans {
	w.mu.Lock()
	defer w.mu.Unlock()
	if with != nil {
		w.plans = *with
	}
	return w.plans
}

// outline asks a planner which steps it reads in the goal. That decides nothing, so it is not recorded.
func outline(ctx context.Context, p *plugin, req *sdk.PlanRequest) []string {
	var reply sdk.PlanReply
	if p.Preflight {
		_, _ = p.Call(ctx, preflightRequest(req.Goal, req.Instructions), &reply) // with no outline, the queue is still shown
	}
	return readPlannerState(reply.State).Agenda.Steps
}

func planSteps(state plannerState, outline []string, reply *sdk.PlanReply) (steps []PlanStep) {
	texts, active := state.Agenda.Steps, state.Agenda.Active
	if len(texts) == 0 {
		texts, active = outline, state.Step
	}
	for i, text := range texts[:min(len(texts), maxItems)] {
		status := "pending"
		switch {
		case slices.Contains(state.Agenda.Failed, i), i == active && reply.GiveUp != "":
			status = "failed"
		case slices.Contains(state.Skipped, i):
			status = "skipped"
		case i < active:
			status = "done"
		case i == active:
			status = "active"
		}
		steps = append(steps, PlanStep{printable(clip(text, maxLine)), status})
	}
	return steps
}

func (s *Session) describeCall(call sdk.ToolCall) string {
	lowered, _ := s.tools.Lower(call) // one that is wrong has only its name
	target := cmp.Or(lowered.Action.URL, lowered.Search, lowered.Target)
	if ref, err := sdk.ParseRef(lowered.Target); err == nil && s.sight != nil {
		if i := s.sight.safe.Index(ref); i >= 0 {
			target = label(s.sight.safe.Nodes[i])
		}
	}
	return printable(clip(strings.TrimSpace(call.Name+" "+target), maxLine))
}

// stepped hears of a move that has ended.
func (w *Window) stepped(s *Session, m *move, p Progress) {
	if w == nil {
		return
	}
	w.tell(News{Receipt: &Receipt{
		Progress: p, Decision: m.out.Decision, Dispatch: m.dispatch(), Settled: m.settled,
		Output: clip(s.redact.ForModel(m.out.Output), maxOutput),
	}})
	if known := w.lockedPlans(nil); !m.start && m.partOf == "" && len(known.latest.Queue) > 0 {
		if known.latest.Queue = known.latest.Queue[1:]; p.Failure != nil || m.byPerson {
			known.latest.Queue = nil // the rest are skipped
		}
		w.lockedPlans(&known)
		w.tell(News{Plan: &known.latest})
	}
}

func (w *Window) observed(o Observation) {
	if w != nil {
		w.tell(News{Observation: new(o)})
	}
}

// scanned hears of each new capture.
func (w *Window) scanned(now *sight) {
	if w == nil {
		return
	}
	found := now.findings.joined()
	if len(found) == 0 {
		return
	}
	index, shown := contract.Index(now.page), []Finding{}
	for _, f := range found[:min(len(found), maxItems)] {
		finding := Finding{Kind: f.Kind, Score: f.Score, Private: f.Private, URL: clip(now.safe.URL, maxLine)}
		if i, has := index[f.Ref]; has && !f.Private {
			if text := *contract.Field(&now.page.Nodes[i], f.Field); f.End <= len(text) {
				finding.Text = printable(clip(text[f.Start:f.End], maxLine))
			}
		}
		shown = append(shown, finding)
	}
	w.tell(News{Findings: shown})
}
