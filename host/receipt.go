package host

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// A receipt says how far an action on a stamped document got.
type receipt struct {
	SchemaVersion int         `json:"schema_version"`
	ID            string      `json:"receipt_id"`
	Document      tools.Stamp `json:"document"`
	TargetID      string      `json:"target_id"`
	Action        string      `json:"action"`
	Dispatch      string      `json:"dispatch"`
	PageReady     bool        `json:"page_ready"`
	Verification  string      `json:"verification"`
	Message       string      `json:"message"`
}

// The values of a receipt's Dispatch and Verification.
const (
	notDispatched   = "not_dispatched"
	acknowledged    = "acknowledged"
	dispatchUnknown = "unknown"

	notRequested = "not_requested"
	satisfied    = "satisfied"
	unsatisfied  = "unsatisfied"
	unavailable  = "unavailable"
)

// conclude checks the postcondition of a move that was carried out. If that
// leaves open whether it did its work, the move fails so that it is not repeated.
func (s *Session) conclude(ctx context.Context, m *move) (err error) {
	if m.Postcondition == nil {
		if !m.settled && m.Action.Kind != sdk.Scroll {
			m.out.Failure = fail(sdk.OutcomeUnknown, "the action was sent, but the page did not come to rest; do not repeat it")
		}
		return nil
	}
	for deadline := time.Now().Add(returnLimit); !holds(*m.Postcondition, m.after.safe); {
		if time.Now().After(deadline) {
			m.verification = unsatisfied
			m.out.Failure = fail(sdk.OutcomeUnknown, "the action was sent, but its postcondition does not hold; do not repeat it")
			return nil
		}
		if err := s.pause(ctx); err != nil {
			return err
		}
		if m.after, err = s.look(ctx); err != nil {
			return err
		}
	}
	// The caller has said what success is, and that outweighs verify's guess.
	if m.verification, m.out.Satisfied = satisfied, true; m.out.Effect == sdk.Diverged {
		m.out.Effect = sdk.Changed
	}
	return nil
}

// holds is given the scanned page, so that it cannot be used to guess at what is withheld.
func holds(c tools.Postcondition, p *sdk.Page) bool {
	if c.URL != "" {
		return c.URL == p.URL || c.URL+"/" == p.URL && strings.Count(p.URL, "/") == len("///")
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return strings.Contains(oneLine(p.Text(0)), oneLine(c.Text))
}

// refusals are the failures with which a backend turns an action down untried.
var refusals = []sdk.FailureCode{sdk.BadCall, sdk.NotFound, sdk.NotVisible, sdk.Covered, sdk.NotEnabled, sdk.WrongElement}

// dispatch says whether a move reached the page.
func (m *move) dispatch() string {
	switch failure := m.out.Failure; {
	case !m.dispatched, failure != nil && slices.Contains(refusals, failure.Code):
		return notDispatched
	case m.unanswered:
		return dispatchUnknown
	}
	return acknowledged
}

// receipt describes a move that has ended, or that err cut short.
func (m *move) receipt(err error) json.RawMessage {
	r := receipt{
		SchemaVersion: 1, ID: rand.Text(), Document: *m.Document, TargetID: m.Target, Action: strings.TrimSuffix(m.Tool, "_target"),
		Dispatch: m.dispatch(), PageReady: m.settled, Verification: m.verification, Message: m.out.Output,
	}
	failure := m.out.Failure
	if m.Postcondition == nil {
		r.Verification = notRequested
	} else if r.Verification == "" {
		r.Verification = unavailable
	}
	if failure != nil {
		r.Message = strings.TrimSpace(failure.Message + "\n" + r.Message)
	} else if err != nil {
		r.Message = err.Error()
	}
	return json.RawMessage(toJSON(r))
}
