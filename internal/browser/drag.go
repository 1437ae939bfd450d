package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"github.com/wasmharness/harness/internal/browser/wire"
	"github.com/wasmharness/harness/sdk"
)

// dragSteps is how many moves a drag is made of. Pages that follow the pointer
// themselves need to see it travel.
const dragSteps = 5

// drag serves both HTML drag and drop and pages that follow the pointer.
func (t *tab) drag(ctx context.Context, source element, to sdk.Ref) error {
	target, err := t.element(to)
	if err != nil {
		return err
	}
	// Left to itself, the browser would hand an HTML drag to the system.
	wire.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer wire.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})

	var at Point
	err = t.patiently(ctx, source.doc, func(try int) (err error) {
		if at, err = t.aim(ctx, source, try, true); err != nil {
			return err
		}
		if err = (wire.Batch{t.moveMouse(at, false), t.mouseButton(at, true, 1)}).Err(ctx); err == nil {
			err = t.landed(ctx)
		}
		if err != nil {
			t.mouseButton(at, false, 1)
		}
		return err
	})
	if err != nil {
		return err
	}

	if err = t.carry(ctx, &at, target); err != nil {
		wire.Send(t.session, input.CancelDragging, struct{}{})
	}
	released := t.mouseButton(at, false, 1).Err(ctx)
	if failedWith(err, sdk.Stale) {
		return fail(sdk.Rejected, "the page replaced the place to drop on during the drag")
	}
	if err != nil {
		return err
	}
	return afterInput(released)
}

// carry takes the held pointer from at to the target, and drops what it drags.
func (t *tab) carry(ctx context.Context, at *Point, target element) error {
	t.c.action.pin = pin{target, t.c.action.points.To}
	// Found first, since what is dragged may soon cover it.
	end, aimed := t.aim(ctx, target, 0, false)
	if err := t.travel(ctx, at, Point{at.X + 6, at.Y + 6}, 2); err != nil {
		return err
	}
	if aimed != nil {
		err := t.patiently(ctx, target.doc, func(try int) (err error) {
			end, err = t.aim(ctx, target, try, false)
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := t.travel(ctx, at, end, dragSteps); err != nil {
		return err
	}
	// A list ignores the pointer while its items slide aside, and some pages decide on the target a move late.
	if err := target.doc.call(ctx, nil, "dwell"); err != nil {
		return err
	}
	if err := t.travel(ctx, at, end, 1); err != nil || t.dragged() == nil {
		return err
	}
	if err := t.dragEvent(ctx, input.DispatchDragEventTypeDrop, end); err != nil {
		return err
	}
	var dropped bool
	if err := target.doc.call(ctx, &dropped, "wasDropped"); err != nil || dropped {
		return afterInput(err)
	}
	return fail(sdk.Rejected, "the page does not take a drop there")
}

func (t *tab) dragged() *input.DragData {
	return locked(t.c, func() *input.DragData { return t.c.action.drag })
}

func (t *tab) travel(ctx context.Context, at *Point, to Point, steps int) (err error) {
	for left := float64(steps); left > 0 && err == nil; left-- {
		*at = Point{at.X + (to.X-at.X)/left, at.Y + (to.Y-at.Y)/left}
		if t.dragged() == nil {
			err = t.moveMouse(*at, true).Err(ctx)
		} else if err = t.dragEvent(ctx, input.DispatchDragEventTypeDragEnter, *at); err == nil {
			err = t.dragEvent(ctx, input.DispatchDragEventTypeDragOver, *at)
		}
	}
	return err
}

func (t *tab) dragEvent(ctx context.Context, kind input.DispatchDragEventType, at Point) error {
	return wire.Send(t.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: t.dragged()}).Err(ctx)
}
