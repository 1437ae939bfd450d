package recorded

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// An Entry is a line of a run's ledger, which tells what was allowed, by whom, and what was sent.
type Entry struct {
	Kind string `json:"kind"`
	Step int    `json:"step"`
	// What may be page text.
	What    string `json:"what"`
	Outcome string `json:"outcome"`
	// Tone is "good", "bad", "wary" or "plain".
	Tone string `json:"tone"`
	// By says who gave an approval, or who wrote if no action did.
	By string `json:"by,omitempty"`
	// Event is the position of the event that it begins with.
	Event int `json:"-"`
}

// The kinds of entry.
const (
	Approval = "approval"
	TakeOver = "take-over"
	Write    = "write"
)

// WithApprovals returns the events with an approval before each step that has
// none, but whose edge in the trace has an authorization. Older records tell
// of their approvals only there.
func WithApprovals(dir string, events []record.Event) []record.Event {
	var trace struct{ Edges []record.Edge }
	_ = record.Read(dir, record.TraceFile, &trace) // the events stand without it
	events = slices.Clone(events)
	for _, edge := range trace.Edges {
		if edge.Authorization == nil {
			continue
		}
		// An edge has no step number, but is written just after its step's event.
		at := -1
		for i, e := range events {
			if e.Type == "step" && !e.Time.After(edge.Provenance.Timestamp) {
				at = i
			}
		}
		if at < 0 {
			continue
		}
		step := events[at]
		if !slices.ContainsFunc(events, func(e record.Event) bool { return e.Type == "approval" && e.Step == step.Step }) {
			events = slices.Insert(events, at, record.Event{
				Time: step.Time, Type: "approval", Step: step.Step, Tool: step.Tool, Target: step.Target, ApprovedBy: edge.Authorization.ApprovedBy,
			})
		}
	}
	return events
}

// approvers spells out the record's short names. The rest are a front end's own words.
var approvers = map[string]string{
	"confirmer":             "whoever answered for the run",
	"standing approval":     "a [[guard.approve]] table",
	"approval for the site": "an earlier yes for the site",
	"approve-all":           "--approve-all",
	"grant":                 "a grant",
	"resume":                "whoever resumed the run",
}

var writers = map[string]string{"page": "the page itself", "person": "the person who took over"}

// Ledger lists the approvals, take-overs and writes among a record's events, in order.
func Ledger(events []record.Event) (ledger []Entry) {
	writes := map[int]int{} // positions in the ledger, by id
	lastHandOff := -1
	var asked record.Event // the latest ruling before the run paused
	paused := false
	for i, e := range events {
		entry := Entry{Step: e.Step, Event: i}
		switch {
		case e.Type == "end":
			paused = true
		case e.Type == "decision" && !paused:
			asked = e
		case e.Type == "resume":
			paused = false
			if e.Message == "denied" && lastHandOff < 0 {
				entry.Kind, entry.What, entry.Outcome, entry.Tone, entry.By = Approval, action(asked), "denied", "wary", "whoever answered the pause"
			}
		case e.Type == "step" && e.Failure != nil && e.Failure.Code == sdk.Denied:
			entry.Kind, entry.What, entry.Outcome, entry.Tone = Approval, action(e), "denied", "wary"
		case e.Type == "approval":
			entry.Kind, entry.What, entry.Outcome, entry.Tone = Approval, action(e), "approved", "good"
			entry.By = cmp.Or(approvers[e.ApprovedBy], e.ApprovedBy)
			if e.Message != "" {
				entry.What += ", for " + e.Message
			}
		case e.Type == "hand_off" && lastHandOff >= 0 && ledger[lastHandOff].What == e.Message && paused:
			// The one that the run paused at is put again.
		case e.Type == "hand_off":
			entry.Kind, entry.What, entry.Outcome, entry.Tone = TakeOver, e.Message, "not handed back", "wary"
			lastHandOff = len(ledger)
		case e.Type == "hand_back" && lastHandOff >= 0:
			ledger[lastHandOff].Outcome, ledger[lastHandOff].Tone = "handed back", "plain"
			lastHandOff = -1
		case e.Type == "write" && e.Write != nil:
			entry = writeEntry(*e.Write, i)
			if at, known := writes[e.WriteID]; known {
				ledger[at] = writeEntry(*e.Write, ledger[at].Event)
				continue
			}
			writes[e.WriteID] = len(ledger)
		}
		if entry.Kind != "" {
			ledger = append(ledger, entry)
		}
	}
	return ledger
}

func action(e record.Event) string { return strings.TrimSpace(e.Tool + " " + e.Target) }

func writeEntry(w sdk.Write, event int) Entry {
	e := Entry{Kind: Write, Step: w.Step, What: w.Method + " " + w.URL, Outcome: string(w.Outcome), Tone: "wary", By: cmp.Or(writers[w.By], w.By), Event: event}
	switch w.Outcome {
	case sdk.WriteAnswered:
		e.Outcome, e.Tone = "sent: "+strconv.Itoa(w.Status), "good"
		if w.Status >= http.StatusBadRequest {
			e.Tone = "bad"
		}
	case sdk.WriteSent:
		e.Tone = "good"
	case sdk.WriteNoAnswer:
		e.Outcome, e.Tone = "sent: no answer", "bad"
	case sdk.WriteHeld, sdk.WriteRefused:
		e.Outcome += ": not sent"
	}
	if w.Repeats > 0 {
		e.What += " (" + strconv.Itoa(w.Repeats+1) + " times)"
	}
	return e
}
