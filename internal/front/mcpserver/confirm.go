package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
)

// An elicitor puts a question to the user of the client that made a call.
type elicitor func(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)

type elicitorKey struct{}

// forSite is the form's one field. An accept without it allows the action once.
const forSite = "for_this_site"

// Confirm is the [host.Confirmer] that asks through the client, by elicitation.
func Confirm(ctx context.Context, c host.Confirmation) (host.Answer, error) {
	elicit, ok := ctx.Value(elicitorKey{}).(elicitor)
	if !ok {
		return host.No, host.ErrNoOneToAsk
	}
	fields := map[string]any{}
	if c.Scope != (guard.Scope{}) {
		fields[forSite] = map[string]any{
			"type":        "boolean",
			"title":       "Do not ask again for this site",
			"description": "Also allow, for the rest of this session, " + c.Scope.String() + ".",
		}
	}
	answer, err := elicit(ctx, &mcp.ElicitParams{
		Message:         "Allow this action in the browser?\n\n" + c.String(),
		RequestedSchema: map[string]any{"type": "object", "properties": fields},
	})
	if err != nil {
		return host.No, fmt.Errorf("the action needs approval, and asking for it failed, so nothing was done: %w", err)
	}
	if answer.Action != "accept" {
		return host.No, nil
	}
	if answer.Content[forSite] == true {
		return host.ForSite, nil
	}
	return host.Once, nil
}

// canElicit reports whether the client can show a form.
func canElicit(req *mcp.CallToolRequest) bool {
	caps := req.ClientCapabilities()
	return caps != nil && caps.Elicitation != nil && (caps.Elicitation.Form != nil || caps.Elicitation.URL == nil)
}
