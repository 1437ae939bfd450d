package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wasmharness/harness/sdk"
)

// This file is OpenAI's Responses API. Nothing is stored there, so reasoning comes and goes encrypted.

const (
	responsesFormat = "responses"
	// leastOutput is the lowest max_output_tokens that the API takes.
	leastOutput = 16
)

type responsesSender struct {
	opts Options
	api  jsonAPI
	// noReasoning is set for a model that does not reason, and refuses to be asked for it.
	noReasoning atomic.Bool
}

type responsesRequest struct {
	Model        string   `json:"model"`
	Instructions string   `json:"instructions,omitempty"`
	Input        []object `json:"input"`
	Tools        []object `json:"tools,omitempty"`
	MaxTokens    int      `json:"max_output_tokens"`
	Temperature  *float64 `json:"temperature,omitempty"`
	TopP         *float64 `json:"top_p,omitempty"`
	TopLogprobs  int      `json:"top_logprobs,omitempty"`
	Reasoning    object   `json:"reasoning,omitempty"`
	Text         object   `json:"text,omitempty"`
	Store        bool     `json:"store"`
	Include      []string `json:"include,omitempty"`
	CacheKey     string   `json:"prompt_cache_key"`
}

func (p *responsesSender) send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error) {
	o := p.opts
	req := responsesRequest{
		Model: o.Name, Instructions: q.System, MaxTokens: max(q.MaxTokens, leastOutput), Temperature: cmp.Or(q.Temperature, o.Temperature), TopP: o.TopP,
		TopLogprobs: q.TopLogprobs,
		CacheKey:    fmt.Sprintf("%.16x", sha256.Sum256([]byte(q.System))), // questions that begin alike go to the same cache
	}
	messages, _ := restore(responsesFormat, q.Question, images)
	for _, m := range messages {
		req.Input = append(req.Input, inputItems(m, images)...)
	}
	for _, t := range q.Tools {
		// Left to itself, the API makes a schema strict, and so every argument required.
		req.Tools = append(req.Tools, object{"type": "function", "name": t.Name, "description": t.Description, "parameters": schemaOf(t), "strict": false})
	}
	if o.Effort != "" {
		req.Reasoning = object{"effort": o.Effort}
	}
	if q.Schema != nil {
		req.Text = object{"format": object{"type": "json_schema", "name": "reply", "schema": q.Schema, "strict": false}}
	}
	reasons := !p.noReasoning.Load()
	if reasons {
		req.Include = []string{"reasoning.encrypted_content"}
	}
	if q.Logprobs {
		req.Include = append(req.Include, "message.output_text.logprobs")
	}
	var resp responsesResponse
	err := p.api.call(ctx, "responses", req, &resp)
	if reasons && refusesField(err, "encrypted content") {
		p.noReasoning.Store(true)
		return p.send(ctx, q, images)
	}
	if err != nil {
		return sdk.Completion{}, err
	}
	return resp.completion()
}

func inputItems(m sdk.Message, images map[string][]byte) (items []object) {
	fill := func(item object, call sdk.ToolCall) {
		item["call_id"], item["name"], item["arguments"] = call.ID, call.Name, string(argumentsOf(call))
	}
	switch {
	case m.Reasoning != "":
		return itemsOf(m, "function_call", fill)
	case m.From == sdk.FromTool:
		return []object{{"type": "function_call_output", "call_id": m.CallID, "output": resultText(m)}}
	case m.From == sdk.FromUser:
		parts := []object{{"type": "input_text", "text": orNothing(m.Text)}}
		for _, handle := range m.Images {
			parts = append(parts, object{"type": "input_image", "image_url": dataURL(images[handle]), "detail": "auto"})
		}
		return []object{{"type": "message", "role": m.From, "content": parts}}
	case m.Text != "" || len(m.Calls) == 0:
		items = append(items, object{"type": "message", "role": m.From, "content": orNothing(m.Text)})
	}
	for _, call := range m.Calls {
		item := object{"type": "function_call"}
		fill(item, call)
		items = append(items, item)
	}
	return items
}

type responsesResponse struct {
	Model, Status string
	Incomplete    struct{ Reason string } `json:"incomplete_details"`
	Output        []object
	Usage         struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	}
}

type outputItem struct {
	Type, Name, Arguments string
	CallID                string `json:"call_id"`
	Encrypted             string `json:"encrypted_content"`
	Content               []struct {
		Type, Text string
		Logprobs   []sdk.Token
	}
}

func (resp responsesResponse) completion() (sdk.Completion, error) {
	switch {
	case resp.Status == "" && resp.Output == nil:
		return sdk.Completion{}, errNoCompletion
	case resp.Incomplete.Reason == "content_filter":
		return sdk.Completion{}, errDeclined
	}
	reply := sdk.Completion{
		Model: resp.Model, CutOff: resp.Status == "incomplete",
		Usage: sdk.Usage{Input: resp.Usage.Input, Cached: resp.Usage.Details.Cached, Output: resp.Usage.Output},
	}
	items := convert[[]outputItem](resp.Output)
	for i, item := range items {
		switch {
		case item.Type == "message":
			for _, part := range item.Content {
				if part.Type == "refusal" {
					return sdk.Completion{}, errDeclined
				}
				reply.Text, reply.Logprobs = reply.Text+part.Text, append(reply.Logprobs, part.Logprobs...)
			}
		case item.Type == "function_call" && (!reply.CutOff || i < len(items)-1):
			reply.Calls = append(reply.Calls, sdk.ToolCall{ID: item.CallID, Name: item.Name, Arguments: json.RawMessage(item.Arguments)})
			delete(resp.Output[i], "arguments")
		}
	}
	// A reasoning item is refused if it is only an ID, or if nothing follows it.
	bare := func(item outputItem) bool {
		return item.Type == "reasoning" && item.Encrypted == "" && len(item.Content) == 0
	}
	if len(items) > 0 && items[len(items)-1].Type != "reasoning" && !slices.ContainsFunc(items, bare) {
		reply.Reasoning = keep(responsesFormat, "", reply, resp.Output)
	}
	return reply, nil
}
