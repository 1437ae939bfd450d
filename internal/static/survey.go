package static

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/wasmharness/harness/internal/static/dom"
	"github.com/wasmharness/harness/sdk"
)

// This file answers for what a capture leaves out.

// FindAll is [Context.Find] for the first matches that are rendered, up to a
// limit. It also counts all that are.
func (c *Context) FindAll(ctx context.Context, selector string, limit int) (refs []sdk.Ref, total int, err error) {
	p := c.active.page
	found, err := c.query(ctx, selector, -1)
	for _, el := range found {
		if p.Shown(el) {
			if total++; total <= limit {
				refs = append(refs, p.match(el).Ref)
			}
		}
	}
	return refs, total, err
}

// Figures returns the elements that strike digits out, and those that set two apart as cents.
func (c *Context) Figures(ctx context.Context) (struck, cents []sdk.Ref, err error) {
	p := c.active.page
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.ActionLimit, fail(sdk.Timeout, "the page's styles take too long to read"))
	defer cancel()
	lines, raised := p.Figures(ctx)
	for _, el := range lines {
		struck = append(struck, p.match(el).Ref)
	}
	for _, el := range raised {
		cents = append(cents, p.match(el).Ref)
	}
	return struck, cents, context.Cause(ctx)
}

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
