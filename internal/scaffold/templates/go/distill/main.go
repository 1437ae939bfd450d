// This plugin distills a page: it chooses what a model reads of it.
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.distill.my-plugin] in harness.toml.
type settings struct {
	Roles []string `json:"roles"` // shown besides the controls
}

var defaults = settings{Roles: []string{"heading", "alert"}}

// noteTokens is kept free, to say what is left out.
const noteTokens = 15

// distill shows a line for each control and heading, as far as the budget goes.
// To let a model page through the rest, look at req.Part too.
func distill(req *sdk.DistillRequest, s settings) (sdk.DistillReply, error) {
	var text strings.Builder
	tokens, omitted := noteTokens, 0
	nodes, search := req.Page.Nodes, sdk.Fold(req.Search)
	if i := req.Page.Index(req.Scope); i >= 0 {
		nodes = nodes[i:req.Page.End(i)]
	}
	for _, node := range nodes {
		wanted := node.Is(sdk.Interactive) || slices.Contains(s.Roles, node.Role)
		if !wanted || node.Is(sdk.Unseen) || search != "" && !strings.Contains(sdk.Fold(node.Name), search) {
			continue
		}
		// Label quotes the name, so that a page's text cannot pose as a line of the view.
		line := node.Ref.String() + " " + node.Label() + "\n"
		if req.Budget > 0 && tokens+sdk.Tokens(line) > req.Budget {
			omitted++
			continue
		}
		text.WriteString(line)
		tokens += sdk.Tokens(line)
	}
	guest.Logf("%d nodes, %d left out", len(req.Page.Nodes), omitted)

	view := sdk.View{Text: text.String()}
	if omitted > 0 {
		view.Text += fmt.Sprintf("[%d more left out.]", omitted)
		view.Omissions = []sdk.Omission{{What: "elements", Count: omitted, Hint: "raise the budget"}}
	}
	return sdk.DistillReply{View: view}, nil
}

func init() {
	guest.Register(guest.Distill(sdk.Strategy{Name: "my-plugin", Summary: "Shows the controls and headings."}, defaults, distill))
}

func main() {}
