package tools

import (
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/sdk"
)

// Opening returns the calls that open a task's start pages. Whole completes a path in the served folder.
func Opening(task config.Task, whole func(page string) string) []Call {
	first := whole(task.URL)
	if first == "" {
		return nil
	}
	calls := []Call{{Tool: "navigate", Action: sdk.Action{Kind: sdk.Navigate, URL: first}}}
	for _, page := range task.Tabs {
		calls = append(calls, Call{Tool: "navigate", Action: sdk.Action{Kind: sdk.Navigate, URL: whole(page), NewTab: true}})
	}
	if len(task.Tabs) > 0 {
		calls = append(calls, Call{Tool: "tab_switch", Action: sdk.Action{Kind: sdk.SwitchTab, Tab: 1}})
	}
	return calls
}
