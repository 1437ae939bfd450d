package sdk

import "strconv"

// A Write is a request that may change something on a server, with what came of it.
type Write struct {
	// Step is the tool call that it descends from, or for the page's own, the latest.
	Step int `json:"step"`
	// Method is HTTP's, or "WS" for a message on a WebSocket.
	Method string `json:"method"`
	// URL is page text.
	URL     string       `json:"url"`
	Outcome WriteOutcome `json:"outcome"`
	// Status is the HTTP status of the answer, if one came.
	Status int `json:"status,omitempty"`
	// Error is the first of a GraphQL answer's errors. It is page text.
	Error string `json:"error,omitempty"`
	// Resent counts how often the browser sent it again by itself, after a connection broke.
	Resent int `json:"resent,omitempty"`
	// Mended reports that it failed, and that the page then sent it again with success.
	Mended bool `json:"mended,omitempty"`
	// By is set if no action is behind it: "page" for a heartbeat, a poll or what
	// a page sends as it loads, and "person" for one who has taken over.
	By string `json:"by,omitempty"`
	// Repeats counts the later ones like it. The outcome is the latest one's.
	Repeats int `json:"repeats,omitempty"`
}

// A WriteOutcome says how far a [Write] got.
type WriteOutcome string

// The outcomes of a write.
const (
	WriteHeld     WriteOutcome = "held"      // it has not left, and awaits approval
	WriteRefused  WriteOutcome = "refused"   // it never left
	WriteSent     WriteOutcome = "sent"      // a message on a WebSocket, which gets no status
	WriteNoAnswer WriteOutcome = "no_answer" // it left, and no answer has come
	WriteAnswered WriteOutcome = "answered"  // see its Status
)

// Left reports whether the write may have reached its server.
func (w Write) Left() bool { return w.Outcome != WriteHeld && w.Outcome != WriteRefused }

// String describes the write on one line: `POST "https://example.com/save": 200`.
func (w Write) String() string {
	outcome := string(w.Outcome)
	switch w.Outcome {
	case WriteAnswered:
		outcome = strconv.Itoa(w.Status)
	case WriteNoAnswer:
		outcome = "sent, with no answer"
	}
	if w.Error != "" {
		outcome += " with the error " + Quote(w.Error)
	}
	if w.Resent > 0 {
		outcome += "; the browser sent it " + strconv.Itoa(w.Resent+1) + " times"
	}
	if w.Repeats > 0 {
		outcome += " (" + strconv.Itoa(w.Repeats+1) + " times)"
	}
	return w.Method + " " + Quote(w.URL) + ": " + outcome
}

func (w Write) turnedDown() bool { return w.Status >= 400 || w.Error != "" }

// FailedWrite returns the first of the actions' writes that its server turned
// down, and that was not mended.
func FailedWrite(writes []Write) (Write, bool) { return firstUnmended(writes, Write.turnedDown) }

// UnansweredWrite is like [FailedWrite], for one that left and got no answer.
func UnansweredWrite(writes []Write) (Write, bool) {
	return firstUnmended(writes, func(w Write) bool { return w.Outcome == WriteNoAnswer })
}

func firstUnmended(writes []Write, wrong func(Write) bool) (Write, bool) {
	for _, w := range writes {
		if w.By == "" && wrong(w) && !w.Mended {
			return w, true
		}
	}
	return Write{}, false
}
