package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/wasm"
	"github.com/wasmharness/harness/sdk"
)

// whole is the pages that a plugin gets if it asks for them.
type whole struct {
	page, before *sdk.Page
	// private is for a scanner: the boxes of what those before it found private.
	private []sdk.Box
}

// decide calls a plugin until it decides, getting what it asks for on the way,
// and holds the decision to the contract. The plugin's latest state is left in
// the request.
func decide[R any, P interface {
	*R
	wasm.Reply
}](ctx context.Context, s *Session, p *plugin, req wasm.Request, pages whole) (R, error) {
	defer s.tally.addTime(p.Role, time.Now())
	shared := req.Envelope()
	if pages.page == nil {
		shared.Page = nil // what settle asked for before its last wait is out of date
	}
	if err := s.answer(ctx, p, &sdk.Ask{Page: p.WholePage}, shared, pages); err != nil {
		return *new(R), err
	}
	for range contract.MaxAsks {
		var reply R
		if err := s.call(ctx, p, req, P(&reply), pages); err != nil {
			return reply, err
		}
		answer := P(&reply).Envelope()
		if answer.State != nil {
			shared.State = answer.State
		}
		shared.Completion, shared.Screenshot = nil, ""
		if answer.Ask != nil {
			if err := s.answer(ctx, p, answer.Ask, shared, pages); err != nil {
				return reply, err
			}
			continue
		}
		if err := contract.Check(req, P(&reply), pages.page); err != nil {
			return reply, fault(p, "%w", err)
		}
		s.window().decided(ctx, s, p, req, P(&reply))
		return reply, nil
	}
	return *new(R), fault(p, "asked %d times without deciding", contract.MaxAsks)
}

// fault blames a plugin for a reply that breaks the contract.
func fault(p *plugin, format string, args ...any) error {
	return kindOf{ErrPlugin, p.Fault(fmt.Errorf(format, args...))}
}

// call makes one call to a plugin, and records it.
func (s *Session) call(ctx context.Context, p *plugin, req wasm.Request, reply wasm.Reply, pages whole) error {
	x, err := p.Call(ctx, req, reply)
	entry := record.Call{
		Step: s.steps, Role: p.Role, Strategy: p.Name, Module: p.Module.Name, Request: x.Request,
		Page: s.record.Capture(x.Page), Before: s.record.Capture(x.Before), Micros: x.Took.Microseconds(),
	}
	if part := req.Envelope().Page; part != nil && part != pages.page {
		entry.WholePage, entry.WholeBefore = s.record.Page(pages.page), s.record.Page(pages.before)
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

func (s *Session) answer(ctx context.Context, p *plugin, ask *sdk.Ask, req *sdk.Request, pages whole) (err error) {
	if ask.Page {
		if pages.page == nil {
			if pages.page, err = s.pageNow(ctx); err != nil {
				return err
			}
		}
		req.Page, req.Before = pages.page, pages.before
		if p.Role == sdk.Plan {
			s.told.Page(pages.page)
		}
	}
	if ask.Screenshot != "" {
		if ask.Screenshot != sdk.Plain && ask.Screenshot != sdk.Marked {
			return fault(p, "asked for the screenshot %s; the contract has plain and marked", sdk.Quote(string(ask.Screenshot)))
		}
		if req.Screenshot, err = s.screenshotHandle(ctx, p.Role, ask.Screenshot, pages.private); err != nil {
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
