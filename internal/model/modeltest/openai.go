package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// openAI is the Chat Completions API.
type openAI struct{}

type chatMessage struct {
	Role       string
	Content    json.RawMessage
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
	Reasoning *string `json:"reasoning_content"`
}

type functionTools []struct {
	Type     string
	Function struct {
		Name, Description string
		Parameters        json.RawMessage
	}
}

func (tools functionTools) addTo(r *Request) error {
	for _, t := range tools {
		if t.Type != "function" {
			return fmt.Errorf("a tool has the type %q", t.Type)
		}
		r.Tools = append(r.Tools, sdk.Tool{Name: t.Function.Name, Description: t.Function.Description, Schema: t.Function.Parameters})
	}
	return nil
}

func openAIKey(h http.Header) string {
	return cmp.Or(h.Get("Api-Key"), strings.TrimPrefix(h.Get("Authorization"), "Bearer "))
}

// checkReasoning applies the rules of the service that a model's name belongs to.
func (c chatMessage) checkReasoning(r *Request) error {
	switch {
	case c.Role != "assistant":
	case strings.HasPrefix(r.Model, "deepseek-") && c.Reasoning == nil && r.Tools != nil:
		return errors.New("reasoning_content must be passed back")
	case strings.HasPrefix(r.Model, "gemini-") && len(c.ToolCalls) > 0 && c.ToolCalls[0].Extra.Google.Signature == "":
		return errors.New("the first call is missing a thought_signature")
	}
	return nil
}

func (openAI) decode(r *Request) error {
	var wire struct {
		Model               string
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		Temperature         *float64
		TopP                *float64 `json:"top_p"`
		Seed                *int
		ResponseFormat      struct {
			Type       string
			JSONSchema struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
		Stream, Logprobs  bool
		TopLogprobs       int `json:"top_logprobs"`
		Messages          []chatMessage
		Tools             functionTools
		Effort            string `json:"reasoning_effort"`
		TemplateArguments object `json:"chat_template_kwargs"`
	}
	switch err := strictly(r.Body, &wire); {
	case err != nil:
		return err
	case wire.Stream:
		return errors.New("this server does not stream")
	case wire.MaxTokens != 0 && wire.MaxCompletionTokens != 0:
		return errors.New("max_tokens and max_completion_tokens cannot both be set")
	case (wire.ResponseFormat.Type == "json_schema") != identifier.MatchString(wire.ResponseFormat.JSONSchema.Name):
		return errors.New("response_format needs the type json_schema, and a name")
	case strings.HasPrefix(wire.Model, "gpt-") && wire.Tools != nil && wire.Effort != "none":
		return errors.New("function tools with reasoning are not supported here; use /v1/responses")
	case wire.TopLogprobs > 0 && !wire.Logprobs:
		return errors.New("top_logprobs needs logprobs")
	case wire.Tools != nil && len(wire.Tools) == 0:
		return errors.New("tools cannot be empty")
	}
	r.Model, r.MaxTokens, r.Temperature = wire.Model, wire.MaxTokens+wire.MaxCompletionTokens, wire.Temperature
	r.TopP, r.Seed, r.Schema = wire.TopP, wire.Seed, wire.ResponseFormat.JSONSchema.Schema
	r.Key, r.Effort, r.Logprobs, r.TopLogprobs = openAIKey(r.Header), wire.Effort, wire.Logprobs, wire.TopLogprobs
	if err := wire.Tools.addTo(r); err != nil {
		return err
	}
	for i, each := range wire.Messages {
		m, err := each.neutral()
		switch err := errors.Join(err, each.checkReasoning(r)); {
		case err != nil:
			return fmt.Errorf("messages[%d]: %w", i, err)
		case m.From == "system" || m.From == "developer":
			r.System += m.Text
		case m.From == sdk.FromUser || m.From == sdk.FromAssistant || m.From == sdk.FromTool:
			r.Messages = append(r.Messages, m)
		default:
			return fmt.Errorf("messages[%d] has the role %q", i, m.From)
		}
	}
	return nil
}

func (c chatMessage) neutral() (sdk.Message, error) {
	m := sdk.Message{From: sdk.Speaker(c.Role), CallID: c.ToolCallID}
	if c.Reasoning != nil {
		m.Reasoning = *c.Reasoning
	}
	for _, call := range c.ToolCalls {
		m.Reasoning += call.Extra.Google.Signature
		if call.Type != "function" || call.Function.Arguments == "" {
			return m, errors.New("a tool call needs the type function, and arguments")
		}
		m.Calls = append(m.Calls, sdk.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
	}
	if len(c.Content) == 0 || string(c.Content) == "null" {
		if len(m.Calls) == 0 {
			return m, errors.New("content is required")
		}
		return m, nil
	}
	if json.Unmarshal(c.Content, &m.Text) == nil {
		return m, nil
	}
	var parts []struct {
		Type     string
		Text     *string
		ImageURL *struct{ URL, Detail string } `json:"image_url"`
	}
	if err := strictly(c.Content, &parts); err != nil {
		return m, err
	}
	for _, part := range parts {
		switch {
		case part.Type == "text" && part.Text != nil:
			m.Text += *part.Text
		case part.Type == "image_url" && part.ImageURL != nil:
			m.Images = append(m.Images, part.ImageURL.URL)
		default:
			return m, fmt.Errorf("a part of type %q is unknown or incomplete", part.Type)
		}
	}
	return m, nil
}

func (openAI) completion(r Request, reply Reply) object {
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	var calls []object
	for i, call := range reply.Calls {
		function := object{"name": call.Name, "arguments": string(call.Arguments)}
		calls = append(calls, object{"id": callID(r, i, call), "type": "function", "function": function})
	}
	switch {
	case reply.Thinking == "":
	case !strings.HasPrefix(r.Model, "gemini-"):
		message["reasoning_content"] = reply.Thinking
	case calls != nil:
		calls[0]["extra_content"] = object{"google": object{"thought_signature": reply.Thinking}}
	}
	if calls != nil {
		message["tool_calls"], finish = calls, "tool_calls"
		if reply.Text == "" {
			message["content"] = nil
		}
	}
	if reply.CutOff {
		finish = "length"
	}
	completion := object{
		"id": fmt.Sprint("chatcmpl-", r.N), "object": "chat.completion", "model": r.Model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": object{"content": reply.Logprobs}}},
	}
	if u := reply.Usage; u != (sdk.Usage{}) {
		completion["usage"] = object{
			"prompt_tokens": u.Input, "completion_tokens": u.Output, "total_tokens": u.Input + u.Output,
			"prompt_tokens_details": object{"cached_tokens": u.Cached},
		}
	}
	return completion
}

func (openAI) failure(status int, message string) object {
	kind := "invalid_request_error"
	if status >= 500 {
		kind = "server_error"
	}
	return object{"error": object{"message": message, "type": kind, "param": nil, "code": nil}}
}
