// Package model puts an [sdk.Question] to a model's server. Retries, errors and
// tool calls work the same way for each of the [Providers].
package model

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/wasmharness/harness/sdk"
	"github.com/wasmharness/harness/settings"
)

// Options says which model to ask, and how.
type Options struct {
	// Model must have been checked, and have its defaults, as package config leaves it.
	settings.Model
	// APIKey is empty for a server that needs none. Nothing is read from the environment.
	APIKey string
	// Offline, if set, is the error for any question that the cache cannot answer.
	Offline error
	// Log is told of retries. Nil is no log.
	Log hclog.Logger
}

// A Client asks one model. It is safe for concurrent use.
type Client struct {
	opts   Options
	server atomic.Pointer[server]
	sleep  func(context.Context, time.Duration) error
	// fallback is set once tool calls have to go another way than the configured one.
	fallback atomic.Pointer[fallback]
	// calledNatively is set once the server has read one of the model's calls.
	calledNatively atomic.Bool
	// replyLimit is set once the server refuses a max_tokens as too large.
	replyLimit atomic.Int64
	// reached is set once the server has answered, so its address must be right.
	reached atomic.Bool
}

// New returns a client. It does not contact the server.
func New(opts Options) (_ *Client, err error) {
	provider, known := Providers[opts.Provider]
	if !known {
		return nil, fmt.Errorf(`model: provider is %q; use "anthropic", or "openai" for any compatible server`, opts.Provider)
	}
	opts.APIKey = strings.TrimSpace(opts.APIKey)
	opts.BaseURL, err = provider.baseURL(opts.BaseURL)
	switch {
	case err != nil:
		return nil, fmt.Errorf("model: %w", err)
	case strings.ContainsFunc(opts.APIKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, errors.New("model: the API key has a line break or another stray character in it; copy it again")
	case opts.APIKey == "" && opts.Offline == nil && opts.BaseURL == provider.URL && provider.KeyEnv != "":
		return nil, fmt.Errorf("model: %s needs an API key; set the environment variable that api_key_env names", opts.Provider)
	}
	if opts.Log == nil {
		opts.Log = hclog.NewNullLogger()
	}
	if opts.Cache != "" {
		if err := os.MkdirAll(opts.Cache, 0o700); err != nil {
			return nil, fmt.Errorf("model: %w; set cache to a folder that can be written to", err)
		}
	}
	if provider.NoSampling && (opts.Temperature != nil || opts.TopP != nil) {
		opts.Log.Warn("temperature and top_p are not sent, as this provider's API has neither; remove them", "model", opts.Name)
	}
	return &Client{opts: opts, sleep: sleep}, nil
}

// Complete asks the question, and retries after a transient failure. Images holds a JPEG for each
// handle in the question. Every call in the completion has an ID, and an object as its arguments.
func (c *Client) Complete(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	if err := check(q, images); err != nil {
		return sdk.Completion{}, fmt.Errorf("model: %w", err)
	}
	if most := Providers[c.opts.Provider].MaxTemperature; q.Temperature != nil && (*q.Temperature < 0 || *q.Temperature > most) {
		return sdk.Completion{}, fmt.Errorf("model: the question has the temperature %v; use one from 0 to %v", *q.Temperature, most)
	}
	if q.MaxTokens <= 0 {
		q.MaxTokens = c.opts.MaxTokens
	}
	q.Logprobs = q.Logprobs || q.TopLogprobs > 0
	if c.opts.Cache != "" {
		return c.askCached(ctx, q, images)
	}
	return c.ask(ctx, q, images)
}

func (c *Client) ask(ctx context.Context, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	to, err := c.connect(ctx)
	if err != nil {
		return sdk.Completion{}, err
	}
	if to.dropsCalls && c.sendsTools() {
		c.fallback.CompareAndSwap(nil, &templateDropsCalls)
	}
	reply, err := c.askWithin(ctx, to, q, images)
	if refusesImages(err) && tookScreenshot(q) {
		reply, err = c.askWithin(ctx, to, withoutImages(q), nil)
	}
	return withIDs(reply), err
}

// attempt sends the question, and at once again in another form if the server wants that.
func (c *Client) attempt(ctx context.Context, to sender, q sdk.Question, images map[string][]byte) (sdk.Completion, error) {
	if limit := int(c.replyLimit.Load()); limit > 0 {
		q.MaxTokens = min(q.MaxTokens, limit)
	}
	req, way := c.render(q)
	raw, err := to.send(ctx, req, images)
	mayFallBack := c.opts.ToolCalls == "auto" && len(req.Tools) > 0
	switch {
	case hasReasoning(q) && refusesReasoning(err):
		c.opts.Log.Warn("the server refuses the model's earlier reasoning, so it is left out", "model", c.opts.Name)
		q = withoutReasoning(q)
	case q.MaxTokens > leastReplyLimit && refusesReplyLimit(err):
		c.replyLimit.Store(int64(q.MaxTokens / 2))
	case mayFallBack && refusesTools(err):
		c.fallback.Store(&toolsRefused)
	case mayFallBack && err == nil && ignoredTools(req.Question, raw):
		c.fallback.Store(&toolsIgnored)
	case err != nil:
		return raw, err
	default:
		c.reached.Store(true)
		raw.Fallback = cmp.Or(way, c.unmet(q, raw))
		if raw.CutOff {
			raw.Limit = q.MaxTokens
		}
		return c.read(req, raw)
	}
	return c.attempt(ctx, to, q, images)
}

// unmet names what the question asked for in vain, since an experiment must not go on as if it had got that.
func (c *Client) unmet(q sdk.Question, reply sdk.Completion) string {
	switch {
	case q.Logprobs && reply.Logprobs == nil && reply.Text != "":
		return "replies have no log-probabilities, since the server gives none"
	case q.Temperature != nil && Providers[c.opts.Provider].NoSampling:
		return "a question's temperature is not sent, since this provider's API has none"
	}
	return ""
}

// read finds the calls in a reply, and estimates what the server did not count.
func (c *Client) read(req request, raw sdk.Completion) (sdk.Completion, error) {
	if raw.Usage.Input == 0 {
		raw.Usage.Input = promptTokens(req.Question)
	}
	if raw.Usage.Output == 0 {
		raw.Usage.Output = messageTokens(raw.Text, raw.Calls)
	}
	if req.callsBySchema {
		return readSchemaReply(raw)
	}
	if req.Schema != nil {
		return raw, nil
	}
	reply := collectCalls(raw, req.Tools)
	switch {
	case len(raw.Calls) > 0:
		c.calledNatively.Store(true)
	case len(req.Tools) > 0 && len(reply.Calls) > 0 && !strings.Contains(raw.Text, marker) && !c.calledNatively.Load():
		// A server learns how to read calls from how the template writes them, so this one does neither.
		c.fallback.CompareAndSwap(nil, &callsUnread)
		reply.Fallback = c.fallback.Load().notice
	}
	return reply, nil
}

func (c *Client) errorf(format string, args ...any) error {
	return fmt.Errorf("model %s at %s: %w", c.opts.Name, c.opts.BaseURL, fmt.Errorf(format, args...))
}

// check refuses a question that no provider would take, since a plugin wrote it.
func check(q sdk.Question, images map[string][]byte) error {
	if len(q.Messages) == 0 {
		return errors.New("the question has no messages")
	}
	for i, m := range q.Messages {
		if m.From != sdk.FromUser && m.From != sdk.FromAssistant && m.From != sdk.FromTool {
			return fmt.Errorf("message %d is from %q; use user, assistant or tool", i+1, m.From)
		}
		for _, handle := range m.Images {
			if len(images[handle]) == 0 {
				return fmt.Errorf("message %d has the unknown image %q; use a handle from a screenshot", i+1, handle)
			}
		}
	}
	return nil
}

// collectCalls checks a reply's native calls, and adds those that are in its text. Calls
// after a malformed one are dropped, since they may depend on it.
func collectCalls(raw sdk.Completion, tools []sdk.Tool) sdk.Completion {
	reply := raw
	var written []sdk.ToolCall
	reply.Text, written, reply.Malformed = parseCalls(raw.Text)
	reply.Malformed = cmp.Or(raw.Malformed, reply.Malformed)
	if written == nil {
		reply.Text, written = bareCalls(reply.Text, tools)
	}
	if written == nil && raw.Calls == nil {
		reply.Malformed = cmp.Or(reply.Malformed, brokenCall(reply.Text, tools))
	}
	reply.Calls = nil
	for _, call := range raw.Calls {
		call, err := wellFormed(call)
		if err != nil {
			reply.Malformed, written = err.Error(), nil
			break
		}
		reply.Calls = append(reply.Calls, call)
	}
	native := reply.Calls
	for _, call := range written {
		// Some models announce in text the call that they also make natively.
		same := func(n sdk.ToolCall) bool { return n.Name == call.Name && string(n.Arguments) == string(call.Arguments) }
		if !slices.ContainsFunc(native, same) {
			reply.Calls = append(reply.Calls, call)
		}
	}
	return reply
}

func withIDs(reply sdk.Completion) sdk.Completion {
	seen := map[string]bool{"": true}
	for i := range reply.Calls {
		if seen[reply.Calls[i].ID] {
			reply.Calls[i].ID = "call_" + rand.Text()
		}
		seen[reply.Calls[i].ID] = true
	}
	return reply
}

func promptTokens(q sdk.Question) int {
	n := sdk.Tokens(q.System)
	for _, t := range q.Tools {
		n += sdk.Tokens(t.Name + " " + t.Description + " " + string(t.Schema))
	}
	for _, m := range q.Messages {
		n += messageTokens(m.Text, m.Calls)
	}
	return n
}

func messageTokens(text string, calls []sdk.ToolCall) int {
	n := sdk.Tokens(text)
	for _, call := range calls {
		n += sdk.Tokens(call.Name + " " + string(call.Arguments))
	}
	return n
}

// orNothing replaces blank text, which providers refuse.
func orNothing(text string) string {
	if strings.TrimSpace(text) == "" {
		return "(nothing)"
	}
	return text
}

func schemaOf(t sdk.Tool) json.RawMessage {
	if len(t.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Schema
}

func argumentsOf(call sdk.ToolCall) json.RawMessage {
	if len(call.Arguments) == 0 {
		return json.RawMessage("{}")
	}
	return call.Arguments
}
