package host

import (
	"context"
	"errors"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/internal/writes"
	"github.com/wasmharness/harness/sdk"
)

// This file is for a program that sets a task up or checks its outcome. No tool
// leads here, so no planner or client can get past the guard by it.

// Page returns a fresh capture, with nothing withheld but declared secrets. No
// plugin has a say in it. The caller must not change it.
func (s *Session) Page(ctx context.Context) (*sdk.Page, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.unlock()
	if err := s.intact(ctx); err != nil {
		return nil, err
	}
	s.told.Page(nil)
	return s.backend.Capture(ctx)
}

// Evaluate runs the caller's own JavaScript in the page, and returns its value as
// JSON, where it has such a form. A promise is awaited. The allowlist holds for what
// it does, but no approval is asked for, so never pass it a model's or a page's text.
// A script that throws is an [*sdk.Failure].
func (s *Session) Evaluate(ctx context.Context, script string) (string, error) {
	if err := s.lock(ctx); err != nil {
		return "", err
	}
	defer s.unlock()
	if err := s.intact(ctx); err != nil {
		return "", err
	}
	s.scripted = true
	s.record.Event(record.Event{Type: "script", Step: s.steps})
	s.backend.DismissDialog()
	s.gate.Begin(&writes.Action{Step: s.steps, Trusted: true})
	defer s.gate.End()
	return s.backend.PerformAt(ctx, sdk.Action{Kind: sdk.Evaluate, Script: script}, browser.Points{})
}

// intact is like ready, but never passes a new browser's blank page off as the old one.
func (s *Session) intact(ctx context.Context) error {
	if s.dropDeadBackend() {
		return errors.New("the browser has stopped")
	}
	return s.ready(ctx)
}
