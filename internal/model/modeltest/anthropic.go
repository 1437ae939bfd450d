package modeltest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/sdk"
)

// anthropic is the Messages API.
type anthropic struct{}

type block struct {
	Type, Text, ID, Name string
	Thinking, Signature  string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              blocks
	Source               struct {
		Type, Data string
		MediaType  string `json:"media_type"`
	}
	CacheControl *cacheControl `json:"cache_control"`
}

type cacheControl struct{ Type, TTL string }

// blocks is a list of blocks, or a string that stands for one of text.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	if err := strictly(data, (*[]block)(b)); err != nil {
		return err
	}
	for _, each := range *b {
		if each.Type == "text" && strings.TrimSpace(each.Text) == "" {
			return errors.New("text content blocks must not be blank")
		}
	}
	return nil
}

func (b blocks) text() string {
	var texts []string
	for _, each := range b {
		texts = append(texts, each.Text)
	}
	return strings.Join(texts, "\n")
}

func (anthropic) decode(r *Request) error {
	var wire struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Thinking  struct{ Type string }
		Output    struct {
			Effort string
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
		System blocks
		Tools  []struct {
			Name, Description string
			InputSchema       json.RawMessage `json:"input_schema"`
			CacheControl      *cacheControl   `json:"cache_control"`
		}
		Messages []struct {
			Role    sdk.Speaker
			Content blocks
		}
	}
	switch err := strictly(r.Body, &wire); {
	case err != nil:
		return err
	case r.Header.Get("Anthropic-Version") == "":
		return errors.New("the anthropic-version header is required")
	case wire.MaxTokens < 1:
		return errors.New("max_tokens is required")
	case !slices.Contains([]string{"", "low", "medium", "high", "xhigh", "max"}, wire.Output.Effort):
		return errors.New("output_config.effort is not a level")
	case bytes.Count(r.Body, []byte(`"cache_control":`)) > 4:
		return errors.New("at most 4 blocks may have cache_control")
	}
	r.Model, r.MaxTokens, r.Effort, r.Schema = wire.Model, wire.MaxTokens, wire.Output.Effort, wire.Output.Format.Schema
	if wire.Thinking.Type == "disabled" {
		r.Effort = "none"
	}
	r.Key, r.System = r.Header.Get("X-Api-Key"), wire.System.text()
	for _, t := range wire.Tools {
		r.Tools = append(r.Tools, sdk.Tool{Name: t.Name, Description: t.Description, Schema: t.InputSchema})
	}
	ids := map[string]bool{}
	for i, m := range wire.Messages {
		if m.Role != sdk.FromUser && m.Role != sdk.FromAssistant || len(m.Content) == 0 {
			return fmt.Errorf("messages.%d needs content, and the role user or assistant", i)
		}
		if err := decodeTurn(r, m.Role, m.Content, ids); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	return nil
}

// signature binds thinking to all that comes before it, and to the first call that follows.
func signature(before sdk.Question, thinking, firstCall string) string {
	data, _ := json.Marshal([]any{before.System, before.Tools, before.Messages, thinking, firstCall}) // it came as JSON
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (b blocks) firstCall() string {
	if i := slices.IndexFunc(b, func(each block) bool { return each.Type == "tool_use" }); i >= 0 {
		return b[i].ID
	}
	return ""
}

// decodeTurn makes a message of each tool result, and of each of the user's texts.
func decodeTurn(r *Request, role sdk.Speaker, content blocks, ids map[string]bool) error {
	m := sdk.Message{From: role}
	flush := func() {
		if m.Text != "" || len(m.Calls)+len(m.Images) > 0 {
			r.Messages, m = append(r.Messages, m), sdk.Message{From: role}
		}
	}
	for i, b := range content {
		if role == sdk.FromUser && m.Text != "" {
			flush()
		}
		switch {
		case b.Type == "text":
			m.Text += b.Text
		case b.Type == "thinking" && b.CacheControl == nil && i < len(content)-1:
			m.Reasoning = b.Thinking
			if b.Signature != signature(r.Question, b.Thinking, content.firstCall()) {
				return errors.New("the thinking block is bound to a different conversation")
			}
		case b.Type == "image" && b.Source.Type == "base64":
			m.Images = append(m.Images, "data:"+b.Source.MediaType+";base64,"+b.Source.Data)
		case b.Type == "tool_use":
			if !identifier.MatchString(b.ID) || ids[b.ID] || !bytes.HasPrefix(b.Input, []byte("{")) {
				return fmt.Errorf("tool_use %q needs a valid, unique id, and an object as its input", b.ID)
			}
			ids[b.ID], m.Calls = true, append(m.Calls, sdk.ToolCall{ID: b.ID, Name: b.Name, Arguments: b.Input})
		case b.Type == "tool_result" && role == sdk.FromUser:
			flush()
			r.Messages = append(r.Messages, sdk.Message{From: sdk.FromTool, CallID: b.ToolUseID, Text: b.Content.text(), Failed: b.IsError})
		default:
			return fmt.Errorf("a block of type %q is not allowed here", b.Type)
		}
	}
	flush()
	return nil
}

func (anthropic) completion(r Request, reply Reply) object {
	content, stop := []object{}, "end_turn"
	if reply.Thinking != "" {
		var first string
		if len(reply.Calls) > 0 {
			first = callID(r, 0, reply.Calls[0])
		}
		content = append(content, object{"type": "thinking", "thinking": reply.Thinking, "signature": signature(r.Question, reply.Thinking, first)})
	}
	if reply.Text != "" {
		content = append(content, object{"type": "text", "text": reply.Text})
	}
	for i, call := range reply.Calls {
		input := json.RawMessage(cmp.Or(string(call.Arguments), "{}"))
		content, stop = append(content, object{"type": "tool_use", "id": callID(r, i, call), "name": call.Name, "input": input}), "tool_use"
	}
	if reply.CutOff {
		stop = "max_tokens"
	}
	message := object{"id": fmt.Sprint("msg_", r.N), "type": "message", "role": "assistant", "model": r.Model, "content": content, "stop_reason": stop}
	if u := reply.Usage; u != (sdk.Usage{}) {
		message["usage"] = object{"input_tokens": u.Input - u.Cached, "cache_read_input_tokens": u.Cached, "output_tokens": u.Output}
	}
	return message
}

func (anthropic) failure(status int, message string) object {
	kinds := map[int]string{
		400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
		404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
	}
	return object{"type": "error", "error": object{"type": cmp.Or(kinds[status], "api_error"), "message": message}}
}
