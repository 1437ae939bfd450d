// Package recorded puts the decisions of a recorded run to a plugin again, with no browser.
package recorded

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/tools/catalog"
	"github.com/wasmharness/harness/sdk"
)

// A Run is a record, read as the decisions that its plugins made.
type Run struct {
	Dir       string
	Decisions []Decision

	tools []sdk.Tool
	turns []turn
	pages map[string]*sdk.Page // the few that were read last
}

// A Decision is a request with the reply that ended it, after any asks.
type Decision struct {
	// Call is the decision's first call, with the Reply and Error of its last.
	record.Call
	// Goal, View, ViewPage and ViewHTML come from the latest view before the decision.
	Goal, View, ViewPage, ViewHTML string
}

// Open reads the record in dir.
func Open(dir string) (*Run, error) {
	if err := record.CheckFormat(dir); err != nil {
		return nil, err
	}
	calls, err := record.Lines[record.Call](dir, record.CallsFile)
	if err != nil {
		return nil, err
	}
	run := &Run{Dir: dir, pages: map[string]*sdk.Page{}}
	var latest Decision
	asking := map[sdk.Role]int{} // by role, the decision that its next call continues, counted from 1
	for _, call := range calls {
		var request struct {
			Goal      string
			Preflight bool
			HTML      string
		}
		var reply struct {
			Ask  *sdk.Ask
			Text string
		}
		// A reply that broke the contract is on record too.
		_, _ = json.Unmarshal(call.Request, &request), json.Unmarshal(call.Reply, &reply)
		if request.Preflight {
			continue
		}
		if call.Role == sdk.Distill {
			latest.Goal, latest.View, latest.ViewPage = request.Goal, reply.Text, call.Page
			latest.ViewHTML = cmp.Or(call.HTML, request.HTML)
		}
		at := asking[call.Role]
		if at == 0 {
			latest.Call = call
			run.Decisions = append(run.Decisions, latest)
			at = len(run.Decisions)
		}
		d := &run.Decisions[at-1]
		d.Reply, d.Error, d.ViewHTML = call.Reply, call.Error, cmp.Or(request.HTML, d.ViewHTML)
		if call.Role == sdk.Distill {
			latest.ViewHTML = d.ViewHTML
		}
		asking[call.Role] = 0
		if reply.Ask != nil {
			asking[call.Role] = at
		}
	}
	return run, run.readTools()
}

// readTools rebuilds the list of tools from the config, since a planner may have asked not to be sent it.
func (r *Run) readTools() error {
	var file struct{ Config config.Config }
	if err := record.Read(r.Dir, record.RunFile, &file); err != nil {
		return err
	}
	c := file.Config
	offered, err := catalog.OfferOf(&c, c.Task.Mode != "").Tools()
	r.tools = offered.Within(c.Limits(c.Task.Mode).Permits).ForPlanner()
	return err
}

// Of returns a role's decisions. If the role had several scanners or judges, which all got
// the same requests, it returns only those of the first.
func (r *Run) Of(role sdk.Role) (found []Decision) {
	for _, d := range r.Decisions {
		joined := (role == sdk.Inject || role == sdk.Judge) && len(found) > 0 && (d.Strategy != found[0].Strategy || d.Module != found[0].Module)
		if d.Role == role && !joined {
			found = append(found, d)
		}
	}
	return found
}

// At returns a role's first decision after the given step, or its last if step is negative.
// A planner or a judge can be asked at any step that has a view.
func (r *Run) At(role sdk.Role, step int) (Decision, error) {
	all := r.Of(role)
	if role == sdk.Plan || role == sdk.Judge {
		all = append(all, r.hypothetical(role, all)...)
	}
	if len(all) == 0 {
		return Decision{}, fmt.Errorf("the run gave %s nothing to decide", role)
	}
	var steps []int
	for _, d := range all {
		steps = append(steps, d.Step)
	}
	if step < 0 {
		step = slices.Max(steps)
	}
	if i := slices.Index(steps, step); i >= 0 {
		return all[i], nil
	}
	slices.Sort(steps)
	return Decision{}, fmt.Errorf("the run has nothing for %s at step %d; it has the steps %v", role, step, slices.Compact(steps))
}

