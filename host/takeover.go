package host

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/contract"
	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// This file lends a run's browser to the person at its window.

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
	if m.start || m.restoring {
		return false, nil
	}
	if gave, err = s.giveWay(ctx); !gave || err != nil {
		return gave, err
	}
	m.approved = "" // it was for the page as it was
	before, now := m.before, s.sight
	if m.Action.Ref == 0 || before.page.Document == now.page.Document && now.page.Index(m.Action.Ref) >= 0 {
		return true, nil
	}
	// The person may only have loaded the page again.
	if l := record.Locate(before.safe, m.Action.Ref); l != nil && before.page.URL == now.page.URL {
		if i := l.Find(now.safe); i >= 0 {
			m.Target = now.safe.Nodes[i].Ref.String()
			return true, nil
		}
	}
	return false, errDoneByPerson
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
	answer, err := s.opts.Confirm(asking, c)
	if err != nil && asking.Err() != nil {
		err = context.Cause(asking)
	}
	return answer, err
}

// An Input is something that a person does in the browser. Its fields are named
// as in the DOM's events.
type Input struct {
	// Type is mousedown, mouseup, mousemove, wheel, keydown, keyup, or text for
	// what is pasted; or else navigate, back, forward, reload or tab.
	Type string `json:"type"`
	// X and Y are in the viewport, and DX and DY are the wheel's, in pixels.
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	DX      float64 `json:"dx"`
	DY      float64 `json:"dy"`
	Button  int     `json:"button"`
	Buttons int     `json:"buttons"`
	Clicks  int     `json:"clicks"`
	// Modifiers sums Alt 1, Control 2, Meta 4 and Shift 8.
	Modifiers int    `json:"modifiers"`
	Key       string `json:"key"`
	Code      string `json:"code"`
	KeyCode   int    `json:"key_code"`
	// Text is what a key types, or what is pasted.
	Text string `json:"text"`
	URL  string `json:"url"`
	Tab  int    `json:"tab"`
}

var browserControls = map[string]sdk.ActionKind{
	"navigate": sdk.Navigate, "back": sdk.Back, "forward": sdk.Forward, "reload": sdk.Reload, "tab": sdk.SwitchTab,
}

// A loan is the time for which a person has the browser. The run waits, so
// whoever holds mu may use the session.
type loan struct {
	session *Session
	ended   context.Context

	mu sync.Mutex
	// typed holds each stretch of typing, and each paste.
	typed []string
}

// Send does in the browser what the person did, while [Options.HandOff] is under
// way. Of the policy, only the allowlist applies. An input that is refused is an [*sdk.Failure].
func (w *Window) Send(ctx context.Context, in Input) error {
	w.mu.Lock()
	l := w.loan
	w.mu.Unlock()
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
	}
	if l == nil || l.ended.Err() != nil {
		return fail(sdk.Rejected, "the browser has not been handed over")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ended, cancel)()

	s := l.session
	l.note(in)
	kind, isControl := browserControls[in.Type]
	if !isControl {
		return s.chromium().Relay(ctx, browser.Input{
			Type: in.Type, X: in.X, Y: in.Y, DX: in.DX, DY: in.DY, Button: in.Button, Buttons: in.Buttons, Clicks: in.Clicks,
			Modifiers: in.Modifiers, Key: in.Key, Code: in.Code, KeyCode: in.KeyCode, Text: in.Text,
		})
	}
	a := sdk.Action{Kind: kind, Tab: in.Tab}
	if kind == sdk.Navigate {
		a.URL = absolute(in.URL, s.sight)
		if err := s.guard.CheckPage(a.URL); err != nil {
			return fail(sdk.Blocked, "%v", err)
		}
	}
	_, err := s.backend.PerformAt(ctx, a, browser.Points{})
	return s.explain(err, a)
}

// note keeps what an input types.
func (l *loan) note(in Input) {
	last := &l.typed[len(l.typed)-1]
	switch {
	case in.Type == "text":
		*last += in.Text
		l.typed = append(l.typed, in.Text, *last)
	case in.Type == "keydown" && in.Key == "Backspace":
		_, size := utf8.DecodeLastRuneInString(*last)
		*last = (*last)[:len(*last)-size]
	case in.Type == "keydown" && in.Text != "" && in.Key != "Enter" && in.Key != "Tab":
		*last += in.Text
	case *last != "" && (in.Type == "mousedown" || in.Type == "keydown" && (in.Key == "Enter" || in.Key == "Tab")):
		l.typed = append(l.typed, "")
	}
}

const noticeInterval = 200 * time.Millisecond

// lend lets the person's input through, until reclaim is called.
func (w *Window) lend(ctx context.Context, s *Session) (reclaim func()) {
	if w == nil || s.chromium() == nil {
		return func() {}
	}
	ended, end := context.WithCancel(ctx)
	l := &loan{session: s, ended: ended, typed: []string{""}}
	w.setLoan(l)
	stopNotices := beside(ctx, func(ctx context.Context) {
		for sleep(ctx, noticeInterval) == nil {
			l.mu.Lock()
			did, _ := s.backend.TakeActivity()
			l.mu.Unlock()
			for _, notice := range did.Notices {
				w.tell(News{Notice: printable(notice)})
			}
		}
	})
	return func() {
		end()
		stopNotices()
		w.setLoan(nil)
		w.Interrupt(false) // the wish has been met
		l.mu.Lock()
		defer l.mu.Unlock()
		s.chromium().EndRelay()
		s.forgetTyped(ctx, l.typed)
	}
}

func (w *Window) setLoan(l *loan) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.loan = l
}

// personsText is the name that the record has for all that a person has typed.
const personsText = "PERSON"

// forgetTyped keeps a person's typing out of the record, before the page is
// captured for it. The fields are read too, since keys do not tell what editing made of them.
func (s *Session) forgetTyped(ctx context.Context, typed []string) {
	if strings.Join(typed, "") == "" {
		return
	}
	if now, err := s.backend.Capture(ctx); err == nil {
		before := cmp.Or(s.sight, &sight{page: &sdk.Page{}}).page
		known := contract.Index(before)
		for _, n := range now.Nodes {
			if i, existed := known[n.Ref]; n.Is(sdk.Editable) && !n.Is(sdk.Sensitive) && (!existed || before.Nodes[i].Value != n.Value) {
				typed = append(typed, n.Value)
			}
		}
	}
	for _, text := range typed {
		// To replace a lone character, or words of the goal, would give them away by the gaps.
		if text = strings.TrimSpace(text); utf8.RuneCountInString(text) > 1 && !strings.Contains(s.goal, text) {
			s.record.Secret(personsText, text)
		}
	}
}
