package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

const callingRules = `To use a tool, write this on a line of its own, with valid JSON, and then stop:
` + marker + ` {"name":"TOOL","arguments":{...}}
The result comes in the next message. A reply without such a line is your final answer.
The tools, each with the JSON Schema of its arguments:`

// withoutTools rewrites a question for a server that knows nothing of tools:
// they are described in the system prompt, and past calls and results are text.
func withoutTools(q sdk.Question) sdk.Question {
	out := sdk.Question{System: q.System, MaxTokens: q.MaxTokens}
	if len(q.Tools) > 0 {
		lines := []string{q.System, "", callingRules}
		for _, t := range q.Tools {
			lines = append(lines, fmt.Sprintf("- %s: %s %s", t.Name, t.Description, schemaOf(t)))
		}
		out.System = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	names := map[string]string{} // of the tool, by the call's ID
	for _, m := range q.Messages {
		if m.From == sdk.FromTool {
			m = sdk.Message{From: sdk.FromUser, Text: "Result of " + names[m.CallID] + ":\n" + resultText(m)}
		}
		for _, call := range m.Calls {
			names[call.ID] = call.Name
			m.Text = strings.TrimSpace(m.Text + "\n" + formatCall(call))
		}
		m.Calls = nil
		out.Messages = append(out.Messages, m)
	}
	return out
}

// resultText is a tool's result for a format that has no flag for failure.
func resultText(m sdk.Message) string {
	if m.Failed && !strings.HasPrefix(m.Text, "Error") {
		return "Error: " + m.Text
	}
	return orNothing(m.Text)
}

func formatCall(call sdk.ToolCall) string {
	name, _ := json.Marshal(call.Name) // a string cannot fail
	return fmt.Sprintf(`%s {"name":%s,"arguments":%s}`, marker, name, argumentsOf(call))
}