// hypothetical makes up the requests that the role would have got at the views where it was not called.
func (r *Run) hypothetical(role sdk.Role, asked []Decision) (found []Decision) {
	plans := r.Of(sdk.Plan)
	for _, d := range r.Of(sdk.Distill) {
		atStep := func(other Decision) bool { return other.Step == d.Step }
		if slices.ContainsFunc(asked, atStep) {
			continue
		}
		d.Call = record.Call{Step: d.Step, Role: role, Request: json.RawMessage("{}")}
		if i := slices.IndexFunc(plans, atStep); i >= 0 {
			d.Request = plans[i].Request // a judge reads the same fields of it
		}
		found = append(found, d)
	}
	return found
}

// Problem rebuilds a decision's request for the named strategy. It restores the fields that the
// recorded plugin omitted, and keeps the recorded state only for the same strategy.
func (r *Run) Problem(d Decision, strategy string) (p Problem, err error) {
	p.Request, _ = contract.New(d.Role)
	if err := json.Unmarshal(d.Request, p.Request); err != nil {
		return p, fmt.Errorf("%s is damaged at step %d: %w", filepath.Join(r.Dir, record.CallsFile), d.Step, err)
	}
	shared := p.Request.Envelope()
	if strategy != d.Strategy {
		shared.State = nil
	}
	read := func(files ...string) *sdk.Page {
		page, readErr := r.page(cmp.Or(files...))
		err = cmp.Or(err, readErr)
		return page
	}
	switch d.Role {
	case sdk.Inject, sdk.Distill, sdk.Verify:
		shared.Page, shared.Before = read(d.Page), read(d.Before)
		p.Page, p.Before = read(d.WholePage, d.Page), read(d.WholeBefore, d.Before)
	default:
		p.Page = cmp.Or(read(d.Page, d.ViewPage), &sdk.Page{URL: "about:blank"})
	}
	r.addPast(&p, d)
	switch req := p.Request.(type) {
	case *sdk.PlanRequest:
		req.Goal, req.URL, req.Title, req.View = cmp.Or(req.Goal, d.Goal), p.Page.URL, p.Page.Title, cmp.Or(req.View, d.View)
		req.Tools = r.tools
	case *sdk.JudgeRequest:
		req.Goal, req.URL, req.Title, req.View = cmp.Or(req.Goal, d.Goal), p.Page.URL, p.Page.Title, cmp.Or(req.View, d.View)
	}
	return p, err
}

const keptPages = 4

// page returns a capture by its path within the record, or nil for no path.
func (r *Run) page(file string) (page *sdk.Page, err error) {
	if page = r.pages[file]; page != nil || file == "" {
		return page, nil
	}
	if page, err = record.ReadCapture(r.Dir, file); err != nil {
		return nil, fmt.Errorf("the record in %s is damaged: %w", r.Dir, err)
	}
	if len(r.pages) >= keptPages {
		clear(r.pages)
	}
	r.pages[file] = page
	return page, nil
}

// Partial decodes as much as it can of a recorded request or reply, since a record also holds replies that broke the contract.
func Partial[T any](data json.RawMessage) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// A Pause is what a run waits for. Unlike its result, it has the text that was
// typed, secrets apart: show it to a person, and keep it out of logs.
type Pause struct {
	Number   int                `json:"pause"`
	Pending  *host.Confirmation `json:"pending,omitempty"`
	HandOff  *host.HandOff      `json:"hand_off,omitempty"`
	Question string             `json:"question,omitempty"`
	// Facts list the page's entered values, choices and prices. An approval is valid only while they stay the same.
	Facts []string `json:"facts,omitempty"`
}

// ReadPause returns the pause that waits in the record.
func ReadPause(dir string) (Pause, error) {
	var file struct {
		Number int
		Agent  Pause
		Review struct{ Facts []string }
	}
	err := record.Read(dir, record.PauseFile, &file)
	return Pause{file.Number, file.Agent.Pending, file.Agent.HandOff, file.Agent.Question, file.Review.Facts}, err
}
