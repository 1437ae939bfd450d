package browser

import (
	"context"
	"errors"

	"github.com/wasmharness/harness/internal/browser/world"
	"github.com/wasmharness/harness/internal/fail"
	"github.com/wasmharness/harness/internal/markup"
	"github.com/wasmharness/harness/sdk"
)

// DOM returns what the active tab renders, with its frames in place, as a [markup.Builder] makes it.
func (c *Context) DOM(ctx context.Context) (*sdk.Page, error) {
	t, err := c.readableTab(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.ActionLimit, fail.New(sdk.Timeout, "the page did not respond"))
	defer cancel()
	top, err := t.topDocument(ctx)
	if err != nil {
		return nil, err
	}
	b := markup.NewBuilder()
	return &b.DOM, t.appendMarkup(ctx, b, top, 0)
}

func (t *tab) appendMarkup(ctx context.Context, b *markup.Builder, d *world.Document, parent int) error {
	var rows []struct {
		Parent int      `json:"parent"`
		Tag    string   `json:"tag"`
		Text   string   `json:"text"`
		Number int      `json:"number"`
		Attrs  []string `json:"attrs"`
	}
	if err := d.Call(ctx, &rows, "markup"); err != nil {
		return err
	}
	b.DOM.Frames = append(b.DOM.Frames, d.Snapshot.URL)
	placed := map[int]int{-1: parent}
	for i, row := range rows {
		if row.Tag == "" {
			b.Text(placed[row.Parent], row.Text)
			continue
		}
		el := d.Element(row.Number)
		placed[i] = b.Element(placed[row.Parent], row.Tag, el.KnownRef(), row.Attrs)
		if row.Tag != "iframe" && row.Tag != "frame" || el.KnownRef() == 0 || len(b.DOM.Frames) >= maxFrames {
			continue
		}
		child, err := t.content(ctx, el)
		if err == nil {
			err = t.appendMarkup(ctx, b, child, placed[i])
		}
		if err != nil && !errors.Is(err, world.ErrGone) {
			return err
		}
	}
	return nil
}
