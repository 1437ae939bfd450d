package model

import (
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/wasmharness/harness/sdk"
)

var anthropicProvider = Provider{
	URL:            "https://api.anthropic.com",
	KeyEnv:         "ANTHROPIC_API_KEY",
	MaxTemperature: 1,
	NoSampling:     true,
	basePath:       func(u *url.URL) string { return strings.TrimSuffix(strings.TrimSuffix(u.Path, "/messages"), "/v1") },
	connect:        connectAnthropic,
}

const anthropicFormat = "anthropic"

type anthropicSender struct {
	name, effort string
	messages     anthropic.MessageService
	// alwaysThinks is set for a model that refuses to have thinking turned off.
	alwaysThinks atomic.Bool
}

func connectAnthropic(_ context.Context, o Options) (server, error) {
	opts := []option.RequestOption{
		option.WithoutEnvironmentDefaults(),
		option.WithBaseURL(o.BaseURL),
		option.WithHTTPClient(newTransport()),
		option.WithMaxRetries(0),
		option.WithRequestTimeout(o.Timeout), // without one, the SDK refuses a large max_tokens
	}
	if o.APIKey != "" {
		// The SDK would send a bearer token, which not every gateway reads.
		opts = append(opts, option.WithHeader("X-Api-Key", o.APIKey))
	}
	return server{sender: &anthropicSender{name: o.Name, effort: o.Effort, messages: anthropic.NewClient(opts...).Messages}, kind: "the Messages API"}, nil
}

func (p *anthropicSender) send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error) {
	messages, prefix := restore(anthropicFormat, q.Question, images)
	params := anthropic.MessageNewParams{Model: p.name, MaxTokens: int64(q.MaxTokens), Messages: anthropicMessages(messages, images, len(q.Tools) > 0)}
	switch {
	case p.effort == noEffort && !p.alwaysThinks.Load():
		params.Thinking.OfDisabled = &anthropic.ThinkingConfigDisabledParam{}
	case p.effort == noEffort || p.effort == "minimal":
		params.OutputConfig.Effort = anthropic.OutputConfigEffortLow
	default:
		params.OutputConfig.Effort = anthropic.OutputConfigEffort(p.effort)
	}
	if q.Schema != nil {
		params.OutputConfig.Format = param.Override[anthropic.JSONOutputFormatParam](object{"type": "json_schema", "schema": q.Schema})
	}
	hasSystem := strings.TrimSpace(q.System) != ""
	for i, t := range q.Tools {
		tool := anthropic.ToolParam{Name: t.Name, InputSchema: param.Override[anthropic.ToolInputSchemaParam](schemaOf(t))}
		if t.Description != "" {
			tool.Description = anthropic.String(t.Description)
		}
		if i == len(q.Tools)-1 && !hasSystem {
			tool.CacheControl = anthropic.NewCacheControlEphemeralParam()
		}
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &tool})
	}
	if hasSystem {
		params.System = []anthropic.TextBlockParam{{Text: q.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}}
	}
	message, err := p.messages.New(ctx, params)
	if e, refused := errors.AsType[*statusError](err); refused && params.Thinking.OfDisabled != nil && e.mentions("thinking") && e.mentions("disabled") {
		p.alwaysThinks.Store(true)
		return p.send(ctx, q, images)
	}
	if err != nil {
		return sdk.Completion{}, err
	}
	return anthropicCompletion(message, prefix)
}

