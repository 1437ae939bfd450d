package static

import (
	"context"

	"golang.org/x/net/html"

	"github.com/wasmharness/harness/sdk"
)

// scroll moves the viewport over the made-up layout, which is never wider than it.
func (c *Context) scroll(ctx context.Context, a sdk.Action) error {
	p, err := c.Capture(ctx)
	if err != nil {
		return err
	}
	top, screen := int(p.Viewport.Y), c.opts.Height
	by := map[string]int{"up": -screen, "down": screen, "top": -top, "bottom": int(p.Nodes[0].Box.H), "": a.DY}[a.Direction]
	if i := p.Index(a.Ref); i >= 0 && a.Direction == "" && a.DX == 0 && a.DY == 0 {
		box := p.Nodes[i].Box
		by = int(box.Y) - max(screen-int(box.H), 0)/2 - top
	}
	c.did.Scrolled = c.scrollTo(p, top+by)
	return nil
}

func (c *Context) scrollTo(captured *sdk.Page, top int) (moved bool) {
	p := c.active.page
	p.scroll, p.outdated = int32(max(0, min(top, int(captured.Nodes[0].Box.H)-c.opts.Height))), true
	return p.scroll != captured.Viewport.Y
}

// reveal scrolls an element to the top, as a URL's fragment does.
func (c *Context) reveal(ctx context.Context, el *html.Node) error {
	ref := c.active.page.match(el).Ref
	p, err := c.Capture(ctx)
	if err != nil {
		return err
	}
	if i := p.Index(ref); i >= 0 {
		c.scrollTo(p, int(p.Nodes[i].Box.Y))
	}
	return nil
}
