package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wasmharness/harness/sdk"
)

// This file is Chat Completions, with what compatible servers have added to it.

const chatFormat = "chat"

type chatSender struct {
	opts Options
	api  jsonAPI
	// hasTemplate says that the server takes arguments for the model's chat template.
	hasTemplate bool
	// newLimit selects max_completion_tokens, which OpenAI's reasoning models
	// insist on, over max_tokens, which is all that many other servers read.
	newLimit atomic.Bool
	// noSeed is set once the server refuses one, since a study sets one for every model.
	noSeed atomic.Bool
	// These are set for a server that wants reasoning_content (DeepSeek) or a signature (Gemini)
	// with every reply. One that has lost its Reasoning then gets a stand-in.
	wantsReasoning, wantsSignature atomic.Bool
}

func newChat(o Options, api jsonAPI) *chatSender {
	p := &chatSender{opts: o, api: api}
	p.wantsReasoning.Store(within(api.base, "api.deepseek.com"))
	p.wantsSignature.Store(within(api.base, "generativelanguage.googleapis.com"))
	return p
}

type chatRequest struct {
	Model               string   `json:"model"`
	Messages            []object `json:"messages"`
	Tools               []object `json:"tools,omitempty"`
	MaxTokens           int      `json:"max_tokens,omitempty"`
	MaxCompletionTokens int      `json:"max_completion_tokens,omitempty"`
	Temperature         *float64 `json:"temperature,omitempty"`
	TopP                *float64 `json:"top_p,omitempty"`
	Seed                *int     `json:"seed,omitempty"`
	Effort              string   `json:"reasoning_effort,omitempty"`
	TemplateArguments   object   `json:"chat_template_kwargs,omitempty"`
	ResponseFormat      object   `json:"response_format,omitempty"`
	Logprobs            bool     `json:"logprobs,omitempty"`
	TopLogprobs         int      `json:"top_logprobs,omitempty"`
}

func (p *chatSender) send(ctx context.Context, q request, images map[string][]byte) (sdk.Completion, error) {
	o, blank, unsigned := p.opts, p.wantsReasoning.Load(), p.wantsSignature.Load()
	req := chatRequest{
		Model: o.Name, Messages: chatMessages(q.Question, images, blank, unsigned), Tools: functionTools(q.Tools),
		MaxTokens: q.MaxTokens, Temperature: cmp.Or(q.Temperature, o.Temperature), TopP: o.TopP, Effort: o.Effort,
		Logprobs: q.Logprobs, TopLogprobs: q.TopLogprobs,
	}
	if p.newLimit.Load() {
		req.MaxTokens, req.MaxCompletionTokens = 0, q.MaxTokens
	}
	if !p.noSeed.Load() {
		req.Seed = o.seedFor(ctx)
	}
	if p.hasTemplate && o.Effort != "" {
		req.TemplateArguments = object{"enable_thinking": o.Effort != noEffort}
	}
	if q.Schema != nil {
		req.ResponseFormat = object{"type": "json_schema", "json_schema": object{"name": "reply", "schema": q.Schema}}
	}
	var resp chatResponse
	err := p.api.call(ctx, "chat/completions", req, &resp)
	switch e, refused := errors.AsType[*statusError](err); {
	case err == nil:
		return p.completion(resp)
	case !refused:
		return sdk.Completion{}, err
	case req.MaxTokens != 0 && e.mentions("max_completion_tokens") && e.mentions("unsupported", "not supported"):
		p.newLimit.Store(true)
	case req.Seed != nil && refusesField(err, "seed"):
		p.noSeed.Store(true)
	case !blank && e.mentions("reasoning_content") && e.mentions("passed back", "missing"):
		p.wantsReasoning.Store(true)
	case !unsigned && e.mentions("thought_signature") && e.mentions("missing"):
		p.wantsSignature.Store(true)
	default:
		return sdk.Completion{}, err
	}
	return p.send(ctx, q, images)
}

func functionTools(tools []sdk.Tool) (out []object) {
	for _, t := range tools {
		out = append(out, object{"type": "function", "function": object{"name": t.Name, "description": t.Description, "parameters": schemaOf(t)}})
	}
	return out
}

