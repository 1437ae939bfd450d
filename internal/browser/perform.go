package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// Perform carries out an action on the active tab, once its target can take it.
// Only a script has an output.
// An [*sdk.Failure] says why it did not; with the code Stale, nothing has
// reached the page. It does not wait for the page's reaction: see [Context.Signals].
func (c *Context) Perform(ctx context.Context, a sdk.Action) (output string, err error) {
	return c.PerformAt(ctx, a, Points{})
}

// PerformAt is [Context.Perform] with the pointer held to points, which must reach the action's elements.
func (c *Context) PerformAt(ctx context.Context, a sdk.Action, points Points) (output string, err error) {
	if a.Kind == sdk.Dialog {
		return "", c.answer(ctx, a)
	}
	c.mu.Lock()
	c.action = actionState{began: time.Now(), points: points}
	c.mu.Unlock()
	if c.takeCrash() {
		if a.Kind != sdk.Navigate && a.Kind != sdk.OpenTab {
			return "", fail(sdk.Rejected, "nothing was done: %v", errCrashed)
		}
		c.announce("the last tab had crashed, and was closed")
	}
	if c.Stalled() {
		return "", fail(sdk.Stale, "%v", errStalled)
	}
	err = c.unlessStalled(ctx, func(ctx context.Context) (err error) {
		output, err = c.perform(ctx, a)
		return err
	})
	switch {
	case errors.Is(err, errStalled) && a.Kind == sdk.Click && c.action.inputs == 0:
		return "", fail(sdk.Stale, "%v", errStalled)
	case errors.Is(err, errStalled):
		return "", nil // the action goes on with the answer
	case errors.Is(err, wire.ErrClosed):
		return "", fail(sdk.OutcomeUnknown, "the browser stopped during the action")
	case c.takeCrash():
		return "", fail(sdk.OutcomeUnknown, "the tab crashed during the action, and was closed")
	case failedWith(err, sdk.Stale) && c.action.inputs > 0:
		// Stale invites the caller to try again.
		return "", fail(sdk.OutcomeUnknown, "the page changed part way through the action")
	}
	return output, err
}

func (c *Context) perform(ctx context.Context, a sdk.Action) (string, error) {
	if a.Kind.OnTabs() || a.NewTab {
		if err := c.manageTabs(ctx, a); err != nil || !a.NewTab {
			return "", err
		}
	}
	t, err := c.activeTab(ctx)
	if err != nil {
		return "", err
	}
	leaves := a.Kind == sdk.Navigate || a.Kind == sdk.Back || a.Kind == sdk.Forward || a.Kind == sdk.Reload
	if leaves && a.URL != "" && t.stuck(ctx) {
		if t, err = c.replaceTab(ctx, t); err != nil {
			return "", err
		}
		a.Kind = sdk.Navigate // the history has gone with the tab
	}
	docs := t.documents()
	for _, d := range docs {
		d.send("begin", c.latestAction()) // ahead of the action's own calls to the same document
	}
	defer func() {
		for _, d := range docs {
			d.send("end")
		}
	}()

	if leaves {
		return "", t.navigate(ctx, a)
	}
	// Waits for the target end at the action limit. Beyond it, the page is not
	// answering. Typing takes as long as the text needs.
	limit := 2*c.opts.ActionLimit + time.Duration(len(a.Text))*20*time.Millisecond
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fail(sdk.OutcomeUnknown, "the page stopped responding; %s", stuckAdvice))
	defer cancel()
	if a.Kind == sdk.Evaluate {
		return t.evaluate(ctx, a.Script)
	}
	return "", t.act(ctx, a)
}

func (c *Context) latestAction() int {
	if c.opts.Gate == nil {
		return 0
	}
	return c.opts.Gate.Latest()
}

func (t *tab) act(ctx context.Context, a sdk.Action) (err error) {
	var el element
	if a.Ref != 0 {
		el, err = t.element(a.Ref)
	} else {
		el, err = t.root(ctx)
	}
	if err != nil {
		return err
	}
	if points := t.c.action.points; points.Spot != 0 && points.Ref == nil {
		if el, err = t.element(points.Spot); err != nil {
			return err
		}
	}
	t.c.action.pin = pin{el, t.c.action.points.Ref}
	switch a.Kind {
	case sdk.Click:
		return t.click(ctx, el, a.Double)
	case sdk.Hover:
		return t.hover(ctx, el)
	case sdk.Focus:
		return t.patiently(ctx, el.doc, func(int) error { return el.call(ctx, nil, "takeFocus") })
	case sdk.Check, sdk.Uncheck:
		return t.check(ctx, el, a.Kind == sdk.Check)
	case sdk.Drag:
		return t.drag(ctx, el, a.To)
	case sdk.Scroll:
		return t.scroll(ctx, el, a)
	case sdk.Fill, sdk.Type:
		return t.enter(ctx, el, a.Text, a.Kind == sdk.Fill)
	case sdk.Select:
		return t.choose(ctx, el, a.Option)
	case sdk.Upload:
		return t.upload(ctx, el, a.File)
	case sdk.Press:
		return t.press(ctx, el, a.Ref != 0, a.Key)
	}
	return fmt.Errorf("the browser cannot perform %q", a.Kind)
}

// root returns the top document's own node, which the script numbers first.
func (t *tab) root(ctx context.Context) (element, error) {
	top, err := t.topDocument(ctx)
	return element{top, 1}, err
}

// moving is the script's code for a target that has not come to rest.
const moving sdk.FailureCode = "moving"

// patiently repeats an attempt, a frame apart, while its target is not ready
// and the action limit allows.
func (t *tab) patiently(ctx context.Context, d *document, attempt func(try int) error) error {
	deadline := t.c.action.began.Add(t.c.opts.ActionLimit)
	for try := 0; ; try++ {
		err := attempt(try)
		if !failedWith(err, sdk.Covered, sdk.NotVisible, sdk.NotEnabled, moving) || time.Now().After(deadline) {
			return err
		}
		if try > 0 {
			if err := d.call(ctx, nil, "nextFrame"); err != nil {
				return err
			}
		}
	}
}

func failedWith(err error, codes ...sdk.FailureCode) bool {
	failure, ok := errors.AsType[*sdk.Failure](err)
	for _, code := range codes {
		if ok && failure.Code == code {
			return true
		}
	}
	return false
}

// afterInput reads the error of a call that follows input. If the document or
// the tab has gone, the input is what did it.
func afterInput(err error) error {
	if failedWith(err, sdk.Stale) || errors.Is(err, wire.ErrDetached) {
		return nil
	}
	return err
}
