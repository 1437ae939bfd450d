package host

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/wasmharness/harness/internal/backend"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/snapshot"
	"github.com/wasmharness/harness/internal/sources"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/internal/tools/neuro"
	"github.com/wasmharness/harness/sdk"
)

// defaultHistory is [Budget.History] if that is zero.
const defaultHistory = 80_000

// plan asks the planner. ByModel reports that a model had a say in the reply.
func (a *Agent) plan(ctx context.Context, seen Observation) (reply sdk.PlanReply, byModel bool, err error) {
	pl := a.run
	if _, err := a.updateWrites(ctx); err != nil {
		return reply, false, err
	}
	planner, questions := a.planner(), pl.plugins.Used.Questions
	req := &sdk.PlanRequest{
		Request: sdk.Request{State: a.state.Planner},
		Goal:    cmp.Or(a.state.Job, pl.goal), Instructions: a.instructions(),
		URL: seen.URL, Title: seen.Title, History: a.state.History, Rejection: a.state.Rejection, Replay: a.replay,
		Dialogue: a.state.Dialogue, StepsLeft: a.stepsLeft(), LastTurn: a.state.OutOfBudget != "", Screenshots: pl.plugins.Pictures.Asked(),
	}
	if planner.Model {
		req.Context = a.share(ctx, sdk.Plan, cmp.Or(pl.config.Budget.History, defaultHistory), 0.75)
	}
	if a.schema != nil {
		req.AnswerSchema = a.schema.JSON
	}
	if req.Loading, err = backend.Loading(ctx, pl.conn); err != nil {
		return reply, false, err
	}
	pl.plugins.Used.ViewTokens += sdk.Tokens(seen.View)
	if !planner.Omits("view") {
		if req.View, err = a.selected(ctx); err != nil {
			return reply, false, err
		}
		req.View += seen.View
	}
	if !planner.Omits("tools") {
		req.Tools = pl.tools.Within(pl.env.Mode.Limits.Permits).ForPlanner()
	}
	if reply, err = plugin.Decide[sdk.PlanReply](ctx, pl.plugins, planner, req, a.pages()); err == nil {
		a.state.Planner = req.State
		a.showPlan(reply)
		contract.TrimOutputs(a.state.History)
	}
	return reply, pl.plugins.Used.Questions > questions, err
}

// instructions returns the user's, with what the host has to add. They hold no page text.
func (a *Agent) instructions() string {
	text, mode := a.run.instructions, a.run.env.Mode
	if mode.Limits != nil {
		text += "\nThe mode is " + mode.Limits.Name + ". " + mode.Framing
	}
	if mode.Has(config.RuleSources) {
		text += "\n" + sources.Instructions
	}
	for i, page := range a.run.config.Task.Tabs {
		text += fmt.Sprintf("\nThe run began in tab 1, with %s open in tab %d.", a.run.site.URL(page), i+2)
	}
	text += a.run.secrets.Instructions()
	if a.session.ToolSet() == "neuro" {
		text += neuro.Advice
	}
	if a.state.Inherited > 0 {
		text += fmt.Sprintf("\nAnother planner began this goal, and gave up after %d tool calls. "+
			"What it did stands: go on from the page as it is, and do not repeat what is already done.", a.state.Inherited)
	}
	return text
}

// selected returns the line that puts the selection at the head of a planner's view, where page text belongs.
func (a *Agent) selected(ctx context.Context) (string, error) {
	pl := a.run
	if pl.config.Task.Selection == "" && !pl.modeHasTool(tools.ReadsSelection) {
		return "", nil
	}
	text, err := pl.page.Selection(ctx)
	if err != nil || text == "" {
		return "", err
	}
	pl.env.Library.Selection = text
	return "[The user has selected this text: " + sdk.Quote(stringsx.Clip(text, pl.config.Budget.View)) + "]\n", nil
}

// updateWrites gives each step of the history its writes as they now stand, and returns all of the run's.
func (a *Agent) updateWrites(ctx context.Context) ([]sdk.Write, error) {
	all, err := a.run.writes.ScannedSince(ctx, a.firstStep)
	if err != nil {
		return nil, err
	}
	for _, at := range a.places {
		a.state.History[at].Writes = nil
	}
	for _, w := range all {
		if at, found := a.places[w.Step]; found && w.By == "" {
			a.state.History[at].Writes = append(a.state.History[at].Writes, w)
		}
	}
	return all, nil
}

// showPlan passes a planner's reply to the person who watches, if one does.
func (a *Agent) showPlan(reply sdk.PlanReply) {
	pl := a.run
	if pl.feed == nil && (pl.opts.OnRemark == nil || !a.planner().Model) {
		return
	}
	agenda := contract.AgendaOf(&reply, a.state.Planner)
	if plan := strings.Join(agenda.Steps, "\n"); plan != a.shownPlan && a.planner().Model {
		a.shownPlan = plan
		pl.remark("plan", plan)
	}
	for _, call := range reply.Calls {
		if typed := pl.lower(call).Action.Text; len(typed) > 2 { // remarks end up in logs
			reply.Thought = strings.ReplaceAll(reply.Thought, typed, redact.TypedText)
		}
	}
	pl.remark("thought", reply.Thought)
	agenda.Steps = redact.Each(agenda.Steps, pl.secrets.AsGiven)
	pl.feed.Planned(a.planner().Entry, agenda, reply, func(call sdk.ToolCall) string {
		lowered, page := pl.lower(call), pl.page.Latest().Safe // one that is wrong has only its name
		subject := cmp.Or(lowered.Action.URL, lowered.Query, lowered.Target)
		if ref, err := sdk.ParseRef(lowered.Target); err == nil && page.Index(ref) >= 0 {
			subject = snapshot.Label(page.Nodes[page.Index(ref)])
		}
		return strings.TrimSpace(call.Name + " " + subject)
	})
}

// prepareModels finds a missing key before anything is done.
func (p *parts) prepareModels() error {
	for _, role := range sdk.Roles() {
		table := p.config.Plugins[role]
		for _, name := range append([]string{table.Model}, table.Models...) {
			if e, ok := p.plugins.Models[name].(*Endpoint); ok {
				if err := e.prepare(p.opts.Log); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// remark tells the caller something that is no step.
func (p *parts) remark(kind, text string) {
	if p.opts.OnRemark != nil && text != "" {
		p.opts.OnRemark(Remark{Kind: kind, Text: stringsx.Printable(stringsx.Clip(p.redact.ForRecord(text), 2000))})
	}
}
