// Package api holds the plain data that package host hands to its callers. Package
// host has an alias for each type that its own functions name.
package api

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/stringsx"
	"github.com/wasmharness/harness/sdk"
)

// An Observation is a page as a model would read it. All of it is page text.
type Observation struct {
	URL       string         `json:"url"`
	Title     string         `json:"title"`
	View      string         `json:"view"`
	Omissions []sdk.Omission `json:"omissions"`
	Findings  []sdk.Finding  `json:"findings"`
}

// String returns the view under a line that names the page.
func (o Observation) String() string {
	return fmt.Sprintf("page %s url=%s\n%s", sdk.Quote(stringsx.Clip(o.Title, 120)), sdk.Quote(stringsx.Clip(o.URL, 300)), o.View)
}

// A Query says which view of a page is wanted. The zero value is the default view.
type Query struct {
	// Full asks for all that a person can read, from the built-in full distiller.
	Full bool
	// Budget is in tokens. Zero is the budget of a view, or with Full no limit.
	Budget int
	// Goal is for distillers that rank by it. Empty is the task's.
	Goal string
	// Scope is a ref or a CSS selector. It, Search and Part are as in [sdk.DistillRequest].
	Scope  string
	Search string
	Part   int
}

// Progress is a step that has ended, or a change of planner. It holds no typed text.
type Progress struct {
	Step   int // from 1; the opening of the start URL is 0
	Tool   string
	Target string // an element's role and name, a URL or a key
	// Failure is nil if the step succeeded.
	Failure   *sdk.Failure
	Effect    sdk.Effect
	Satisfied bool
	// ApprovedBy is set if the step needed approval, and got it.
	ApprovedBy string
	Took       time.Duration
	// Notices tell of what happened beside the page, such as a blocked popup.
	Notices []string
	// HandOver says which planner gave up, and which takes over. If it is set,
	// nothing else is but Step, which is the latest.
	HandOver string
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
	line := sdk.Quote(stringsx.Clip(c.Quote, 100)) + " in " + sdk.Quote(stringsx.Clip(c.Title, 80))
	if c.URL != "" {
		line += " at " + sdk.Quote(stringsx.Clip(c.URL, 300))
	}
	if c.Verified {
		return line + " (verified)"
	}
	return line + " (NOT FOUND THERE)"
}

// Capabilities says what a session's backend can do. To ask for more is an [*sdk.Failure].
type Capabilities struct {
	SchemaVersion int `json:"schema_version"`
	// Runtime is "chromium", "http" or "simulator".
	Runtime string `json:"runtime"`
	// JavaScript reports that pages' own scripts run.
	JavaScript bool `json:"javascript"`
	// Interaction reports that controls take input. Links can always be followed.
	Interaction bool `json:"interaction"`
	// ScopedTargets reports that a ref names one element of one document, and never another.
	ScopedTargets bool `json:"scoped_targets"`
	// NativeURL reports that a page's URL is the backend's word, and not the page's own.
	NativeURL   bool `json:"native_url"`
	Screenshots bool `json:"screenshots"`
	// BackgroundJavaScript reports that scripts go on running between calls.
	BackgroundJavaScript bool `json:"background_javascript"`
	// EnforcingSubresourceNetwork reports that a page can load nothing from a host
	// that the guard refuses. A backend that loads no subresources meets that too.
	EnforcingSubresourceNetwork bool `json:"enforcing_subresource_network"`
}

// RoleUsage is what one role used in a run.
type RoleUsage struct {
	// Millis is the time in its plugins, with what they asked for, and for settle the waits.
	Millis float64   `json:"millis"`
	Usage  sdk.Usage `json:"usage,omitzero"`
	// Cost is by the prices of its model.
	Cost float64 `json:"cost,omitempty"`
	// Models are those that answered it, as their servers name them.
	Models []string `json:"models,omitempty"`
	// Fallbacks say what its models did another way than was asked, and why.
	Fallbacks []string `json:"fallbacks,omitempty"`
	// Metrics holds the numbers that its plugins reported, by name.
	Metrics map[string]Metric `json:"metrics,omitempty"`
}

// A Metric sums up the values that were reported under one name.
type Metric struct {
	Count int     `json:"count"`
	Sum   float64 `json:"sum"`
	Mean  float64 `json:"mean"`
}

// PluginInfo says what fills a role.
type PluginInfo struct {
	Strategy string `json:"strategy"`
	Module   string `json:"module"` // a source's name, a path, or "built-in"
	SHA256   string `json:"sha256"` // of the module
	// Settings holds every setting, the defaults included.
	Settings json.RawMessage `json:"settings,omitempty"`
	// Also holds the rest of a list.
	Also []PluginInfo `json:"also,omitempty"`
}

// A Remark is something that a run says besides its steps. Its text may be a model's.
type Remark struct {
	// Kind is "thought" (a model's brief reason), "plan" (a step a line), "rejection"
	// (the judge's reason) or "fallback" (tools are called in another way).
	Kind string
	Text string
}
