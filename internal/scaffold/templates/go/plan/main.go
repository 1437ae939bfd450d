// This plugin plans: it decides what to do next. The guard rules on each proposal.
package main

import (
	"encoding/json"
	"strings"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.plan.my-plugin] in harness.toml.
type settings struct {
	Role string `json:"role"` // of what may be clicked
}

var defaults = settings{Role: "link"}

// plan follows the link that the goal names, and answers with the new page's title.
func plan(req *sdk.PlanRequest, s settings) (sdk.PlanReply, error) {
	if steps := req.History; len(steps) > 0 {
		if failure := steps[len(steps)-1].Failure; failure != nil {
			return sdk.PlanReply{GiveUp: failure.Error()}, nil
		}
		return sdk.PlanReply{Done: &sdk.Done{Answer: req.Title}}, nil
	}
	// To get something, reply with an ask; the host calls again with it.
	// guest.AskModel puts a question to a model in the same way.
	if req.Page == nil {
		return sdk.PlanReply{Reply: guest.AskPage()}, nil
	}
	goal := sdk.Fold(req.Goal)
	for _, node := range req.Page.Nodes {
		if name := sdk.Fold(node.Name); node.Role == s.Role && name != "" && strings.Contains(goal, name) {
			guest.Logf("the goal names %s", node.Label())
			arguments, err := json.Marshal(map[string]any{"ref": node.Ref})
			return sdk.PlanReply{Calls: []sdk.ToolCall{{Name: "click", Arguments: arguments}}}, err
		}
	}
	return sdk.PlanReply{GiveUp: "the goal names no " + s.Role + " on this page"}, nil
}

func init() {
	guest.Register(guest.Plan(sdk.Strategy{Name: "my-plugin", Summary: "Follows the link that the goal names."}, defaults, plan))
}

func main() {}