// anthropicMessages puts tool results into the user's turns, and takes the three cache breakpoints
// that the system prompt leaves. One at the end serves the next request. One where the previous
// request ended finds its entry, however many blocks have come since. One before the last message
// serves a planner that replaces that message.
func anthropicMessages(messages []sdk.Message, images map[string][]byte, goesOn bool) []anthropic.MessageParam {
	var breakpoints []int
	if starts := turnStarts(messages); len(starts) > 0 {
		goesOn, breakpoints = true, []int{starts[len(starts)-1] - 1}
	}
	if goesOn { // writing to the cache costs more than a question that is asked once
		breakpoints = append(breakpoints, len(messages)-2, len(messages)-1)
	}
	var turns []anthropic.MessageParam
	var blocks []anthropic.ContentBlockParamUnion
	for i, m := range messages {
		blocks = append(blocks, anthropicBlocks(m, images)...)
		if control := blocks[len(blocks)-1].GetCacheControl(); control != nil && slices.Contains(breakpoints, i) {
			*control = anthropic.NewCacheControlEphemeralParam()
		}
		last := i == len(messages)-1
		switch assistant := m.From == sdk.FromAssistant; {
		case !last && assistant == (messages[i+1].From == sdk.FromAssistant):
		case assistant:
			turns, blocks = append(turns, anthropic.NewAssistantMessage(blocks...)), nil
		default:
			turns, blocks = append(turns, anthropic.NewUserMessage(blocks...)), nil
		}
	}
	return turns
}

// anthropicBlocks returns at least one block.
func anthropicBlocks(m sdk.Message, images map[string][]byte) (blocks []anthropic.ContentBlockParamUnion) {
	if m.From == sdk.FromTool {
		return append(blocks, anthropic.NewToolResultBlock(m.CallID, orNothing(m.Text), m.Failed))
	}
	for _, item := range itemsOf(m, "tool_use", func(item object, call sdk.ToolCall) { item["id"], item["input"] = call.ID, argumentsOf(call) }) {
		blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](item))
	}
	if blocks != nil {
		return blocks
	}
	for _, handle := range m.Images {
		blocks = append(blocks, anthropic.NewImageBlockBase64(imageType, base64.StdEncoding.EncodeToString(images[handle])))
	}
	if strings.TrimSpace(m.Text) != "" || len(m.Images)+len(m.Calls) == 0 {
		blocks = append(blocks, anthropic.NewTextBlock(orNothing(m.Text)))
	}
	for _, call := range m.Calls {
		blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, argumentsOf(call), call.Name))
	}
	return blocks
}

func anthropicCompletion(m *anthropic.Message, prefix string) (sdk.Completion, error) {
	switch {
	case m == nil || m.StopReason == "" && len(m.Content) == 0:
		return sdk.Completion{}, errNoCompletion
	case m.StopReason == anthropic.StopReasonRefusal:
		return sdk.Completion{}, errDeclined
	}
	reply := sdk.Completion{
		Model:  m.Model,
		CutOff: m.StopReason == anthropic.StopReasonMaxTokens || m.StopReason == anthropic.StopReasonModelContextWindowExceeded,
		Usage: sdk.Usage{
			Input:  int(m.Usage.InputTokens + m.Usage.CacheReadInputTokens + m.Usage.CacheCreationInputTokens),
			Cached: int(m.Usage.CacheReadInputTokens),
			Output: int(m.Usage.OutputTokens),
		},
	}
	var items []object
	var thinks, endsThinking bool
	for i, block := range m.Content {
		switch {
		case block.Type == "thinking":
			items = append(items, object{"type": block.Type, "thinking": block.Thinking, "signature": block.Signature})
			thinks, endsThinking = true, true
		case block.Type == "redacted_thinking":
			items = append(items, object{"type": block.Type, "data": block.Data})
			thinks, endsThinking = true, true
		case block.Type == "text":
			reply.Text += block.Text
			if strings.TrimSpace(block.Text) != "" {
				items, endsThinking = append(items, object{"type": block.Type, "text": block.Text}), false
			}
		case block.Type == "tool_use" && (!reply.CutOff || i < len(m.Content)-1):
			reply.Calls = append(reply.Calls, sdk.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
			items, endsThinking = append(items, object{"type": block.Type, "name": block.Name}), false
		}
	}
	if thinks && !endsThinking { // a message cannot end on a thinking block
		reply.Reasoning = keep(anthropicFormat, prefix, reply, items)
	}
	return reply, nil
}
