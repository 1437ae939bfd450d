package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmharness/harness/guard"
	"github.com/wasmharness/harness/internal/config"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/suggest"
	"github.com/wasmharness/harness/internal/tools"
	"github.com/wasmharness/harness/sdk"
)

// mode is the one that a session is in. The zero value is none.
type mode struct {
	config.Mode
	limits *guard.Mode
}

func (m *mode) has(rule string) bool { return slices.Contains(m.Rules, rule) }

// SetMode changes the mode, once any call that is under way has ended. Empty is none.
func (s *Session) SetMode(ctx context.Context, name string) error {
	name = strings.ToLower(strings.TrimSpace(name))
	if _, found := s.config.Mode(name); !found && name != "" {
		return setupError(fmt.Errorf("there is no mode %s; %s", sdk.Quote(name), suggest.Choices(name, s.config.ModeNames())))
	}
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.unlock()
	s.record.Event(record.Event{Type: "mode", Step: s.steps, Message: name})
	return s.enterMode(name)
}

// Framing returns what the mode tells a planner of the work, for a caller that plans by itself.
// It must not be called during [Session.SetMode].
func (s *Session) Framing() string { return s.mode.Framing }

func (s *Session) enterMode(name string) (err error) {
	s.mode.Mode, _ = s.config.Mode(name)
	s.mode.limits = s.config.Limits(name)
	s.guard.SetMode(s.mode.limits)
	if s.tools, err = s.offer().Tools(); err != nil {
		return err
	}
	s.offered.Store(new(s.tools.Within(s.mode.limits.Permits).Definitions()))
	return nil
}

func (s *Session) offer() tools.Offer {
	c := s.config
	return tools.Offer{
		Set: c.Task.ToolSet, Filter: c.Task.Tools, Evaluate: c.Browser.Evaluate, Upload: c.Browser.UploadDir != "",
		Memory: c.Memory.Enabled, Higher: c.Task.HigherTools || s.mode.limits != nil,
	}
}

// callable returns the tools that a call of the name is lowered by. The planner
// steps is offered no tools, so the higher ones work even where they are not listed.
func (s *Session) callable(name string) tools.Set {
	if higher := tools.Higher(); len(s.config.Task.Tools) == 0 && higher.Has(name) {
		return higher
	}
	return s.tools
}

// lowerCall leaves a tool that the mode lacks for the guard to refuse, whatever its arguments.
func (s *Session) lowerCall(call sdk.ToolCall) (tools.Call, *sdk.Failure) {
	lowered, failure := s.callable(call.Name).Lower(call)
	if failure != nil && tools.Exists(call.Name) && !s.mode.limits.Permits(call.Name) {
		return s.tools.Sketch(call.Name, nil), nil
	}
	return lowered, failure
}

// outsideMode reports whether the move's tool is one that the mode lacks.
func (s *Session) outsideMode(m *move) bool {
	return !m.start && !m.restoring && !s.mode.limits.Permits(cmp.Or(m.partOf, m.Tool))
}
