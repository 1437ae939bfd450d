package guard

import (
	"slices"

	"github.com/wasmharness/harness/sdk"
)

// This file makes a tool in a policy's list stand for the same deed in every vocabulary.

// submission is the deed of any click or key that submits a form.
const submission = "submit"

// deeds holds what each tool does, where that is not its own name.
var deeds = map[string]string{
	"click_target": "click", "keypress": "press",
	"fill": "type", "type_target": "type", "uncheck": "check",
	"scrollintoview": "scroll", "scroll_to": "scroll", "scroll_by": "scroll", "scroll_target": "scroll",
	"submit_form": submission, "submit_target": submission,
	"observe_page": "snapshot", "query_dom": "inspect",
}

// extractions holds the tool that does what extract does, by its argument "what".
var extractions = map[string]string{"": "get_text", "text": "get_text", "links": "get_links", "table": "get_tables"}

func deedOf(tool string) string {
	if deed, ok := deeds[tool]; ok {
		return deed
	}
	return tool
}

// toolIn returns the name by which the list names the proposal's tool.
func (t *trial) toolIn(list []string) (string, bool) {
	tool := toolName(t.Tool)
	if slices.Contains(list, tool) {
		return tool, true
	}
	does := []string{deedOf(tool), deedOf(string(t.Action.Kind))}
	if tool == "scrape" {
		does = append(does, "extract", "get_tables")
	}
	switch tool {
	case "extract":
		does = append(does, extractions[toolName(t.Arguments["what"])])
	case "get_text", "get_links", "get_tables", "get_prices":
		does = append(does, "extract")
	}
	if t.submits {
		does = append(does, submission)
	}
	if t.Action.Kind == sdk.Click && t.Action.Double {
		does = append(does, "dblclick")
	}
	if i := slices.IndexFunc(list, func(name string) bool { return slices.Contains(does, deedOf(name)) }); i >= 0 {
		return list[i], true
	}
	return "", false
}
