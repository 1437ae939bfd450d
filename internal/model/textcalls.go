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
	if len(q.Tools) > 0 {
		lines := []string{q.System, "", callingRules}
		for _, t := range q.Tools {
			lines = append(lines, fmt.Sprintf("- %s: %s %s", t.Name, t.Description, schemaOf(t)))
		}
		q.System = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	q.Tools, q.Messages = nil, asPlainMessages(q.Messages, textReply)
	return q
}

// withTaggedCalls rewrites a question for a chat template that shows the tools and drops past
// calls. These become text, in the form that most such models are trained to write.
func withTaggedCalls(q sdk.Question) sdk.Question {
	q.Messages = asPlainMessages(q.Messages, func(m sdk.Message) string {
		for _, call := range m.Calls {
			m.Text = strings.TrimSpace(m.Text + "\n" + callTag + "\n" + callJSON(call) + "\n" + callEndTag)
		}
		return m.Text
	})
	return q
}

// asPlainMessages turns tool results into user messages, and each of the model's replies into the text that write returns.
func asPlainMessages(messages []sdk.Message, write func(sdk.Message) string) (out []sdk.Message) {
	names := map[string]string{} // of the tool, by the call's ID
	for _, m := range messages {
		if m.From == sdk.FromTool {
			m = sdk.Message{From: sdk.FromUser, Text: "Result of " + names[m.CallID] + ":\n" + resultText(m)}
		}
		for _, call := range m.Calls {
			names[call.ID] = call.Name
		}
		if m.From == sdk.FromAssistant {
			m.Text = write(m)
		}
		m.Calls = nil
		out = append(out, m)
	}
	return out
}

func textReply(m sdk.Message) string {
	for _, call := range m.Calls {
		m.Text = strings.TrimSpace(m.Text + "\n" + formatCall(call))
	}
	return m.Text
}

// resultText is a tool's result for a format that has no flag for failure.
func resultText(m sdk.Message) string {
	if m.Failed && !strings.HasPrefix(m.Text, "Error") {
		return "Error: " + m.Text
	}
	return orNothing(m.Text)
}

func formatCall(call sdk.ToolCall) string { return marker + " " + callJSON(call) }

func callJSON(call sdk.ToolCall) string {
	return fmt.Sprintf(`{"name":%s,"arguments":%s}`, jsonString(call.Name), argumentsOf(call))
}

func jsonString(s string) []byte {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return quoted
}
