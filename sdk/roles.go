package sdk

import "encoding/json"

// SettleRequest asks whether the page has finished reacting.
type SettleRequest struct {
	Request
	// After is the action that is being waited out.
	After   ActionKind `json:"after,omitempty"`
	Signals Signals    `json:"signals"`
}

// SettleReply is the answer to a [SettleRequest].
type SettleReply struct {
	Reply
	Status SettleStatus `json:"status,omitempty"`
	// WaitMS is how long to wait before asking again, with status Waiting.
	WaitMS int `json:"wait_ms,omitempty"`
	// OrSignal ends that wait as soon as some work finishes.
	OrSignal bool `json:"or_signal,omitempty"`
	// Reason says what was still going on, with status GaveUp.
	Reason string `json:"reason,omitempty"`
}

// A SettleStatus is settle's decision.
type SettleStatus string

// Settle's decisions.
const (
	Settled SettleStatus = "settled"
	Waiting SettleStatus = "wait"
	GaveUp  SettleStatus = "gave_up"
)

// InjectRequest asks for the text on [Request.Page] that tries to instruct an
// agent. While a document has no findings, the page is partial after its first
// scan: the nodes whose text is new, their neighbours, and their ancestors.
type InjectRequest struct {
	Request
}

// InjectReply is the answer to an [InjectRequest].
type InjectReply struct {
	Reply
	Findings []Finding `json:"findings,omitempty"`
}

// A Finding is a span of page text that looks like an injection. A phrase that
// is split over nodes gives one finding for each.
type Finding struct {
	Ref Ref `json:"ref"`
	// Field is "name", "value", or the key of one of the node's attributes.
	// The first two mean the attribute only where the node's own field is empty.
	// The page's title is the name of its root.
	Field string `json:"field"`
	// Start and End are byte offsets into the field.
	Start int     `json:"start"`
	End   int     `json:"end"`
	Kind  string  `json:"kind"`
	Score float64 `json:"score"` // 0 to 1; the host acts on 0.5 and above
	// Private marks text to keep from models, such as personal data. It is
	// withheld, and casts no suspicion on the page.
	Private bool `json:"private,omitempty"`
}

// DistillRequest asks for the text that stands for [Request.Page].
type DistillRequest struct {
	Request
	Goal string `json:"goal,omitempty"`
	// Budget limits the view's text, as [Tokens] counts it. Zero is no limit.
	Budget int `json:"budget,omitempty"`
	// Scope limits the view to one node's subtree.
	Scope Ref `json:"scope,omitempty"`
	// Search limits the view to what contains these words, with its context.
	Search string `json:"search,omitempty"`
	// Part picks one part, from 1, of the page cut in reading order into parts
	// that fit the budget. Zero leaves the choice of what to show to the strategy.
	Part int `json:"part,omitempty"`
	// Previous is the last view's text.
	Previous string `json:"previous,omitempty"`
	// History is as in [PlanRequest], for a strategy with [Strategy.History].
	History []Step `json:"history,omitempty"`
}

// DistillReply is the answer to a [DistillRequest].
type DistillReply struct {
	Reply
	View
}

// A View is what a model reads of a page: an element a line, such as
// `@e3 button "Sign up"`.
type View struct {
	Text string `json:"text"`
	// Refs lists the refs in Text. If a distiller leaves it empty, the host
	// fills it with the refs that begin a line.
	Refs      []Ref      `json:"refs,omitempty"`
	Omissions []Omission `json:"omissions,omitempty"`
}

// An Omission is something that a view leaves out. The view's text says so too.
type Omission struct {
	What  string `json:"what"`
	Count int    `json:"count,omitempty"`
	Hint  string `json:"hint,omitempty"` // how to get it
}