// chatMessages gives each of the model's replies at least a blank reasoning_content, or Gemini's
// stand-in for a signature, if asked to.
func chatMessages(q sdk.Question, images map[string][]byte, blank, unsigned bool) (out []object) {
	if q.System != "" {
		out = append(out, object{"role": "system", "content": q.System})
	}
	messages, _ := restore(chatFormat, q, images)
	for _, m := range joinUsers(messages) {
		message := object{"role": m.From, "content": orNothing(m.Text)}
		switch {
		case m.From == sdk.FromTool:
			message["content"], message["tool_call_id"] = resultText(m), m.CallID
		case m.From == sdk.FromAssistant:
			if blank {
				message["reasoning_content"] = ""
			}
			addChatReply(message, m, unsigned)
		case len(m.Images) > 0:
			parts := []object{{"type": "text", "text": message["content"]}}
			for _, handle := range m.Images {
				parts = append(parts, object{"type": "image_url", "image_url": object{"url": dataURL(images[handle])}})
			}
			message["content"] = parts
		}
		out = append(out, message)
	}
	return out
}

// addChatReply adds a reply's calls and its thought, whose items are the extra fields of the message and then of each call.
func addChatReply(message object, m sdk.Message, unsigned bool) {
	owners := []object{message}
	for i, call := range m.Calls {
		wire := object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": string(argumentsOf(call))}}
		if unsigned && i == 0 {
			wire["extra_content"] = object{"google": object{"thought_signature": "skip_thought_signature_validator"}}
		}
		owners = append(owners, wire)
	}
	if len(m.Calls) > 0 {
		message["content"], message["tool_calls"] = m.Text, owners[1:]
	}
	if extras := thoughtOf(m).Items; len(extras) == len(owners) {
		for i, owner := range owners {
			maps.Copy(owner, extras[i])
		}
	}
}

// joinUsers joins the user's messages in a row, which many local models' chat
// templates refuse.
func joinUsers(messages []sdk.Message) (joined []sdk.Message) {
	for _, m := range messages {
		last := len(joined) - 1
		if last < 0 || m.From != sdk.FromUser || joined[last].From != sdk.FromUser {
			joined = append(joined, m)
			continue
		}
		joined[last].Text += "\n\n" + m.Text
		joined[last].Images = slices.Concat(joined[last].Images, m.Images)
	}
	return joined
}

// chatExtras are the fields that a server wants back as it gave them.
type chatExtras struct {
	Reasoning *string `json:"reasoning_content,omitempty"`
	Details   []any   `json:"reasoning_details,omitempty"` // OpenRouter
	Extra     object  `json:"extra_content,omitempty"`     // Gemini
}

type chatResponse struct {
	Model       string
	Fingerprint string `json:"system_fingerprint"`
	Choices     []struct {
		Finish   string `json:"finish_reason"`
		Logprobs struct{ Content []sdk.Token }
		Message  struct {
			chatExtras
			Content any // a string, or parts
			Refusal string
			Calls   []struct {
				chatExtras
				ID       string
				Function struct {
					Name      string
					Arguments json.RawMessage
				}
			} `json:"tool_calls"`
		}
	}
	Usage struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

func (p *chatSender) completion(resp chatResponse) (sdk.Completion, error) {
	if len(resp.Choices) == 0 {
		return sdk.Completion{}, errNoCompletion
	}
	message, finish := resp.Choices[0].Message, resp.Choices[0].Finish
	if message.Refusal != "" || finish == "content_filter" {
		return sdk.Completion{}, errDeclined
	}
	reply := sdk.Completion{
		Text: convert[string](message.Content), CutOff: finish == "length", Model: resp.Model, Logprobs: resp.Choices[0].Logprobs.Content,
		Usage: sdk.Usage{Input: resp.Usage.Input, Cached: resp.Usage.Details.Cached, Output: resp.Usage.Output},
	}
	for _, part := range convert[[]struct{ Text string }](message.Content) {
		reply.Text += part.Text
	}
	if resp.Fingerprint != "" {
		reply.Model = strings.TrimSpace(resp.Model + " (" + resp.Fingerprint + ")")
	}
	if message.Reasoning != nil {
		p.wantsReasoning.Store(true)
	}
	extras := []object{convert[object](message.chatExtras)}
	for i, call := range message.Calls {
		if reply.CutOff && i == len(message.Calls)-1 {
			break
		}
		arguments := cmp.Or(convert[string](call.Function.Arguments), string(call.Function.Arguments)) // some servers give an object
		reply.Calls = append(reply.Calls, sdk.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: json.RawMessage(arguments)})
		extras = append(extras, convert[object](call.chatExtras))
		if call.Extra["google"] != nil {
			p.wantsSignature.Store(true)
		}
	}
	if slices.ContainsFunc(extras, func(fields object) bool { return len(fields) > 0 }) {
		reply.Reasoning = keep(chatFormat, "", reply, extras)
	}
	return reply, nil
}
