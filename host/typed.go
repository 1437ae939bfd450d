package host

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// A TypedAction is an action as a trace has it. Unlike a tool's, its refs are
// exact: one whose element has gone is refused as stale, and never found again.
type TypedAction struct {
	// Type is one of OS-011's, such as "click" or "scrollintoview", or the name of a native tool that acts.
	Type string
	// Target is a ref, or empty for the page.
	Target string
	// Params have the names of the native tools' arguments.
	Params map[string]string
}

// A State is a page at one moment.
type State struct {
	// Page is as plugins get it, with the findings withheld. The caller must not change it.
	Page *sdk.Page
	// Hash is the state hash of docs/records.md.
	Hash string
}

// State captures the page.
func (s *Session) State(ctx context.Context) (State, error) {
	if err := s.lock(ctx); err != nil {
		return State{}, err
	}
	defer s.unlock()
	now, err := s.look(ctx)
	if err != nil {
		return State{}, err
	}
	s.told.Page(now.safe)
	return State{now.safe, s.stateHash(now)}, nil
}

// Perform is [Session.Act] for a typed action, whatever the session's tool set.
func (s *Session) Perform(ctx context.Context, a TypedAction) (Outcome, error) {
	if err := s.lock(ctx); err != nil {
		return Outcome{}, err
	}
	defer s.unlock()
	m := s.takeUp(s.typedMove(a))
	err := s.make(ctx, m)
	return m.out, err
}

func (s *Session) typedMove(a TypedAction) *move {
	params, m := map[string]string{}, &move{}
	if maps.Copy(params, a.Params); a.Target != "" {
		params["ref"] = a.Target
	}
	if url := params["url"]; url != "" && s.site != nil {
		params["url"] = strings.Replace(url, "//"+record.ServedHost, "//"+s.site.address, 1)
	}
	m.out.Call.Name = a.Type
	m.out.Call.Arguments, _ = json.Marshal(params) // they are strings
	m.Call, m.out.Failure = s.offer().LowerTyped(a.Type, params)
	if m.out.Failure != nil && tools.Exists(a.Type) && !s.mode.limits.Permits(a.Type) {
		m.Call, m.out.Failure = s.tools.Sketch(a.Type, nil), nil // for the guard to refuse
	}
	return m
}

// A Ruling is the guard's decision on an action, or why there is none.
type Ruling struct {
	guard.Decision
	Failure *sdk.Failure
}

// Foresee has the guard rule on typed actions, all on one capture, and does nothing.
func (s *Session) Foresee(ctx context.Context, actions ...TypedAction) ([]Ruling, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.unlock()
	now, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	rulings := make([]Ruling, len(actions))
	for i, a := range actions {
		m := s.typedMove(a)
		p, err := s.proposeOn(ctx, m, now)
		if failure, ok := errors.AsType[*sdk.Failure](err); ok {
			rulings[i].Failure = failure
		} else if err != nil {
			return nil, err
		} else {
			rulings[i].Decision = s.private.outOfDecision(s.guard.Evaluate(p))
		}
	}
	return rulings, nil
}

// proposeOn spares the browser where the target is a ref in the capture.
func (s *Session) proposeOn(ctx context.Context, m *move, now *sight) (guard.Proposal, error) {
	if m.out.Failure != nil {
		return guard.Proposal{}, m.out.Failure
	}
	if ref, err := sdk.ParseRef(m.Target); err == nil && m.To == "" && !m.Action.Kind.Passive() && now.page.Index(ref) >= 0 {
		err = s.aimAt(m, now, []sdk.Ref{ref, 0})
		return m.proposal(), err
	}
	return s.propose(ctx, m)
}
