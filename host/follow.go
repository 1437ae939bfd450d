package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/sdk"
)

// follow sees an action through: settle, capture, inject, verify.
func (s *Session) follow(ctx context.Context, m *move) (err error) {
	defer func() {
		if err != nil && ctx.Err() == nil && m.after == nil && !errors.Is(err, ErrPlugin) && !errors.Is(err, ErrNoOneToAsk) {
			err = fmt.Errorf("the action was sent, but its outcome was not seen: %w", err)
		}
	}()
	if m.out.Failure != nil && m.out.Failure.Code == sdk.OutcomeUnknown {
		return s.noteWrites(ctx, m, nil) // the page is in no state to be asked
	}
	unsettled, err := s.settleWrites(ctx, m.Action.Kind, m)
	if err != nil {
		return err
	}
	if m.after, err = s.look(ctx); err != nil {
		return err
	}
	s.remember(m.after.page, false)
	m.settled = unsettled == ""

	activity, blocked := s.backend.TakeActivity()
	m.out.Failure = cmp.Or(s.gate.TakeRefusal(m.action), m.out.Failure)
	if s.clock != nil {
		m.out.Failure = cmp.Or(m.out.Failure, m.lateRefusal)
	}
	if blocked != nil && m.out.Failure == nil {
		m.out.Failure = fail(sdk.Blocked, "the action was sent, but what it led to was not opened: %v", blocked)
	}
	if err := s.screenAsides(ctx, m, activity.Notices); err != nil {
		return err
	}
	if err := s.noteWrites(ctx, m, activity.Notices); err != nil {
		return err
	}
	if m.out.Failure == nil {
		m.out.Failure = cmp.Or(s.unknownOutcome(m.out.Writes), s.errorPage(m))
	}
	activity.Writes, activity.Alerts = m.out.Writes, slices.Clone(activity.Alerts)
	for i, alert := range activity.Alerts {
		if activity.Alerts[i], err = s.screen(ctx, alert); err != nil {
			return err
		}
	}
	if unsettled != "" {
		m.notes = append(m.notes, "Note: the page may not have finished: "+unsettled)
	}
	if m.out.Failure != nil || m.start {
		return nil
	}
	return s.verify(ctx, m, activity)
}

// noteWrites gives a move its notices, and after them those of the writes.
func (s *Session) noteWrites(ctx context.Context, m *move, notices []string) error {
	told, err := s.tellWrites(ctx, m)
	m.notices = slices.Concat(m.notices, notices, told)
	m.noteNotices()
	return err
}

// settle waits for as long as the settle plugin says to. If that gave up, it
// returns the reason. For a move, it has the writes ruled on that are held meanwhile.
func (s *Session) settle(ctx context.Context, after sdk.ActionKind, m *move) (unsettled string, err error) {
	plugin, req := s.plugins.only(sdk.Settle), &sdk.SettleRequest{After: after}
	for deadline := time.Now().Add(contract.SettleLimit); time.Now().Before(deadline); {
		if req.Signals, err = s.backend.Signals(ctx); err != nil {
			return "", err
		}
		asked, err := s.askHeld(ctx, m)
		if err != nil {
			return "", err
		}
		if asked {
			deadline, req.State = time.Now().Add(contract.SettleLimit), nil
			continue
		}
		reply, err := decide[sdk.SettleReply](ctx, s, plugin, req, whole{})
		switch {
		case err != nil || reply.Status == sdk.Settled:
			return "", err
		case reply.Status == sdk.GaveUp:
			return printable(clip(reply.Reason, 200)), nil
		}
		wait := min(time.Duration(max(1, min(reply.WaitMS, 1e6)))*time.Millisecond, time.Until(deadline))
		began := time.Now()
		if reply.OrSignal {
			err = s.backend.AwaitSignal(ctx, wait)
		} else {
			err = sleep(ctx, wait)
		}
		if s.tally.addTime(sdk.Settle, began); err != nil {
			return "", err
		}
	}
	return "", fault(plugin, "was still waiting after %s", contract.SettleLimit)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Session) verify(ctx context.Context, m *move, activity sdk.Activity) error {
	pages := whole{page: m.after.safe, before: &sdk.Page{URL: "about:blank", Tab: m.after.page.Tab}}
	if m.before != nil {
		pages.before = m.before.safe
	}
	plugin, req := s.plugins.only(sdk.Verify), &sdk.VerifyRequest{Action: m.Action, Activity: activity}
	// A field that has taken private text shows the mark, so that is what to expect of it.
	req.Action.Text, req.Action.Option = s.private.hide(m.Action.Text), s.private.hide(m.Action.Option)
	req.Action.URL = s.private.hide(m.Action.URL)
	req.Before, req.Page = changes(pages.before, pages.page, m.Action)
	reply, err := decide[sdk.VerifyReply](ctx, s, plugin, req, pages)
	if err != nil {
		return err
	}
	m.out.Effect, m.out.Satisfied, m.out.Surprise = reply.Effect, reply.Satisfied, reply.Surprise
	for _, text := range reply.Errors {
		m.out.Errors = append(m.out.Errors, printable(text))
	}
	if kind := m.Action.Kind; kind == sdk.Evaluate || kind.OnTabs() {
		m.out.Satisfied = true // the browser has said that it is done, and the page need not show it
	}
	for _, change := range reply.Changes {
		for _, ref := range contract.LeadingRefs(change) {
			if ref > s.backend.LastRef() {
				return fault(plugin, "reported a change to %s, and there has never been such an element", ref)
			}
		}
		m.notes = append(m.notes, printable(change))
	}
	return nil
}
