package author

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/wasmharness/harness/cmd/internal/recorded"
	"github.com/wasmharness/harness/host"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// Visit opens the task's page, and writes a record of that into dir for a role to decide on.
func Visit(ctx context.Context, task host.Task, opts host.Options, role sdk.Role, dir string) error {
	opts.Record, opts.Model, opts.Tools = host.Record{Out: dir, Screenshots: "none", HTML: true}, nil, nil
	// Drop the plugins that do not affect this role's request, so that a broken one cannot get in the way.
	for _, unused := range []sdk.Role{role, sdk.Plan, sdk.Verify, sdk.Judge} {
		delete(opts.Plugins, unused)
	}
	h := host.New()
	defer h.Close()
	session, err := h.NewSession(ctx, task, opts)
	if err != nil {
		return err
	}
	defer session.Close()
	if role == sdk.Verify { // it needs an action, and this one is allowed everywhere
		if _, err := session.Act(ctx, sdk.ToolCall{Name: "scroll"}); err != nil {
			return err
		}
	}
	_, err = session.Observe(ctx, host.Query{})
	return err
}

// A Trace is one decision, as `plugin call` prints it.
type Trace struct {
	Request json.RawMessage `json:"request"` // the first, without its pages
	Reply   json.RawMessage `json:"reply"`   // the last
	// Unanswered is set if the reply is a question for a model, and the answers have run out.
	Unanswered bool    `json:"unanswered,omitempty"`
	Log        string  `json:"log"`
	Error      string  `json:"error,omitempty"`
	Calls      int     `json:"calls"`
	Millis     float64 `json:"millis"`
	MemoryMB   float64 `json:"memory_mb"`
}

var errUnanswered = errors.New("no answer is left")

// Call has the plugin decide a problem. The answers stand in for a model's, in order.
func Call(ctx context.Context, p *wasm.Plugin, c *config.Config, problem recorded.Problem, answers []string) (Trace, error) {
	p.Warm(ctx)
	problem.Picture = nil // no model looks at one
	out, err := decide(ctx, p, c, problem, func() (reply sdk.Completion, _ error) {
		if len(answers) == 0 {
			return reply, errUnanswered
		}
		reply, answers = completion(answers[0]), answers[1:]
		return reply, nil
	})
	if len(out.Calls) == 0 {
		return Trace{}, err
	}
	t := Trace{Request: out.Calls[0].Request, Calls: len(out.Calls), Millis: float64(out.Took().Microseconds()) / 1000}
	for _, call := range out.Calls {
		t.Log, t.MemoryMB = t.Log+wasm.BeforePanic(call.Log), max(t.MemoryMB, float64(call.Memory)/(1<<20))
		t.Reply = nil
		if json.Valid(call.Reply) {
			t.Reply = call.Reply
		}
	}
	if t.Unanswered = errors.Is(err, errUnanswered); t.Unanswered || err == nil {
		return t, nil
	}
	t.Error = err.Error()
	return t, err
}

// completion takes an answer as a model's text, unless it is an object with tool calls.
func completion(answer string) (c sdk.Completion) {
	if json.Unmarshal([]byte(answer), &c) == nil && len(c.Calls) > 0 {
		return c
	}
	return sdk.Completion{Text: answer}
}
