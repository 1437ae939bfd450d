package record

import (
	"encoding/json"
	"time"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/sdk"
)

// An Event is a line of events.jsonl. It has no field for typed text.
type Event struct {
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	// Step counts tool calls from 1.
	Step     int             `json:"step,omitempty"`
	Tool     string          `json:"tool,omitempty"`
	Target   string          `json:"target,omitempty"`
	Decision *guard.Decision `json:"decision,omitempty"`
	Failure  *sdk.Failure    `json:"failure,omitempty"`
	Effect   sdk.Effect      `json:"effect,omitempty"`
	Message  string          `json:"message,omitempty"`
	// Write is for the type "write". A later event with the same WriteID replaces it.
	Write   *sdk.Write `json:"write,omitempty"`
	WriteID int        `json:"write_id,omitempty"`
	// ApprovedBy is for the type "approval", whose Message names the write that it is for, if any.
	ApprovedBy string `json:"approved_by,omitempty"`
	// File is a capture or a screenshot, by its path within the record.
	File string `json:"file,omitempty"`
}

// Event adds an event, at the present time.
func (r *Record) Event(e Event) {
	e.Time = time.Now().UTC()
	r.Append(EventsFile, e)
}

// A Call is a line of calls.jsonl: one request to a plugin, and its reply.
type Call struct {
	Step     int      `json:"step"`
	Role     sdk.Role `json:"role"`
	Strategy string   `json:"strategy"`
	// Module is as in run.json. It tells apart the members of a list.
	Module  string          `json:"module,omitempty"`
	Request json.RawMessage `json:"request"`
	// Page and Before are the request's pages, by their paths within the record.
	Page   string `json:"page,omitempty"`
	Before string `json:"before,omitempty"`
	// WholePage and WholeBefore are what an ask would have got, where those are parts.
	WholePage   string `json:"whole_page,omitempty"`
	WholeBefore string `json:"whole_before,omitempty"`

	Reply  json.RawMessage `json:"reply,omitempty"`
	Error  string          `json:"error,omitempty"`
	Micros int64           `json:"micros"`
}

// An Exchange is a line of model.jsonl.
type Exchange struct {
	Step       int             `json:"step"`
	Role       sdk.Role        `json:"role"`
	Strategy   string          `json:"strategy,omitempty"`
	Module     string          `json:"module,omitempty"`
	Question   sdk.Question    `json:"question"`
	Completion *sdk.Completion `json:"completion,omitempty"`
	Error      string          `json:"error,omitempty"`
	Millis     int64           `json:"millis"`
}
