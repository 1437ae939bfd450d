package sdk

import "encoding/json"

// Request holds the fields that the requests of all roles share.
type Request struct {
	Strategy string `json:"strategy"`
	// Settings is the manifest's object of defaults, with the user's values over it.
	Settings json.RawMessage `json:"settings,omitempty"`
	// State is the latest [Reply.State]. A planner's lasts for the run. Any
	// other role's lasts for one decision, with its asks and waits.
	State json.RawMessage `json:"state,omitempty"`

	// Page is the current page. Distill always gets all of it; inject and
	// verify get the part that changed; other roles get it by asking.
	Page *Page `json:"page,omitempty"`
	// Before is the page before the action, for verify.
	Before *Page `json:"before,omitempty"`

	// Completion answers the previous reply's [Ask.Model].
	Completion *Completion `json:"completion,omitempty"`
	// Screenshot answers [Ask.Screenshot] with a handle for [Message.Images].
	Screenshot string `json:"screenshot,omitempty"`
}

// Envelope gives access to the shared fields of any role's request.
func (r *Request) Envelope() *Request { return r }

// Reply holds the fields that the replies of all roles share.
type Reply struct {
	// State comes back in the next request. If it is absent, the last one stands.
	State json.RawMessage `json:"state,omitempty"`
	// Ask defers the decision: the host ignores the role's own fields, gets
	// what is asked for, and repeats the request with it.
	Ask *Ask `json:"ask,omitempty"`
	// Error reports that the plugin cannot serve the request. It ends the run.
	Error string `json:"error,omitempty"`
}

// Envelope gives access to the shared fields of any role's reply.
func (r *Reply) Envelope() *Reply { return r }

// An Ask is what a plugin needs from the host before it can decide.
type Ask struct {
	// Model is a question for the run's model, counted against its budget.
	Model *Question `json:"model,omitempty"`
	// Page asks for the whole tree, and for verify the whole tree before too.
	Page bool `json:"page,omitempty"`
	// Screenshot asks for a picture of the viewport.
	Screenshot Picture `json:"screenshot,omitempty"`
}

// A Picture is a kind of screenshot.
type Picture string

// The kinds of screenshot.
const (
	Plain  Picture = "plain"
	Marked Picture = "marked" // with each control's ref drawn on it
)
