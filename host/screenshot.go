package host

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/wasmharness/harness/internal/record"
	"github.com/wasmharness/harness/sdk"
)

// keepScreenshot adds a screenshot to the record, if the page can give one.
func (s *Session) keepScreenshot(ctx context.Context, name string) {
	if s.backend == nil {
		return
	}
	picture, err := s.backend.Screenshot(ctx)
	if err != nil {
		s.opts.Log.Debug("no screenshot for the record", "error", err)
		return
	}
	s.record.Event(record.Event{Type: "screenshot", Step: s.steps, File: s.record.Screenshot(name, picture)})
}

func (s *Session) keepStepScreenshot(ctx context.Context) {
	if s.scripted = false; s.config.Record.Screenshots == "each" {
		s.keepScreenshot(ctx, fmt.Sprintf("step-%03d", s.steps))
	}
}

// maxImages is how many of the latest screenshots a plugin can still refer to.
const maxImages = 8

// screenshotHandle takes a screenshot for a plugin. The handle is its path in the record.
func (s *Session) screenshotHandle(ctx context.Context, role sdk.Role, kind sdk.Picture, private []sdk.Box) (_ string, err error) {
	var picture []byte
	if role != sdk.Inject {
		picture, err = s.picture(ctx)
	} else if picture, err = s.backend.Screenshot(ctx); err == nil { // to look would be to scan again
		picture, err = blot(picture, append(s.sight.privateBoxes(), private...))
	}
	if err == nil && kind == sdk.Marked && s.sight != nil {
		picture, err = mark(picture, s.sight.page)
	}
	if err != nil {
		return "", err
	}
	handle := s.record.Screenshot(fmt.Sprintf("asked-%d", len(s.handles)+1), picture)
	s.images[handle], s.handles = picture, append(s.handles, handle)
	if old := len(s.handles) - maxImages - 1; old >= 0 {
		delete(s.images, s.handles[old])
	}
	return handle, nil
}

// mark draws each control's box and ref on a screenshot. That is done here, and
// not in the page, so that the page can neither see nor forge the marks.
func mark(picture []byte, p *sdk.Page) ([]byte, error) {
	return repaint(picture, func(canvas *image.RGBA) { drawMarks(canvas, p) })
}

// blot paints over boxes of a screenshot.
func blot(picture []byte, boxes []sdk.Box) ([]byte, error) {
	if len(boxes) == 0 {
		return picture, nil
	}
	return repaint(picture, func(canvas *image.RGBA) {
		for _, b := range boxes {
			area := image.Rect(int(b.X), int(b.Y), int(b.X+b.W), int(b.Y+b.H))
			draw.Draw(canvas, area.Inset(-3), image.Black, image.Point{}, draw.Src)
		}
	})
}

func repaint(picture []byte, paint func(*image.RGBA)) ([]byte, error) {
	shot, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(shot.Bounds())
	draw.Draw(canvas, canvas.Rect, shot, image.Point{}, draw.Src)
	paint(canvas)
	var out bytes.Buffer
	err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85})
	return out.Bytes(), err
}

func drawMarks(canvas *image.RGBA, p *sdk.Page) {
	ink, face := image.NewUniform(color.RGBA{R: 200, B: 80, A: 255}), basicfont.Face7x13
	for _, n := range p.Nodes {
		if !n.Is(sdk.Interactive) || n.Is(sdk.Inert) || n.Tag == "option" || !n.Box.Overlaps(p.Viewport) {
			continue
		}
		box := image.Rect(0, 0, int(n.Box.W), int(n.Box.H)).Add(image.Pt(int(n.Box.X-p.Viewport.X), int(n.Box.Y-p.Viewport.Y)))
		tag := image.Rect(0, 0, face.Advance*len(n.Ref.String())+2, face.Height).Add(image.Pt(max(0, box.Min.X), max(0, box.Min.Y-face.Height)))
		for _, area := range []image.Rectangle{
			tag,
			{box.Min, image.Pt(box.Max.X, box.Min.Y+1)}, {image.Pt(box.Min.X, box.Max.Y-1), box.Max},
			{box.Min, image.Pt(box.Min.X+1, box.Max.Y)}, {image.Pt(box.Max.X-1, box.Min.Y), box.Max},
		} {
			draw.Draw(canvas, area, ink, image.Point{}, draw.Src)
		}
		pen := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+1, tag.Min.Y+face.Ascent)}
		pen.DrawString(n.Ref.String())
	}
}
