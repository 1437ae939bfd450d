package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// This file is tool_calls = "schema": the server holds the model to a JSON Schema
// that admits one tool call or a final answer.

// The server shows the model nothing of the schema, so the prompt has to.
const schemaRules = `Whatever is said above, every reply is one JSON object, whose thought is one short line. To use a tool:
{"thought":"...","action":{"name":"TOOL","arguments":{...}}}
The result comes in the next message. To give your final answer:
{"thought":"...","action":{"answer":"..."}}
The tools, with ? after an optional argument:`

// maxThought is in characters. Unbounded, a small model may never come to its action.
const maxThought = 200

var errSchemaIgnored = errors.New(`the server ignored the reply's schema; set tool_calls = "text", or use a server that has response_format json_schema`)

// withSchema rewrites a question that has tools, with its past replies in the form that is asked for.
func withSchema(q sdk.Question) request {
	lines := []string{q.System, "", schemaRules}
	for _, t := range q.Tools {
		lines = append(lines, fmt.Sprintf("- %s(%s): %s", t.Name, parameters(t), t.Description))
	}
	q.System, q.Messages = strings.TrimSpace(strings.Join(lines, "\n")), asPlainMessages(q.Messages, schemaReply)
	q.Schema, q.Tools = replySchema(q.Tools), nil
	return request{Question: q, callsBySchema: true}
}

// parameters lists a tool's parameters briefly, the required ones first. The server enforces their types.
func parameters(t sdk.Tool) string {
	var schema struct {
		Required   []string
		Properties map[string]struct {
			Description string
			Enum        []any
		}
	}
	if json.Unmarshal(schemaOf(t), &schema) != nil {
		return string(t.Schema)
	}
	var required, optional []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		var hint string
		if p := schema.Properties[name]; p.Enum != nil {
			hint = fmt.Sprint(" ", p.Enum)
		} else if p.Description != "" {
			hint = " [" + p.Description + "]"
		}
		if slices.Contains(schema.Required, name) {
			required = append(required, name+hint)
		} else {
			optional = append(optional, name+"?"+hint)
		}
	}
	return strings.Join(append(required, optional...), ", ")
}

// replySchema is written as text, since a model has to keep to the order of its properties.
func replySchema(tools []sdk.Tool) json.RawMessage {
	const object = `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`
	var actions []string
	for _, t := range tools {
		properties := fmt.Sprintf(`"name":{"const":%s},"arguments":%s`, jsonString(t.Name), schemaOf(t))
		actions = append(actions, fmt.Sprintf(object, properties, `"name","arguments"`))
	}
	actions = append(actions, fmt.Sprintf(object, `"answer":{"type":"string"}`, `"answer"`))
	properties := fmt.Sprintf(`"thought":{"type":"string","maxLength":%d},"action":{"anyOf":[%s]}`, maxThought, strings.Join(actions, ","))
	return fmt.Appendf(nil, object, properties, `"thought","action"`)
}

func schemaReply(m sdk.Message) string {
	if len(m.Calls) == 0 {
		return fmt.Sprintf(`{"thought":"","action":{"answer":%s}}`, jsonString(m.Text))
	}
	var lines []string
	for _, call := range m.Calls {
		lines = append(lines, fmt.Sprintf(`{"thought":%s,"action":%s}`, jsonString(m.Text), callJSON(call)))
		m.Text = ""
	}
	return strings.Join(lines, "\n")
}

// readSchemaReply takes the call or the answer out of a reply's JSON.
func readSchemaReply(reply sdk.Completion) (sdk.Completion, error) {
	text := strings.TrimSpace(reply.Text)
	if _, after, thought := strings.Cut(text, "</think>"); thought && !strings.HasPrefix(text, "{") {
		text = strings.TrimSpace(after)
	}
	reply.Text, reply.Calls = "", nil
	if reply.CutOff || text == "" {
		return reply, nil
	}
	if !strings.HasPrefix(text, "{") {
		if reply.Text, reply.Calls, reply.Malformed = parseCalls(text); reply.Calls == nil && reply.Malformed == "" {
			return sdk.Completion{}, errSchemaIgnored
		}
		reply.Fallback = "tool calls are read from the reply's text, since the server ignores the schema"
		return reply, nil
	}
	var wire struct {
		Thought string
		Action  struct {
			sdk.ToolCall
			Answer *string
		}
	}
	if err := json.Unmarshal([]byte(text), &wire); err != nil {
		reply.Malformed = "the reply is not the JSON object that was asked for: " + err.Error()
	} else if wire.Action.Answer != nil {
		reply.Text = cmp.Or(strings.TrimSpace(*wire.Action.Answer), strings.TrimSpace(wire.Thought))
	} else if call, err := wellFormed(wire.Action.ToolCall); err != nil {
		reply.Malformed = err.Error()
	} else {
		reply.Text, reply.Calls = strings.TrimSpace(wire.Thought), []sdk.ToolCall{call}
	}
	return reply, nil
}
