package host

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/enforce"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/passage"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/internal/untrusted"
	"github.com/wasmharness/harness/sdk"
)

// A Request is a goal that is part of a conversation.
type Request struct {
	Goal string
	// Question lets nothing be done but reading.
	Question bool
	// Earlier holds the conversation so far, and Excerpts other text that bears on
	// the goal, the best first. A model gets both as it gets page text: scanned,
	// without secrets, and marked as data.
	Earlier  []Exchange
	Excerpts []string
}

// An Exchange is a request that has had its reply.
type Exchange struct{ Request, Reply string }

// Converse is [Session.Run] for a request. A question is first put to the planner's model
// with the page; with no model, that is [ErrGoal]. If the model wants to look further, or
// the session is in a mode, the question becomes a run that can only read.
func (s *Session) Converse(ctx context.Context, r Request) (Result, error) {
	if err := config.CheckGoal(r.Goal); err != nil {
		return Result{}, fail.Setup(err)
	}
	if err := s.lock(ctx); err != nil {
		return Result{}, err
	}
	defer s.unlock()
	page, mode := s.page.Latest().URL(), s.env.Mode
	r.Goal = s.redact.ForPerson(s.secrets.Take(r.Goal, page))
	hasModel := s.plugins.ModelFor(sdk.Plan) != nil
	if r.Question {
		defer s.setMode(mode)
		s.setMode(s.readingMode(hasModel))
	}
	a := s.nextAgent(s.takeGoal(strings.TrimSpace(r.Goal), page))
	a.run.linksOnly = r.Question
	if r.Question && mode.Limits == nil {
		reply, err := a.ask(ctx, r)
		if err != nil || len(reply.Calls) == 0 {
			return s.answered(ctx, r, reply, err)
		}
		a.next = func(ctx context.Context) error { return a.act(ctx, reply.Calls, true) }
	}
	if hasModel {
		background, err := a.background(ctx, r)
		if err != nil {
			return Result{Status: statusOf(ctx, err), Reason: err.Error()}, err
		}
		a.run.instructions = strings.TrimSpace(a.run.instructions + "\n\n" + background)
	}
	return s.runGoal(ctx, a)
}

// readingMode narrows the session's mode to what a question may do. A model may also go to other pages.
func (s *Session) readingMode(browses bool) tools.Mode {
	mode, name := s.env.Mode, "reading"
	if mode.Limits != nil {
		name = mode.Limits.Name
	}
	reading := s.tools.Within(mode.Limits.Permits).Where(func(t tools.Tool) bool {
		moves := slices.Contains([]sdk.ActionKind{sdk.Navigate, sdk.Back, sdk.Forward, sdk.Click}, t.Kind) && !t.Traits.Has(tools.Submits)
		return t.Kind.Passive() && !t.Traits.Has(tools.Acts) || t.Kind == sdk.Scroll || browses && moves
	})
	mode.Limits = &guard.Mode{Name: name + " (for a question)", Tools: reading.Names(), Forbids: enforce.Forbiddable()}
	mode.Framing += "\nThe goal is a question. Answer it by reading: you may follow links, but nothing else may be clicked, typed or changed."
	return mode
}

// answered returns the result of a question that needed no run.
func (s *Session) answered(ctx context.Context, r Request, reply sdk.PlanReply, err error) (Result, error) {
	var result Result
	if err == nil && reply.Done == nil {
		err = errors.New(reply.GiveUp)
	}
	if err == nil { // it need not quote, but what it quotes is checked
		result = Result{Status: Completed, Answer: stringsx.Printable(reply.Done.Answer)}
		result.Sources, _, err = s.env.Library.Check(ctx, s.env.Memory, r.Goal, *reply.Done)
	}
	if err != nil {
		result = Result{Status: statusOf(ctx, err), Reason: stringsx.Printable(err.Error())}
		if failure, ok := fail.As(err); ok {
			result.Reason = failure.Message
		}
	}
	return s.account(result, s.record.Steps), unlessTaskEnded(err)
}

// ask puts a question to the built-in planner for those.
func (a *Agent) ask(ctx context.Context, r Request) (reply sdk.PlanReply, err error) {
	pl := a.run
	// Nobody is asked to confirm, since whatever the words say, nothing will be done.
	if _, err := pl.classify(r.Goal); err != nil {
		return reply, err
	}
	if pl.plugins.ModelFor(sdk.Plan) == nil {
		return reply, fail.Setup(fail.Mark(ErrGoal, plugin.ErrNoModel))
	}
	if err := pl.prepareModels(); err != nil {
		return reply, fail.Setup(err)
	}
	seen, err := pl.observe(ctx, a.viewFor(ctx, sdk.Plan))
	if err != nil {
		return reply, err
	}
	library := &pl.env.Library
	library.Keep(pl.page.Latest())
	if library.Selection, err = pl.page.Selection(ctx); err != nil {
		return reply, err
	}
	req := &sdk.PlanRequest{
		Goal: r.Goal, Instructions: pl.instructions, URL: seen.URL, Title: seen.Title, View: seen.View,
		Tools:     pl.tools.Within(pl.env.Mode.Limits.Permits).ForPlanner(),
		Selection: stringsx.Clip(library.Selection, pl.config.Budget.View),
	}
	if req.Background, err = a.background(ctx, r); err != nil {
		return reply, err
	}
	return plugin.Decide[sdk.PlanReply](ctx, pl.plugins, pl.plugins.Set.Only(plugin.Answerer), req, plugin.Pages{})
}

// background returns what a model reads of a request besides its goal. Each of
// the two parts takes at most half as much as a view.
func (a *Agent) background(ctx context.Context, r Request) (string, error) {
	pl := a.run
	room := a.viewFor(ctx, sdk.Plan).Budget / 2
	var latestFirst []string
	for _, x := range slices.Backward(r.Earlier) {
		latestFirst = append(latestFirst, "User: "+x.Request+"\nReply: "+x.Reply)
	}
	earlier, err := pl.page.ScanWithin(ctx, latestFirst, room)
	if err != nil {
		return "", err
	}
	excerpts, err := pl.page.ScanWithin(ctx, r.Excerpts, room)
	if err != nil {
		return "", err
	}
	var parts []string
	slices.Reverse(earlier)
	if len(earlier) > 0 {
		parts = append(parts, "The conversation so far:\n"+untrusted.Fence("conversation", strings.Join(earlier, "\n\n")))
	}
	if len(excerpts) > 0 {
		pl.env.Library.Pages.Add(passage.OfText("", "an excerpt", strings.Join(excerpts, "\n"))) // so that they can be quoted
		parts = append(parts, "Excerpts that may bear on it:\n"+untrusted.Fence("excerpts", strings.Join(excerpts, "\n")))
	}
	return strings.Join(parts, "\n\n"), nil
}
