package sdk

// Signals is what a page is doing at one moment, over all of its frames.
type Signals struct {
	// ElapsedMS is the time since the action.
	ElapsedMS int `json:"elapsed_ms"`
	// Load is the top document's readyState: "loading", "interactive" or
	// "complete". It is "navigating" while a new document is on its way.
	Load string `json:"load"`
	// Work is what the action started and has not finished, chains included.
	// Earlier polling, and what that starts, is not listed.
	Work []Work `json:"work,omitempty"`

	// Mutations counts changes to the DOM since the action, whatever their cause.
	Mutations int `json:"mutations,omitempty"`
	// Reacting reports that the action's own chain changed the DOM while
	// these signals were being read, so more may follow at once.
	Reacting bool `json:"reacting,omitempty"`
	// Busy reports a sign of loading that was not there before the action:
	// aria-busy, an indeterminate progress bar, a spinner, a "Loading…" text,
	// or a new page with scripts that shows nothing yet.
	Busy bool `json:"busy,omitempty"`
}

// Work is one unfinished thing.
type Work struct {
	Kind WorkKind `json:"kind"`
	// AgeMS is the time since it began.
	AgeMS int `json:"age_ms,omitempty"`
	// DurationMS is a timer's delay or an animation's length.
	DurationMS int `json:"duration_ms,omitempty"`
	// Repeats counts how often the same timer or request came before it in
	// its own chain, as a poll's or a clock's does.
	Repeats int `json:"repeats,omitempty"`
}

// A WorkKind is a kind of [Work].
type WorkKind string

// The kinds of work.
const (
	RequestWork   WorkKind = "request"   // no answer yet
	ResponseWork  WorkKind = "response"  // an answer whose body is still arriving
	MessageWork   WorkKind = "message"   // sent to a socket, worker or frame, which may not answer
	TimerWork     WorkKind = "timer"     // a timeout or an animation frame
	IntervalWork  WorkKind = "interval"  // a timer that repeats until it is cleared
	LoadWork      WorkKind = "load"      // a parsed document's images and the like, before its load event
	AnimationWork WorkKind = "animation" // one that has an end
	FrameWork     WorkKind = "frame"     // a child frame's document
)
