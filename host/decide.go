package host

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// maxAsks bounds the asks of one decision.
const maxAsks = 16

// whole is the pages that a plugin gets if it asks for them.
type whole struct{ page, before *sdk.Page }

// decide calls a plugin until it decides, getting what it asks for on the way.
// The plugin's latest state is left in the request.
func decide[R any, P interface {
	*R
	wasm.Reply
}](ctx context.Context, s *Session, p *wasm.Plugin, req wasm.Request, pages whole) (R, error) {
	shared := req.Envelope()
	if pages.page == nil {
		shared.Page = nil // what settle asked for before its last wait is out of date
	}
	if err := s.answer(ctx, p, &sdk.Ask{Page: p.WholePage}, shared, pages); err != nil {
		return *new(R), err
	}
	for range maxAsks {
		var reply R
		if err := s.call(ctx, p, req, P(&reply)); err != nil {
			return reply, err
		}
		answer := P(&reply).Envelope()
		if answer.State != nil {
			shared.State = answer.State
		}
		shared.Completion, shared.Screenshot = nil, ""
		if answer.Ask == nil {
			return reply, nil
		}
		if err := s.answer(ctx, p, answer.Ask, shared, pages); err != nil {
			return reply, err
		}
	}
	return *new(R), fault(p, "asked %d times without deciding", maxAsks)
}

// fault blames a plugin for a reply that breaks the contract.
func fault(p *wasm.Plugin, format string, args ...any) error {
	return kindOf{ErrPlugin, p.Fault(fmt.Errorf(format, args...))}
}

// call makes one call to a plugin, and records it.
func (s *Session) call(ctx context.Context, p *wasm.Plugin, req wasm.Request, reply wasm.Reply) error {
	x, err := p.Call(ctx, req, reply)
	entry := record.Call{
		Step: s.steps, Role: p.Role, Strategy: p.Name, Request: x.Request,
		Page: s.record.Capture(x.Page), Before: s.record.Capture(x.Before), Micros: x.Took.Microseconds(),
	}
	if err == nil || json.Valid(x.Reply) {
		entry.Reply = x.Reply
	}
	if err != nil {
		entry.Error = err.Error()
	}
	s.record.Append(record.CallsFile, entry)
	if _, blamed := errors.AsType[*wasm.Error](err); blamed {
		return kindOf{ErrPlugin, err}
	}
	return err
}

func (s *Session) answer(ctx context.Context, p *wasm.Plugin, ask *sdk.Ask, req *sdk.Request, pages whole) (err error) {
	if ask.Page {
		if pages.page == nil {
			if pages.page, err = s.pageNow(ctx); err != nil {
				return err
			}
		}
		req.Page, req.Before = pages.page, pages.before
	}
	if ask.Screenshot != "" {
		if ask.Screenshot != sdk.Plain && ask.Screenshot != sdk.Marked {
			return fault(p, "asked for the screenshot %s; the contract has plain and marked", sdk.Quote(string(ask.Screenshot)))
		}
		if req.Screenshot, err = s.screenshotHandle(ctx, ask.Screenshot == sdk.Marked); err != nil {
			return err
		}
	}
	if ask.Model != nil {
		req.Completion, err = s.askModel(ctx, p, *ask.Model)
	}
	return err
}

// errBudget marks the end of a budget, which fails a run but is nobody's fault.
var errBudget = errors.New("out of budget")

func outOfBudget(key string, limit any) error {
	return kindOf{errBudget, fmt.Errorf("the run used up its budget of %v; to allow more, raise %s under [budget]", limit, key)}
}

func (s *Session) askModel(ctx context.Context, p *wasm.Plugin, q sdk.Question) (*sdk.Completion, error) {
	grant, used := s.config.Plugins[p.Role].ModelTokens, s.tokensByRole[p.Role]
	size := sizeOf(q)
	switch {
	case !p.Model:
		return nil, fault(p, "asked a model, though its manifest does not say that it may")
	case s.opts.Model == nil:
		return nil, fault(p, "it needs a model; set one under [model]")
	case p.Module.Name != builtIn && used+size > grant:
		return nil, fault(p, "would exceed its grant of %d model tokens; to allow more, raise model_tokens under [plugins.%s]", grant, p.Role)
	case s.usage.Input+s.usage.Output >= s.config.Budget.Tokens:
		return nil, outOfBudget("tokens", fmt.Sprintf("%d model tokens", s.config.Budget.Tokens))
	}
	images := map[string][]byte{}
	for _, m := range q.Messages {
		for _, handle := range m.Images {
			if images[handle] = s.images[handle]; images[handle] == nil {
				return nil, fault(p, "used %s, which is not the handle of a recent screenshot", sdk.Quote(handle))
			}
		}
	}

	s.questions++
	began := time.Now()
	completion, err := s.opts.Model.Complete(ctx, q, images)
	entry := record.Exchange{Step: s.steps, Role: p.Role, Question: q, Completion: &completion, Millis: time.Since(began).Milliseconds()}
	if err != nil {
		entry.Completion, entry.Error = nil, err.Error()
	}
	s.record.Append(record.ModelFile, entry)

	u := completion.Usage
	s.usage = sdk.Usage{Input: s.usage.Input + u.Input, Cached: s.usage.Cached + u.Cached, Output: s.usage.Output + u.Output}
	s.tokensByRole[p.Role] += cmp.Or(u.Input+u.Output, size) // not every model counts
	return &completion, err
}

// sizeOf estimates the tokens of a question, without its images.
func sizeOf(q sdk.Question) int {
	encoded, _ := json.Marshal(q) // it came as JSON
	return sdk.Tokens(string(encoded))
}
