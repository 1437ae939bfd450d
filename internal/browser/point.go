package browser

import (
	"context"

	"github.com/wasmharness/harness/sdk"
)

// This file is for actions that are aimed at a point of a screenshot.

// A Point is in the coordinates of a viewport, which are a screenshot's pixels too.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Points says where the pointer must go for an action's Ref and To. Nil is anywhere on the element.
type Points struct {
	Ref, To *Point
	// Spot is the part of Ref that a click must land on, if not any will do.
	Spot sdk.Ref
}

// A pin holds the pointer to one point of an element.
type pin struct {
	el element
	at *Point
}

// ElementAt returns the element at a point of the active tab, in whichever frame
// or shadow tree. It is a node of the next capture.
func (c *Context) ElementAt(ctx context.Context, at Point) (sdk.Ref, error) {
	if at.X < 0 || at.Y < 0 || at.X >= float64(c.opts.Width) || at.Y >= float64(c.opts.Height) {
		return 0, fail(sdk.NotVisible, "the point %g,%g is outside the viewport of %d by %d; scroll first", at.X, at.Y, c.opts.Width, c.opts.Height)
	}
	t, err := c.readableTab(ctx)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.ActionLimit, fail(sdk.Timeout, "the page did not respond"))
	defer cancel()
	d, err := t.topDocument(ctx)
	for inner := at; err == nil; {
		var hit struct {
			Number int  `json:"number"`
			Frame  bool `json:"frame"`
		}
		if err := d.call(ctx, &hit, "findAt", inner); err != nil {
			return 0, err
		}
		el := element{d, hit.Number}
		switch {
		case hit.Number == 0:
			return 0, fail(sdk.NotFound, "there is nothing at the point %g,%g", at.X, at.Y)
		case !hit.Frame:
			return c.ref(el), nil
		}
		if err = el.call(ctx, &inner, "into", inner); err == nil {
			d, err = t.content(ctx, el)
		}
	}
	return 0, err
}

// within turns a point of the tab's viewport into one of the document's.
func (d *document) within(ctx context.Context, at Point) (_ Point, err error) {
	if d.owner.doc == nil {
		return at, nil
	}
	if at, err = d.owner.doc.within(ctx, at); err == nil {
		err = d.owner.call(ctx, &at, "into", at)
	}
	return at, err
}
