package static

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/wasmharness/harness/internal/browser"
	"github.com/wasmharness/harness/internal/fail"

	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/sdk"
)

// This file finds elements, and reads what a capture leaves out.

// FindAll is [Context.Find] for the first matches that are rendered, up to a
// limit. It also counts all that are.
func (c *Context) FindAll(ctx context.Context, selector string, limit int) (refs []sdk.Ref, total int, err error) {
	p := c.active.page
	found, err := c.query(ctx, selector, -1)
	for _, el := range slices.DeleteFunc(found, func(el *html.Node) bool { return !p.Shown(el) }) {
		if total++; total <= limit {
			refs = append(refs, p.match(el).Ref)
		}
	}
	return refs, total, err
}

// WindowRows limits captures to some of a table's rows, from a number on, until [Context.EndRowWindow].
func (c *Context) WindowRows(_ context.Context, table sdk.Ref, from int) error {
	p := c.active.page
	p.Window, p.outdated = dom.RowWindow{Table: p.Element(table), From: from}, true
	return nil
}

// EndRowWindow undoes [Context.WindowRows].
func (c *Context) EndRowWindow(ctx context.Context) error { return c.WindowRows(ctx, 0, 0) }

// DOM returns the markup of what is rendered.
func (c *Context) DOM(context.Context) (*sdk.Page, error) { return c.active.page.DOM(), nil }

// FormDigest returns a hash of all fields' values, the hidden and the masked among them.
func (c *Context) FormDigest(context.Context) (string, error) {
	p, h := c.active.page, sha256.New()
	for el := range dom.Elements(p.Root) {
		if dom.Is("input", "textarea", "option")(el) {
			fmt.Fprintf(h, "%t %q", dom.Has(el, "checked", "selected"), p.Value(el))
		}
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Find returns the first match of a CSS selector. If it is rendered, it is a node of the next capture.
func (c *Context) Find(ctx context.Context, selector string) (browser.Match, error) {
	found, err := c.query(ctx, selector, 1)
	if len(found) == 0 {
		return browser.Match{}, err
	}
	return c.active.page.match(found[0]), nil
}

func (p *page) match(el *html.Node) browser.Match {
	p.outdated = true
	return browser.Match{Ref: p.ForceNode(el), Visible: p.Shown(el)}
}

const maxSelectorCost = 1e8

// childCombinators removes the spaces around ">" and "+", which need no search, so that only
// costly combinators are counted.
var childCombinators = strings.NewReplacer(" > ", ">", " + ", "+")

// query returns the first matches, or all for a limit of -1.
func (c *Context) query(ctx context.Context, selector string, limit int) (found []*html.Node, err error) {
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, fail.New(sdk.BadCall, "%s is neither a ref, such as @e3, nor a CSS selector", fail.Quote(selector))
	}
	tooSlow, compounds := fail.New(sdk.Timeout, "the selector takes too long; use a simpler one"), 0
	for _, one := range group {
		compounds = max(compounds, len(strings.Fields(childCombinators.Replace(one.String()))))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.ActionLimit, tooSlow)
	defer cancel()
	for el := range dom.Elements(c.active.page.Root) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if dom.Cost(el, compounds) > maxSelectorCost {
			return nil, tooSlow
		}
		if group.Match(el) {
			if found = append(found, el); len(found) == limit {
				break
			}
		}
	}
	return found, nil
}

// ElementAt returns the element at a point of the made-up layout.
func (c *Context) ElementAt(ctx context.Context, at browser.Point) (sdk.Ref, error) {
	if c.opts.Simulation == nil {
		return 0, c.cannot("aim at a point")
	}
	if at.X < 0 || at.Y < 0 || at.X >= float64(c.opts.Width) || at.Y >= float64(c.opts.Height) {
		return 0, fail.New(sdk.NotVisible, "the point %g,%g is outside the viewport of %d by %d; scroll first", at.X, at.Y, c.opts.Width, c.opts.Height)
	}
	p, err := c.Capture(ctx)
	if err != nil {
		return 0, err
	}
	x, y := int32(at.X), int32(at.Y)+p.Viewport.Y
	for _, n := range slices.Backward(p.Nodes[1:]) {
		if b := n.Box; n.Role != "text" && n.Tag != "body" && b.X <= x && x < b.X+b.W && b.Y <= y && y < b.Y+b.H {
			return n.Ref, nil
		}
	}
	return 0, fail.New(sdk.NotFound, "there is nothing at the point %g,%g", at.X, at.Y)
}
