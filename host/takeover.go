package host

import (
	"context"
	"errors"

	"github.com/wasmharness/harness/internal/record"
)

// This file has a run give way to a person who wants its browser.

// Interrupt has the run call [Options.HandOff] as soon as it is between two actions.
// A confirmation that is open ends, and is asked anew after that. With false, a
// wish that has not been met yet is taken back.
func (w *Window) Interrupt(wanted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wanted {
		w.ask()
	} else if w.wish.Err() != nil {
		w.wish, w.ask = context.WithCancel(context.Background())
	}
}

// wishFor returns a context that ends when a person wants to take over the session's run.
func (w *Window) wishFor(s *Session) context.Context {
	if w == nil || s.clock == nil || s.opts.HandOff == nil || s.chromium() == nil {
		return context.Background()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.wish
}

// giveWay hands over if the person has asked for that.
func (s *Session) giveWay(ctx context.Context) (gave bool, err error) {
	if s.window().wishFor(s).Err() == nil {
		return false, nil
	}
	return true, s.handOffAs(ctx, HandOff{Wished: true, Reason: errInterrupted.Error()})
}

// giveWayBefore is giveWay for a move that is about to be made. After that the
// caller must propose it again.
func (s *Session) giveWayBefore(ctx context.Context, m *move) (gave bool, err error) {
	if m.start || m.restoring || s.window().wishFor(s).Err() == nil {
		return false, nil
	}
	doneByHand := s.chromium().WatchUse(m.Action)
	if _, err := s.giveWay(ctx); err != nil {
		return false, err
	}
	if doneByHand(ctx) {
		return false, errDoneByPerson
	}
	m.approved, m.approvedBy, m.covered = "", "", false // that was for the page as it was
	if before, now := m.before, s.sight; m.Action.Ref != 0 && now.page.Index(m.Action.Ref) < 0 && before.page.URL == now.page.URL {
		// The person may only have loaded the page again.
		if l := record.Locate(before.safe, m.Action.Ref); l != nil && l.Find(now.safe) >= 0 {
			m.Target = now.safe.Nodes[l.Find(now.safe)].Ref.String()
		}
	}
	return true, nil
}

// errInterrupted ends a confirmation for a person who wants to take over.
var errInterrupted = errors.New("the person asked to take over")

// confirm asks the confirmer, with the action's elements marked in the window.
func (s *Session) confirm(ctx context.Context, c Confirmation) (Answer, error) {
	defer s.clock.pause()()
	w := s.window()
	defer w.mark(ctx, s, c.Action)()
	asking, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(w.wishFor(s), func() { cancel(errInterrupted) })()
	c.picture = func(ctx context.Context) []byte { return s.highlight(ctx, c.Action) }
	answer, err := s.opts.Confirm(asking, c)
	if err != nil && asking.Err() != nil {
		err = context.Cause(asking)
	}
	return answer, err
}
