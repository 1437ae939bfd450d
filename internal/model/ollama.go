package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// This file is Ollama's own API. Its OpenAI-compatible one cannot set the
// context's size, and cuts a prompt that is too long without a word.

const (
	ollamaFormat = "ollama"
	// ollamaContext is the least that is asked for. Ollama's default, 4096 on most machines, does not hold the tools and a page.
	ollamaContext = 16384
	// emptyReply is the most tokens that go into saying nothing. More were a call that Ollama dropped.
	emptyReply = 4
)

type ollamaSender struct {
	opts    Options
	api     jsonAPI
	context int
	thinks  bool
}

func isOllama(ctx context.Context, api jsonAPI) (bool, error) {
	err := api.call(ctx, "/", nil, new(any))
	if e, answered := errors.AsType[*statusError](err); answered {
		return e.message == "Ollama is running", nil
	}
	return false, err
}

var ownContext = regexp.MustCompile(`(?m)^num_ctx\s+(\d+)`)

func connectOllama(ctx context.Context, o Options, api jsonAPI) (server, error) {
	var shown struct {
		Template, Parameters string
		Capabilities         []string
		RemoteHost           string `json:"remote_host"`
		Info                 object `json:"model_info"`
	}
	if err := api.call(ctx, "api/show", object{"model": o.Name}, &shown); err != nil {
		return server{}, err
	}
	trained := convert[int](shown.Info[convert[string](shown.Info["general.architecture"])+".context_length"])
	p := &ollamaSender{opts: o, api: api, context: o.Context, thinks: slices.Contains(shown.Capabilities, "thinking")}
	switch own := ownContext.FindStringSubmatch(shown.Parameters); {
	case o.Context > 0:
	case own != nil:
		p.context, _ = strconv.Atoi(own[1])
	case shown.RemoteHost != "":
		p.context = trained
	default:
		usual, err := p.usualContext(ctx)
		if err != nil {
			return server{}, err
		}
		p.context = max(usual, ollamaContext)
	}
	p.context = min(p.context, cmp.Or(trained, p.context))
	return server{sender: p, kind: "Ollama's own API", localModel: localModel{p.context, dropsCalls(shown.Template)}}, nil
}

// usualContext returns the size that the server gives the model, which it tells only of one that is loaded.
func (p *ollamaSender) usualContext(ctx context.Context) (int, error) {
	if size, err := p.loadedContext(ctx); size > 0 || err != nil {
		return size, err
	}
	if err := p.api.call(ctx, "api/chat", object{"model": p.opts.Name, "stream": false}, new(any)); err != nil {
		return 0, err
	}
	return p.loadedContext(ctx)
}

func (p *ollamaSender) loadedContext(ctx context.Context) (int, error) {
	var loaded struct {
		Models []struct {
			Name    string
			Context int `json:"context_length"`
		}
	}
	err := p.api.call(ctx, "api/ps", nil, &loaded)
	for _, m := range loaded.Models {
		if strings.EqualFold(m.Name, p.opts.Name) || strings.EqualFold(m.Name, p.opts.Name+":latest") {
			return m.Context, nil
		}
	}
	return 0, err
}

type ollamaRequest struct {
	Model       string          `json:"model"`
	Messages    []ollamaMessage `json:"messages"`
	Tools       []object        `json:"tools,omitempty"`
	Format      json.RawMessage `json:"format,omitempty"`
	Think       any             `json:"think,omitempty"`
	Options     ollamaOptions   `json:"options"`
	Logprobs    bool            `json:"logprobs,omitempty"`
	TopLogprobs int             `json:"top_logprobs,omitempty"`
	// These are true unless they are sent. The last two lose the start of a long prompt.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type ollamaOptions struct {
	Context     int      `json:"num_ctx,omitempty"`
	MaxTokens   int      `json:"num_predict"`
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	Seed        *int     `json:"seed,omitempty"`
}

type ollamaMessage struct {
	Role     sdk.Speaker  `json:"role"`
	Content  string       `json:"content"`
	Thinking string       `json:"thinking,omitempty"`
	Images   [][]byte     `json:"images,omitempty"`
	Calls    []ollamaCall `json:"tool_calls,omitempty"`
	Tool     string       `json:"tool_name,omitempty"`
	CallID   string       `json:"tool_call_id,omitempty"`
}

type ollamaCall struct {
	ID       string       `json:"id,omitempty"`
	Function sdk.ToolCall `json:"function"`
}

func (p *ollamaSender) send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error) {
	o := p.opts
	req := ollamaRequest{
		Model: o.Name, Messages: ollamaMessages(q.Question, images), Tools: functionTools(q.Tools), Format: q.Schema,
		Options:  ollamaOptions{p.context, q.MaxTokens, cmp.Or(q.Temperature, o.Temperature), o.TopP, o.seedFor(ctx)},
		Logprobs: q.Logprobs, TopLogprobs: q.TopLogprobs,
	}
	switch {
	case o.Effort == noEffort:
		req.Think = false
	case o.Effort != "" && p.thinks:
		req.Think = cmp.Or(map[string]string{"minimal": "low", "xhigh": "high", "max": "high"}[o.Effort], o.Effort)
	}
	var resp struct {
		Model    string
		Message  *ollamaMessage
		Logprobs []sdk.Token
		Reason   string `json:"done_reason"`
		Input    int    `json:"prompt_eval_count"`
		Output   int    `json:"eval_count"`
	}
	if err := p.api.call(ctx, "api/chat", req, &resp); err != nil {
		return sdk.Completion{}, err
	}
	if resp.Message == nil {
		return sdk.Completion{}, errNoCompletion
	}
	reply := sdk.Completion{Text: resp.Message.Content, CutOff: resp.Reason == "length", Model: resp.Model, Logprobs: resp.Logprobs}
	reply.Usage = sdk.Usage{Input: resp.Input, Output: resp.Output}
	for _, call := range resp.Message.Calls { // it gives only whole ones
		reply.Calls = append(reply.Calls, sdk.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	if len(q.Tools) > 0 && !reply.CutOff && reply.Text+resp.Message.Thinking == "" && reply.Calls == nil && resp.Output > emptyReply {
		reply.Malformed = "the server could not read the tool call; call one of the offered tools, with valid JSON"
	}
	if resp.Message.Thinking != "" {
		reply.Reasoning = keep(ollamaFormat, "", reply, []object{{"thinking": resp.Message.Thinking}})
	}
	return reply, nil
}

func ollamaMessages(q sdk.Question, images map[string][]byte) (out []ollamaMessage) {
	if q.System != "" {
		out = append(out, ollamaMessage{Role: "system", Content: q.System})
	}
	messages, _ := restore(ollamaFormat, q, images)
	names := map[string]string{} // of the tool, by the call's ID
	for _, m := range joinUsers(messages) {
		message := ollamaMessage{Role: m.From, Content: m.Text}
		if m.From == sdk.FromTool {
			message.Content, message.Tool, message.CallID = resultText(m), names[m.CallID], m.CallID
		}
		for _, item := range thoughtOf(m).Items {
			message.Thinking = convert[string](item["thinking"])
		}
		for _, call := range m.Calls {
			names[call.ID] = call.Name
			message.Calls = append(message.Calls, ollamaCall{call.ID, sdk.ToolCall{Name: call.Name, Arguments: argumentsOf(call)}})
		}
		for _, handle := range m.Images {
			message.Images = append(message.Images, images[handle])
		}
		out = append(out, message)
	}
	return out
}
