package host

import (
	"context"
	"errors"
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// A Status is how a run ended.
type Status string

// The statuses.
const (
	Completed        Status = "completed"         // done, and judged complete
	Failed           Status = "failed"            // not achieved, or something broke
	Blocked          Status = "blocked"           // the guard or the person refused an action
	AwaitingApproval Status = "awaiting_approval" // an action needs a person, and none is there
	Cancelled        Status = "cancelled"
)

// A Result is how a run went. Only its Answer and Sources may hold text that was typed.
type Result struct {
	RunID  string `json:"run_id"`
	Status Status `json:"status"`
	// Answer is the planner's, and may be page text. Trust it only if the run is Completed.
	Answer string `json:"answer"`
	// RejectedAnswer takes its place if the judges did not accept it.
	RejectedAnswer string `json:"rejected_answer,omitempty"`
	// Verdict is the judges' latest, or empty if they were not reached.
	Verdict sdk.Verdict `json:"verdict"`
	// Steps counts the tool calls.
	Steps int `json:"steps"`
	// BlockedHosts are those that the run was kept from.
	BlockedHosts []string `json:"blocked_hosts"`
	// Writes are the requests that may have changed something on a server, or that were kept from it.
	Writes []sdk.Write `json:"writes"`
	// Dir is the run's record.
	Dir string `json:"dir"`

	// Reason says why the run ended as it did.
	Reason   string   `json:"reason,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
	// Sources are the answer's quotations, in a mode that asks for them.
	Sources []Citation `json:"sources,omitempty"`
	// Pending is the action that awaits approval.
	Pending *Confirmation `json:"pending,omitempty"`
	// HandOff is what a person has to do in the browser, if that is what the run awaits.
	HandOff *HandOff `json:"hand_off,omitempty"`
	// Pause numbers the run's pauses from 1. It is set if [Host.Resume] can be called.
	Pause int `json:"pause,omitempty"`
	// CannotResume says why the pause can only be denied, if that is known as it begins.
	CannotResume string `json:"cannot_resume,omitempty"`
	// Resumed counts the pauses that have had their answer.
	Resumed int       `json:"resumed,omitempty"`
	Usage   sdk.Usage `json:"usage,omitzero"`
	// Roles says what each role used.
	Roles map[sdk.Role]RoleUsage `json:"roles,omitempty"`
	// ViewTokens sums the views of all turns, as [sdk.Tokens] counts them.
	ViewTokens int `json:"view_tokens,omitempty"`
	// Browser is its name and version.
	Browser string `json:"browser,omitempty"`
	// Plugins lists what filled each role, as the options name it.
	Plugins map[sdk.Role][]string `json:"plugins,omitempty"`
}

// A Citation is a quotation, with the page that it is said to be on. All of it is page text.
type Citation struct {
	Title string `json:"title"`
	// URL is empty for a note, and for a selection that is not on the page.
	URL   string `json:"url"`
	Quote string `json:"quote"`
	// Verified reports that the host found the quotation in its own capture of that page.
	Verified bool `json:"verified"`
}

// String describes the citation on a line that is safe to print.
func (c Citation) String() string {
	line := sdk.Quote(clip(c.Quote, 100)) + " in " + sdk.Quote(clip(c.Title, 80))
	if c.URL != "" {
		line += " at " + sdk.Quote(clip(c.URL, 300))
	}
	if c.Verified {
		return line + " (verified)"
	}
	return line + " (NOT FOUND THERE)"
}

// masked returns the result without typed text, since results end up in logs.
func (r Result) masked(mask func(string) string) Result {
	r.Reason, r.Evidence = mask(r.Reason), slices.Clone(r.Evidence)
	for i, line := range r.Evidence {
		r.Evidence[i] = mask(line)
	}
	if r.Pending != nil {
		p := *r.Pending
		p.unmasked = nil
		p.Element, p.Context, p.URL, p.Title, p.Action.URL = mask(p.Element), mask(p.Context), mask(p.URL), mask(p.Title), mask(p.Action.URL)
		if p.Action.Text != "" {
			p.Action.Text = "[typed text]"
		}
		if p.Request != nil {
			p.Request = new(p.Request.Masked(mask))
		}
		r.Pending = &p
	}
	return r
}

// statusOf returns the status of a run that an error has ended.
func statusOf(ctx context.Context, err error) Status {
	switch {
	case ctx.Err() != nil:
		return Cancelled
	case errors.Is(err, ErrNoOneToAsk):
		return AwaitingApproval
	case failedWith(err, sdk.Blocked), failedWith(err, sdk.Denied):
		return Blocked
	}
	return Failed
}

func (s Status) traceOutcome() string {
	switch s {
	case Completed:
		return "success"
	case Failed:
		return "failure"
	case Blocked:
		return "blocked"
	}
	return "partial"
}