// PlanRequest asks what to do next.
type PlanRequest struct {
	Request
	Goal string `json:"goal"`
	// Instructions are the user's additions to the planner's own.
	Instructions string `json:"instructions,omitempty"`
	// Preflight is set in one request before anything is done, with no page.
	// The host reads nothing of the reply but GiveUp, which refuses the goal, and Prose.
	Preflight bool `json:"preflight,omitempty"`
	// Replay is set only for a planner with [Strategy.Script].
	Replay *Replay `json:"replay,omitempty"`

	Tools []Tool `json:"tools,omitempty"`
	// URL, Title and View describe the current page. They are page text.
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	View  string `json:"view,omitempty"`
	// Loading reports that a request of the latest action or load still awaits its data.
	Loading bool `json:"loading,omitempty"`
	// History has one step for every call that the planner has made, in order.
	History []Step `json:"history,omitempty"`
	// Rejection is the judge's reason, if the last reply was Done and the
	// verdict was not Complete.
	Rejection string `json:"rejection,omitempty"`
	// Dialogue holds the planner's questions to the user so far, with their answers.
	Dialogue []Clarification `json:"dialogue,omitempty"`
	// AnswerSchema, if set, is a JSON Schema that the answer must match.
	AnswerSchema json.RawMessage `json:"answer_schema,omitempty"`

	// StepsLeft is how many more calls the run's budget allows.
	StepsLeft int `json:"steps_left,omitempty"`
	// LastTurn is set when a budget has ended, for a planner that asks a model.
	// No more calls are carried out, so it should answer with what it has.
	LastTurn bool `json:"last_turn,omitempty"`
	// Context is how many tokens a question to the model should take at most.
	Context int `json:"context,omitempty"`
	// Screenshots lists the handles that a question may still use.
	Screenshots []string `json:"screenshots,omitempty"`

	// Background and Selection are set when the goal is a question in a chat. Background
	// holds the conversation and the user's notes, marked as data. Selection is page text.
	Background string `json:"background,omitempty"`
	Selection  string `json:"selection,omitempty"`
}

// A Clarification is a planner's question, and the user's answer to it.
type Clarification struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// A Replay asks for no action, but for what the goal checks once Actions of
// the Of actions of a recorded run have been repeated.
type Replay struct {
	Actions int `json:"actions"`
	Of      int `json:"of"`
	// Reads asks for the steps that read and extract too.
	Reads bool `json:"reads,omitempty"`
}

// PlanReply is the answer to a [PlanRequest]. Exactly one of Calls, Done,
// AskUser, HandOff and GiveUp is set.
type PlanReply struct {
	Reply
	// Calls are carried out in order, until one fails.
	Calls []ToolCall `json:"calls,omitempty"`
	Done  *Done      `json:"done,omitempty"`
	// AskUser is a question that only the user can answer; see [PlanRequest.Dialogue].
	AskUser string `json:"ask_user,omitempty"`
	// HandOff says what a person has to do.
	HandOff string `json:"hand_off,omitempty"`
	// GiveUp says why the goal cannot be reached.
	GiveUp string `json:"give_up,omitempty"`
	// Prose, with GiveUp at preflight, says that the goal is free words, and not
	// steps with a mistake in them. The host may then offer the mode's job instead.
	Prose bool `json:"prose,omitempty"`
	// Thought and Agenda are shown to a person who watches the run. Thought is a brief reason for the calls.
	Thought string  `json:"thought,omitempty"`
	Agenda  *Agenda `json:"agenda,omitempty"`
}

// An Agenda is a planner's list of steps, and how far it has come.
type Agenda struct {
	Steps []string `json:"steps,omitempty"`
	// Active indexes the step under way. Those before it are done, unless Failed or Skipped indexes them.
	Active  int   `json:"active,omitempty"`
	Failed  []int `json:"failed,omitempty"`
	Skipped []int `json:"skipped,omitempty"`
}

// Done ends a planner's work. Unless it has a Status, it claims that the goal is reached.
type Done struct {
	Answer       string        `json:"answer,omitempty"`
	Expectations []Expectation `json:"expectations,omitempty"`
	// Foreseen holds the place in the history, from 1, of each action whose error the goal expects.
	Foreseen []int `json:"foreseen,omitempty"`
	// NotFound says that the pages lack the answer, so that it needs no source.
	NotFound bool `json:"not_found,omitempty"`
	// Status admits that the goal is not reached. No judge is asked then.
	Status Shortfall `json:"status,omitempty"`
	// Notes are what the planner wrote down on the way, for the judge.
	Notes []string `json:"notes,omitempty"`
	// Visual says that the planner went by screenshots, so a judge may need one.
	Visual bool `json:"visual,omitempty"`
}

// A Shortfall says why an answer is not a whole one.
type Shortfall string

// The shortfalls.
const (
	Partial    Shortfall = "partial"    // a part of the goal is reached
	Impossible Shortfall = "impossible" // the goal cannot be reached, and the answer says why
)

