package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// responses is OpenAI's Responses API, with nothing stored.
type responses struct{}

type item struct {
	Type, ID, Role, Status, Phase string
	Content                       json.RawMessage
	Name, Arguments, Output       string
	CallID                        string `json:"call_id"`
	Summary                       *[]any
	Encrypted                     string `json:"encrypted_content"`
}

// sealed stands in for encryption.
const sealed = "sealed:"

func (responses) decode(r *Request) error {
	var wire struct {
		Model, Instructions string
		MaxTokens           int `json:"max_output_tokens"`
		Temperature         *float64
		TopP                *float64 `json:"top_p"`
		Reasoning           struct{ Effort string }
		Store               *bool
		Include             []string
		TopLogprobs         int    `json:"top_logprobs"`
		CacheKey            string `json:"prompt_cache_key"`
		Input               []item
		Text                struct {
			Format struct {
				Type, Name string
				Strict     bool
				Schema     json.RawMessage
			}
		}
		Tools []struct {
			Type, Name, Description string
			Parameters              json.RawMessage
			Strict                  *bool
		}
	}
	switch err := strictly(r.Body, &wire); {
	case err != nil:
		return err
	case wire.MaxTokens < 16 || len(wire.CacheKey) > 64:
		return errors.New("max_output_tokens is at least 16, and prompt_cache_key at most 64 characters")
	case wire.Store == nil || *wire.Store:
		return errors.New("this server stores nothing, so store must be false")
	}
	r.Model, r.System, r.MaxTokens, r.Effort = wire.Model, wire.Instructions, wire.MaxTokens, wire.Reasoning.Effort
	r.Temperature, r.TopP, r.Schema, r.Key = wire.Temperature, wire.TopP, wire.Text.Format.Schema, openAIKey(r.Header)
	r.Logprobs, r.TopLogprobs = slices.Contains(wire.Include, "message.output_text.logprobs"), wire.TopLogprobs
	for _, t := range wire.Tools {
		if t.Type != "function" || t.Strict == nil {
			return errors.New("a tool needs the type function, and strict")
		}
		r.Tools = append(r.Tools, sdk.Tool{Name: t.Name, Description: t.Description, Schema: t.Parameters})
	}
	for i, each := range wire.Input {
		if err := errors.Join(checkPairing(wire.Input, i), each.addTo(r)); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	return nil
}

// checkPairing keeps a reasoning item together with the items that it led to, whose IDs begin with its own.
func checkPairing(input []item, i int) error {
	this := input[i]
	if this.Type == "reasoning" {
		if i+1 == len(input) || input[i+1].ID != this.ID+"/1" {
			return errors.New("an item of type 'reasoning' lacks its following item")
		}
		return nil
	}
	if reasoning, _, paired := strings.Cut(this.ID, "/"); paired && (i == 0 || !strings.HasPrefix(input[i-1].ID, reasoning)) {
		return errors.New("an item lacks its 'reasoning' item")
	}
	return nil
}

func (it item) addTo(r *Request) error {
	if it.Type == "function_call_output" {
		r.Messages = append(r.Messages, sdk.Message{From: sdk.FromTool, CallID: it.CallID, Text: it.Output})
		return nil
	}
	if it.Role == "user" {
		r.Messages = append(r.Messages, sdk.Message{From: sdk.FromUser})
	} else if n := len(r.Messages); n == 0 || r.Messages[n-1].From != sdk.FromAssistant {
		r.Messages = append(r.Messages, sdk.Message{From: sdk.FromAssistant})
	}
	m := &r.Messages[len(r.Messages)-1]
	switch {
	case it.Type == "reasoning" && it.Summary != nil && strings.HasPrefix(it.Encrypted, sealed):
		m.Reasoning = strings.TrimPrefix(it.Encrypted, sealed)
	case it.Type == "function_call" && it.Arguments != "":
		m.Calls = append(m.Calls, sdk.ToolCall{ID: it.CallID, Name: it.Name, Arguments: json.RawMessage(it.Arguments)})
	case it.Type == "message" && it.Role == string(m.From):
		return addContent(m, it.Content)
	default:
		return fmt.Errorf("an item of type %q is unknown or incomplete", it.Type)
	}
	return nil
}

func addContent(m *sdk.Message, content json.RawMessage) error {
	if json.Unmarshal(content, &m.Text) == nil {
		return nil
	}
	var parts []struct {
		Type, Text, Detail    string
		ImageURL              string `json:"image_url"`
		Annotations, Logprobs []any
	}
	if err := strictly(content, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		switch user := m.From == sdk.FromUser; {
		case part.Type == "input_text" && user, part.Type == "output_text" && !user:
			m.Text += part.Text
		case part.Type == "input_image" && user:
			m.Images = append(m.Images, part.ImageURL)
		default:
			return fmt.Errorf("a part of type %q is not allowed here", part.Type)
		}
	}
	return nil
}

func (responses) completion(r Request, reply Reply) object {
	output, id := []object{}, fmt.Sprint("item_", r.N, "_")
	if reply.Thinking != "" {
		output = append(output, object{"type": "reasoning", "id": id, "summary": []any{}, "encrypted_content": sealed + reply.Thinking})
		id += "/"
	}
	if reply.Text != "" {
		content := []object{{"type": "output_text", "text": reply.Text, "annotations": []any{}, "logprobs": reply.Logprobs}}
		output = append(output, object{"type": "message", "id": fmt.Sprint(id, len(output)), "role": "assistant", "status": "completed", "content": content})
	}
	for i, call := range reply.Calls {
		output = append(output, object{
			"type": "function_call", "id": fmt.Sprint(id, len(output)), "call_id": callID(r, i, call), "name": call.Name, "arguments": string(call.Arguments),
		})
	}
	response := object{"id": fmt.Sprint("resp_", r.N), "object": "response", "model": r.Model, "status": "completed", "error": nil, "output": output}
	if reply.CutOff {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	if u := reply.Usage; u != (sdk.Usage{}) {
		response["usage"] = object{"input_tokens": u.Input, "output_tokens": u.Output, "input_tokens_details": object{"cached_tokens": u.Cached}}
	}
	return response
}

func (responses) failure(status int, message string) object { return openAI{}.failure(status, message) }
