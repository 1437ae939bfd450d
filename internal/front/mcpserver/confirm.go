package mcpserver

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/sdk"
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

// Attend has the client's user answer a session's questions. To take over, they need its window.
func Attend(opts *host.Options) {
	if opts.Confirm, opts.ConfirmGoal = Confirm, confirmGoal; opts.Browser.Headed {
		opts.HandOff = handOff
	}
}

func confirmGoal(ctx context.Context, ruling guard.GoalRuling) (bool, error) {
	return agrees(ctx, "Start this task in the browser? Risky actions will still ask.\n\nreason   "+ruling.Reason)
}

func handOff(ctx context.Context, h host.HandOff) error {
	yes, err := agrees(ctx, fmt.Sprintf("Take over in the browser's window, and accept when you have finished.\n\npage     %s at %s\nreason   %s",
		sdk.Quote(h.Title), sdk.Quote(h.URL), h.Reason))
	if err == nil && !yes {
		return &sdk.Failure{Code: sdk.Denied, Message: "the person did not take over"}
	}
	return err
}

// agrees asks a question that has no fields.
func agrees(ctx context.Context, message string) (bool, error) {
	elicit, ok := ctx.Value(elicitorKey{}).(elicitor)
	if !ok {
		return false, host.ErrNoOneToAsk
	}
	answer, err := elicit(ctx, &mcp.ElicitParams{Message: message, RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}})
	if err != nil {
		return false, fmt.Errorf("asking the user failed, so nothing was done: %w", err)
	}
	return answer.Action == "accept", nil
}

// canElicit reports whether the client can show a form.
func canElicit(req *mcp.CallToolRequest) bool {
	caps := req.ClientCapabilities()
	return caps != nil && caps.Elicitation != nil && (caps.Elicitation.Form != nil || caps.Elicitation.URL == nil)
}
