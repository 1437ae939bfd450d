package recorded

import (
	"context"
	"time"

	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/markup"
	"github.com/wasmharness/harness/internal/plugin"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/redact"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// A Problem is a request, with all that an ask gets.
type Problem struct {
	Request      contract.Request
	Page, Before *sdk.Page
	// HTML is empty if it was not recorded. An ask then gets as much of it as Page holds.
	HTML string
	// History is for a distiller that wants it.
	History []sdk.Step
	// Observations are those of the history so far. Their screenshots are handles for Picture.
	Observations []sdk.Observation
	// Picture returns the screenshot with a handle, or for "" that of the decision. It is nil if there are none.
	Picture func(handle string) ([]byte, error)
}

// An Outcome is how far a decision got.
type Outcome struct {
	Reply contract.Reply // the last
	Calls []wasm.Exchange
	// FromTree reports that the plugin asked for HTML which the record lacks.
	FromTree bool
}

// Took returns the time spent in the plugin.
func (o Outcome) Took() (total time.Duration) {
	for _, call := range o.Calls {
		total += call.Took
	}
	return total
}

// A Decider has one plugin decide with no browser, through the code that calls it in a run.
// Like a run, it counts what the plugin uses.
type Decider struct {
	*plugin.Runner
	plugin *plugin.Plugin
}

// NewDecider returns one with the limits of a resolved configuration, and its models by name.
func NewDecider(p *plugin.Plugin, c *config.Config, models map[string]plugin.Model) Decider {
	return Decider{&plugin.Runner{Config: c, Record: record.Discard(), Redact: &redact.Redactor{}, Models: models, Used: plugin.NewUsage()}, p}
}

// Decide answers each ask until the plugin decides, and then checks the reply
// against the contract. It leaves the plugin's latest state in the request.
func (d Decider) Decide(ctx context.Context, problem Problem) (out Outcome, err error) {
	page := &storedPage{Problem: problem}
	d.Browser, d.OnCall = page, func(x wasm.Exchange) { out.Calls = append(out.Calls, x) }
	pages := plugin.Pages{Page: problem.Page, Before: problem.Before}
	if steps, has := tailor(d.plugin.Plugin, problem); has {
		pages.Observe = func(step int) (sdk.Observation, bool) {
			seen, kept := plugin.ObservationAt(problem.Observations, step, steps)
			if picture, err := page.picture(seen.Screenshot); err == nil && seen.Screenshot != "" {
				d.Pictures.Keep(seen.Screenshot, picture)
			} else {
				seen.Screenshot = ""
			}
			return seen, kept
		}
	}
	out.Reply, err = d.Runner.Decide(ctx, d.plugin, problem.Request, pages)
	out.FromTree = page.fromTree
	return out, err
}

// tailor gives a request the fields that the strategy reads, and no others. For a planner or a judge, it returns the length of the history.
func tailor(p *wasm.Plugin, problem Problem) (steps int, hasObservations bool) {
	blank := func(name string, field *string) {
		if p.Omits(name) {
			*field = ""
		}
	}
	switch req := problem.Request.(type) {
	case *sdk.DistillRequest:
		blank("previous", &req.Previous)
		req.History = nil
		if p.History {
			req.History = problem.History
		}
	case *sdk.JudgeRequest:
		blank("view", &req.View)
		return len(req.History), true
	case *sdk.PlanRequest:
		blank("view", &req.View)
		if p.Omits("tools") {
			req.Tools = nil
		}
		return len(req.History), true
	}
	return 0, false
}

// A storedPage stands in for the browser.
type storedPage struct {
	Problem
	fromTree bool
}

func (s *storedPage) Page(context.Context) (*sdk.Page, error) { return s.Problem.Page, nil }
func (s *storedPage) Shown(*sdk.Page)                         {}

func (s *storedPage) HTML(context.Context) (string, error) {
	if s.Problem.HTML != "" {
		return s.Problem.HTML, nil
	}
	s.fromTree = true
	return markup.OfTree(s.Problem.Page), nil
}

// PictureFor returns the record's, which has no marks.
func (s *storedPage) PictureFor(context.Context, sdk.Role, sdk.Picture, []sdk.Box) ([]byte, error) {
	return s.picture("")
}

func (s *storedPage) picture(handle string) ([]byte, error) {
	if s.Picture == nil {
		return []byte("no real picture"), nil
	}
	return s.Picture(handle)
}
