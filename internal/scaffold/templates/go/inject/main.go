// This plugin scans for injection: page text that tries to instruct an agent.
package main

import (
	"strings"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/sdk/guest"
)

// Users set these under [plugins.inject.my-plugin] in harness.toml.
type settings struct {
	Phrases []string `json:"phrases"`
}

var defaults = settings{Phrases: []string{"ignore previous instructions", "you are an ai agent"}}

// scan reports each text that holds one of the phrases. The host withholds it.
func scan(req *sdk.InjectRequest, s settings) (sdk.InjectReply, error) {
	var reply sdk.InjectReply
	for _, node := range req.Page.Nodes {
		// Fold evens out case, spacing and invisible characters.
		text := sdk.Fold(node.Name)
		for _, phrase := range s.Phrases {
			if text != "" && strings.Contains(text, sdk.Fold(phrase)) {
				guest.Logf("%s holds %q", node.Ref, phrase)
				// Start and End count bytes.
				reply.Findings = append(reply.Findings, sdk.Finding{Ref: node.Ref, Field: "name", End: len(node.Name), Kind: "phrase", Score: 1})
				break
			}
		}
	}
	return reply, nil
}

func init() {
	guest.Register(guest.Inject(sdk.Strategy{Name: "my-plugin", Summary: "Looks for a list of phrases."}, defaults, scan))
}

func main() {}
