package host

import (
	"context"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/sdk"
)

// This file deals with a page's own confirm() and prompt().

// aimAtDialog makes the open dialog the move's element.
func (s *Session) aimAtDialog(ctx context.Context, m *move) error {
	now, err := s.look(ctx)
	if err != nil {
		return err
	}
	if i := browser.DialogOf(now.page); i >= 0 {
		return s.aimAt(m, now, []sdk.Ref{now.page.Nodes[i].Ref, 0})
	}
	// There is nothing to approve, and the backend knows whether an alert came before.
	m.before, m.Action = now, sdk.Action{Kind: sdk.Dialog}
	return nil
}

// dismissDialog says no to an open dialog, if the move is any other action.
func (s *Session) dismissDialog(ctx context.Context, m *move) error {
	if kind := m.Action.Kind; kind.Passive() || kind == sdk.Dialog || s.backend == nil || !s.backend.DismissDialog() {
		return nil
	}
	m.dismissed = true
	s.trail.dropOpeners()
	if _, err := s.settle(ctx, sdk.Dialog, nil); err != nil {
		return err
	}
	did, _ := s.backend.TakeActivity()
	if err := s.screenAsides(ctx, m, did.Notices); err != nil {
		return err
	}
	m.notices = append(m.notices, did.Notices...)
	_, err := s.look(ctx)
	return err
}

// openDialog returns the question of the page's open dialog, quoted, or "".
func (now *sight) openDialog() string {
	if i := browser.DialogOf(now.safe); i >= 0 {
		return sdk.Quote(clip(now.safe.Nodes[i].Name, 300))
	}
	return ""
}
