package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// alignments are the ways to scroll a target out from under sticky bars, tried
// in turn. The first is not to scroll.
var alignments = []string{"", "center", "end", "start"}

// restLimit is how long a target gets to stop moving. After that it is pressed
// on the move, which is safe, since a press that misses is swallowed.
const restLimit = 2 * time.Second

// aim makes one attempt to find a point of the tab's viewport that reaches the
// element, and has the scripts check that the next press lands on it.
func (t *tab) aim(ctx context.Context, el element, try int, press bool) (at Point, err error) {
	how := map[string]any{
		"align":   alignments[try%len(alignments)],
		"press":   press,
		"patient": time.Since(t.c.action.began) < min(restLimit, t.c.opts.ActionLimit/2),
	}
	pinned := t.c.action.pin.at
	if t.c.action.pin.el != el {
		pinned = nil
	}
	if pinned != nil {
		how["align"] = "" // to scroll would move the page from under the point
		if how["at"], err = el.doc.within(ctx, *pinned); err != nil {
			return at, err
		}
	}
	if err := el.call(ctx, &at, "aim", how); err != nil {
		return at, err
	}
	for owner := el.doc.owner; owner.doc != nil; owner = owner.doc.owner {
		// The browser routes input by the last frame that it drew.
		if owner.doc.session != el.doc.session {
			if err := owner.doc.call(ctx, nil, "nextFrame"); err != nil {
				return at, err
			}
		}
		if err := owner.call(ctx, &at, "through", at); err != nil {
			return at, err
		}
	}
	return *cmp.Or(pinned, &at), nil
}

func (t *tab) moveMouse(to Point, held bool) wire.Pending[cdp.Empty] {
	params := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: to.X, Y: to.Y}
	if held {
		params.Button, params.Buttons = input.MouseButtonLeft, 1
	}
	return wire.Send(t.session, input.DispatchMouseEvent, params)
}

func (t *tab) mouseButton(at Point, down bool, count int64) wire.Pending[cdp.Empty] {
	params := input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseReleased, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, ClickCount: count}
	if down {
		params.Type, params.Buttons = input.DispatchMouseEventTypeMousePressed, 1
	}
	if down && count == 1 {
		t.c.action.inputs++
	}
	return wire.Send(t.session, input.DispatchMouseEvent, params)
}

func (t *tab) click(ctx context.Context, el element, double bool) error {
	return t.patiently(ctx, el.doc, func(try int) error { return t.tryClick(ctx, el, try, double) })
}

func (t *tab) tryClick(ctx context.Context, el element, try int, double bool) error {
	at, err := t.aim(ctx, el, try, true)
	if failedWith(err, sdk.Covered) && try < len(alignments) {
		// Some controls take the pointer only once it is over their row.
		if near, err := t.aim(ctx, el, 0, false); err == nil {
			_ = t.moveMouse(near, false).Err(ctx) // the next try tells
		}
	}
	if err != nil {
		return err
	}
	// Sent together, these take no frame, and the target has no time to move.
	events := wire.Batch{t.moveMouse(at, false), t.mouseButton(at, true, 1), t.mouseButton(at, false, 1)}
	if double {
		events = append(events, t.mouseButton(at, true, 2), t.mouseButton(at, false, 2))
	}
	if err := events.Err(ctx); err != nil {
		return afterInput(err)
	}
	return t.landed(ctx)
}

// landed waits for the script's word on the press that was just sent.
func (t *tab) landed(ctx context.Context) error {
	c, word := t.c, ""
	unknown := fail(sdk.OutcomeUnknown, "the press was sent, but the page did not see it arrive")
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, unknown)
	defer cancel()
	err := c.until(ctx, func() bool {
		word, c.action.press = c.action.press, ""
		return word != "" || c.active != t || t.main.navigation.started
	})
	if word == "missed" {
		c.action.inputs-- // the script has swallowed it
		return fail(sdk.Covered, "something else comes under the pointer when it gets there")
	}
	return err
}

func (t *tab) hover(ctx context.Context, el element) error {
	return t.patiently(ctx, el.doc, func(try int) error {
		at, err := t.aim(ctx, el, try, false)
		if err != nil {
			return err
		}
		return afterInput(t.moveMouse(at, false).Err(ctx))
	})
}

// check clicks a checkbox, radio button or switch, unless it is as wanted. The
// page may take its time to agree, so the outcome is left to verify.
func (t *tab) check(ctx context.Context, el element, want bool) error {
	var state struct {
		Checked bool `json:"checked"`
		Radio   bool `json:"radio"`
	}
	if err := el.call(ctx, &state, "checkState"); err != nil || state.Checked == want {
		return err
	}
	if state.Radio && !want {
		return fail(sdk.WrongElement, "a radio button cannot be unchecked; check another one")
	}
	return t.patiently(ctx, el.doc, func(try int) error {
		err := t.tryClick(ctx, el, try, false)
		var focused bool
		if try >= len(alignments) && failedWith(err, sdk.Covered, sdk.NotVisible) && el.call(ctx, &focused, "focusDecorated") == nil && focused {
			return afterInput(t.strikeNamed(ctx, "Space"))
		}
		return err
	})
}

// turnWheel takes a map, since the typed command leaves out a delta of zero, and both are required.
var turnWheel = cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

func (t *tab) scroll(ctx context.Context, el element, a sdk.Action) error {
	var result struct {
		Native bool `json:"native"`
		Moved  bool `json:"moved"`
	}
	function, args := "scroll", []any{a.Direction}
	if a.DX != 0 || a.DY != 0 {
		function, args = "scrollBy", []any{a.DX, a.DY}
	}
	if err := el.call(ctx, &result, function, args...); err != nil {
		return err
	}
	t.c.mu.Lock()
	t.c.action.did.Scrolled = result.Moved
	t.c.mu.Unlock()
	if result.Native {
		return nil
	}

	// Nothing scrolls by itself, but the page may move things on the wheel.
	width, height := float64(t.c.opts.Width), float64(t.c.opts.Height)
	at := Point{width / 2, height / 2}
	if el.number != 1 {
		err := t.patiently(ctx, el.doc, func(try int) (err error) {
			at, err = t.aim(ctx, el, try, false)
			return err
		})
		if err != nil {
			return err
		}
	}
	by := map[string]Point{
		"up": {0, -height / 2}, "down": {0, height / 2}, "left": {-width / 2, 0}, "right": {width / 2, 0},
		"top": {0, -1e6}, "bottom": {0, 1e6}, "": {float64(a.DX), float64(a.DY)},
	}[a.Direction]
	err := wire.Send(t.session, turnWheel, map[string]any{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": by.X, "deltaY": by.Y}).Err(ctx)
	if err == nil {
		err = el.doc.call(ctx, nil, "nextFrame") // the page hears of the wheel after the browser has answered
	}
	return afterInput(err)
}
