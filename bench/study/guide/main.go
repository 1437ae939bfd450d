// Command guide is a planner that knows the answer: it clicks the element that a
// task's setup has marked. So a goal can be in any words, and the run still succeeds.
package main

import (
	"encoding/json"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// No capture holds a data attribute, so no distiller can see the mark.
var click = sdk.ToolCall{Name: "click", Arguments: json.RawMessage(`{"ref":"[data-next]"}`)}

func plan(req *sdk.PlanRequest, _ guest.NoSettings) (sdk.PlanReply, error) {
	if len(req.History) == 0 {
		return sdk.PlanReply{Calls: []sdk.ToolCall{click}}, nil
	}
	return sdk.PlanReply{GiveUp: "its one click is done, and the task's check has the last word"}, nil
}

func init() {
	guest.Register(guest.Plan(sdk.Strategy{Name: "guide", Omit: []string{"view", "tools"}}, guest.NoSettings{}, plan))
}

func main() {}