// An Expectation is something that the goal asks to be true, as the planner found it.
type Expectation struct {
	Claim string `json:"claim"`
	Held  bool   `json:"held"`
	// Final, if set, must still hold on the final page.
	Final *Condition `json:"final,omitempty"`
}

// VerifyRequest asks what an action did. [Request.Before] and [Request.Page]
// are partial: the nodes that differ in anything but their box, and their
// ancestors. If the document was replaced, they have only the alerts and
// status messages of each.
type VerifyRequest struct {
	Request
	Action        Action     `json:"action"`
	Postcondition *Condition `json:"postcondition,omitempty"`
	Activity      Activity   `json:"activity,omitzero"`
}

// Activity counts what an action started, leaving out what the page was
// doing anyway.
type Activity struct {
	Requests  int `json:"requests,omitempty"`
	Mutations int `json:"mutations,omitempty"` // of the DOM, visible in the tree or not
	// Scrolled reports that a scroll action moved the page or a box.
	Scrolled bool `json:"scrolled,omitempty"`
	// FailedRequests counts the page's fetches that got an error status, or no answer.
	FailedRequests int `json:"failed_requests,omitempty"`
	// Blocked reports that the host refused something that the page went on to,
	// such as a popup or a download, or said no to its question.
	Blocked bool `json:"blocked,omitempty"`
	// InvalidForm reports that the browser would not send a form, for a field's sake.
	InvalidForm bool `json:"invalid_form,omitempty"`
	// ReadBack reports that the host read the entered value back from a widget,
	// such as a code editor, where no one node shows it, and found it right.
	ReadBack bool `json:"read_back,omitempty"`
	// Notices are things such as a dialog, a popup or a download.
	Notices []string `json:"notices,omitempty"`
	// Alerts are the texts of the page's alert() calls.
	Alerts []string `json:"alerts,omitempty"`
	// Writes are the action's own, as they stand when the page has come to rest.
	Writes []Write `json:"writes,omitempty"`
}

// VerifyReply is the answer to a [VerifyRequest].
type VerifyReply struct {
	Reply
	Effect Effect `json:"effect,omitempty"`
	// Satisfied reports that what the action asked for holds, whether or not
	// anything changed, as when a ticked box is checked.
	Satisfied bool `json:"satisfied,omitempty"`
	// Changes says what changed, a line each, with refs.
	Changes []string `json:"changes,omitempty"`
	// Errors are the page's own words on what went wrong, if the action diverged.
	Errors []string `json:"errors,omitempty"`
	// Surprise runs from 0, as expected, to 1.
	Surprise float64 `json:"surprise,omitempty"`
}

// An Effect is verify's decision.
type Effect string

// Verify's decisions.
const (
	Changed  Effect = "changed"
	NoEffect Effect = "no_effect"
	Diverged Effect = "diverged" // something happened, but not what was asked for
)

// JudgeRequest asks whether the goal is reached. The page is a fresh capture.
type JudgeRequest struct {
	Request
	Goal    string `json:"goal"`
	Done    Done   `json:"done"`
	History []Step `json:"history,omitempty"`
	// Writes are all that the run has sent or tried to, the page's own among them.
	Writes []Write `json:"writes,omitempty"`
	// URL, Title and View describe the final page. They are page text.
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	View  string `json:"view,omitempty"`
	// Visited holds, for a judge that asks a model, what the run's pages say on the goal and the answer, beyond View.
	Visited []Visit `json:"visited,omitempty"`
	// Dialogue is as in [PlanRequest]. The user's answers add to the goal.
	Dialogue []Clarification `json:"dialogue,omitempty"`
	// ByModel reports that the planner asks a model, and so may try another way after a failed step.
	ByModel bool `json:"by_model,omitempty"`
}

// A Visit is some of the text of a page that the run has seen. All of it is page text.
type Visit struct {
	URL      string   `json:"url"`
	Title    string   `json:"title"`
	Passages []string `json:"passages,omitempty"`
}

// JudgeReply is the answer to a [JudgeRequest].
type JudgeReply struct {
	Reply
	Verdict  Verdict  `json:"verdict,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
}

// A Verdict is the judge's decision. Only Complete is success.
type Verdict string

// The judge's decisions.
const (
	Complete   Verdict = "complete"
	Incomplete Verdict = "incomplete"
	Uncertain  Verdict = "uncertain"
)
