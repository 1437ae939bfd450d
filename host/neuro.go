package host

import (
	"errors"
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// This file fits the loop to NeuroBrowser's tools.

// ToolSet returns "native" or "neuro".
func (s *Session) ToolSet() string {
	if s.hasNeuroTools() {
		return "neuro"
	}
	return "native"
}

func (s *Session) hasNeuroTools() bool { return s.config.Task.ToolSet == "neuro" }

// toolAdvice corrects what a planner assumes of the native tools.
func (s *Session) toolAdvice() string {
	if !s.hasNeuroTools() {
		return ""
	}
	return "\nThese tools have no argument ref: give a ref as the selector or the target_id. In place of snapshot there is " +
		"observe_page. A tool that ends in _target needs the document of an observe_page since the page last changed."
}

// checkPlanners refuses the planner that knows only the native tools.
func (s *Session) checkPlanners() error {
	if s.hasNeuroTools() && slices.ContainsFunc(s.plugins[sdk.Plan], (*plugin).isSteps) {
		return errors.New(`the planner steps calls only the native tools; remove tool_set = "neuro" under [task], or set a [model] and use the planner react`)
	}
	return nil
}
