package plugin

import (
	"context"
	"encoding/json"
	"time"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A Runner calls one session's plugins.
type Runner struct {
	Set    Set
	Config *config.Config
	Record *record.Record
	Redact *redact.Redactor
	// Models holds the user's by their names, and the main one under "".
	Models map[string]Model
	// AnyModel has the main one stand in for whichever a plugin picks, and AtOnce, if set, limits its requests at one time.
	AnyModel bool
	AtOnce   int
	Browser  Browser
	Pictures Pictures
	// OnCall, if set, hears of each call.
	OnCall func(wasm.Exchange)
	// OnFallback hears once of each thing that a model has done another way than was asked.
	OnFallback func(how string)
	// Used is what the present run has used so far.
	Used Usage

	fallbacks []string
}

// A Browser has what plugins may ask for of the page.
type Browser interface {
	// Page returns a fresh capture, as plugins get it.
	Page(context.Context) (*sdk.Page, error)
	// PictureFor takes a screenshot for a role, with the private boxes painted over.
	PictureFor(ctx context.Context, role sdk.Role, kind sdk.Picture, private []sdk.Box) ([]byte, error)
	// HTML returns the markup of the latest capture's page, scanned and scrubbed.
	HTML(context.Context) (string, error)
	// Shown hears that the planner has the whole page.
	Shown(*sdk.Page)
}

// Pages are the whole pages that a plugin gets if it asks for them.
type Pages struct {
	Page, Before *sdk.Page
	// Private is for a scanner: the boxes of what those before it found private.
	Private []sdk.Box
	// HTML is only for the record.
	HTML string
	// Observe, for a planner or a judge, returns the page as it was after so many steps of the history.
	Observe func(step int) (_ sdk.Observation, kept bool)
}

// Decide is [Runner.Decide] for a known type of reply.
func Decide[R any](ctx context.Context, r *Runner, p *Plugin, req wasm.Request, pages Pages) (R, error) {
	reply, err := r.Decide(ctx, p, req, pages)
	return *any(reply).(*R), err
}

// Decide calls a plugin until it decides, getting what it asks for on the way,
// and holds the decision to the contract. The plugin's latest state is left in
// the request. With an error, the reply is as far as the plugin got.
func (r *Runner) Decide(ctx context.Context, p *Plugin, req wasm.Request, pages Pages) (reply contract.Reply, _ error) {
	defer r.Used.AddTime(p.Role, time.Now())
	shared, table := req.Envelope(), r.Config.Plugins[p.Role]
	if pages.Page == nil {
		shared.Page = nil // what settle asked for before its last wait is out of date
	}
	if p.Model {
		shared.Models = table.Models
	}
	ask := &sdk.Ask{Page: p.WholePage}
	for asks := 0; ask != nil; asks++ {
		_, reply = contract.New(p.Role)
		if asks > table.MaxAsks {
			return reply, p.Faultf("asked %d times without deciding; to allow more, raise max_asks under [plugins.%s]", table.MaxAsks, p.Role)
		}
		if err := r.answer(ctx, p, ask, shared, pages); err != nil {
			return reply, err
		}
		if err := r.call(ctx, p, req, reply, pages); err != nil {
			return reply, err
		}
		answer := reply.Envelope()
		if err := r.Used.addMetrics(p.Role, answer.Metrics); err != nil {
			return reply, p.Faultf("%w", err)
		}
		if answer.State != nil {
			shared.State = answer.State
		}
		ask, pages.HTML = answer.Ask, ""
	}
	if err := contract.Check(req, reply, pages.Page); err != nil {
		return reply, p.Faultf("%w", err)
	}
	return reply, nil
}

// call makes one call to a plugin, and records it.
func (r *Runner) call(ctx context.Context, p *Plugin, req wasm.Request, reply wasm.Reply, pages Pages) error {
	x, err := p.Call(ctx, req, reply)
	if r.OnCall != nil {
		r.OnCall(x)
	}
	entry := record.Call{
		Step: r.Record.Steps, Role: p.Role, Strategy: p.Name, Module: p.Module.Name, Request: x.Request,
		Page: r.Record.Capture(x.Page), Before: r.Record.Capture(x.Before), HTML: pages.HTML,
		Log: wasm.BeforePanic(x.Log), Micros: x.Took.Microseconds(),
	}
	if part := req.Envelope().Page; part != nil && part != pages.Page {
		entry.WholePage, entry.WholeBefore = r.Record.Page(pages.Page), r.Record.Page(pages.Before)
	}
	if err == nil || json.Valid(x.Reply) {
		entry.Reply = x.Reply
	}
	if err != nil {
		entry.Error = err.Error()
	}
	r.Record.Append(record.CallsFile, entry)
	return blame(err)
}

// Preflight shows a planner the goal, before anything is done.
func (r *Runner) Preflight(ctx context.Context, p *Plugin, goal, instructions string) (reply sdk.PlanReply, err error) {
	err = r.call(ctx, p, &sdk.PlanRequest{Goal: goal, Instructions: instructions, Preflight: true}, &reply, Pages{})
	return reply, err
}
