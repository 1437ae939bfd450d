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
	// Completions answers [Ask.Questions], or an [Ask.Model] that sets Samples. It has
	// all the samples of the first question, then those of the second, and so on.
	Completions []Completion `json:"completions,omitempty"`
	// Embeddings answers [Ask.Embed], with one for each text.
	Embeddings []Embedding `json:"embeddings,omitempty"`
	// HTML answers [Ask.HTML]. It is page text.
	HTML string `json:"html,omitempty"`
	// Observations answers [Ask.Observations], in the same order.
	Observations []Observation `json:"observations,omitempty"`
	// Models names those that the user lets the strategy pick, besides its role's own.
	Models []string `json:"models,omitempty"`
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
	// Metrics are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too.
	Metrics []Metric `json:"metrics,omitempty"`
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
	// Questions takes the place of Model, for several that are asked at once.
	Questions []Question `json:"questions,omitempty"`
	// Embed asks a model for the embeddings of some texts.
	Embed *Embed `json:"embed,omitempty"`
	// HTML asks for the markup of what is rendered, scanned and scrubbed as the tree is.
	// Each element that is a node of the tree has its ref, as in <a ref="@e3">. A scanner cannot ask for it.
	HTML bool `json:"html,omitempty"`
	// Observations asks for the page as it was after so many steps of the history; 0 is the start.
	// The strategy must set [Strategy.Observations].
	Observations []int `json:"observations,omitempty"`
}

// An Observation is the page between two steps of a run. Its texts are page text.
type Observation struct {
	// Step counts the steps of the history before it.
	Step  int    `json:"step"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	View  string `json:"view,omitempty"`
	// Screenshot is a handle for [Message.Images]. It is empty if no picture could be taken.
	Screenshot string `json:"screenshot,omitempty"`
}

// A Metric is a number that a plugin reports.
type Metric struct {
	// Name is of letters, digits and underscores.
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// A Picture is a kind of screenshot.
type Picture string

// The kinds of screenshot.
const (
	Plain  Picture = "plain"
	Marked Picture = "marked" // with each control's ref drawn on it
)
