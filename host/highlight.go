package host

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"time"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// This file takes the picture that a person sees beside an action which awaits them.

// Picture returns a JPEG of the page, with the action's elements in view and
// outlined, and secrets painted over. It is for a person, and not for a model.
// Call it only while the [Confirmer] is being asked. It is nil if there is none.
func (c Confirmation) Picture(ctx context.Context) []byte {
	if c.picture == nil {
		return nil
	}
	return c.picture(ctx)
}

const highlightLimit = 3 * time.Second

// highlight is [Confirmation.Picture].
func (s *Session) highlight(ctx context.Context, a sdk.Action) []byte {
	b := s.chromium()
	if b == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, highlightLimit)
	defer cancel()
	var boxes []sdk.Box
	for _, ref := range []sdk.Ref{a.Ref, a.To} {
		if ref == 0 {
			continue
		}
		if box, err := b.Outline(ctx, ref, ref == a.Ref); err == nil {
			boxes = append(boxes, box)
		}
	}
	picture, err := s.backend.Screenshot(ctx)
	if err == nil {
		picture, err = repaint(picture, func(canvas *image.RGBA) { drawOutlines(canvas, boxes) })
	}
	if err != nil {
		s.opts.Log.Debug("no picture of the action", "error", err)
		return nil
	}
	return picture
}

func drawOutlines(canvas *image.RGBA, boxes []sdk.Box) {
	amber := image.NewUniform(color.RGBA{R: 255, G: 171, A: 255})
	for _, b := range boxes {
		in := image.Rect(int(b.X), int(b.Y), int(b.X+b.W), int(b.Y+b.H)).Inset(-4)
		out := in.Inset(-5)
		for _, side := range []image.Rectangle{
			{out.Min, image.Pt(out.Max.X, in.Min.Y)}, {image.Pt(out.Min.X, in.Max.Y), out.Max},
			{out.Min, image.Pt(in.Min.X, out.Max.Y)}, {image.Pt(in.Max.X, out.Min.Y), out.Max},
		} {
			draw.Draw(canvas, side, amber, image.Point{}, draw.Src)
		}
	}
}

// keepPausePicture adds to the record the picture of the action that a pause waits at.
func (s *Session) keepPausePicture(p *pause) {
	if p.Agent.Pending == nil || s.config.Record.Screenshots == "none" {
		return
	}
	if picture := s.highlight(context.Background(), p.Agent.Pending.Action); picture != nil {
		s.record.Screenshot(record.PausePicture(p.Number), picture)
	}
}
