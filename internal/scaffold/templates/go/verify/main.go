// This plugin verifies an action: it says what came of it.
package main

import (
	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.verify.my-plugin] in harness.toml.
type settings struct {
	MaxChanges int `json:"max_changes"` // that are listed
}

var defaults = settings{MaxChanges: 10}

// verify lists the nodes that are new or different. Both pages hold only the
// part that differs, with its ancestors.
func verify(req *sdk.VerifyRequest, s settings) (sdk.VerifyReply, error) {
	before, after := req.Before, req.Page
	if before.Document != after.Document || before.URL != after.URL {
		return sdk.VerifyReply{Effect: sdk.Changed, Changes: []string{"now at " + sdk.Quote(after.URL)}}, nil
	}
	old := map[sdk.Ref]sdk.Node{}
	for _, node := range before.Nodes {
		old[node.Ref] = node
	}
	var changes []string
	for _, node := range after.Nodes {
		was, existed := old[node.Ref]
		// A click moves the focus even when it does nothing.
		if !existed || was.Name != node.Name || was.Value != node.Value || (was.States^node.States)&^sdk.Focused != 0 {
			changes = append(changes, node.Ref.String()+" "+node.Label())
		}
		delete(old, node.Ref)
	}
	guest.Logf("%d nodes changed, and %d went", len(changes), len(old))
	if len(changes)+len(old) == 0 && !req.Activity.Scrolled {
		return sdk.VerifyReply{Effect: sdk.NoEffect}, nil
	}
	return sdk.VerifyReply{Effect: sdk.Changed, Changes: changes[:min(len(changes), max(s.MaxChanges, 0))]}, nil
}

func init() {
	guest.Register(guest.Verify(sdk.Strategy{Name: "my-plugin", Summary: "Lists the nodes that changed."}, defaults, verify))
}

func main() {}
